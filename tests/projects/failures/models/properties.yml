models:
  - name: good
    columns:
      - name: id
        data_tests: [unique, not_null]
  - name: summary
    columns:
      - name: id
        data_tests: [not_null]
  - name: bad_contract
    config:
      contract: {enforced: true}
    columns:
      - {name: id, data_type: integer}

unit_tests:
  - name: expects_too_much
    model: wrong_sum
    given: []
    expect:
      rows: [{total: 3}]
