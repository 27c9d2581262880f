{{ config(materialized='view' if var('day') == 1 else 'table') }}
select region, count(*) as deliveries from {{ ref('deliveries') }} group by 1
