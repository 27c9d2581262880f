select id as station_id, name as station_name, district, docks
from {{ ref('raw_stations') }}
