{{ config(
    materialized='incremental',
    incremental_strategy='microbatch',
    event_time='updated_at',
    batch_size='day',
    begin='2024-05-01',
    concurrent_batches=false,
    unique_key='id' if target.type == 'postgres' else none,
) }}
select * from {{ ref('products') }}
