{{ config(unique_key='id', on_schema_change='append_new_columns') }}
select id, {{ 'region' if var('day') == 1 else 'price' }} from {{ ref('products') }}
