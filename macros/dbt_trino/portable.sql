{% macro trino__type_string() %}varchar{% endmacro %}

{% macro trino__type_int() %}integer{% endmacro %}

{% macro trino__type_float() %}double{% endmacro %}

{% macro trino__type_numeric() %}decimal(28, 6){% endmacro %}

{% macro trino__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}

{% macro trino__current_timestamp() %}current_timestamp{% endmacro %}

{% macro trino__snapshot_string_as_time(timestamp) %}timestamp {{ plait_text(timestamp) }}{% endmacro %}

{% macro trino__snapshot_hash_arguments(args) %}{{ trino__hash(plait_barred_text(args, 'varchar')) }}{% endmacro %}

{% macro trino__date_trunc(datepart, date) %}{{ default__date_trunc(datepart, date) }}{% endmacro %}

{% macro trino__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {{ plait_call('date_add', [plait_text(datepart), interval, from_date_or_timestamp]) }}
{%- endmacro %}

{# date_diff counts whole units, so both ends are first cut to the unit. Weeks start on Monday, as in dbt. #}
{% macro trino__datediff(first_date, second_date, datepart) %}
  {% if execute and datepart not in ('year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond') %}
    {% do plait_refuse("datediff has no unit '" ~ datepart ~ "' on Trino") %}
  {% endif %}
  {% set cut = "date_trunc('" ~ datepart ~ "', cast(%s as timestamp))" %}
  {{ return(plait_call('date_diff', [plait_text(datepart), cut % (first_date,), cut % (second_date,)])) }}
{% endmacro %}

{% macro trino__date_spine(datepart, start_date, end_date) -%}
  {{ default__date_spine(datepart, default__cast(start_date, 'date'), default__cast(end_date, 'date')) }}
{%- endmacro %}

{% macro trino__generate_series(upper_bound) %}{{ plait_series_of_digits(upper_bound) }}{% endmacro %}

{% macro trino__hash(field) %}lower(to_hex(md5(to_utf8({{ default__cast(field, 'varchar') | trim }})))){% endmacro %}

{% macro trino__right(string_text, length_expression) %}{{ plait_right_by_substr(string_text, length_expression) }}{% endmacro %}

{% macro trino__split_part(string_text, delimiter_text, part_number) -%}
  {{ (dbt._split_part_negative if part_number < 0 else dbt.default__split_part)(string_text, delimiter_text, part_number) }}
{%- endmacro %}

{% macro _split_part_negative(string_text, delimiter_text, part_number) -%}
  {{ plait_call('element_at', [plait_call('split', [string_text, delimiter_text]), part_number]) }}
{%- endmacro %}

{% macro trino__any_value(expression) %}min({{ expression }}){% endmacro %}

{% macro trino__bool_or(expression) %}{{ default__bool_or(expression) }}{% endmacro %}

{% macro trino__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {{ plait_join_array(plait_call('array_agg', [[measure, order_by_clause] | select | join('\n')]), delimiter_text, limit_num) }}
{%- endmacro %}

{% macro trino__array_construct(inputs, data_type) %}{{ default__array_construct(inputs, data_type) if inputs else 'null' }}{% endmacro %}

{% macro trino__array_concat(array_1, array_2) %}{{ plait_call('concat', [array_1, array_2]) }}{% endmacro %}

{% macro trino__array_append(array, new_element) %}{{ plait_append_by_concat(array, new_element) }}{% endmacro %}
