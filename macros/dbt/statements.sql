{% macro statement(name=None, fetch_result=False, auto_begin=True, language='sql') -%}
  {%- if execute -%}
    {%- set code = caller() -%}
    {%- if name == 'main' %}{% do write(code) %}{% endif -%}
    {%- if language == 'sql' -%}
      {%- set outcome = adapter.execute(code, auto_begin=auto_begin, fetch=fetch_result) -%}
    {%- elif language == 'python' -%}
      {%- set outcome = (submit_python_job(model, code), none) -%}
    {%- else -%}
      {%- do plait_refuse('A statement is written in sql or python, not in ' ~ language) -%}
    {%- endif -%}
    {%- if name is not none %}{% do store_result(name, response=outcome[0], agate_table=outcome[1]) %}{% endif -%}
  {%- endif -%}
{%- endmacro %}

{% macro noop_statement(name=None, message=None, code=None, rows_affected=None, res=None) -%}
  {%- set text = caller() -%}
  {%- if name is none %}{{ return('') }}{% endif -%}
  {%- do store_raw_result(name, message=message, code=code, rows_affected=rows_affected, agate_table=res) -%}
  {%- if name == 'main' %}{% do write(text) %}{% endif -%}
{%- endmacro %}

{% macro run_query(sql) %}
  {% call statement('run_query_statement', true, false) %}
    {{ sql }}
  {% endcall %}
  {{ return(load_result('run_query_statement').table) }}
{% endmacro %}

{# Runs SQL in the node's transaction, opening it if need be. #}
{% macro plait_execute(code) %}
  {% if execute %}{% do adapter.execute(code, auto_begin=true) %}{% endif %}
  {{ return('') }}
{% endmacro %}

{% macro plait_refuse(message) %}
  {% do exceptions.raise_compiler_error(message) %}
{% endmacro %}

{% macro plait_unsupported(name) %}
  {% do adapter.require_connection() %}
  {% do exceptions.raise_not_implemented('The ' ~ adapter.type() ~ ' adapter has no ' ~ name) %}
{% endmacro %}

{# Any value as a string literal, whatever characters it holds. #}
{% macro plait_text(value) %}
  {{ return(adapter.string_literal(value | string)) }}
{% endmacro %}

{% macro plait_header() %}
  {% set header = config.get('sql_header') %}
  {{ return(header ~ '\n' if header else '') }}
{% endmacro %}

{% macro set_sql_header(config) -%}
  {%- do config.set('sql_header', caller()) -%}
{%- endmacro %}

{% macro should_full_refresh() %}
  {% set chosen = config.get('full_refresh') %}
  {{ return(flags.FULL_REFRESH if chosen is none else chosen) }}
{% endmacro %}

{# Under --empty and --sample a missing row says nothing about the source, so nothing may be deleted for it. #}
{% macro plait_inputs_are_partial() %}
  {{ return(true if flags.EMPTY or flags.SAMPLE else false) }}
{% endmacro %}

{% macro is_core_v2() %}
  {{ return(dbt_version.startswith('2.')) }}
{% endmacro %}

{% macro validate_sql(sql) %}
  {{ return(adapter.dispatch('validate_sql', 'dbt')(sql)) }}
{% endmacro %}

{% macro default__validate_sql(sql) %}
  {% call statement('validate_sql') %}explain {{ sql }}{% endcall %}
  {{ return(load_result('validate_sql')) }}
{% endmacro %}

{% macro get_show_sql(compiled_code, sql_header, limit) -%}
{{ sql_header ~ '\n' if sql_header is not none }}{{ get_limit_subquery_sql(compiled_code, limit) }}
{% endmacro %}

{% macro get_limit_subquery_sql(sql, limit) %}
  {{ return(adapter.dispatch('get_limit_sql', 'dbt')(sql, limit)) }}
{% endmacro %}

{% macro default__get_limit_sql(sql, limit) %}
  {{ return(sql ~ '\n' ~ ('' if limit is none else 'limit ' ~ limit)) }}
{% endmacro %}
