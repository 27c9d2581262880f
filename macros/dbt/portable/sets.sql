{% macro except() %}
  {{ return(adapter.dispatch('except', 'dbt')()) }}
{% endmacro %}

{% macro default__except() %} except {% endmacro %}

{% macro intersect() %}
  {{ return(adapter.dispatch('intersect', 'dbt')()) }}
{% endmacro %}

{% macro default__intersect() %} intersect {% endmacro %}

{% macro equals(expr1, expr2) %}
  {{ return(adapter.dispatch('equals', 'dbt')(expr1, expr2)) }}
{% endmacro %}

{% macro default__equals(expr1, expr2) -%}
  ({{ expr1 }} {{ 'is not distinct from' if adapter.behavior.enable_truthy_nulls_equals_macro.no_warn else '=' }} {{ expr2 }})
{% endmacro %}

{% macro any_value(expression) %}
  {{ return(adapter.dispatch('any_value', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__any_value(expression) %}any_value({{ expression }}){% endmacro %}

{% macro bool_or(expression) %}
  {{ return(adapter.dispatch('bool_or', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__bool_or(expression) %}bool_or({{ expression }}){% endmacro %}

{% macro listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) %}
  {{ return(adapter.dispatch('listagg', 'dbt')(measure, delimiter_text, order_by_clause, limit_num)) }}
{% endmacro %}

{% macro default__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {% set order = ' within group (' ~ order_by_clause ~ ')' if order_by_clause else '' %}
  {% if not limit_num %}{{ return(plait_call('listagg', [measure, delimiter_text]) ~ order) }}{% endif %}
  {% set head = plait_call('array_slice', [plait_call('array_agg', [measure]) ~ order, 0, limit_num]) %}
  {{ return(plait_call('array_to_string', [head, delimiter_text])) }}
{% endmacro %}

{# listagg where ORDER BY goes inside the call. `joiner` is a function and its arguments between list and delimiter. #}
{% macro plait_string_agg(measure, delimiter, order, limit, joiner) %}
  {% set order = '\n' ~ order if order else '' %}
  {% if not limit %}{{ return(plait_call('string_agg', [measure, delimiter ~ order])) }}{% endif %}
  {% set head = '(' ~ plait_call('array_agg', [measure ~ order]) ~ ')[1:' ~ limit ~ ']' %}
  {{ return(plait_call(joiner[0], [head] + joiner[1:] + [delimiter])) }}
{% endmacro %}

{% macro array_construct(inputs=[], data_type=api.Column.translate_type('integer')) %}
  {{ return(adapter.dispatch('array_construct', 'dbt')(inputs, data_type)) }}
{% endmacro %}

{% macro default__array_construct(inputs, data_type) %} array[{{ inputs | join(', ') }}]{{ '::' ~ data_type ~ '[]' if not inputs }} {% endmacro %}

{% macro array_append(array, new_element) %}
  {{ return(adapter.dispatch('array_append', 'dbt')(array, new_element)) }}
{% endmacro %}

{% macro default__array_append(array, new_element) %}array_append({{ array }}, {{ new_element }}){% endmacro %}

{% macro array_concat(array_1, array_2) %}
  {{ return(adapter.dispatch('array_concat', 'dbt')(array_1, array_2)) }}
{% endmacro %}

{% macro default__array_concat(array_1, array_2) %}array_cat({{ array_1 }}, {{ array_2 }}){% endmacro %}

{% macro get_powers_of_two(upper_bound) %}
  {{ return(adapter.dispatch('get_powers_of_two', 'dbt')(upper_bound)) }}
{% endmacro %}

{% macro default__get_powers_of_two(upper_bound) %}
  {% if upper_bound <= 0 %}{% do plait_refuse('A series needs an upper bound above 0, not ' ~ upper_bound) %}{% endif %}
  {% for bits in range(1, 100) if 2 ** bits >= upper_bound %}{{ return(bits) }}{% endfor %}
{% endmacro %}

{# The numbers are floating point, as in dbt. #}
{% macro generate_series(upper_bound) %}
  {{ return(adapter.dispatch('generate_series', 'dbt')(upper_bound)) }}
{% endmacro %}

{% macro default__generate_series(upper_bound) %}
{%- do dbt.get_powers_of_two(upper_bound) %}
select cast(n as double precision) as generated_number
from generate_series(1, {{ upper_bound | int }}) as series (n)
order by generated_number
{% endmacro %}
