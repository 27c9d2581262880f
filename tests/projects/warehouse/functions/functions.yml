functions:
  - name: with_tax
    description: A price with tax added.
    arguments:
      - {name: net, data_type: numeric}
    returns: {data_type: numeric}
