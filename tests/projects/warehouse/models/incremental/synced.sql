{{ config(unique_key='id', on_schema_change='sync_all_columns') }}
select id, {{ 'region' if var('day') == 1 else 'price' }}, cast(id as {{ 'integer' if var('day') == 1 else 'bigint' }}) as number
from {{ ref('products') }}
