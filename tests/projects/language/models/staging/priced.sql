{{ config(materialized='ephemeral') }}
select *, {{ discounted('cents') }} as net_cents from {{ ref('stg_orders') }}
