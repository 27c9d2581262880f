{% macro postgres__create_table_as(temporary, relation, sql) %}
  {% set head = plait_header() ~ 'create ' ~ ('temporary ' if temporary else 'unlogged ' if config.get('unlogged') else '') ~ 'table ' ~ relation %}
  {% if plait_check_contract(sql) and not temporary %}
    {{ return(head ~ ' ' ~ get_table_columns_and_constraints() ~ ' ;\n' ~ plait_contract_insert_sql(relation, sql)) }}
  {% endif %}
  {{ return(head ~ ' as (\n' ~ sql ~ '\n);') }}
{% endmacro %}

{# PostgreSQL has no CREATE OR REPLACE TABLE. #}
{% macro postgres__get_replace_table_sql(relation, sql) %}
  {{ return([get_create_intermediate_sql(relation, sql), get_drop_sql(relation), get_rename_intermediate_sql(relation)] | join('\n;\n')) }}
{% endmacro %}

{% macro postgres__get_replace_view_sql(relation, sql) %}{{ plait_view_sql('create or replace view ', relation, sql) }}{% endmacro %}

{% macro postgres__drop_table(relation) %}{{ default__drop_table(relation) }}{% endmacro %}

{% macro postgres__drop_view(relation) %}{{ default__drop_view(relation) }}{% endmacro %}

{% macro postgres__drop_materialized_view(relation) %}{{ default__drop_materialized_view(relation) }}{% endmacro %}

{% macro postgres__get_rename_table_sql(relation, new_name) %}alter table {{ relation }} rename to {{ new_name }}{% endmacro %}

{% macro postgres__get_rename_view_sql(relation, new_name) %}alter view {{ relation }} rename to {{ new_name }}{% endmacro %}

{% macro postgres__get_rename_materialized_view_sql(relation, new_name) -%}
  alter materialized view {{ relation }} rename to {{ new_name }}
{%- endmacro %}

{# A connection reaches one database, and DDL for a schema does not name it. #}
{% macro plait_local_schema(relation) %}
  {% if relation.database %}{% do adapter.verify_database(relation.database) %}{% endif %}
  {{ return(relation.include(database=false)) }}
{% endmacro %}

{% macro postgres__create_schema(relation) %}{{ default__create_schema(plait_local_schema(relation)) }}{% endmacro %}

{% macro postgres__drop_schema(relation) %}{{ default__drop_schema(plait_local_schema(relation)) }}{% endmacro %}

{% macro postgres__get_create_index_sql(relation, index_dict) -%}
  {%- set index = adapter.parse_index(index_dict) -%}
  create {{ 'unique ' if index.unique }}index if not exists {{ adapter.quote(index.render(relation)) }} on {{ relation }}
  {{- ' using ' ~ index.type if index.type }} ({{ index.columns | join(', ') }})
{%- endmacro %}

{% macro postgres__get_drop_index_sql(relation, index_name) -%}
  drop index if exists {{ adapter.quote(relation.schema) }}.{{ adapter.quote(index_name) }}
{%- endmacro %}

{% macro postgres_escape_comment(comment) %}{{ plait_comment_text(comment) }}{% endmacro %}

{% macro postgres__alter_relation_comment(relation, comment) %}{{ plait_relation_comment_sql(relation, comment) }}{% endmacro %}

{% macro postgres__alter_column_comment(relation, column_dict) %}{{ plait_column_comments_sql(relation, column_dict) }}{% endmacro %}

{% macro postgres__copy_grants() %}{{ return(false) }}{% endmacro %}

{% macro postgres__formatted_scalar_function_args_sql() %}{{ plait_function_arguments('DEFAULT') }}{% endmacro %}
