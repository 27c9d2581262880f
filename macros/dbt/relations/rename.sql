{% macro rename_relation(from_relation, to_relation) %}
  {{ return(adapter.dispatch('rename_relation', 'dbt')(from_relation, to_relation)) }}
{% endmacro %}

{% macro default__rename_relation(from_relation, to_relation) -%}
  {% call statement('rename_relation') %}{{ plait_rename_sql('table', from_relation, to_relation) }}{% endcall %}
{%- endmacro %}

{% macro plait_rename_sql(kind, from_relation, to_relation) -%}
  alter {{ kind }} {{ from_relation.render() }} rename to {{ adapter.quote_as_configured(to_relation.identifier, 'identifier') }}
{%- endmacro %}

{% macro get_rename_sql(relation, new_name) %}
  {% do plait_log_change('RENAME', relation) %}
  {{ return(adapter.dispatch('get_rename_sql', 'dbt')(relation, new_name)) }}
{% endmacro %}

{% macro default__get_rename_sql(relation, new_name) %}
  {% if relation.is_table %}{{ return(get_rename_table_sql(relation, new_name)) }}{% endif %}
  {% if relation.is_view %}{{ return(get_rename_view_sql(relation, new_name)) }}{% endif %}
  {% if relation.is_materialized_view %}{{ return(get_rename_materialized_view_sql(relation, new_name)) }}{% endif %}
  {% do plait_refuse(relation ~ ', whose type is ' ~ relation.type ~ ', cannot be renamed') %}
{% endmacro %}

{% macro get_rename_table_sql(relation, new_name) %}
  {{ return(adapter.dispatch('get_rename_table_sql', 'dbt')(relation, new_name)) }}
{% endmacro %}

{% macro default__get_rename_table_sql(relation, new_name) %}
  {% do plait_unsupported('get_rename_table_sql') %}
{% endmacro %}

{% macro get_rename_view_sql(relation, new_name) %}
  {{ return(adapter.dispatch('get_rename_view_sql', 'dbt')(relation, new_name)) }}
{% endmacro %}

{% macro default__get_rename_view_sql(relation, new_name) %}
  {% do plait_unsupported('get_rename_view_sql') %}
{% endmacro %}

{% macro get_rename_materialized_view_sql(relation, new_name) %}
  {{ return(adapter.dispatch('get_rename_materialized_view_sql', 'dbt')(relation, new_name)) }}
{% endmacro %}

{% macro default__get_rename_materialized_view_sql(relation, new_name) %}
  {% do plait_unsupported('get_rename_materialized_view_sql') %}
{% endmacro %}
