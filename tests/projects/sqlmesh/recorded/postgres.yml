backfill:
  tables:
    checks.samples:
      columns:
      - id
      - maybe
      - word
      - size
      - low
      - high
      - shelf
      - colour
      - shade
      - email
      - url
      - uuid
      - method
      - blank
      rows:
      - 1 | 1 | 'apple' | 1 | 0 | 10 | 'a' | 'red' | 'red' | 'ann@example.com' | 'https://example.com/a' | '123e4567-e89b-42d3-a456-426614174000' | 'GET' | None
      - 2 | None | 'pear' | 2 | 10 | 20 | 'a' | 'red' | 'red' | 'bob@example' | 'ftp://example.com' | '123E4567-E89B-42D3-A456-426614174000' | 'POST' | None
      - 3 | 3 | 'fig' | 3 | 15 | 30 | 'b' | 'red' | 'blue' | 'c.d+e@mail.example.org' | 'example.com' | '123e4567-e89b-72d3-a456-426614174000' | 'FETCH' | None
      - 4 | None | 'fig' | 4 | 30 | 40 | 'b' | 'blue' | 'blue' | 'no address' | 'http://a b' | 'nope' | 'get' | None
      - 6 | 3 | 'banana' | 50 | 50 | 45 | 'c' | 'blue' | 'blue' | None | None | None | None | None
    macros.calendar:
      columns:
      - day
      rows:
      - '2023-01-01'
      - '2023-04-01'
      - '2023-07-01'
      - '2023-10-01'
      - '2024-01-01'
      - '2024-01-01'
      - '2024-01-08'
      - '2024-01-15'
      - '2024-01-22'
    macros.clauses:
      columns:
      - kind
      - purchases
      rows:
      - '''food'' | 4'
      - '''toys'' | 3'
    macros.helpers:
      columns:
      - of_id_
      - of_maybe_
      - of_word_
      - of_size_
      - of_low_
      - of_high_
      - of_shelf_
      - of_colour_
      - of_shade_
      - surrogate
      - added
      - subtracted
      - divided
      - miles
      - kilometres
      rows:
      - 1 | 1 | 'apple' | 1 | 0 | 10 | 'a' | 'red' | 'red' | '85487d76c6e1ac224d123c03b5c5fd5f' | 1 | -1 | None | 691.2193565446 | 1112.406959262
      - 2 | None | 'pear' | 2 | 10 | 20 | 'a' | 'red' | 'red' | 'b838b9f2f7c120c94ed2ee9d7447a97c' | None | 0 | 0.3 | 690.9027089264 | 1111.897365584
      - 3 | 3 | 'fig' | 3 | 15 | 30 | 'b' | 'red' | 'blue' | '98d660c704a6dd73e2559820b271fd23' | 3 | -3 | 0.2666666666667 | 1035.558063824 | 1666.565014435
      - 4 | None | 'fig' | 4 | 30 | 40 | 'b' | 'blue' | 'blue' | '0bd449cb946514b0020ce2bd94dde427' | None | 0 | 0.1666666666667 | 689.6366117471 | 1109.859784749
      - 6 | 3 | 'banana' | 50 | 50 | 45 | 'c' | 'blue' | 'blue' | 'd056a1ef6aaeac22a44ea1bfa75c5460' | 3 | 41 | 1.02 | 3055.675499095 | 4917.620807713
    macros.lists:
      columns:
      - id
      - spent_on_food
      - spent_on_toys
      - times_1_over
      - times_2_over
      - times_3_over
      - plus_2
      - plus_4
      - copy_a
      - copy_b
      - reduced
      - chosen
      - absent
      - unbracketed
      - evaluated
      - doubled
      - blended
      - region
      - fallback
      - note
      - gateway
      - phrase
      - made
      - untouched
      - in_south
      rows:
      - 1 | 10 | 0 | 10 | 20 | 30 | 3 | 5 | 1 | 10 | 24 | 'other' | 1 | 7 | 9.5 | 20 | 12 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 11 | 'ann@example.com' | 1
      - 2 | 20 | 0 | 20 | 40 | 60 | 4 | 6 | 2 | 20 | 46 | 'other' | 1 | 7 | 9.5 | 40 | 24 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 12 | 'ann@example.com' | 2
      - 3 | 0 | 30 | 30 | 60 | 90 | 5 | 7 | 3 | 30 | 70 | 'other' | 1 | 7 | 9.5 | 60 | 36 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 13 | 'ann@example.com' | 3
    macros.newest:
      columns:
      - id
      - customer_id
      - kind
      rows:
      - 2 | 1 | 'food'
      - 3 | 2 | 'toys'
      - 4 | 1 | 'toys'
      - 5 | 3 | 'rent'
      - 7 | 2 | 'food'
      - 8 | 3 | 'toys'
    macros.pivoted:
      columns:
      - customer_id
      - food
      - toys
      - over_10
      - over_30
      rows:
      - 1 | 1 | 1 | 40 | 40
      - 2 | 1 | 1 | 60 | 60
      - 3 | 0 | 0 | None | None
    macros.templated:
      columns:
      - day
      - food
      - toys
      - region
      rows:
      - 2024-01-01 | 20 | 30 | 'south'
      - 2024-01-02 | 0 | 40 | 'south'
      - 2024-01-03 | 0 | 0 | 'south'
      - 2024-01-04 | 60 | 0 | 'south'
    macros.times:
      columns:
      - start_dt
      - start_dtntz
      - start_date
      - start_ds
      - start_ts
      - start_tstz
      - start_epoch
      - start_millis
      - start_hour
      - end_dt
      - end_dtntz
      - end_date
      - end_ds
      - end_ts
      - end_tstz
      - end_epoch
      - end_millis
      - end_hour
      - execution_dt
      - execution_dtntz
      - execution_date
      - execution_ds
      - execution_ts
      - execution_tstz
      - execution_epoch
      - execution_millis
      - execution_hour
      rows:
      - 2024-01-01 00:00:00+00:00 | 2024-01-01 00:00:00 | 2024-01-01 | '2024-01-01' | '2024-01-01 00:00:00' | '2024-01-01 00:00:00+00:00' | 1704067200 | 1704067200000 | 0 | 2024-01-04 23:59:59.999999+00:00 | 2024-01-04 23:59:59.999999 | 2024-01-04 | '2024-01-04' | '2024-01-04 23:59:59.999999' | '2024-01-04 23:59:59.999999+00:00' | 1704412799.999 | 1704412799999 | 23 | 2024-01-05 07:30:00+00:00 | 2024-01-05 07:30:00 | 2024-01-05 | '2024-01-05' | '2024-01-05 07:30:00' | '2024-01-05 07:30:00+00:00' | 1704439800 | 1704439800000 | 7
    macros.united:
      columns:
      - id
      - name
      - tier
      - updated_at
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00
    mart.events:
      columns:
      - kind
      - purchases
      - note
      rows:
      - '''food'' | 2 | ''not in any YAML'''
      - '''rent'' | 1 | ''not in any YAML'''
      - '''toys'' | 2 | ''not in any YAML'''
    mart.food_sales:
      columns:
      - kind
      - food_total
      - fallback
      rows:
      - '''food'' | 160 | 7'
    shop.appended:
      columns:
      - first_day
      - last_day
      - customers
      rows:
      - '''2024-01-01'' | ''2024-01-04'' | 3'
    shop.by_kind:
      columns:
      - kind
      - id
      - amount
      rows:
      - '''food'' | 2 | 20'
      - '''food'' | 6 | 60'
      - '''rent'' | 5 | 5'
      - '''toys'' | 3 | 30'
      - '''toys'' | 4 | 40'
    shop.events:
      columns:
      - id
      - customer_id
      - kind
      - amount
      - day
      rows:
      - 2 | 1 | 'food' | 20 | 2024-01-01
      - 3 | 2 | 'toys' | 30 | 2024-01-01
      - 4 | 1 | 'toys' | 40 | 2024-01-02
      - 5 | 3 | 'rent' | 5 | 2024-01-03
      - 6 | 2 | 'food' | 60 | 2024-01-04
    shop.history_by_column:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | None
    shop.history_by_own_time:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | None
    shop.history_by_time:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | None
    shop.history_of_all:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 2024-01-05 07:30:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 2024-01-05 07:30:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 2024-01-05 07:30:00 | None
    shop.history_with_deletes:
      columns:
      - id
      - name
      - tier
      - updated_at
      - since
      - ended
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 2023-11-01 00:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 2023-12-01 00:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 2024-01-02 00:00:00 | None
    shop.hourly:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
    shop.last_purchase:
      columns:
      - customer_id
      - last_day
      - amount
      rows:
      - 1 | 2024-01-02 | 60
      - 2 | 2024-01-04 | 60
      - 3 | 2024-01-03 | 5
    shop.lifetime:
      columns:
      - customer_id
      - kind
      - amount
      - last_day
      rows:
      - 1 | 'food' | 20 | 2024-01-01
      - 1 | 'toys' | 40 | 2024-01-02
      - 2 | 'food' | 60 | 2024-01-04
      - 2 | 'toys' | 30 | 2024-01-01
      - 3 | 'rent' | 5 | 2024-01-03
    shop.monthly:
      columns:
      - first_day
      - last_day
      - purchases
      rows:
      - 2023-12-01 | '2023-12-31' | 1
    shop.number_days:
      columns:
      - day_number
      - purchases
      rows:
      - 20240101 | 2
      - 20240102 | 1
      - 20240103 | 1
      - 20240104 | 1
    shop.partial_days:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 2 | 20 | 2024-01-01 00:00:00
      - 3 | 30 | 2024-01-01 23:59:59.999999
      - 4 | 40 | 2024-01-02 04:00:00
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
      - 7 | 70 | 2024-01-05 06:30:00
    shop.places:
      columns:
      - code
      - name
      - visitors
      - rating
      - open
      - founded
      - floors
      rows:
      - '''a'' | ''Hall, north'' | 10 | 4.5 | True | ''2020-01-01'' | 1'
      - '''b'' | None | 20 | 3 | False | ''2021-06-30'' | None'
      - '''c'' | None | 30 | None | True | ''2022-12-31'' | 3'
    shop.rates:
      columns:
      - rate
      - kind
      - since
      rows:
      - 0.07 | 'food' | 2024-01-01
      - 0.19 | 'toys' | 2024-01-03
    shop.running_total:
      columns:
      - day
      - total
      rows:
      - 2024-01-01 | 50
      - 2024-01-02 | 90
      - 2024-01-03 | 95
      - 2024-01-04 | 155
    shop.spending:
      columns:
      - customer_id
      - name
      - gross
      - _col_3
      - as_of
      rows:
      - 1 | 'Ann' | 69 | True | '2024-01-05'
      - 2 | 'Bob' | 99.9 | True | '2024-01-05'
      - 3 | 'Cy' | 5 | False | '2024-01-05'
    shop.text_days:
      columns:
      - ds
      - amount
      rows:
      - '''2024-01-02'' | 40'
      - '''2024-01-03'' | 5'
      - '''2024-01-04'' | 60'
    shop.toys_sales:
      columns:
      - kind
      - toys_total
      - fallback
      rows:
      - '''toys'' | 210 | 7'
    side.batches:
      columns:
      - model
      - first_day
      - last_day
      rows:
      - '''events'' | ''2024-01-01'' | ''2024-01-02'''
      - '''events'' | ''2024-01-03'' | ''2024-01-04'''
      - '''templated'' | ''2024-01-01'' | ''2024-01-04'''
  audits:
    checks.samples not_null_non_blocking 1: 0
    checks.samples not_null_non_blocking 2: 2
    checks.samples not_null_non_blocking 3: 0
    checks.samples at_least_one_non_blocking 1: 0
    checks.samples at_least_one_non_blocking 2: 1
    checks.samples not_null_proportion_non_blocking 1: 0
    checks.samples not_null_proportion_non_blocking 2: 1
    checks.samples number_of_rows_non_blocking 1: 0
    checks.samples number_of_rows_non_blocking 2: 1
    checks.samples forall_non_blocking 1: 0
    checks.samples forall_non_blocking 2: 2
    checks.samples not_constant_non_blocking 1: 0
    checks.samples not_constant_non_blocking 2: 1
    checks.samples unique_values_non_blocking 1: 0
    checks.samples unique_values_non_blocking 2: 1
    checks.samples unique_values_non_blocking 3: 2
    checks.samples unique_combination_of_columns_non_blocking 1: 1
    checks.samples unique_combination_of_columns_non_blocking 2: 2
    checks.samples accepted_values_non_blocking 1: 0
    checks.samples accepted_values_non_blocking 2: 2
    checks.samples not_accepted_values_non_blocking 1: 0
    checks.samples not_accepted_values_non_blocking 2: 2
    checks.samples accepted_range_non_blocking 1: 0
    checks.samples accepted_range_non_blocking 2: 2
    checks.samples accepted_range_non_blocking 3: 2
    checks.samples sequential_values_non_blocking 1: 0
    checks.samples sequential_values_non_blocking 2: 3
    checks.samples mutually_exclusive_ranges_non_blocking 1: 0
    checks.samples mutually_exclusive_ranges_non_blocking 2: 2
    checks.samples not_empty_string_non_blocking 1: 0
    checks.samples not_empty_string_non_blocking 2: 2
    checks.samples string_length_equal_non_blocking 1: 0
    checks.samples string_length_equal_non_blocking 2: 3
    checks.samples string_length_between_non_blocking 1: 0
    checks.samples string_length_between_non_blocking 2: 2
    checks.samples valid_uuid_non_blocking 1: 0
    checks.samples valid_uuid_non_blocking 2: 2
    checks.samples valid_url_non_blocking 1: 0
    checks.samples valid_url_non_blocking 2: 1
    checks.samples valid_http_method_non_blocking 1: 0
    checks.samples valid_http_method_non_blocking 2: 2
    checks.samples match_regex_pattern_list_non_blocking 1: 0
    checks.samples match_regex_pattern_list_non_blocking 2: 3
    checks.samples not_match_regex_pattern_list_non_blocking 1: 0
    checks.samples not_match_regex_pattern_list_non_blocking 2: 3
    checks.samples match_like_pattern_list_non_blocking 1: 0
    checks.samples match_like_pattern_list_non_blocking 2: 3
    checks.samples not_match_like_pattern_list_non_blocking 1: 0
    checks.samples not_match_like_pattern_list_non_blocking 2: 2
    checks.samples mean_in_range_non_blocking 1: 0
    checks.samples mean_in_range_non_blocking 2: 1
    checks.samples stddev_in_range_non_blocking 1: 0
    checks.samples stddev_in_range_non_blocking 2: 1
    checks.samples z_score_non_blocking 1: 0
    checks.samples z_score_non_blocking 2: 1
    checks.samples at_most 1: 2
    checks.samples at_most 2: 0
    checks.samples known_colour 1: 2
    shop.spending at_most 1: 0
    shop.events not_null 1: 0
    shop.events unique_values 1: 0
same day:
  tables:
    shop.hourly:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
      - 7 | 70 | 2024-01-05 06:30:00
    shop.partial_days:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 2 | 20 | 2024-01-01 00:00:00
      - 3 | 30 | 2024-01-01 23:59:59.999999
      - 4 | 40 | 2024-01-02 04:00:00
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
      - 7 | 70 | 2024-01-05 06:30:00
      - 8 | 80 | 2024-01-05 20:00:00
  audits: {}
missed days:
  tables:
    macros.clauses:
      columns:
      - kind
      - purchases
      rows:
      - '''food'' | 6'
      - '''toys'' | 4'
    macros.lists:
      columns:
      - id
      - spent_on_food
      - spent_on_toys
      - times_1_over
      - times_2_over
      - times_3_over
      - plus_2
      - plus_4
      - copy_a
      - copy_b
      - reduced
      - chosen
      - absent
      - unbracketed
      - evaluated
      - doubled
      - blended
      - region
      - fallback
      - note
      - gateway
      - phrase
      - made
      - untouched
      - in_south
      rows:
      - 1 | 10 | 0 | 10 | 20 | 30 | 3 | 5 | 1 | 10 | 24 | 'other' | 1 | 7 | 9.5 | 20 | 12 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 11 | 'ann@example.com' | 1
      - 2 | 20 | 0 | 20 | 40 | 60 | 4 | 6 | 2 | 20 | 46 | 'other' | 1 | 7 | 9.5 | 40 | 24 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 12 | 'ann@example.com' | 2
      - 3 | 0 | 30 | 30 | 60 | 90 | 5 | 7 | 3 | 30 | 70 | 'other' | 1 | 7 | 9.5 | 60 | 36 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 13 | 'ann@example.com' | 3
      - 9 | 90 | 0 | 90 | 180 | 270 | 11 | 13 | 9 | 90 | 200 | 'other' | 1 | 7 | 9.5 | 180 | 108 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 19 | 'ann@example.com' | 9
    macros.newest:
      columns:
      - id
      - customer_id
      - kind
      rows:
      - 11 | 4 | 'food'
      - 12 | 1 | 'toys'
      - 3 | 2 | 'toys'
      - 5 | 3 | 'rent'
      - 7 | 2 | 'food'
      - 8 | 3 | 'toys'
      - 9 | 1 | 'food'
    macros.pivoted:
      columns:
      - customer_id
      - food
      - toys
      - over_10
      - over_30
      rows:
      - 1 | 2 | 2 | 90 | 90
      - 2 | 2 | 1 | 70 | 70
      - 3 | 0 | 1 | 80 | 80
      - 4 | 1 | 0 | 12 | None
    macros.templated:
      columns:
      - day
      - food
      - toys
      - region
      rows:
      - 2024-01-01 | 20 | 30 | 'south'
      - 2024-01-02 | 0 | 40 | 'south'
      - 2024-01-03 | 0 | 0 | 'south'
      - 2024-01-04 | 60 | 0 | 'south'
      - 2024-01-05 | 70 | 80 | 'south'
      - 2024-01-06 | 12 | 0 | 'south'
      - 2024-01-07 | 0 | 13 | 'south'
    macros.times:
      columns:
      - start_dt
      - start_dtntz
      - start_date
      - start_ds
      - start_ts
      - start_tstz
      - start_epoch
      - start_millis
      - start_hour
      - end_dt
      - end_dtntz
      - end_date
      - end_ds
      - end_ts
      - end_tstz
      - end_epoch
      - end_millis
      - end_hour
      - execution_dt
      - execution_dtntz
      - execution_date
      - execution_ds
      - execution_ts
      - execution_tstz
      - execution_epoch
      - execution_millis
      - execution_hour
      rows:
      - 2024-01-01 00:00:00+00:00 | 2024-01-01 00:00:00 | 2024-01-01 | '2024-01-01' | '2024-01-01 00:00:00' | '2024-01-01 00:00:00+00:00' | 1704067200 | 1704067200000 | 0 | 2024-01-04 23:59:59.999999+00:00 | 2024-01-04 23:59:59.999999 | 2024-01-04 | '2024-01-04' | '2024-01-04 23:59:59.999999' | '2024-01-04 23:59:59.999999+00:00' | 1704412799.999 | 1704412799999 | 23 | 2024-01-05 07:30:00+00:00 | 2024-01-05 07:30:00 | 2024-01-05 | '2024-01-05' | '2024-01-05 07:30:00' | '2024-01-05 07:30:00+00:00' | 1704439800 | 1704439800000 | 7
      - 2024-01-05 00:00:00+00:00 | 2024-01-05 00:00:00 | 2024-01-05 | '2024-01-05' | '2024-01-05 00:00:00' | '2024-01-05 00:00:00+00:00' | 1704412800 | 1704412800000 | 0 | 2024-01-07 23:59:59.999999+00:00 | 2024-01-07 23:59:59.999999 | 2024-01-07 | '2024-01-07' | '2024-01-07 23:59:59.999999' | '2024-01-07 23:59:59.999999+00:00' | 1704671999.999 | 1704671999999 | 23 | 2024-01-08 03:00:00+00:00 | 2024-01-08 03:00:00 | 2024-01-08 | '2024-01-08' | '2024-01-08 03:00:00' | '2024-01-08 03:00:00+00:00' | 1704682800 | 1704682800000 | 3
    macros.united:
      columns:
      - id
      - name
      - tier
      - updated_at
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00
      - 1 | 'Anne' | 'gold' | 2023-11-01 00:00:00
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00
    mart.events:
      columns:
      - kind
      - purchases
      - note
      rows:
      - '''food'' | 5 | ''not in any YAML'''
      - '''rent'' | 1 | ''not in any YAML'''
      - '''toys'' | 4 | ''not in any YAML'''
    mart.food_sales:
      columns:
      - kind
      - food_total
      - fallback
      rows:
      - '''food'' | 504 | 7'
    shop.appended:
      columns:
      - first_day
      - last_day
      - customers
      rows:
      - '''2024-01-01'' | ''2024-01-04'' | 3'
      - '''2024-01-05'' | ''2024-01-07'' | 3'
    shop.by_kind:
      columns:
      - kind
      - id
      - amount
      rows:
      - '''food'' | 11 | 12'
      - '''food'' | 7 | 70'
      - '''rent'' | 5 | 5'
      - '''toys'' | 12 | 13'
      - '''toys'' | 8 | 80'
    shop.events:
      columns:
      - id
      - customer_id
      - kind
      - amount
      - day
      rows:
      - 11 | 4 | 'food' | 12 | 2024-01-06
      - 12 | 1 | 'toys' | 13 | 2024-01-07
      - 2 | 1 | 'food' | 20 | 2024-01-01
      - 3 | 2 | 'toys' | 30 | 2024-01-01
      - 4 | 1 | 'toys' | 40 | 2024-01-02
      - 5 | 3 | 'rent' | 5 | 2024-01-03
      - 6 | 2 | 'food' | 60 | 2024-01-04
      - 7 | 2 | 'food' | 70 | 2024-01-05
      - 8 | 3 | 'toys' | 80 | 2024-01-05
      - 9 | 1 | 'food' | 90 | 2024-01-04
    shop.history_by_column:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-08 03:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | 2024-01-08 03:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | 2024-01-08 03:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-08 03:00:00 | None
    shop.history_by_own_time:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | 2023-11-01 00:00:00
      - 1 | 'Anne' | 'gold' | 2023-11-01 00:00:00 | 2023-11-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-06 08:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | 2024-01-06 08:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | None
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-06 09:00:00 | None
    shop.history_by_time:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-06 08:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | 2024-01-06 08:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | None
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 1970-01-01 00:00:00 | None
    shop.history_of_all:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 2024-01-05 07:30:00 | None
      - 1 | 'Anne' | 'gold' | 2023-11-01 00:00:00 | 2024-01-08 03:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-08 03:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 2024-01-05 07:30:00 | 2024-01-08 03:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 2024-01-05 07:30:00 | None
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-08 03:00:00 | None
    shop.history_with_deletes:
      columns:
      - id
      - name
      - tier
      - updated_at
      - since
      - ended
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 2023-11-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-06 08:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 2023-12-01 00:00:00 | 2024-01-06 08:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 2024-01-02 00:00:00 | 2024-01-08 03:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-06 09:00:00 | None
    shop.hourly:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 11 | 12 | 2024-01-06 10:00:00
      - 12 | 13 | 2024-01-07 11:00:00
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
      - 7 | 70 | 2024-01-05 06:30:00
      - 8 | 80 | 2024-01-05 20:00:00
    shop.last_purchase:
      columns:
      - customer_id
      - last_day
      - amount
      rows:
      - 1 | 2024-01-07 | 13
      - 2 | 2024-01-05 | 70
      - 3 | 2024-01-05 | 80
      - 4 | 2024-01-06 | 12
    shop.lifetime:
      columns:
      - customer_id
      - kind
      - amount
      - last_day
      rows:
      - 1 | 'food' | 20 | 2024-01-01
      - 1 | 'toys' | 53 | 2024-01-07
      - 2 | 'food' | 130 | 2024-01-05
      - 2 | 'toys' | 30 | 2024-01-01
      - 3 | 'rent' | 5 | 2024-01-03
      - 3 | 'toys' | 80 | 2024-01-05
      - 4 | 'food' | 12 | 2024-01-06
    shop.number_days:
      columns:
      - day_number
      - purchases
      rows:
      - 20240101 | 2
      - 20240102 | 1
      - 20240103 | 1
      - 20240104 | 1
      - 20240105 | 2
      - 20240106 | 1
    shop.partial_days:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 11 | 12 | 2024-01-06 10:00:00
      - 12 | 13 | 2024-01-07 11:00:00
      - 2 | 20 | 2024-01-01 00:00:00
      - 3 | 30 | 2024-01-01 23:59:59.999999
      - 4 | 40 | 2024-01-02 04:00:00
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
      - 7 | 70 | 2024-01-05 06:30:00
      - 8 | 80 | 2024-01-05 20:00:00
    shop.running_total:
      columns:
      - day
      - total
      rows:
      - 2024-01-01 | 50
      - 2024-01-02 | 90
      - 2024-01-03 | 95
      - 2024-01-04 | 155
      - 2024-01-05 | 305
      - 2024-01-06 | 317
      - 2024-01-07 | 330
    shop.spending:
      columns:
      - customer_id
      - name
      - gross
      - _col_3
      - as_of
      rows:
      - 1 | 'Ann' | 180.77 | True | '2024-01-08'
      - 2 | 'Bob' | 174.8 | True | '2024-01-08'
      - 3 | 'Cy' | 100.2 | True | '2024-01-08'
      - 4 | 'Di' | 12.84 | False | '2024-01-08'
    shop.text_days:
      columns:
      - ds
      - amount
      rows:
      - '''2024-01-02'' | 40'
      - '''2024-01-03'' | 5'
      - '''2024-01-04'' | 60'
      - '''2024-01-05'' | 150'
      - '''2024-01-06'' | 12'
    shop.toys_sales:
      columns:
      - kind
      - toys_total
      - fallback
      rows:
      - '''toys'' | 489 | 7'
    side.batches:
      columns:
      - model
      - first_day
      - last_day
      rows:
      - '''events'' | ''2024-01-01'' | ''2024-01-02'''
      - '''events'' | ''2024-01-03'' | ''2024-01-04'''
      - '''events'' | ''2024-01-04'' | ''2024-01-05'''
      - '''events'' | ''2024-01-06'' | ''2024-01-07'''
      - '''templated'' | ''2024-01-01'' | ''2024-01-04'''
      - '''templated'' | ''2024-01-05'' | ''2024-01-07'''
  audits: {}
restatement:
  tables:
    macros.pivoted:
      columns:
      - customer_id
      - food
      - toys
      - over_10
      - over_30
      rows:
      - 1 | 2 | 2 | 1020 | 1020
      - 2 | 2 | 1 | 1030 | 1030
      - 3 | 0 | 1 | 80 | 80
      - 4 | 1 | 0 | 12 | None
    macros.templated:
      columns:
      - day
      - food
      - toys
      - region
      rows:
      - 2024-01-01 | 1020 | 2041 | 'south'
      - 2024-01-03 | 0 | 0 | 'south'
      - 2024-01-04 | 60 | 0 | 'south'
      - 2024-01-05 | 70 | 80 | 'south'
      - 2024-01-06 | 12 | 0 | 'south'
      - 2024-01-07 | 0 | 13 | 'south'
    mart.food_sales:
      columns:
      - kind
      - food_total
      - fallback
      rows:
      - '''food'' | 2504 | 7'
    shop.by_kind:
      columns:
      - kind
      - id
      - amount
      rows:
      - '''food'' | 11 | 12'
      - '''food'' | 2 | 1020'
      - '''food'' | 6 | 60'
      - '''food'' | 7 | 70'
      - '''food'' | 9 | 90'
      - '''rent'' | 5 | 5'
      - '''toys'' | 10 | 1011'
      - '''toys'' | 12 | 13'
      - '''toys'' | 3 | 1030'
      - '''toys'' | 8 | 80'
    shop.events:
      columns:
      - id
      - customer_id
      - kind
      - amount
      - day
      rows:
      - 10 | 1 | 'toys' | 1011 | 2024-01-01
      - 11 | 4 | 'food' | 12 | 2024-01-06
      - 12 | 1 | 'toys' | 13 | 2024-01-07
      - 2 | 1 | 'food' | 1020 | 2024-01-01
      - 3 | 2 | 'toys' | 1030 | 2024-01-01
      - 5 | 3 | 'rent' | 5 | 2024-01-03
      - 6 | 2 | 'food' | 60 | 2024-01-04
      - 7 | 2 | 'food' | 70 | 2024-01-05
      - 8 | 3 | 'toys' | 80 | 2024-01-05
      - 9 | 1 | 'food' | 90 | 2024-01-04
    shop.last_purchase:
      columns:
      - customer_id
      - last_day
      - amount
      rows:
      - 1 | 2024-01-07 | 13
      - 2 | 2024-01-05 | 130
      - 3 | 2024-01-05 | 80
      - 4 | 2024-01-06 | 12
    shop.lifetime:
      columns:
      - customer_id
      - kind
      - amount
      - last_day
      rows:
      - 1 | 'food' | 1110 | 2024-01-04
      - 1 | 'toys' | 1024 | 2024-01-07
      - 2 | 'food' | 130 | 2024-01-05
      - 2 | 'toys' | 1030 | 2024-01-01
      - 3 | 'rent' | 5 | 2024-01-03
      - 3 | 'toys' | 80 | 2024-01-05
      - 4 | 'food' | 12 | 2024-01-06
    shop.number_days:
      columns:
      - day_number
      - purchases
      rows:
      - 20240101 | 3
      - 20240103 | 1
      - 20240104 | 1
      - 20240105 | 2
      - 20240106 | 1
    shop.running_total:
      columns:
      - day
      - total
      rows:
      - 2024-01-01 | 3061
      - 2024-01-02 | 3061
      - 2024-01-03 | 3066
      - 2024-01-04 | 3216
      - 2024-01-05 | 3366
      - 2024-01-06 | 3378
      - 2024-01-07 | 3391
    shop.spending:
      columns:
      - customer_id
      - name
      - gross
      - _col_3
      - as_of
      rows:
      - 1 | 'Ann' | 2406.26 | True | '2024-01-08'
      - 2 | 'Bob' | 1364.8 | True | '2024-01-08'
      - 3 | 'Cy' | 100.2 | True | '2024-01-08'
      - 4 | 'Di' | 12.84 | False | '2024-01-08'
    shop.text_days:
      columns:
      - ds
      - amount
      rows:
      - '''2024-01-03'' | 5'
      - '''2024-01-04'' | 60'
      - '''2024-01-05'' | 150'
      - '''2024-01-06'' | 12'
    shop.toys_sales:
      columns:
      - kind
      - toys_total
      - fallback
      rows:
      - '''toys'' | 6402 | 7'
    side.batches:
      columns:
      - model
      - first_day
      - last_day
      rows:
      - '''events'' | ''2024-01-01'' | ''2024-01-02'''
      - '''events'' | ''2024-01-01'' | ''2024-01-02'''
      - '''events'' | ''2024-01-03'' | ''2024-01-04'''
      - '''events'' | ''2024-01-04'' | ''2024-01-05'''
      - '''events'' | ''2024-01-06'' | ''2024-01-07'''
      - '''templated'' | ''2024-01-01'' | ''2024-01-02'''
      - '''templated'' | ''2024-01-01'' | ''2024-01-04'''
      - '''templated'' | ''2024-01-05'' | ''2024-01-07'''
  audits: {}
next month:
  tables:
    macros.clauses:
      columns:
      - kind
      - purchases
      rows:
      - '''rent'' | 2'
      - '''toys'' | 4'
    macros.lists:
      columns:
      - id
      - spent_on_food
      - spent_on_toys
      - times_1_over
      - times_2_over
      - times_3_over
      - plus_2
      - plus_4
      - copy_a
      - copy_b
      - reduced
      - chosen
      - absent
      - unbracketed
      - evaluated
      - doubled
      - blended
      - region
      - fallback
      - note
      - gateway
      - phrase
      - made
      - untouched
      - in_south
      rows:
      - 1 | 1010 | 0 | 1010 | 2020 | 3030 | 3 | 5 | 1 | 1010 | 2024 | 'other' | 1 | 7 | 9.5 | 2020 | 1012 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 11 | 'ann@example.com' | 1
      - 2 | 1020 | 0 | 1020 | 2040 | 3060 | 4 | 6 | 2 | 1020 | 2046 | 'other' | 1 | 7 | 9.5 | 2040 | 1024 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 12 | 'ann@example.com' | 2
      - 3 | 0 | 1030 | 1030 | 2060 | 3090 | 5 | 7 | 3 | 1030 | 2070 | 'other' | 1 | 7 | 9.5 | 2060 | 1036 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 13 | 'ann@example.com' | 3
      - 9 | 1090 | 0 | 1090 | 2180 | 3270 | 11 | 13 | 9 | 1090 | 2200 | 'other' | 1 | 7 | 9.5 | 2180 | 1108 | 'south' | 'fallback' | "it's {here}" | 'postgres' | 'in the south' | 19 | 'ann@example.com' | 9
    macros.newest:
      columns:
      - id
      - customer_id
      - kind
      rows:
      - 11 | 4 | 'food'
      - 12 | 1 | 'toys'
      - 13 | 3 | 'rent'
      - 3 | 2 | 'toys'
      - 7 | 2 | 'food'
      - 8 | 3 | 'toys'
      - 9 | 1 | 'food'
    macros.templated:
      columns:
      - day
      - food
      - toys
      - region
      rows:
      - 2024-01-01 | 1020 | 2041 | 'south'
      - 2024-01-03 | 0 | 0 | 'south'
      - 2024-01-04 | 60 | 0 | 'south'
      - 2024-01-05 | 70 | 80 | 'south'
      - 2024-01-06 | 12 | 0 | 'south'
      - 2024-01-07 | 0 | 13 | 'south'
      - 2024-01-31 | 0 | 0 | 'south'
    macros.times:
      columns:
      - start_dt
      - start_dtntz
      - start_date
      - start_ds
      - start_ts
      - start_tstz
      - start_epoch
      - start_millis
      - start_hour
      - end_dt
      - end_dtntz
      - end_date
      - end_ds
      - end_ts
      - end_tstz
      - end_epoch
      - end_millis
      - end_hour
      - execution_dt
      - execution_dtntz
      - execution_date
      - execution_ds
      - execution_ts
      - execution_tstz
      - execution_epoch
      - execution_millis
      - execution_hour
      rows:
      - 2024-01-01 00:00:00+00:00 | 2024-01-01 00:00:00 | 2024-01-01 | '2024-01-01' | '2024-01-01 00:00:00' | '2024-01-01 00:00:00+00:00' | 1704067200 | 1704067200000 | 0 | 2024-01-04 23:59:59.999999+00:00 | 2024-01-04 23:59:59.999999 | 2024-01-04 | '2024-01-04' | '2024-01-04 23:59:59.999999' | '2024-01-04 23:59:59.999999+00:00' | 1704412799.999 | 1704412799999 | 23 | 2024-01-05 07:30:00+00:00 | 2024-01-05 07:30:00 | 2024-01-05 | '2024-01-05' | '2024-01-05 07:30:00' | '2024-01-05 07:30:00+00:00' | 1704439800 | 1704439800000 | 7
      - 2024-01-05 00:00:00+00:00 | 2024-01-05 00:00:00 | 2024-01-05 | '2024-01-05' | '2024-01-05 00:00:00' | '2024-01-05 00:00:00+00:00' | 1704412800 | 1704412800000 | 0 | 2024-01-07 23:59:59.999999+00:00 | 2024-01-07 23:59:59.999999 | 2024-01-07 | '2024-01-07' | '2024-01-07 23:59:59.999999' | '2024-01-07 23:59:59.999999+00:00' | 1704671999.999 | 1704671999999 | 23 | 2024-01-08 03:00:00+00:00 | 2024-01-08 03:00:00 | 2024-01-08 | '2024-01-08' | '2024-01-08 03:00:00' | '2024-01-08 03:00:00+00:00' | 1704682800 | 1704682800000 | 3
      - 2024-01-08 00:00:00+00:00 | 2024-01-08 00:00:00 | 2024-01-08 | '2024-01-08' | '2024-01-08 00:00:00' | '2024-01-08 00:00:00+00:00' | 1704672000 | 1704672000000 | 0 | 2024-01-31 23:59:59.999999+00:00 | 2024-01-31 23:59:59.999999 | 2024-01-31 | '2024-01-31' | '2024-01-31 23:59:59.999999' | '2024-01-31 23:59:59.999999+00:00' | 1706745599.999 | 1706745599999 | 23 | 2024-02-01 06:00:00+00:00 | 2024-02-01 06:00:00 | 2024-02-01 | '2024-02-01' | '2024-02-01 06:00:00' | '2024-02-01 06:00:00+00:00' | 1706767200 | 1706767200000 | 6
    macros.united:
      columns:
      - id
      - name
      - tier
      - updated_at
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00
      - 1 | 'Anne' | 'gold' | 2023-11-01 00:00:00
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00
      - 3 | 'Cy' | 'gold' | 2024-01-07 12:00:00
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00
    mart.events:
      columns:
      - kind
      - purchases
      - note
      rows:
      - '''food'' | 5 | ''not in any YAML'''
      - '''rent'' | 2 | ''not in any YAML'''
      - '''toys'' | 4 | ''not in any YAML'''
    shop.appended:
      columns:
      - first_day
      - last_day
      - customers
      rows:
      - '''2024-01-01'' | ''2024-01-04'' | 3'
      - '''2024-01-05'' | ''2024-01-07'' | 3'
      - '''2024-01-08'' | ''2024-01-31'' | 4'
    shop.by_kind:
      columns:
      - kind
      - id
      - amount
      rows:
      - '''food'' | 11 | 12'
      - '''food'' | 2 | 1020'
      - '''food'' | 6 | 60'
      - '''food'' | 7 | 70'
      - '''food'' | 9 | 90'
      - '''rent'' | 13 | 14'
      - '''toys'' | 10 | 1011'
      - '''toys'' | 12 | 13'
      - '''toys'' | 3 | 1030'
      - '''toys'' | 8 | 80'
    shop.events:
      columns:
      - id
      - customer_id
      - kind
      - amount
      - day
      rows:
      - 10 | 1 | 'toys' | 1011 | 2024-01-01
      - 11 | 4 | 'food' | 12 | 2024-01-06
      - 12 | 1 | 'toys' | 1013 | 2024-01-07
      - 13 | 3 | 'rent' | 14 | 2024-01-31
      - 2 | 1 | 'food' | 1020 | 2024-01-01
      - 3 | 2 | 'toys' | 1030 | 2024-01-01
      - 5 | 3 | 'rent' | 5 | 2024-01-03
      - 6 | 2 | 'food' | 60 | 2024-01-04
      - 7 | 2 | 'food' | 70 | 2024-01-05
      - 8 | 3 | 'toys' | 80 | 2024-01-05
      - 9 | 1 | 'food' | 90 | 2024-01-04
    shop.history_by_column:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-08 03:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | 2024-01-08 03:00:00
      - 3 | 'Cy' | 'gold' | 2024-01-07 12:00:00 | 2024-02-01 06:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | 2024-01-08 03:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-08 03:00:00 | None
    shop.history_by_own_time:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | 2023-11-01 00:00:00
      - 1 | 'Anne' | 'gold' | 2023-11-01 00:00:00 | 2023-11-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-06 08:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | 2024-01-06 08:00:00
      - 3 | 'Cy' | 'gold' | 2024-01-07 12:00:00 | 2024-01-07 12:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | 2024-01-07 12:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-06 09:00:00 | None
    shop.history_by_time:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 1970-01-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-06 08:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 1970-01-01 00:00:00 | 2024-01-06 08:00:00
      - 3 | 'Cy' | 'gold' | 2024-01-07 12:00:00 | 2024-01-07 12:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 1970-01-01 00:00:00 | 2024-01-07 12:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 1970-01-01 00:00:00 | None
    shop.history_of_all:
      columns:
      - id
      - name
      - tier
      - updated_at
      - valid_from
      - valid_to
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 2024-01-05 07:30:00 | None
      - 1 | 'Anne' | 'gold' | 2023-11-01 00:00:00 | 2024-01-08 03:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-08 03:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 2024-01-05 07:30:00 | 2024-01-08 03:00:00
      - 3 | 'Cy' | 'gold' | 2024-01-07 12:00:00 | 2024-02-01 06:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 2024-01-05 07:30:00 | 2024-02-01 06:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-08 03:00:00 | None
    shop.history_with_deletes:
      columns:
      - id
      - name
      - tier
      - updated_at
      - since
      - ended
      rows:
      - 1 | 'Ann' | 'gold' | 2023-11-01 00:00:00 | 2023-11-01 00:00:00 | None
      - 2 | 'Bob' | 'gold' | 2024-01-06 08:00:00 | 2024-01-06 08:00:00 | None
      - 2 | 'Bob' | 'silver' | 2023-12-01 00:00:00 | 2023-12-01 00:00:00 | 2024-01-06 08:00:00
      - 3 | 'Cy' | 'gold' | 2024-01-07 12:00:00 | 2024-01-08 03:00:00 | None
      - 3 | 'Cy' | 'silver' | 2024-01-02 00:00:00 | 2024-01-02 00:00:00 | 2024-01-08 03:00:00
      - 4 | 'Di' | 'bronze' | 2024-01-06 09:00:00 | 2024-01-06 09:00:00 | None
    shop.hourly:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 11 | 12 | 2024-01-06 10:00:00
      - 12 | 13 | 2024-01-07 11:00:00
      - 13 | 14 | 2024-01-31 23:00:00
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
      - 7 | 70 | 2024-01-05 06:30:00
      - 8 | 80 | 2024-01-05 20:00:00
    shop.last_purchase:
      columns:
      - customer_id
      - last_day
      - amount
      rows:
      - 1 | 2024-01-07 | 13
      - 2 | 2024-01-05 | 130
      - 3 | 2024-01-31 | 14
      - 4 | 2024-01-06 | 12
    shop.lifetime:
      columns:
      - customer_id
      - kind
      - amount
      - last_day
      rows:
      - 1 | 'food' | 1110 | 2024-01-04
      - 1 | 'toys' | 1024 | 2024-01-07
      - 2 | 'food' | 130 | 2024-01-05
      - 2 | 'toys' | 1030 | 2024-01-01
      - 3 | 'rent' | 19 | 2024-01-31
      - 3 | 'toys' | 80 | 2024-01-05
      - 4 | 'food' | 12 | 2024-01-06
    shop.monthly:
      columns:
      - first_day
      - last_day
      - purchases
      rows:
      - 2023-12-01 | '2023-12-31' | 1
      - 2024-01-01 | '2024-01-31' | 11
    shop.number_days:
      columns:
      - day_number
      - purchases
      rows:
      - 20240101 | 3
      - 20240103 | 1
      - 20240104 | 1
      - 20240105 | 2
      - 20240106 | 1
      - 20240107 | 1
      - 20240131 | 1
    shop.partial_days:
      columns:
      - id
      - amount
      - happened_at
      rows:
      - 11 | 12 | 2024-01-06 10:00:00
      - 12 | 13 | 2024-01-07 11:00:00
      - 13 | 14 | 2024-01-31 23:00:00
      - 2 | 20 | 2024-01-01 00:00:00
      - 3 | 30 | 2024-01-01 23:59:59.999999
      - 4 | 40 | 2024-01-02 04:00:00
      - 5 | 5 | 2024-01-03 12:00:00
      - 6 | 60 | 2024-01-04 18:00:00
      - 7 | 70 | 2024-01-05 06:30:00
      - 8 | 80 | 2024-01-05 20:00:00
    shop.running_total:
      columns:
      - day
      - total
      rows:
      - 2024-01-01 | 3061
      - 2024-01-02 | 3061
      - 2024-01-03 | 3066
      - 2024-01-04 | 3216
      - 2024-01-05 | 3366
      - 2024-01-06 | 3378
      - 2024-01-07 | 3391
      - 2024-01-08 | 3391
      - 2024-01-09 | 3391
      - 2024-01-10 | 3391
      - 2024-01-11 | 3391
      - 2024-01-12 | 3391
      - 2024-01-13 | 3391
      - 2024-01-14 | 3391
      - 2024-01-15 | 3391
      - 2024-01-16 | 3391
      - 2024-01-17 | 3391
      - 2024-01-18 | 3391
      - 2024-01-19 | 3391
      - 2024-01-20 | 3391
      - 2024-01-21 | 3391
      - 2024-01-22 | 3391
      - 2024-01-23 | 3391
      - 2024-01-24 | 3391
      - 2024-01-25 | 3391
      - 2024-01-26 | 3391
      - 2024-01-27 | 3391
      - 2024-01-28 | 3391
      - 2024-01-29 | 3391
      - 2024-01-30 | 3391
      - 2024-01-31 | 3405
    shop.spending:
      columns:
      - customer_id
      - name
      - gross
      - _col_3
      - as_of
      rows:
      - 1 | 'Ann' | 3596.26 | True | '2024-02-01'
      - 2 | 'Bob' | 1364.8 | True | '2024-02-01'
      - 3 | 'Cy' | 114.2 | True | '2024-02-01'
      - 4 | 'Di' | 12.84 | False | '2024-02-01'
    shop.toys_sales:
      columns:
      - kind
      - toys_total
      - fallback
      rows:
      - '''toys'' | 9402 | 7'
    side.batches:
      columns:
      - model
      - first_day
      - last_day
      rows:
      - '''events'' | ''2024-01-01'' | ''2024-01-02'''
      - '''events'' | ''2024-01-01'' | ''2024-01-02'''
      - '''events'' | ''2024-01-03'' | ''2024-01-04'''
      - '''events'' | ''2024-01-04'' | ''2024-01-05'''
      - '''events'' | ''2024-01-06'' | ''2024-01-07'''
      - '''events'' | ''2024-01-07'' | ''2024-01-08'''
      - '''events'' | ''2024-01-09'' | ''2024-01-10'''
      - '''events'' | ''2024-01-11'' | ''2024-01-12'''
      - '''events'' | ''2024-01-13'' | ''2024-01-14'''
      - '''events'' | ''2024-01-15'' | ''2024-01-16'''
      - '''events'' | ''2024-01-17'' | ''2024-01-18'''
      - '''events'' | ''2024-01-19'' | ''2024-01-20'''
      - '''events'' | ''2024-01-21'' | ''2024-01-22'''
      - '''events'' | ''2024-01-23'' | ''2024-01-24'''
      - '''events'' | ''2024-01-25'' | ''2024-01-26'''
      - '''events'' | ''2024-01-27'' | ''2024-01-28'''
      - '''events'' | ''2024-01-29'' | ''2024-01-30'''
      - '''events'' | ''2024-01-31'' | ''2024-01-31'''
      - '''templated'' | ''2024-01-01'' | ''2024-01-02'''
      - '''templated'' | ''2024-01-01'' | ''2024-01-04'''
      - '''templated'' | ''2024-01-05'' | ''2024-01-07'''
      - '''templated'' | ''2024-01-08'' | ''2024-01-31'''
  audits: {}
new definition:
  tables:
    shop.number_days:
      columns:
      - day_number
      - purchases
      rows:
      - 20240101 | 30
      - 20240103 | 10
      - 20240104 | 20
      - 20240105 | 20
      - 20240106 | 10
      - 20240107 | 10
      - 20240131 | 10
  audits: {}
