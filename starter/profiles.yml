"PROFILE_NAME":
  target: dev
  outputs:
    dev:
      type: duckdb
      path: PROJECT_NAME_dev.duckdb
      threads: 4
