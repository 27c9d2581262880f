# The type and the text of each expression's value, as dbt-core 1.12 gives them.
- sql: |-
    {{ dbt.dateadd('day', 1, "date '2024-01-31'") }}
  duckdb: ["timestamp", "2024-02-01 00:00:00"]
  postgres: ["timestamp without time zone", "2024-02-01 00:00:00"]
- sql: |-
    {{ dbt.dateadd('month', 1, "date '2024-01-31'") }}
  duckdb: ["timestamp", "2024-02-29 00:00:00"]
  postgres: ["timestamp without time zone", "2024-02-29 00:00:00"]
- sql: |-
    {{ dbt.dateadd('year', -1, "date '2024-01-31'") }}
  duckdb: ["timestamp", "2023-01-31 00:00:00"]
  postgres: ["timestamp without time zone", "2023-01-31 00:00:00"]
- sql: |-
    {{ dbt.dateadd('week', 2, "date '2024-01-31'") }}
  duckdb: ["timestamp", "2024-02-14 00:00:00"]
  postgres: ["timestamp without time zone", "2024-02-14 00:00:00"]
- sql: |-
    {{ dbt.dateadd('hour', '1 + 2', "date '2024-01-31'") }}
  duckdb: ["timestamp", "2024-01-31 03:00:00"]
  postgres: ["timestamp without time zone", "2024-01-31 03:00:00"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'year') }}
  duckdb: ["bigint", "1"]
  postgres: ["double precision", "1"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'quarter') }}
  duckdb: ["bigint", "5"]
  postgres: ["double precision", "5"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'month') }}
  duckdb: ["bigint", "14"]
  postgres: ["double precision", "14"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'week') }}
  duckdb: ["bigint", "62"]
  postgres: ["integer", "62"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'day') }}
  duckdb: ["bigint", "434"]
  postgres: ["integer", "434"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'hour') }}
  duckdb: ["bigint", "10393"]
  postgres: ["double precision", "10393"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'minute') }}
  duckdb: ["bigint", "623521"]
  postgres: ["double precision", "623521"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'second') }}
  duckdb: ["bigint", "37411203"]
  postgres: ["double precision", "37411203"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'millisecond') }}
  duckdb: ["bigint", "37411202750"]
  postgres: ["double precision", "37411202750"]
- sql: |-
    {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'microsecond') }}
  duckdb: ["bigint", "37411202750000"]
  postgres: ["double precision", "37411202750000"]
- sql: |-
    {{ dbt.datediff("timestamp '2024-05-12 00:00:01.25'", "timestamp '2023-03-05 23:59:58.5'", 'month') }}
  duckdb: ["bigint", "-14"]
  postgres: ["double precision", "-14"]
- sql: |-
    {{ dbt.datediff("timestamp '2024-05-12 00:00:01.25'", "timestamp '2023-03-05 23:59:58.5'", 'week') }}
  duckdb: ["bigint", "-63"]
  postgres: ["integer", "-63"]
- sql: |-
    {{ dbt.datediff("timestamp '2024-05-12 00:00:01.25'", "timestamp '2023-03-05 23:59:58.5'", 'second') }}
  duckdb: ["bigint", "-37411203"]
  postgres: ["double precision", "-37411203"]
- sql: |-
    {{ dbt.datediff("date '2024-01-06'", "date '2024-01-07'", 'week') }}
  duckdb: ["bigint", "1"]
  postgres: ["integer", "1"]
- sql: |-
    {{ dbt.datediff("date '2024-01-07'", "date '2024-01-06'", 'week') }}
  duckdb: ["bigint", "-1"]
  postgres: ["integer", "-1"]
- sql: |-
    {{ dbt.datediff("date '2024-01-07'", "date '2024-01-13'", 'week') }}
  duckdb: ["bigint", "0"]
  postgres: ["integer", "0"]
- sql: |-
    {{ dbt.datediff("date '2024-01-13'", "date '2024-01-07'", 'week') }}
  duckdb: ["bigint", "0"]
  postgres: ["integer", "0"]
- sql: |-
    {{ dbt.datediff("date '2024-01-05'", "date '2024-01-22'", 'week') }}
  duckdb: ["bigint", "3"]
  postgres: ["integer", "3"]
- sql: |-
    {{ dbt.datediff("date '2024-01-22'", "date '2024-01-05'", 'week') }}
  duckdb: ["bigint", "-3"]
  postgres: ["integer", "-3"]
- sql: |-
    {{ dbt.datediff("date '2024-01-09'", "date '2024-01-09'", 'week') }}
  duckdb: ["bigint", "0"]
  postgres: ["integer", "0"]
- sql: |-
    {{ dbt.last_day("timestamp '2023-03-05 23:59:58.5'", 'week') }}
  duckdb: ["date", "2023-03-05"]
  postgres: ["date", "2023-03-05"]
- sql: |-
    {{ dbt.last_day("timestamp '2023-03-05 23:59:58.5'", 'month') }}
  duckdb: ["date", "2023-03-31"]
  postgres: ["date", "2023-03-31"]
- sql: |-
    {{ dbt.last_day("timestamp '2023-03-05 23:59:58.5'", 'quarter') }}
  duckdb: ["date", "2023-03-31"]
  postgres: ["date", "2023-03-31"]
- sql: |-
    {{ dbt.last_day("timestamp '2023-03-05 23:59:58.5'", 'year') }}
  duckdb: ["date", "2023-12-31"]
  postgres: ["date", "2023-12-31"]
- sql: |-
    {{ dbt.date_trunc('month', "timestamp '2023-03-05 23:59:58.5'") }}
  duckdb: ["timestamp", "2023-03-01 00:00:00"]
  postgres: ["timestamp without time zone", "2023-03-01 00:00:00"]
- sql: |-
    {{ dbt.date(2024, 2, 29) }}
  duckdb: ["date", "2024-02-29"]
  postgres: ["date", "2024-02-29"]
- sql: |-
    {{ dbt.hash("'ab'") }}
  duckdb: ["varchar", "187ef4436122d1cc2f40dc2b92f0eba0"]
  postgres: ["text", "187ef4436122d1cc2f40dc2b92f0eba0"]
- sql: |-
    {{ dbt.hash('null') }}
  duckdb: ["varchar", null]
  postgres: ["text", null]
- sql: |-
    {{ dbt.hash(1.5) }}
  duckdb: ["varchar", "6008647277c4454cecd97d33c069f0ca"]
  postgres: ["text", "6008647277c4454cecd97d33c069f0ca"]
- sql: |-
    {{ dbt.concat(["'a'", "'b'"]) }}
  duckdb: ["varchar", "ab"]
  postgres: ["text", "ab"]
- sql: |-
    {{ dbt.length("'añb'") }}
  duckdb: ["bigint", "3"]
  postgres: ["integer", "3"]
- sql: |-
    {{ dbt.position("'b'", "'abc'") }}
  duckdb: ["bigint", "2"]
  postgres: ["integer", "2"]
- sql: |-
    {{ dbt.replace("'aba'", "'a'", "'x'") }}
  duckdb: ["varchar", "xbx"]
  postgres: ["text", "xbx"]
- sql: |-
    {{ dbt.right("'abc'", 2) }}
  duckdb: ["varchar", "bc"]
  postgres: ["text", "bc"]
- sql: |-
    {{ dbt.split_part("'a|b|c'", "'|'", 1) }}
  duckdb: ["varchar", "a"]
  postgres: ["text", "a"]
- sql: |-
    {{ dbt.split_part("'a|b|c'", "'|'", 3) }}
  duckdb: ["varchar", "c"]
  postgres: ["text", "c"]
- sql: |-
    {{ dbt.split_part("'a|b|c'", "'|'", 4) }}
  duckdb: ["varchar", null]
  postgres: ["text", ""]
- sql: |-
    {{ dbt.split_part("'a|b|c'", "'|'", -1) }}
  duckdb: ["varchar", "c"]
  postgres: ["text", "c"]
- sql: |-
    {{ dbt.split_part("'a|b|c'", "'|'", -3) }}
  duckdb: ["varchar", "a"]
  postgres: ["text", "a"]
- sql: |-
    {{ dbt.string_literal(dbt.escape_single_quotes("it's")) }}
  duckdb: ["varchar", "it's"]
  postgres: ["text", "it's"]
- sql: |-
    {{ dbt.cast_bool_to_text('1 = 1') }}
  duckdb: ["varchar", "true"]
  postgres: ["text", "true"]
- sql: |-
    {{ dbt.safe_cast("'12'", dbt.type_int()) }}
  duckdb: ["integer", "12"]
  postgres: ["integer", "12"]
- sql: |-
    {{ dbt.equals('null::int', 'null::int') }}
  duckdb: ["boolean", null]
  postgres: ["boolean", null]
- sql: |-
    {{ dbt.equals(1, 1) }}
  duckdb: ["boolean", "true"]
  postgres: ["boolean", "true"]
- sql: |-
    {{ dbt.cast(1, dbt.type_string()) }}
  duckdb: ["varchar", "1"]
  postgres: ["text", "1"]
- sql: |-
    {{ dbt.cast(1, dbt.type_int()) }}
  duckdb: ["integer", "1"]
  postgres: ["integer", "1"]
- sql: |-
    {{ dbt.cast(1, dbt.type_bigint()) }}
  duckdb: ["bigint", "1"]
  postgres: ["bigint", "1"]
- sql: |-
    {{ dbt.cast(1, dbt.type_float()) }}
  duckdb: ["float", "1.0"]
  postgres: ["double precision", "1"]
- sql: |-
    {{ dbt.cast(1, dbt.type_numeric()) }}
  duckdb: ["decimal(28,6)", "1.000000"]
  postgres: ["numeric", "1.000000"]
- sql: |-
    {{ dbt.cast(1, dbt.type_boolean()) }}
  duckdb: ["boolean", "true"]
  postgres: ["boolean", "true"]
- sql: |-
    {{ dbt.cast("'2024-01-01'", dbt.type_timestamp()) }}
  duckdb: ["timestamp", "2024-01-01 00:00:00"]
  postgres: ["timestamp without time zone", "2024-01-01 00:00:00"]
- sql: |-
    {{ dbt.array_construct([1, 2]) }}
  duckdb: ["integer[]", "[1, 2]"]
  postgres: ["array", "{1,2}"]
- sql: |-
    {{ dbt.array_construct([]) }}
  duckdb: ["integer[]", "[]"]
  postgres: ["array", "{}"]
- sql: |-
    {{ dbt.array_append(dbt.array_construct([1]), 2) }}
  duckdb: ["integer[]", "[1, 2]"]
  postgres: ["array", "{1,2}"]
- sql: |-
    {{ dbt.array_concat(dbt.array_construct([1]), dbt.array_construct([2])) }}
  duckdb: ["integer[]", "[1, 2]"]
  postgres: ["array", "{1,2}"]
- sql: |-
    select {{ dbt.listagg('v', "'-'", 'order by v desc') }} from (values ('a'), ('c'), ('b')) as t (v)
  duckdb: ["varchar", "c-b-a"]
  postgres: ["text", "c-b-a"]
- sql: |-
    select {{ dbt.listagg('v', order_by_clause='order by v', limit_num=2) }} from (values ('a'), ('c'), ('b')) as t (v)
  duckdb: ["varchar", "a,b"]
  postgres: ["text", "a,b"]
- sql: |-
    select {{ dbt.bool_or("v = 'b'") }} from (values ('a'), ('c'), ('b')) as t (v)
  duckdb: ["boolean", "true"]
  postgres: ["boolean", "true"]
- sql: |-
    select {{ dbt.any_value('7') }} from (values ('a'), ('c'), ('b')) as t (v)
  duckdb: ["integer", "7"]
  postgres: ["integer", "7"]
- sql: |-
    select 1 union select 2 {{- dbt.except() -}} select 1
  duckdb: ["integer", "2"]
  postgres: ["integer", "2"]
- sql: |-
    select 1 {{ dbt.intersect() }} select 1
  duckdb: ["integer", "1"]
  postgres: ["integer", "1"]
- sql: |-
    select max(generated_number) from ({{ dbt.generate_series(5) }}) as s
  duckdb: ["bigint", "5"]
  postgres: ["double precision", "5"]
- sql: |-
    select max(date_day) from ({{ dbt.date_spine('day', "date '2024-01-31'", "date '2024-02-03'") }}) as s
  duckdb: ["timestamp", "2024-02-02 00:00:00"]
  postgres: ["timestamp without time zone", "2024-02-02 00:00:00"]
- sql: |-
    select count(*) from ({{ dbt.date_spine('month', "timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'") }}) as s
  duckdb: ["bigint", "14"]
  postgres: ["bigint", "14"]
- sql: |-
    2 * {{ dbt.datediff("timestamp '2023-03-05 23:59:58.5'", "timestamp '2024-05-12 00:00:01.25'", 'month') }}
  duckdb: ["bigint", "28"]
  postgres: ["double precision", "28"]
- sql: |-
    {{ dbt.get_powers_of_two(9) }}
  duckdb: ["integer", "4"]
  postgres: ["integer", "4"]
- sql: |-
    '{{ dbt.partition_range('20240228,20240301') | join(' ') }}'
  duckdb: ["varchar", "20240228 20240229 20240301"]
  postgres: ["text", "20240228 20240229 20240301"]
