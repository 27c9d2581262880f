name: generated
version: "1.0.0"
profile: generated

vars:
  statuses: [placed, shipped, completed, returned]
  earliest_date: "2020-01-01"

models:
  generated:
    staging:
      +materialized: view
      +tags: [staging]
    intermediate:
      +materialized: view
    marts:
      +materialized: table
      +schema: marts
