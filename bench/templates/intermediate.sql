{{ config(tags=['$domain']) }}

with records as (

    select * from {{ ref('$first') }}
    where {{ ${domain}_is_current('created_at') }}

),

account_totals as (

    select
        account_id,
        {{ sum_by('status', var('statuses'), 'amount') }}
    from {{ ref('$second') }}
    group by account_id

),

joined as (

    select
        {{ qualified('records', ['record_id', 'account_id', 'status', 'amount', 'created_at']) }},
        records.row_key,
        {{ ${domain}_size_band('records.amount') }} as size_band,
        account_totals.completed_amount - account_totals.returned_amount as account_net
    from records
    left join account_totals on account_totals.account_id = records.account_id

)

select * from joined
