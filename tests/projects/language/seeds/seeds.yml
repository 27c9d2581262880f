version: 2
seeds:
  - name: piped
    description: Cells apart by pipes.
    config: {delimiter: "|", alias: codes}
    columns:
      - name: code
        tests: [unique]
