{% macro default__inherited() %}default{% endmacro %}
{% macro postgres__inherited() %}postgres{% endmacro %}
{% macro spark__inherited() %}spark{% endmacro %}

{% macro default__own() %}default{% endmacro %}
{% macro postgres__own() %}postgres{% endmacro %}
{% macro redshift__own() %}redshift{% endmacro %}
{% macro spark__own() %}spark{% endmacro %}
{% macro databricks__own() %}databricks{% endmacro %}

{% macro traits_of(c) %}
  {{ return([c.data_type, c.is_string(), c.is_integer(), c.is_numeric(), c.is_float(), c.is_number()]) }}
{% endmacro %}
