{{ config(event_time='updated_at') }}
select id, region, cast(price as numeric(10, 2)) as price, updated_at
from {{ ref('deliveries') }}
where day = {{ var('day') }}
