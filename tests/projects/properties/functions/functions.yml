functions:
  - name: twice
    config: {volatility: deterministic}
    arguments: [{name: x, data_type: integer}]
    returns: {data_type: integer}
    overloads:
      - {defined_in: twice_text, arguments: [{name: x, data_type: text}], returns: {data_type: text}}
