{{ config(materialized='ephemeral') }}
with priced as (select * from {{ ref('priced') }})
select *, round(net_cents / 100, 2) as amount from priced
