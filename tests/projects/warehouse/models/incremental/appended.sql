{{ config(incremental_strategy='append') }}
select * from {{ ref('products') }}
{% if is_incremental() %}where updated_at > (select max(updated_at) from {{ this }}){% endif %}
