{% macro label() %}{{ return(adapter.dispatch('label', 'toolbox')()) }}{% endmacro %}
{% macro default__label() %}'package'{% endmacro %}

{% macro engine() %}{{ return(adapter.dispatch('engine', 'toolbox')()) }}{% endmacro %}
{% macro default__engine() %}'any'{% endmacro %}
{% macro duckdb__engine() %}'duck'{% endmacro %}

{% macro shadowed() %}'package'{% endmacro %}

{% test at_least(model, column_name, minimum=0) %}
select * from {{ model }} where {{ column_name }} < {{ minimum }}
{% endtest %}

{% macro only_in_toolbox() %}1{% endmacro %}
{% macro has_rows() %}Named like a test of the root project, which does not call it.{% endmacro %}
