# What fails, what is skipped because of it, and the commands that go on from an earlier run.
steps:
  - build
  - "retry --vars '{mended: true}'"
  - "parse --target-path state --vars '{mended: true}'"
  - "build --select summary --defer --state state --vars '{mended: true, elsewhere: trial}'"
  - "clone --select good --state state --vars '{elsewhere: copied}'"
  - "run --select good independent --empty --vars '{elsewhere: dry}'"
expected:
  # dbt's `retry` builds a model whose unit test still fails. plait skips it, as `build` does.
  - "manifest model.build_path: model.failures.wrong_sum"
  - "manifest model.compiled*: model.failures.wrong_sum"
  - "manifest model.extra_ctes*: model.failures.wrong_sum"
  - "result status: success in dbt, skipped in plait: model.failures.wrong_sum"
  - "* only in dbt: *wrong_sum*"
