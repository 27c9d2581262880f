sources:
  - name: landing
    schema: "{{ target.schema }}"
    config:
      loaded_at_field: updated_at
    tables:
      - name: old
        identifier: deliveries
        config:
          freshness:
            warn_after: {count: 1, period: day}
            error_after: {count: 100000, period: day}
      - name: filtered
        identifier: deliveries
        config:
          freshness:
            warn_after: {count: 100000, period: day}
            filter: day = 1

models:
  - name: contracted
    description: Products, with "quotes" and an apostrophe's mark.
    config:
      contract: {enforced: true}
      persist_docs: {relation: true, columns: true}
    constraints:
      - {type: primary_key, columns: [id]}
    columns:
      - name: id
        data_type: integer
        description: The product's key.
      - name: region
        data_type: text
        constraints: [{type: not_null}]
      - name: price
        data_type: numeric(10, 2)
        constraints: [{type: check, expression: price > 0}]
  - name: merged
    columns:
      - name: region
        data_tests:
          - unique:
              config: {store_failures: true, warn_if: ">0", error_if: ">10"}
          - accepted_values:
              arguments: {values: [east]}
              config: {severity: warn, limit: 5, store_failures_as: table, fail_calc: "sum(n_records)"}

unit_tests:
  - name: appends_only_later_rows
    model: appended
    overrides:
      macros: {is_incremental: false}
    given:
      - input: ref('products')
        format: csv
        rows: |
          id,price,updated_at
          1,1.50,2024-01-01 00:00:00
          2,,2024-01-02 00:00:00
    expect:
      rows:
        - {id: 2, price: null}
        - {id: 1, price: 1.5}
  - name: picks_the_day
    model: products
    overrides:
      vars: {day: 7}
    given:
      - input: ref('deliveries')
        format: csv
        fixture: two_days
    expect:
      format: sql
      rows: select 2 as id, 'west' as region, cast(null as numeric) as price, cast(null as timestamp) as updated_at
  - name: counts_by_region
    model: changes_kind
    given:
      - input: ref('deliveries')
        format: sql
        rows: select 'west' as region union all select 'west'
    expect:
      format: csv
      rows: |
        region,deliveries
        west,2
