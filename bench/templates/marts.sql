{{
    config(
        materialized='$materialized',
        unique_key='record_id',
        tags=['$domain', 'daily'],
    )
}}

{% set kept = ['record_id', 'account_id', 'status', 'amount', 'created_at'] %}

with records as (

    select * from {{ ref('$first') }}
    {% if is_incremental() %}
    where created_at > (select max(created_at) from {{ this }})
    {% endif %}

),

related as (

    select record_id, amount from {{ ref('$second') }}

),

final as (

    select
        {{ qualified('records', kept) }},
        {{ row_key(['records.record_id', 'records.status']) }} as row_key,
        {{ dbt.date_trunc('month', 'records.created_at') }} as created_month,
        {{ dbt.dateadd('day', $days, 'records.created_at') }} as due_at,
        records.amount - coalesce(related.amount, 0) as difference,
        row_number() over (
            partition by records.account_id order by records.created_at, records.record_id
        ) as account_sequence
    from records
    left join related on related.record_id = records.record_id

)

select * from final
