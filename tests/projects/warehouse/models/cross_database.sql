{% set moment = "cast('2024-02-10 13:45:30' as timestamp)" %}
select
    {%- for part in ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'] %}
    {{ dbt.datediff(moment, 'updated_at', part) }} as {{ part }}s_since,
    {%- endfor %}
    {{ dbt.dateadd('month', -3, 'updated_at') }} as earlier,
    {{ dbt.date_trunc('week', 'updated_at') }} as week_start,
    {{ dbt.last_day(moment, 'month') }} as month_end,
    {{ dbt.last_day(moment, 'quarter') }} as quarter_end,
    {{ dbt.date(2024, 2, 29) }} as leap_day,
    {{ dbt.concat(['region', "'-'", dbt.cast('id', dbt.type_string())]) }} as code,
    {{ dbt.hash('id') }} as hashed,
    {{ dbt.length('region') }} as letters,
    {{ dbt.position("'th'", 'region') }} as found_at,
    {{ dbt.replace('region', "'o'", "'0'") }} as replaced,
    {{ dbt.right('region', 2) }} as ending,
    {{ dbt.split_part("'a-b-c'", "'-'", 2) }} as middle,
    {{ dbt.split_part("'a-b-c'", "'-'", -1) }} as final,
    {{ dbt.string_literal(dbt.escape_single_quotes("it's")) }} as quoted,
    {{ dbt.cast_bool_to_text('id > 1') }} as is_later,
    {{ dbt.equals('price', 'null') }} as is_unpriced,
    {{ dbt.array_concat(dbt.array_append(dbt.array_construct([1]), 'id'), dbt.array_construct([9])) }} as items,
    {%- for type in [dbt.type_int(), dbt.type_bigint(), dbt.type_float(), dbt.type_numeric(), dbt.type_boolean()] %}
    {{ dbt.safe_cast('id', type) }} as typed_{{ loop.index }},
    {%- endfor %}
    cast(updated_at as {{ dbt.type_timestamp() }}) as stamped,
    {{ dbt.current_timestamp() }} as built_at
from {{ ref('deliveries') }}
