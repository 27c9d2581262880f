# Nothing listens at these addresses, and no command that is run on this project connects.
shop:
  target: snowflake
  outputs:
    snowflake: {type: snowflake, account: acme_eu, user: ada, password: placeholder, database: Sales, schema: Core}
    bigquery: {type: bigquery, method: oauth-secrets, token: placeholder, project: Sales, dataset: Core, retries: 3}
    spark: {type: spark, method: thrift, host: 127.0.0.1/, port: 1, schema: Core}
    databricks: {type: databricks, host: 127.0.0.1, http_path: /sql/1.0/warehouses/1, token: placeholder, catalog: Sales, schema: Core}
    trino: {type: trino, method: none, user: ada, host: 127.0.0.1, port: 1, catalog: Sales, schema: Core}
    redshift: {type: redshift, method: database, host: 127.0.0.1, port: 1, user: ada, pass: placeholder, dbname: Sales, schema: Core}
