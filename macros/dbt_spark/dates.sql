{% macro spark__current_timestamp() %}current_timestamp(){% endmacro %}

{% macro spark__snapshot_string_as_time(timestamp) %}to_timestamp('{{ plait_backslash_quotes(timestamp) }}'){% endmacro %}

{% macro spark__date(year, month, day) %}to_date('{{ modules.datetime.date(year, month, day) }}', 'yyyy-MM-dd'){% endmacro %}

{% macro assert_not_null(function, arg) %}
  {{ return(adapter.dispatch('assert_not_null', 'dbt')(function, arg)) }}
{% endmacro %}

{# Despite the name, dbt's lets NULL through. #}
{% macro spark__assert_not_null(function, arg) %}{{ plait_call(function, [arg]) }}{% endmacro %}

{# As in dbt, the result is a timestamp, and units of a second or more drop the fraction of a second. #}
{% macro spark__dateadd(datepart, interval, from_date_or_timestamp) %}
  {% set months = {'year': 12, 'quarter': 3, 'month': 1}.get(datepart) %}
  {% set days = {'week': 7, 'day': 1}.get(datepart) %}
  {% set microseconds = plait_microseconds_in(datepart) %}
  {% set moment = plait_call('to_timestamp', [from_date_or_timestamp]) %}
  {% if not microseconds or microseconds >= 1000000 %}{% set moment = "date_trunc('second', " ~ moment ~ ')' %}{% endif %}
  {% if microseconds %}
    {{ return(' timestamp_micros(unix_micros(%s) + cast((%s) * %sL as bigint)) ' % (moment, interval, microseconds)) }}
  {% endif %}
  {% if not (months or days) %}{% do plait_refuse("dateadd has no unit '" ~ datepart ~ "' on Spark") %}{% endif %}
  {% set count = 'cast((%s) * %s as int)' % (interval, months or days) %}
  {{ return(' (%s + make_interval(%s)) ' % (moment, '0, ' ~ count if months else '0, 0, 0, ' ~ count)) }}
{% endmacro %}

{% macro plait_microseconds_in(datepart) %}
  {{ return({'hour': 3600000000, 'minute': 60000000, 'second': 1000000, 'millisecond': 1000, 'microsecond': 1}.get(datepart)) }}
{% endmacro %}

{# As in dbt, hours and minutes are those begun between the two moments; other units count boundaries. #}
{% macro spark__datediff(first_date, second_date, datepart) %}
  {% set positions = {
      'year': 'year(date({0}))',
      'quarter': '(year(date({0})) * 4L + quarter(date({0})))',
      'month': '(year(date({0})) * 12L + month(date({0})))',
      'week': "floor(datediff(date({0}), date '1970-01-04') / 7)",
      'second': 'unix_seconds(to_timestamp({0}))',
      'millisecond': 'unix_millis(to_timestamp({0}))',
      'microsecond': 'unix_micros(to_timestamp({0}))'} %}
  {% if datepart == 'day' %}{{ return(' datediff(date(%s), date(%s)) ' % (second_date, first_date)) }}{% endif %}
  {% if datepart in ('hour', 'minute') %}
    {% set units = spark__datediff(first_date, second_date, 'second') ~ '/ ' ~ (3600 if datepart == 'hour' else 60) %}
    {{ return(' if({0} > 0, ceil({0}), floor({0})) '.format(units)) }}
  {% endif %}
  {% if datepart not in positions %}{% do plait_refuse("datediff has no unit '" ~ datepart ~ "' on Spark") %}{% endif %}
  {{ return(' (%s - %s) ' % (positions[datepart].format(second_date), positions[datepart].format(first_date))) }}
{% endmacro %}
