version: 2
anchors:
  - &key
    name: id
    data_type: integer
    data_tests: [unique, not_null]
groups:
  - {name: finance, owner: {name: Finance, slack: money}, description: The books., config: {meta: {a: 1}}}
models:
  - name: orders
    description: >
      Orders. {{ doc("money") }}
    group: finance
    access: public
    meta: {owner: "{{ var('owner') }}", since: 2024-01-31}
    config:
      tags: [from_yaml]
      contract: {enforced: true}
      post_hook: "select * from {{ this }}"
      freshness: {build_after: {count: 4, period: hour}}
    constraints:
      - {type: foreign_key, columns: [id], to: "ref('days')", to_columns: [date_day]}
    semantic_model: true
    agg_time_dimension: ordered_on
    derived_semantics:
      dimensions:
        - {name: is_large, type: categorical, expr: amount > 100}
    metrics:
      - {name: order_total, type: simple, agg: sum, expr: amount, filter: "{{ Dimension('order__is_large') }}"}
      - {name: order_count, type: simple, agg: count, expr: 1, label: Orders}
    tests:
      - shared.positive:
          column_name: amount
          where: "day > '{{ var('owner') }}'"
          name: amounts_are_positive
          description: "{{ doc('money') }}"
    columns:
      - <<: *key
        constraints: [{type: primary_key}]
        entity: {type: primary, name: order}
      - name: amount
        description: "{{ doc('money') }}"
        data_type: integer
        quote: true
        tags: [money]
        meta: {a: 1}
        config: {meta: {b: 2}}
        policy: restricted
        tests:
          - positive: {config: {severity: warn, tags: [own], store_failures: true}}
          - accepted_values:
              arguments:
                values: [1, 2.5, null, "it's", 2024-01-31, true, "a rather long value, to pass the limit on names"]
                quote: false
              config: {enabled: "{{ var('shared')['flag'] }}", limit: 5}
          - test_name: relationships
            to: source('raw', 'payments')
            field: id
          - relationships: {to: "ref('off')", field: id}
      - {name: day, data_type: date, granularity: day, dimension: {type: time, name: ordered_on}}
  - name: customers
    latest_version: 2
    config: {tags: [versioned]}
    data_tests:
      - positive: {column_name: id}
    columns:
      - *key
      - {name: country, description: Gone in version 2.}
    versions:
      - v: 1
        deprecation_date: 2999-01-01 00:00:00+02:00
        config: {alias: customers_old, tags: [old]}
      - v: 2
        description: With regions.
        columns:
          - {include: all, exclude: [country]}
          - {name: region, data_tests: [not_null]}
      - v: beta
        defined_in: next_customers
        data_tests: []
  - name: "off"
    description: "{{ doc('not_there') }}"
    columns: [*key]
  - name: on_again
    config: {enabled: true}
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}
unit_tests:
  - name: ids_are_kept
    model: customers
    versions: {exclude: [beta]}
    config: {tags: [quick]}
    given: []
    expect: {format: csv, rows: "id,more\n,1\n2,3\n"}
  - name: amounts_are_kept
    model: orders
    overrides: {vars: {owner: other}}
    given:
      - {input: ref('base'), format: csv, fixture: base_rows}
      - {input: ref('rates')}
    expect:
      rows: [{id: 1, day: 2024-01-31}]
  - name: of_a_disabled_model
    model: "off"
    given: []
    expect: {format: sql, rows: select 1}
exposures:
  - name: weekly
    type: dashboard
    owner: {email: finance@example.com}
    tags: [b]
    config: {tags: [a], meta: {x: 1}}
    depends_on: ["ref('customers', v=1)", "source('raw', 'payments')", "metric('revenue')"]
