with source as (

    select * from {{ ref('raw_$domain') }}

),

renamed as (

    select
        id as record_id,
        account_id,
        lower(trim(status)) as status,
        {{ cents_to_dollars('amount_cents') }} as amount,
        cast(created_at as timestamp) as created_at,
        {{ row_key(['id', 'account_id']) }} as row_key
    from source
    -- Smaller amounts are card checks, not sales.
    where amount_cents > $floor

)

select * from renamed
