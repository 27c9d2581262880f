name: shared
models:
  shared:
    +materialized: view
    +tags: own
