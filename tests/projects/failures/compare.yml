# What fails, what is skipped because of it, and the commands that go on from an earlier run.
steps:
  - build
  - "retry --vars '{mended: true}'"
  - "parse --target-path state --vars '{mended: true}'"
  - "build --select summary --defer --state state --vars '{mended: true, elsewhere: trial}'"
  - "clone --select good --state state --vars '{elsewhere: copied}'"
  - "run --select good independent --empty --vars '{elsewhere: dry}'"
