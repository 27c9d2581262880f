models:
  - name: stg_orders
    description: One row for each order.
    columns:
      - name: order_id
        data_tests: [unique, not_null]

  - name: customer_totals
    description: What each customer has ordered so far.
    columns:
      - name: customer
        data_tests: [unique, not_null]
