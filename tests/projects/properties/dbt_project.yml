name: properties
profile: properties
source-paths: [models, "extra/models/"]
vars:
  owner: data
  shared: {flag: true}
on-run-end: "select '{{ var('owner') }}'"
models:
  +meta: {level: project}
  properties:
    +tags: everything
    +grants: {select: [reader]}
    +unique_key: id
    marts:
      materialized: table
      +schema: "{{ 'marts_' ~ target.name }}"
      +post-hook: "select * from {{ ref('base') }}"
      +docs: {node_color: red}
    switched_off:
      +enabled: false
  shared:
    +tags: [from_root]
    +materialized: table
tests:
  properties:
    +severity: warn
sources:
  properties:
    +meta: {level: project}
