name: bike_hire
version: "1.0.0"
profile: bike_hire

vars:
  unlock_fee_cents: 100

models:
  bike_hire:
    staging:
      +materialized: view
    marts:
      +materialized: table

seeds:
  bike_hire:
    +schema: raw
