{% macro postgres__current_timestamp() %}now(){% endmacro %}

{% macro postgres__current_timestamp_backcompat() %} current_timestamp::{{ type_timestamp() }} {% endmacro %}

{% macro postgres__current_timestamp_in_utc_backcompat() %} (current_timestamp at time zone 'utc')::{{ type_timestamp() }} {% endmacro %}

{% macro postgres__snapshot_get_time() %}{{ current_timestamp() }}::timestamp{% endmacro %}

{% macro postgres__snapshot_string_as_time(timestamp) %}{{ plait_text(timestamp) }}::timestamp{% endmacro %}

{% macro postgres__any_value(expression) %}min({{ expression }}){% endmacro %}

{% macro postgres__equals(expr1, expr2) %}{{ default__equals(expr1, expr2) | trim }}{% endmacro %}

{# Without outer parentheses, as in dbt: they would change what `x - dateadd(...)` means. #}
{% macro postgres__dateadd(datepart, interval, from_date_or_timestamp) %}
  {{ from_date_or_timestamp }} + (({{ interval }}) * interval '{{ '3 months' if datepart | lower == 'quarter' else '1 ' ~ datepart }}')
{% endmacro %}

{# Counts the boundaries crossed: those of the next larger unit, scaled, plus the difference in this unit's field. #}
{% macro postgres__datediff(first_date, second_date, datepart) %}
  {% set larger_units = {
      'year': none, 'quarter': ('year', 4), 'month': ('year', 12), 'hour': ('day', 24), 'minute': ('hour', 60),
      'second': ('minute', 60), 'millisecond': ('minute', 60000), 'microsecond': ('minute', 60000000)} %}
  {% if datepart == 'day' %}{{ return(' ((%s)::date - (%s)::date) ' % (second_date, first_date)) }}{% endif %}
  {% if datepart == 'week' %}{{ return(' ' ~ plait_weeks_between(first_date, second_date, '/') ~ ' ') }}{% endif %}
  {% if datepart not in larger_units %}{% do plait_refuse("datediff has no unit '" ~ datepart ~ "' on PostgreSQL") %}{% endif %}

  {% set larger = larger_units[datepart] %}
  {% set field = "floor(date_part('" ~ datepart ~ "', (%s)::timestamp))" %}
  {{ return(' (' ~ (dbt.datediff(first_date, second_date, larger[0]) ~ '* ' ~ larger[1] ~ ' + ' if larger else '')
      ~ field % (second_date,) ~ ' - ' ~ field % (first_date,) ~ ') ') }}
{% endmacro %}

{% macro postgres__last_day(date, datepart) %}{{ dbt.default_last_day(date, datepart) }}{% endmacro %}

{% macro postgres__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {{ plait_string_agg(measure, delimiter_text, order_by_clause, limit_num, ['array_to_string']) }}
{%- endmacro %}

{% macro postgres__split_part(string_text, delimiter_text, part_number) -%}
  {{ (dbt._split_part_negative if part_number is number and part_number < 0 else dbt.default__split_part)(string_text, delimiter_text, part_number) }}
{%- endmacro %}
