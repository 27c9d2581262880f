{# Pieces that several warehouses' versions of the portable macros share. #}

{# For engines with no series function: each digit of the number comes from one joined table. #}
{% macro plait_series_of_digits(upper_bound) %}
{%- do dbt.get_powers_of_two(upper_bound) %}
{%- set places = range((upper_bound | int - 1) | string | length) %}
with digits as (select 0 as digit{% for digit in range(1, 10) %} union all select {{ digit }}{% endfor %})
select generated_number
from (
  select 1{% for place in places %} + d{{ place }}.digit * power(10, {{ place }}){% endfor %} as generated_number
  from digits as d0{% for place in places if place > 0 %} cross join digits as d{{ place }}{% endfor %}
) as numbers
where generated_number <= {{ upper_bound }}
order by generated_number
{% endmacro %}

{% macro plait_backslash_quotes(expression) %}{{ (expression | string).replace("'", "\\'") }}{% endmacro %}

{% macro plait_append_by_concat(array, new_element) -%}
  {{ dbt.array_concat(array, dbt.array_construct([new_element])) }}
{%- endmacro %}

{# A length of 0 would make substr() start at the beginning. #}
{% macro plait_right_by_substr(text, length) -%}
  case ({{ length }}) when 0 then '' else {{ plait_call('substr', [text, '-(' ~ length ~ ')']) }} end
{%- endmacro %}

{% macro plait_join_array(array, delimiter, limit) -%}
  {{ plait_call('array_join', [plait_call('slice', [array, 1, limit]) if limit else array, delimiter]) }}
{%- endmacro %}

{# The arguments as text of `type`, with bars between them. #}
{% macro plait_barred_text(arguments, type) -%}
  {% for argument in arguments %}coalesce(cast({{ argument }} as {{ type }}), ''){{ " || '|' || " if not loop.last }}{% endfor %}
{%- endmacro %}

{# A setting that is one name or a list of them. #}
{% macro plait_comma_list(names) %}{{ names if names is string else names | join(', ') }}{% endmacro %}
