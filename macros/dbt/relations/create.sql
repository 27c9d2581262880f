{% macro get_create_sql(relation, sql) %}
  {% do plait_log_change('CREATE', relation) %}
  {{ return(adapter.dispatch('get_create_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_create_sql(relation, sql) %}
  {% if relation.is_table %}{{ return(get_create_table_as_sql(false, relation, sql)) }}{% endif %}
  {% if relation.is_view %}{{ return(get_create_view_as_sql(relation, sql)) }}{% endif %}
  {% if relation.is_materialized_view %}{{ return(get_create_materialized_view_as_sql(relation, sql)) }}{% endif %}
  {% do plait_refuse('No query can create ' ~ relation ~ ', whose type is ' ~ relation.type) %}
{% endmacro %}

{# Tools that read the log look for this wording. #}
{% macro plait_log_change(action, relation) %}
  {% do log('Applying ' ~ action ~ ' to: ' ~ relation) %}
{% endmacro %}

{% macro get_create_table_as_sql(temporary, relation, sql) %}
  {{ return(adapter.dispatch('get_create_table_as_sql', 'dbt')(temporary, relation, sql)) }}
{% endmacro %}

{% macro default__get_create_table_as_sql(temporary, relation, sql) %}
  {{ return(create_table_as(temporary, relation, sql)) }}
{% endmacro %}

{% macro create_table_as(temporary, relation, compiled_code, language='sql') %}
  {% set extra = [] if language == 'sql' else [language] %}
  {{ return(adapter.dispatch('create_table_as', 'dbt')(temporary, relation, compiled_code, *extra)) }}
{% endmacro %}

{% macro default__create_table_as(temporary, relation, sql) -%}
  {%- set declared = not temporary and plait_check_contract(sql) -%}
  {{ plait_header() }}create {{ 'temporary ' if temporary }}table {{ plait_table_name(temporary, relation) }}
  {{- ' ' ~ get_table_columns_and_constraints() if declared }} as (
{{ get_select_subquery(sql) if declared else sql }}
);
{%- endmacro %}

{% macro plait_table_name(temporary, relation) %}
  {{ return(relation.include(database=false, schema=false) if temporary else relation) }}
{% endmacro %}

{% macro get_create_view_as_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_create_view_as_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_create_view_as_sql(relation, sql) %}
  {{ return(create_view_as(relation, sql)) }}
{% endmacro %}

{% macro create_view_as(relation, sql) %}
  {{ return(adapter.dispatch('create_view_as', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__create_view_as(relation, sql) %}
  {{ return(plait_view_sql('create view ', relation, sql)) }}
{% endmacro %}

{% macro plait_view_sql(verb, relation, sql) %}
  {% do plait_check_contract(sql) %}
  {{ return(plait_header() ~ verb ~ relation.render() ~ ' as (\n' ~ sql ~ '\n);') }}
{% endmacro %}

{% macro get_create_materialized_view_as_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_create_materialized_view_as_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_create_materialized_view_as_sql(relation, sql) %}
  {% do plait_no_materialized_views() %}
{% endmacro %}

{% macro create_schema(relation) %}
  {{ return(adapter.dispatch('create_schema', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__create_schema(relation) -%}
  {% call statement('create_schema') %}create schema if not exists {{ relation.without_identifier() }}{% endcall %}
{%- endmacro %}

{% macro get_create_index_sql(relation, index_dict) %}
  {{ return(adapter.dispatch('get_create_index_sql', 'dbt')(relation, index_dict)) }}
{% endmacro %}

{% macro default__get_create_index_sql(relation, index_dict) %}
  {{ return(none) }}
{% endmacro %}

{% macro create_indexes(relation) %}
  {{ return(adapter.dispatch('create_indexes', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__create_indexes(relation) %}
  {% for index in config.get('indexes') or [] %}
    {% set code = get_create_index_sql(relation, index) %}
    {% if code %}{% do run_query(code) %}{% endif %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{% macro get_show_indexes_sql(relation) %}
  {{ return(adapter.dispatch('get_show_indexes_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_show_indexes_sql(relation) %}
  {% do plait_unsupported('get_show_indexes_sql') %}
{% endmacro %}
