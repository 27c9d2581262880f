{# A call whose arguments each end their line, so that one may end in a SQL comment. #}
{% macro plait_call(name, arguments) %} {{ name }}({{ arguments | join('\n, ') }}
){% endmacro %}

{% macro string_literal(value) %}
  {{ return(adapter.dispatch('string_literal', 'dbt')(value)) }}
{% endmacro %}

{% macro default__string_literal(value) %}'{{ value }}'{% endmacro %}

{% macro escape_single_quotes(expression) %}
  {{ return(adapter.dispatch('escape_single_quotes', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__escape_single_quotes(expression) %}{{ (expression | string).replace("'", "''") }}{% endmacro %}

{% macro concat(fields) %}
  {{ return(adapter.dispatch('concat', 'dbt')(fields)) }}
{% endmacro %}

{% macro default__concat(fields) %}{{ fields | join(' || ') }}{% endmacro %}

{% macro hash(field) %}
  {{ return(adapter.dispatch('hash', 'dbt')(field)) }}
{% endmacro %}

{% macro default__hash(field) %}md5({{ default__cast(field, default__type_string()) | trim }}){% endmacro %}

{% macro length(expression) %}
  {{ return(adapter.dispatch('length', 'dbt')(expression)) }}
{% endmacro %}

{% macro default__length(expression) %}{{ plait_call('length', [expression]) }}{% endmacro %}

{% macro position(substring_text, string_text) %}
  {{ return(adapter.dispatch('position', 'dbt')(substring_text, string_text)) }}
{% endmacro %}

{% macro default__position(substring_text, string_text) %}{{ plait_call('position', [substring_text ~ ' in ' ~ string_text]) }}{% endmacro %}

{% macro replace(field, old_chars, new_chars) %}
  {{ return(adapter.dispatch('replace', 'dbt')(field, old_chars, new_chars)) }}
{% endmacro %}

{% macro default__replace(field, old_chars, new_chars) %}{{ plait_call('replace', [field, old_chars, new_chars]) }} {% endmacro %}

{% macro right(string_text, length_expression) %}
  {{ return(adapter.dispatch('right', 'dbt')(string_text, length_expression)) }}
{% endmacro %}

{% macro default__right(string_text, length_expression) %}{{ plait_call('right', [string_text, length_expression]) }}{% endmacro %}

{% macro split_part(string_text, delimiter_text, part_number) %}
  {{ return(adapter.dispatch('split_part', 'dbt')(string_text, delimiter_text, part_number)) }}
{% endmacro %}

{% macro default__split_part(string_text, delimiter_text, part_number) %}
  {{- plait_call('split_part', [string_text, delimiter_text, part_number]) }}
{% endmacro %}

{% macro _split_part_negative(string_text, delimiter_text, part_number) %}
  {% set parts = 'cardinality(string_to_array(' ~ string_text ~ ', ' ~ delimiter_text ~ '))' %}
  {{ return(default__split_part(string_text, delimiter_text, 'greatest(' ~ parts ~ ', 1) + 1 + ' ~ part_number)) }}
{% endmacro %}
