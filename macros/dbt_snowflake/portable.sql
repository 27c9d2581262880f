{% macro snowflake__current_timestamp() %}convert_timezone('UTC', current_timestamp()){% endmacro %}

{% macro snowflake__current_timestamp_backcompat() %} current_timestamp::{{ type_timestamp() }} {% endmacro %}

{% macro snowflake__current_timestamp_in_utc_backcompat() -%}
  convert_timezone('UTC', {{ snowflake__current_timestamp_backcompat() }})::{{ type_timestamp() }}
{%- endmacro %}

{% macro snowflake__snapshot_get_time() %}to_timestamp_ntz({{ current_timestamp() }}){% endmacro %}

{% macro snowflake__snapshot_string_as_time(timestamp) %}to_timestamp_ntz({{ plait_text(timestamp) }}){% endmacro %}

{% macro snowflake__cast(field, type) %}
  {% if type | lower not in ('geography', 'geometry') %}{{ return(default__cast(field, type)) }}{% endif %}
  {{ return(plait_call('to_' ~ type | lower, [field])) }}
{% endmacro %}

{# try_cast takes only text, and cannot give a variant. #}
{% macro snowflake__safe_cast(field, type) %}
  {% if type | lower == 'variant' %}{{ return(dbt.cast(field, type)) }}{% endif %}
  {% if type | lower in ('geography', 'geometry') %}{{ return(plait_call('try_to_' ~ type | lower, [field])) }}{% endif %}
  {{ return(' try_cast(%s as %s) ' % (dbt.string_literal(field) if field is number else field, type)) }}
{% endmacro %}

{% macro snowflake__escape_single_quotes(expression) %}{{ plait_backslash_quotes(expression) }}{% endmacro %}

{% macro snowflake__right(string_text, length_expression) -%}
  case ({{ length_expression }}) when 0 then '' else {{ default__right(string_text, length_expression) }} end
{%- endmacro %}

{% macro snowflake__bool_or(expression) %}boolor_agg({{ expression }}){% endmacro %}

{% macro snowflake__equals(expr1, expr2) %}{{ default__equals(expr1, expr2) | trim }}{% endmacro %}

{% macro snowflake__array_construct(inputs, data_type) %}{{ plait_call('array_construct', inputs) }}{% endmacro %}

{% macro snowflake__generate_series(upper_bound) %}{{ plait_series_of_digits(upper_bound) }}{% endmacro %}

{% macro _split_part_negative(string_text, delimiter_text, part_number) -%}
  {{ default__split_part(string_text, delimiter_text, part_number) }}
{%- endmacro %}
