select
    stations.station_name,
    cast(trips.started_at as date) as day,
    count(*) as trips,
    {%- for plan in ['annual', 'monthly', 'casual'] %}
    count(*) filter (where trips.plan = '{{ plan }}') as {{ plan }}_trips,
    {%- endfor %}
    sum(trips.fare_cents) as fare_cents
from {{ ref('trips') }} as trips
join {{ ref('stg_stations') }} as stations on stations.station_id = trips.from_station_id
group by 1, 2
