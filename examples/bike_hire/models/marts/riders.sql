select
    riders.rider_id,
    riders.rider_name,
    riders.plan,
    count(trips.trip_id) as trips,
    coalesce(sum(trips.fare_cents), 0) as fare_cents,
    max(trips.ended_at) as last_trip_at
from {{ ref('stg_riders') }} as riders
left join {{ ref('trips') }} as trips using (rider_id)
group by 1, 2, 3
