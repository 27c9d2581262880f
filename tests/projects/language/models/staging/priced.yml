models:
  - name: priced
    columns:
      - name: order_id
        data_tests: [unique]
      - name: status
        data_tests:
          - accepted_values:
              arguments: {values: [placed, shipped, returned]}
