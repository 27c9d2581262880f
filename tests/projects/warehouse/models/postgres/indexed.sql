{{ config(
    unlogged=true,
    indexes=[{'columns': ['id'], 'unique': true}, {'columns': ['region'], 'type': 'hash'}],
    grants={'select': ['pg_monitor'] if var('day') == 1 else ['pg_read_all_stats']},
) }}
select * from {{ ref('products') }}
