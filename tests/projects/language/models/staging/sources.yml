version: 2
sources:
  - name: raw
    schema: "{{ target.schema }}"
    description: "Loaded for {{ env_var('SHOP_REGION') }}."
    loader: seeds
    config:
      tags: [landing]
    tables:
      - name: customers
        identifier: raw_customers
        quoting: {identifier: false}
      - name: retired
        config: {enabled: false}
  - name: files
    meta:
      external_location: "data/{name}.csv"
    tables:
      - name: rates
        columns:
          - name: currency
            tests: [unique, not_null]
      - name: rates_as_text
        config:
          meta:
            external_location: "read_csv('data/rates.csv', all_varchar=true)"
