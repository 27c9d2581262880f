seeds:
  - name: rates
    config: {column_types: {id: bigint}}
    columns:
      - {name: id, tests: [unique]}
