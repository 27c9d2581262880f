name: language
version: "1.0.0"
config-version: 2
profile: language
require-dbt-version: [">=1.8.0", "<2.0.0"]

model-paths: [models, more_models]

dispatch:
  - macro_namespace: toolbox
    search_order: [language, toolbox]

query-comment:
  comment: "node {{ node.unique_id if node else 'none' }}"
  append: true

vars:
  discount: 5
  statuses: [placed, shipped, returned]
  customers_relation: "{{ ref('stg_customers') }}"
  toolbox:
    greeting: hello from the root

on-run-start:
  - create schema if not exists audit
  - create table if not exists audit.events (event varchar, detail varchar)
on-run-end:
  - "{{ record_results(results) }}"

models:
  +meta: {owner: data}
  language:
    +tags: shop
    staging:
      materialized: view
      +tags: [staging]
    marts:
      +materialized: table
      +schema: marts
      +group: finance
      +docs: {node_color: "#336699"}
      +post-hook: "insert into audit.events values ('built', '{{ this.identifier }}')"
  toolbox:
    +schema: tools
    unwanted:
      +enabled: false

seeds:
  language:
    +quote_columns: true
    raw_orders:
      +column_types: {cents: bigint}

data_tests:
  language:
    +tags: checked
