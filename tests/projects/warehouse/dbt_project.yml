name: warehouse
version: "1.0.0"
profile: warehouse

vars:
  day: 1

models:
  warehouse:
    +materialized: table
    incremental:
      +materialized: incremental
      +tags: changing
    postgres:
      +enabled: "{{ target.type == 'postgres' }}"

snapshots:
  +tags: changing

# dbt-duckdb has no SQL functions.
functions:
  +enabled: "{{ target.type == 'postgres' }}"
