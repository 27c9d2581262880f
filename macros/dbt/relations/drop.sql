{% macro get_drop_sql(relation) %}
  {% do plait_log_change('DROP', relation) %}
  {{ return(adapter.dispatch('get_drop_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_drop_sql(relation) %}
  {% if relation.is_table %}{{ return(drop_table(relation)) }}{% endif %}
  {% if relation.is_view %}{{ return(drop_view(relation)) }}{% endif %}
  {% if relation.is_materialized_view %}{{ return(drop_materialized_view(relation)) }}{% endif %}
  {{ return(plait_drop_sql(relation) ~ ' cascade') }}
{% endmacro %}

{# Without CASCADE: the engine refuses where something else would go too. #}
{% macro plait_drop_sql(relation, kind=none) %}
  {{ return('drop ' ~ (kind or plait_kind(relation)) ~ ' if exists ' ~ relation.render()) }}
{% endmacro %}

{% macro drop_table(relation) %}
  {{ return(adapter.dispatch('drop_table', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__drop_table(relation) %}{{ plait_drop_sql(relation, 'table') }} cascade{% endmacro %}

{% macro drop_view(relation) %}
  {{ return(adapter.dispatch('drop_view', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__drop_view(relation) %}{{ plait_drop_sql(relation, 'view') }} cascade{% endmacro %}

{% macro drop_materialized_view(relation) %}
  {{ return(adapter.dispatch('drop_materialized_view', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__drop_materialized_view(relation) %}{{ plait_drop_sql(relation, 'materialized view') }} cascade{% endmacro %}

{% macro drop_relation(relation) %}
  {{ return(adapter.dispatch('drop_relation', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__drop_relation(relation) -%}
  {% call statement('drop_relation', auto_begin=false) %}{{ get_drop_sql(relation) }}{% endcall %}
{%- endmacro %}

{% macro drop_relation_if_exists(relation) -%}
  {% if relation is not none %}{% do adapter.drop_relation(relation) %}{% endif %}
{%- endmacro %}

{% macro truncate_relation(relation) %}
  {{ return(adapter.dispatch('truncate_relation', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__truncate_relation(relation) -%}
  {% call statement('truncate_relation') %}truncate table {{ relation.render() }}{% endcall %}
{%- endmacro %}

{% macro drop_schema(relation) %}
  {{ return(adapter.dispatch('drop_schema', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__drop_schema(relation) -%}
  {% call statement('drop_schema') %}drop schema if exists {{ relation.without_identifier() }} cascade{% endcall %}
{%- endmacro %}

{% macro drop_schema_named(schema_name) %}
  {{ return(adapter.dispatch('drop_schema_named', 'dbt')(schema_name)) }}
{% endmacro %}

{% macro default__drop_schema_named(schema_name) -%}
  {% do adapter.drop_schema(api.Relation.create(schema=schema_name)) %}
{%- endmacro %}

{% macro get_drop_index_sql(relation, index_name) %}
  {{ return(adapter.dispatch('get_drop_index_sql', 'dbt')(relation, index_name)) }}
{% endmacro %}

{% macro default__get_drop_index_sql(relation, index_name) %}
  {% do plait_unsupported('get_drop_index_sql') %}
{% endmacro %}
