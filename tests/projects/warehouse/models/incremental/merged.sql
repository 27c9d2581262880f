{{ config(incremental_strategy='merge', unique_key='id', merge_exclude_columns=['updated_at']) }}
select * from {{ ref('products') }}
