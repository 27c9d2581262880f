language:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: language.duckdb
      schema: shop
      threads: 4
      settings:
        default_order: asc
      attach:
        - {path: ":memory:", alias: scratch}
