name: toolbox
version: "0.3.0"
config-version: 2
vars:
  greeting: hello from the package
  farewell: goodbye
models:
  toolbox:
    +materialized: view
    +tags: packaged
