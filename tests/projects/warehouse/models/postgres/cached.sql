{{ config(materialized='materialized_view', indexes=[{'columns': ['region' if var('day') == 1 else 'total']}]) }}
select region, sum(price) as total from {{ ref('deliveries') }} group by 1
