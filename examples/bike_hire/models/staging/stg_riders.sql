select
    riders.id as rider_id,
    riders.name as rider_name,
    riders.plan,
    tariffs.free_minutes,
    tariffs.cents_per_minute,
    riders.updated_at
from {{ ref('raw_riders') }} as riders
left join {{ ref('raw_tariffs') }} as tariffs using (plan)
