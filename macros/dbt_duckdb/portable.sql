{% macro duckdb__current_timestamp() %}now(){% endmacro %}

{% macro duckdb__current_timestamp_in_utc_backcompat() %}({{ current_timestamp() }} at time zone 'utc')::{{ type_timestamp() }}{% endmacro %}

{% macro duckdb__snapshot_get_time() %}{{ current_timestamp() }}::timestamp{% endmacro %}

{% macro duckdb__snapshot_string_as_time(timestamp) %}{{ plait_text(timestamp) }}::timestamp{% endmacro %}

{% macro duckdb__type_float() %}{{ duckdb__seed_column_type(default__type_float()) }}{% endmacro %}

{% macro duckdb__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}

{% macro duckdb__any_value(expression) %}arbitrary({{ expression }}){% endmacro %}

{% macro duckdb__date(year, month, day) %}make_date({{ [year, month, day] | join(', ') }}){% endmacro %}

{% macro duckdb__dateadd(datepart, interval, from_date_or_timestamp) -%}
  ({{ from_date_or_timestamp }} + interval 1 {{ datepart }} * cast({{ interval }} as bigint))
{%- endmacro %}

{% macro duckdb__datediff(first_date, second_date, datepart) %}
  {{ plait_weeks_between(first_date, second_date, '//') if datepart == 'week'
      else "date_diff('%s', (%s)::timestamp, (%s)::timestamp)" % (datepart, first_date, second_date) }}
{% endmacro %}

{% macro duckdb__last_day(date, datepart) %}{{ dbt.default_last_day(date, datepart) }}{% endmacro %}

{% macro duckdb__generate_series(upper_bound) %}
select generated_number from generate_series(1, {{ upper_bound }}) as series (generated_number)
{% endmacro %}

{% macro duckdb__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {{ plait_string_agg(measure, delimiter_text, order_by_clause, limit_num, ['list_aggr', "'string_agg'"]) }}
{%- endmacro %}

{% macro duckdb__split_part(string_text, delimiter_text, part_number) %}
  {{- plait_call('string_split', [string_text, delimiter_text]) }}[{{ part_number }}]
{% endmacro %}
