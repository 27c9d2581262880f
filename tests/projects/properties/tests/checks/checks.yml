data_tests:
  - {name: no_orders, description: None at all., config: {error_if: "> 5"}}
