{{ config(
    incremental_strategy='merge',
    unique_key='id',
    merge_update_columns=['price'],
    incremental_predicates=["DBT_INTERNAL_DEST.price > 15"],
) }}
select * from {{ ref('products') }}
