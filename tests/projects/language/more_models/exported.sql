{{ config(materialized='external', location='exported.parquet') }}
select * from {{ ref('stg_orders') }}
