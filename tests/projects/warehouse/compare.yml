# Everything that writes to the database, over three days of changing input, on both engines.
engines: [duckdb, postgres]
steps:
  - build --event-time-start 2024-05-01 --event-time-end 2024-05-03
  - "build --vars '{day: 2}' --event-time-start 2024-05-02 --event-time-end 2024-05-04"
  - "build --vars '{day: 3}' --full-refresh --select +tag:changing"
  - source freshness
  - docs generate --no-compile
volatile_columns:
  - "*.history_by_check.dbt_scd_id"
  - "*.history_with_deletes.version_id"
expected:
  # On PostgreSQL plait retypes a column where it is, and keeps the views on a table that it rebuilds.
  - "table column order: analytics.synced"
  - "* only in plait: *.cached"
