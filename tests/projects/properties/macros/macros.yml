macros:
  - name: cents
    description: "{{ doc('money') }}"
    meta: {a: 1}
    config: {docs: {show: false}}
    arguments:
      - {name: column, type: column, description: "{{ doc('money') }}"}
      - {name: scale}
      - {name: more}
