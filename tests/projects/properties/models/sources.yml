sources:
  - name: raw
    description: "{{ doc('money') }}"
    schema: "{{ target.schema }}_raw"
    tags: [raw]
    quoting: {identifier: false}
    loaded_at_field: loaded_at
    freshness: {warn_after: {count: 1, period: day}, error_after: {count: 2, period: day}}
    config: {meta: {a: 1}}
    tables:
      - name: payments
        identifier: PAYMENTS_2
        freshness: {error_after: null, filter: id > 0}
        columns:
          - {name: id, tests: [unique, positive]}
      - name: refunds
        loaded_at_field: null
        config: {freshness: null, tags: late}
        external: {location: "s3://bucket/refunds", partitions: [{name: day, data_type: date}], pattern: "*.csv"}
      - name: files
        config: {loaded_at_query: "select max(at) from {{ this }}", meta: {external_location: "files/{name}.csv"}}
      - name: retired
        config: {enabled: false}
        columns:
          - {name: id, tests: [unique]}
  - name: upstream
    overrides: shared
    schema: replaced
    tables:
      - {name: events, identifier: all_events}
