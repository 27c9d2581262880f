# Loading and templating: packages, configs, properties, macros, the context and selectors.
environment:
  SHOP_REGION: north
  DBT_ENV_CUSTOM_ENV_TEAM: data
steps:
  - "build --vars '{discount: 15}'"
  - compile --select resource_type:analysis
  - "run-operation describe_relation --args '{name: orders}' --quiet"
  - ls --quiet --select 1+orders+1 @stg_customers,tag:staging source:raw+ --exclude test_type:singular
  - ls --quiet --selector finance --output json --output-keys name alias tags
  - docs generate --no-compile
expected:
  # dbt's `external` materialization writes its defaults into the config that it reads.
  - "manifest model.config.options.*: model.language.exported_as_csv"
  # plait gives a copied column its original's description.
  - "catalog.columns.*.comment: model.language.* status"
