macros:
  - name: discounted
    description: An amount less a percentage.
    arguments:
      - {name: column, type: string, description: The amount.}
      - {name: percent, type: integer}
