gateways:
  duckdb:
    connection:
      type: duckdb
      database: warehouse.duckdb
      connector_config:
        autoinstall_known_extensions: false
  postgres:
    connection:
      type: postgres
      host: 127.0.0.1
      port: {{ env_var('SHOP_PORT', '5432') }}
      user: plait
      concurrent_tasks: 1
      password: {{ env_var('SHOP_PASSWORD', 'unset') }}
      database: {{ env_var('SHOP_DATABASE', 'shop') }}
    variables:
      region: south
      day_format: YYYYMMDD

default_gateway: {{ env_var('SHOP_ENGINE', 'duckdb') }}

model_defaults:
  dialect: {{ env_var('SHOP_ENGINE', 'duckdb') }}
  start: 2024-01-01
  cron: '@daily'

variables:
  region: north
  day_format: '%Y%m%d'
  Minimum: 10
  sizes: [1, 2, 3]
  note: it's {here}

before_all:
  - CREATE SCHEMA IF NOT EXISTS side
  - CREATE TABLE IF NOT EXISTS side.batches (model TEXT, first_day TEXT, last_day TEXT)
