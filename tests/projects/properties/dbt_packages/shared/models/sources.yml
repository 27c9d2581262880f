sources:
  - name: upstream
    schema: original
    tables:
      - {name: events, description: As the package has it.}
      - {name: visits}
