# Every kind of property and config layer, in old and new spellings. Only the manifest is compared.
steps: []
expected:
  # dbt means to turn false into "off", as plait does, but has made it "False" by then.
  - "manifest model.config.static_analysis: model.properties.orders"
  # For a model simple enough for its static parser, dbt records the file's setting though the root's wins.
  - "manifest model.unrendered_config.materialized: model.shared.shared_model"
