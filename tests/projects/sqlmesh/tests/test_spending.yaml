test_taxed_rows:
  model: shop.taxed
  inputs:
    shop.events:
      - {customer_id: 1, kind: food, amount: 100}
      - {customer_id: 2, kind: rent, amount: 50}
    shop.rates:
      format: csv
      rows: |
        kind,rate
        food,0.5
  outputs:
    query:
      - {customer_id: 2, gross: 50}
      - {customer_id: 1, gross: 150}

test_spending:
  model: shop.spending
  inputs:
    shop.taxed:
      query: SELECT 1 AS customer_id, 20 AS gross UNION ALL SELECT 1, 40 UNION ALL SELECT 2, 5
    shop.history_by_time:
      rows:
        - {id: 1, name: Ann}
        - {id: 1, name: Old, valid_to: 2024-01-01 10:00:00}
  vars:
    execution_time: 2024-03-01
  outputs:
    partial: true
    ctes:
      totals:
        - {gross: 60}
        - {gross: 5}
    query:
      - {name: Ann, as_of: '2024-03-01'}
      - {name: null, as_of: '2024-03-01'}

test_running_total:
  model: shop.running_total
  inputs:
    shop.events:
      - {day: 2024-01-02, amount: 5}
      - {day: 2024-01-03, amount: 7}
    shop.running_total:
      - {day: 2024-01-01, total: 100}
  vars: {start: 2024-01-02, end: 2024-01-02}
  outputs:
    query:
      - {day: 2024-01-02, total: 105}
