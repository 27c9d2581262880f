packages:
  - local: dbt_packages/shared
