{% macro local__create_table_as(temporary, relation, sql, language='sql') %}
  {{ return(default__create_table_as(temporary, relation, sql)) }}
{% endmacro %}

{% macro local__create_view_as(relation, sql) %}{{ return(default__create_view_as(relation, sql)) }}{% endmacro %}

{# One script is one transaction here, and no view holds on to a table. #}
{% macro local__plait_replace(relation, code, language, result_name) %}
  {% set existing = load_cached_relation(relation) %}
  {% set script = default__get_create_sql(relation, code) %}
  {% set head = plait_header() ~ 'create ' ~ relation.type ~ ' ' ~ relation.render() %}
  {% if existing and not script.startswith(head) %}{{ return(default__plait_replace(relation, code, language, result_name)) }}{% endif %}
  {% call statement(result_name) -%}
    {{ plait_drop_sql(existing) ~ ';\n' if existing and existing.type != relation.type }}
    {{- script.replace(head, plait_header() ~ 'create or replace ' ~ relation.type ~ ' ' ~ relation.render(), 1) }}
  {%- endcall %}
  {% do adapter.cache_added(relation) %}
  {{ return(false) }}
{% endmacro %}

{% macro local__plait_swap(staged, existing, relation) %}{{ return(default__plait_swap(staged, existing, relation)) }}{% endmacro %}

{% macro local__plait_detach(relation) %}{{ return([]) }}{% endmacro %}

{% macro local__plait_reattach(relation, dependents) %}{% endmacro %}

{% macro local__plait_regrant_sql(relation) %}{{ return(none) }}{% endmacro %}

{% macro local__apply_grants(relation, grant_config, should_revoke=True) %}{{ return('') }}{% endmacro %}

{% macro local__persist_docs(relation, model, for_relation, for_columns) %}{{ return('') }}{% endmacro %}

{% macro local__create_indexes(relation) %}{{ return('') }}{% endmacro %}

{% macro get_current_query_tag() %}{{ return('') }}{% endmacro %}

{# What the warehouse would keep up to date is a table here, which each run builds anew. #}
{% materialization materialized_view, default %}{{ return(plait_build_table(sql, 'sql')) }}{% endmaterialization %}

{% materialization dynamic_table, adapter='snowflake' %}{{ return(plait_build_table(sql, 'sql')) }}{% endmaterialization %}

{% materialization interactive_table, adapter='snowflake' %}{{ return(plait_build_table(sql, 'sql')) }}{% endmaterialization %}

{% materialization streaming_table, adapter='databricks' %}{{ return(plait_build_table(sql, 'sql')) }}{% endmaterialization %}

{% macro plait_run_each_hook(hooks, inside_transaction) %}
  {% for hook in hooks %}
    {% call(sql) plait_local_hook(hook.get('sql')) %}
      {% set code = render(sql) | trim %}
      {% if code %}{% call statement(auto_begin=inside_transaction) %}{{ code ~ '\n' }}{% endcall %}{% endif %}
    {% endcall %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{% macro plait_local_hook(sql) %}{% do adapter.local_hook(caller, sql) %}{% endmacro %}
