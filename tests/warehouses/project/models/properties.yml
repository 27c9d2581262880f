sources:
  - name: raw
    schema: Raw
    tables:
      - name: Events
      - name: Quoted
        quoting: {identifier: true, schema: false}
models:
  - name: orders
    columns:
      - name: Order Id
        quote: true
        data_tests: [not_null]
