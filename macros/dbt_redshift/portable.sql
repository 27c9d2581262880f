{# Where Redshift is not PostgreSQL, whose macros serve for the rest. #}

{% macro redshift__current_timestamp() %}getdate(){% endmacro %}

{% macro redshift__current_timestamp_backcompat() %}{{ redshift__current_timestamp() }}{% endmacro %}

{% macro redshift__current_timestamp_in_utc_backcompat() %}{{ redshift__current_timestamp() }}{% endmacro %}

{% macro redshift__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {{ default__dateadd(datepart, interval, from_date_or_timestamp) }}
{%- endmacro %}

{% macro redshift__datediff(first_date, second_date, datepart) %}{{ default__datediff(first_date, second_date, datepart) }}{% endmacro %}

{% macro redshift__last_day(date, datepart) %}{{ dbt.default_last_day(date, datepart) }}{% endmacro %}

{% macro redshift__generate_series(upper_bound) %}{{ plait_series_of_digits(upper_bound) }}{% endmacro %}

{% macro redshift__cast_bool_to_text(field) %} cast(case ({{ field }}) when true then 'true' when false then 'false' end as text) {% endmacro %}

{% macro redshift__length(expression) %}{{ plait_call('len', [expression]) }}{% endmacro %}

{% macro redshift__split_part(string_text, delimiter_text, part_number) -%}
  {{ postgres__split_part(string_text, delimiter_text, part_number) }}
{%- endmacro %}

{% macro _split_part_negative(string_text, delimiter_text, part_number) %}
  {% set delimiters = "(len({0}) - len(replace({0}, {1}, ''))) / len({1})".format(string_text, delimiter_text) %}
  {{ return(default__split_part(string_text, delimiter_text, delimiters ~ ' + 2 + ' ~ part_number)) }}
{% endmacro %}

{# No aggregate gives an array here, so a limit cuts the joined text. #}
{% macro redshift__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {% set joined = default__listagg(measure, delimiter_text, order_by_clause, none) %}
  {% if not limit_num %}{{ return(joined) }}{% endif %}
  {% set delimiter = modules.re.sub('([][\\\\^$.|?*+(){}])', '\\\\\\\\\\1', delimiter_text.strip("'")) %}
  {% set item = '[^' ~ delimiter ~ ']+' %}
  {{ return(plait_call('regexp_substr', [joined, "'%s(%s%s){0,%s}'" % (item, delimiter, item, limit_num - 1)])) }}
{% endmacro %}

{% macro redshift__array_construct(inputs, data_type) %}{{ plait_call('array', inputs) }}{% endmacro %}

{% macro redshift__array_concat(array_1, array_2) %}{{ plait_call('array_concat', [array_1, array_2]) }}{% endmacro %}

{% macro redshift__array_append(array, new_element) %}{{ plait_append_by_concat(array, new_element) }}{% endmacro %}
