{{ config(materialized='incremental', unique_key='trip_id') }}

select
    trips.*,
    riders.plan,
    {{ fare_cents('trips.minutes', 'riders.free_minutes', 'riders.cents_per_minute') }} as fare_cents
from {{ ref('stg_trips') }} as trips
join {{ ref('stg_riders') }} as riders using (rider_id)
where trips.ended_at is not null
{% if is_incremental() %}
  and trips.ended_at >= (select max(ended_at) from {{ this }})
{% endif %}
