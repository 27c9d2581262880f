version: 2

anchors:
  - &key
    tests: [unique, not_null]

models:
  - name: stg_customers
    description: >
      One row for each customer,
      in {{ env_var('SHOP_REGION') | upper }}.
    columns:
      - name: customer_id
        <<: *key
      - name: score
        tests:
          - not_null:
              severity: warn
          - toolbox.at_least:
              minimum: 1
  - name: stg_orders
    columns:
      - name: order_id
        <<: *key
      - name: status
        description: "{{ doc('status') }}"
        data_tests:
          - accepted_values:
              arguments:
                values: "{{ var('statuses') }}"
      - name: customer_id
        data_tests:
          - relationships:
              name: orders_have_customers
              arguments: {to: "ref('stg_customers')", field: customer_id}
              config: {where: "status <> 'returned'"}
      - name: cents
        data_tests:
          - test_name: accepted_values
            arguments:
              values: [40, 899, 1250, 15000, 20000, 25000, 30000, 35000, 40000]
              quote: false
  - name: switched_off
    columns:
      - name: id
        data_tests: [unique]
