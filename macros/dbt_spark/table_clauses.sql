{# The clauses of CREATE TABLE, from the config. Projects' own materializations call them. #}

{% macro create_temporary_view(relation, compiled_code) %}
  {{ return(adapter.dispatch('create_temporary_view', 'dbt')(relation, compiled_code)) }}
{% endmacro %}

{% macro spark__create_temporary_view(relation, compiled_code) %}
  {{ return('create or replace temporary view ' ~ relation ~ ' as\n' ~ compiled_code) }}
{% endmacro %}

{% macro file_format_clause() %}
  {{ return(adapter.dispatch('file_format_clause', 'dbt')()) }}
{% endmacro %}

{% macro spark__file_format_clause() %}
  {{ return(' using ' ~ config.get('file_format') if config.get('file_format') else '') }}
{% endmacro %}

{% macro location_clause() %}
  {{ return(adapter.dispatch('location_clause', 'dbt')()) }}
{% endmacro %}

{% macro spark__location_clause() %}
  {% set root = config.get('location_root') %}
  {{ return(' location ' ~ plait_spark_text(root ~ '/' ~ model.alias) if root else '') }}
{% endmacro %}

{% macro comment_clause() %}
  {{ return(adapter.dispatch('comment_clause', 'dbt')()) }}
{% endmacro %}

{% macro spark__comment_clause() %}
  {{ return(' comment ' ~ plait_spark_text(model.description) if config.get('persist_docs', {}).get('relation') else '') }}
{% endmacro %}

{% macro tblproperties_clause() %}
  {{ return(adapter.dispatch('tblproperties_clause', 'dbt')()) }}
{% endmacro %}

{% macro spark__tblproperties_clause() %}
  {{ return(plait_spark_settings('tblproperties', config.get('tblproperties'))) }}
{% endmacro %}

{% macro options_clause() %}
  {{ return(adapter.dispatch('options_clause', 'dbt')()) }}
{% endmacro %}

{% macro spark__options_clause() %}
  {% set options = dict(config.get('options') or {}) %}
  {% set key = config.get('unique_key') %}
  {% if config.get('file_format') == 'hudi' and key and options.setdefault('primaryKey', key) != key %}
    {% do plait_refuse('The option primaryKey must be the unique_key') %}
  {% endif %}
  {{ return(plait_spark_settings('options', options)) }}
{% endmacro %}

{% macro partition_cols(label, required=false) %}
  {{ return(adapter.dispatch('partition_cols', 'dbt')(label, required)) }}
{% endmacro %}

{% macro spark__partition_cols(label, required=false) %}
  {% set columns = config.get('partition_by') %}
  {{ return(' %s (%s)' % (label, plait_comma_list(columns)) if columns else '') }}
{% endmacro %}

{% macro clustered_cols(label, required=false) %}
  {{ return(adapter.dispatch('clustered_cols', 'dbt')(label, required)) }}
{% endmacro %}

{% macro spark__clustered_cols(label, required=false) %}
  {% set columns, buckets = config.get('clustered_by'), config.get('buckets') %}
  {{ return(' %s (%s) into %s buckets' % (label, plait_comma_list(columns), buckets) if columns and buckets else '') }}
{% endmacro %}

{% macro plait_spark_text(value) %}'{{ plait_backslash_quotes(value | replace('\\', '\\\\')) }}'{% endmacro %}

{% macro plait_spark_settings(keyword, settings) %}
  {% set pairs = [] %}
  {% for name, value in (settings or {}).items() %}
    {% do pairs.append(plait_spark_text(name) ~ ' = ' ~ plait_spark_text(value)) %}
  {% endfor %}
  {{ return(' %s (%s)' % (keyword, pairs | join(', ')) if pairs else '') }}
{% endmacro %}
