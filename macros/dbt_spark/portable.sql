{# Types whose values cannot be cast from text, so that a fixture's quotes must come off. #}
{% macro cast_from_string_unsupported_for(type) %}
  {{ return((type | lower).startswith(('array', 'map', 'struct'))) }}
{% endmacro %}

{% macro spark__safe_cast(field, type) -%}
  {{ default__cast(field.strip('"').strip("'") if field is string and cast_from_string_unsupported_for(type) else field, type) }}
{%- endmacro %}

{% macro spark__escape_single_quotes(expression) %}{{ plait_backslash_quotes(expression) }}{% endmacro %}

{% macro spark__concat(fields) %}{{ plait_call('concat', fields) }}{% endmacro %}

{# split() takes a regular expression, in which \Q and \E enclose plain text. #}
{% macro plait_spark_part(picker, text, delimiter, number) %}
  {% set pattern = plait_call('concat', ["'\\\\Q'", delimiter, "'\\\\E'"]) %}
  {{ return(plait_call(picker, [plait_call('split', [text, pattern]), number or 1])) }}
{% endmacro %}

{% macro spark__split_part(string_text, delimiter_text, part_number) -%}
  {{ plait_spark_part('element_at', string_text, delimiter_text, part_number) }}
{%- endmacro %}

{% macro spark__snapshot_hash_arguments(args) %}md5({{ plait_barred_text(args, 'string') }}){% endmacro %}

{% macro spark__any_value(expression) %}first({{ expression }}){% endmacro %}

{% macro spark__bool_or(expression) %}max({{ expression }}){% endmacro %}

{% macro spark__listagg(measure, delimiter_text, order_by_clause, limit_num) %}
  {% if order_by_clause %}{% do exceptions.warn('As in dbt, listagg ignores order_by_clause on Spark and Databricks.') %}{% endif %}
  {{ return(plait_join_array(plait_call('collect_list', [measure]), delimiter_text, limit_num)) }}
{% endmacro %}

{% macro spark__array_construct(inputs, data_type) %}{{ plait_call('array', inputs) }}{% endmacro %}

{% macro spark__array_concat(array_1, array_2) %}{{ plait_call('concat', [array_1, array_2]) }}{% endmacro %}

{% macro spark__array_append(array, new_element) %}{{ plait_append_by_concat(array, new_element) }}{% endmacro %}

{% macro spark__generate_series(upper_bound) %}{{ plait_series_of_digits(upper_bound) }}{% endmacro %}
