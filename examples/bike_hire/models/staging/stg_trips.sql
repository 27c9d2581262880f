select
    id as trip_id,
    rider_id,
    from_station as from_station_id,
    to_station as to_station_id,
    started_at,
    ended_at,
    {{ dbt.datediff('started_at', 'ended_at', 'minute') }} as minutes
from {{ ref('raw_trips') }}
