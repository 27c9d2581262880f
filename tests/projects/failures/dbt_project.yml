name: failures
version: "1.0.0"
profile: failures
models:
  +materialized: table
