  - name: $name
    description: One row for each record of $domain, as $name sees it.
    config:
      meta:
        owner: $domain
    columns:
      - name: record_id
        description: "{{ doc('record_id') }}"
        data_tests:
          - unique
          - not_null
      - name: account_id
        description: The account that the record belongs to.
      - name: status
        description: How far the record has got.
        data_tests:
          - accepted_values:
              arguments:
                values: [placed, shipped, completed, returned]
      - name: amount
        description: "{{ doc('amount') }}"
      - name: created_at
        description: When the record was first seen, in UTC.
      - name: row_key
        description: A hash of the columns that identify the row.
