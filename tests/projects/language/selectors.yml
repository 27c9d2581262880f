selectors:
  - name: finance
    description: What finance owns, with its parents.
    definition:
      union:
        - {method: group, value: finance, parents: true, parents_depth: 1}
        - intersection: ["package:toolbox", "config.materialized:view"]
        - exclude: ["test_name:not_null"]
