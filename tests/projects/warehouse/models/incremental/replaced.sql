{{ config(incremental_strategy='delete+insert', unique_key=['id', 'region'], full_refresh=false) }}
select * from {{ ref('products') }}
