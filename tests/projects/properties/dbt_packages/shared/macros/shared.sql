{% test positive(model, column_name) %}
  {{ config(severity='error', tags=['from_macro']) }}
  select * from {{ model }} where {{ column_name }} <= 0
{% endtest %}

{% macro generate_alias_name(custom, node) %}shared_{{ custom or node.name }}{% endmacro %}
