{% macro bigquery__current_timestamp() %}current_timestamp(){% endmacro %}

{% macro bigquery__current_timestamp_backcompat() %}current_timestamp{% endmacro %}

{% macro bigquery__snapshot_string_as_time(timestamp) %}timestamp('{{ plait_backslash_quotes(timestamp) }}'){% endmacro %}

{% macro bigquery__snapshot_hash_arguments(args) %}to_hex(md5({{ plait_barred_text(args, 'string') }})){% endmacro %}

{% macro bigquery__date(year, month, day) %}{{ plait_call('date', [year, month, day]) }}{% endmacro %}

{% macro bigquery__date_trunc(datepart, date) -%}
  {{ plait_call('timestamp_trunc', [default__cast(date, 'timestamp'), datepart]) }}
{%- endmacro %}

{% macro bigquery__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {{ plait_call('datetime_add', [default__cast(from_date_or_timestamp, 'datetime'), 'interval %s %s' % (interval, datepart)]) }}
{%- endmacro %}

{% macro bigquery__datediff(first_date, second_date, datepart) -%}
  {{ plait_call('datetime_diff', [default__cast(second_date, 'datetime'), default__cast(first_date, 'datetime'), datepart]) }}
{%- endmacro %}

{# Types whose values cannot be cast from text, so that a fixture's quotes must come off. #}
{% macro cast_from_string_unsupported_for(type) %}
  {{ return((type | lower).startswith('struct') or type | lower == 'geography') }}
{% endmacro %}

{% macro plait_castable(value, type) %}
  {{ return(value.strip('"').strip("'") if value is string and cast_from_string_unsupported_for(type) else value) }}
{% endmacro %}

{% macro bigquery__safe_cast(field, type) %}
  {% set kind = type | lower %}
  {% if kind.startswith('array') and field and field is sequence and field is not string and field is not mapping %}
    {% set element = kind['array<' | length:-1] %}
    {% set items = [] %}
    {% for item in field %}
      {% do items.append(plait_castable(item, element) if cast_from_string_unsupported_for(element) else ([item] | string)[1:-1]) %}
    {% endfor %}
    {{ return('(select array_agg(safe_cast(i as %s)) from unnest([%s]) i)' % (element, items | join(', '))) }}
  {% endif %}
  {% set value = 'json ' ~ dbt.string_literal(tojson(field)) if kind == 'json' and field is mapping else plait_castable(field, type) %}
  {{ return('safe_cast(%s as %s)' % (value, type)) }}
{% endmacro %}

{% macro bigquery__string_literal(value) %}'''{{ value }}'''{% endmacro %}

{% macro bigquery__escape_single_quotes(expression) %}{{ plait_backslash_quotes(expression) }}{% endmacro %}

{% macro bigquery__hash(field) %}to_hex({{ default__hash(field) }}){% endmacro %}

{% macro bigquery__position(substring_text, string_text) %}{{ plait_call('strpos', [string_text, substring_text]) }}{% endmacro %}

{% macro bigquery__right(string_text, length_expression) %}{{ plait_right_by_substr(string_text, length_expression) }}{% endmacro %}

{% macro bigquery__split_part(string_text, delimiter_text, part_number) %}
  {% set parts = plait_call('split', [string_text, delimiter_text]) %}
  {{ return((parts if part_number >= 0 else plait_call('array_reverse', [parts])) ~ '[safe_offset(%s)] ' % (part_number | abs - 1)) }}
{% endmacro %}

{% macro bigquery__except() %} except distinct {% endmacro %}

{% macro bigquery__intersect() %} intersect distinct {% endmacro %}

{% macro bigquery__equals(expr1, expr2) %}{{ default__equals(expr1, expr2) | trim }}{% endmacro %}

{% macro bigquery__bool_or(expression) %}logical_or({{ expression }}){% endmacro %}

{% macro bigquery__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {% set tail = [delimiter_text, order_by_clause, 'limit ' ~ limit_num if limit_num] | select | join('\n') %}
  {{ return(plait_call('string_agg', [measure, tail])) }}
{% endmacro %}

{% macro bigquery__array_construct(inputs, data_type) %} {{ 'array<' ~ data_type ~ '>' if not inputs }}[{{ inputs | join(', ') }}] {% endmacro %}

{% macro bigquery__array_concat(array_1, array_2) %}{{ plait_call('array_concat', [array_1, array_2]) }}{% endmacro %}

{% macro bigquery__array_append(array, new_element) %}{{ plait_append_by_concat(array, new_element) }}{% endmacro %}

{% macro bigquery__generate_series(upper_bound) %}{{ plait_series_of_digits(upper_bound) }}{% endmacro %}

{# The column gets its alias first, because BigQuery reads a name that the table also has as the whole row. #}
{% macro bigquery__test_unique(model, column_name) %}
select unique_field, count(*) as n_records
from (select {{ column_name }} as unique_field from {{ model }}) as checked
where unique_field is not null
group by unique_field
having count(*) > 1
{% endmacro %}
