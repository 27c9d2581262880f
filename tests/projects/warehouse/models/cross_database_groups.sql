select
    region,
    {{ dbt.any_value('region') }} as any_region,
    {{ dbt.bool_or('price > 25') }} as has_dear,
    {{ dbt.listagg('cast(id as text)', "','", 'order by id desc', 2) }} as last_ids
from {{ ref('deliveries') }}
group by 1
{{ dbt.except() }}
select 'nowhere', 'nowhere', false, ''
