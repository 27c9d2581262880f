{# Replacement as one script, for custom materializations. The built-in ones use plait_replace. #}

{% macro get_replace_sql(existing_relation, target_relation, sql) %}
  {% do plait_log_change('REPLACE', existing_relation) %}
  {{ return(adapter.dispatch('get_replace_sql', 'dbt')(existing_relation, target_relation, sql)) }}
{% endmacro %}

{% macro default__get_replace_sql(existing_relation, target_relation, sql) %}
  {% if existing_relation.can_be_replaced and existing_relation.type == target_relation.type %}
    {% set replacement = get_replace_view_sql if target_relation.is_view
        else get_replace_table_sql if target_relation.is_table else get_replace_materialized_view_sql %}
    {{ return(replacement(target_relation, sql)) }}
  {% endif %}

  {% set staged = target_relation.can_be_renamed %}
  {% set parked = existing_relation.can_be_renamed %}
  {% set steps = [
      get_create_intermediate_sql(target_relation, sql) if staged else none,
      get_create_backup_sql(existing_relation) if parked else get_drop_sql(existing_relation),
      get_rename_intermediate_sql(target_relation) if staged else get_create_sql(target_relation, sql),
      get_drop_backup_sql(existing_relation) if parked else none] %}
  {{ return(steps | select | join('\n;\n')) }}
{% endmacro %}

{% macro get_replace_table_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_replace_table_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_replace_table_sql(relation, sql) %}
  {% do plait_unsupported('get_replace_table_sql') %}
{% endmacro %}

{% macro get_replace_view_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_replace_view_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_replace_view_sql(relation, sql) %}
  {% do plait_unsupported('get_replace_view_sql') %}
{% endmacro %}

{% macro get_replace_materialized_view_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_replace_materialized_view_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_replace_materialized_view_sql(relation, sql) %}
  {% do plait_unsupported('get_replace_materialized_view_sql') %}
{% endmacro %}

{% macro get_create_intermediate_sql(relation, sql) %}
  {{ return(adapter.dispatch('get_create_intermediate_sql', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__get_create_intermediate_sql(relation, sql) %}
  {{ return(get_create_sql(plait_spare_relation(relation), sql)) }}
{% endmacro %}

{% macro get_rename_intermediate_sql(relation) %}
  {{ return(adapter.dispatch('get_rename_intermediate_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_rename_intermediate_sql(relation) %}
  {{ return(get_rename_sql(plait_spare_relation(relation), relation.identifier)) }}
{% endmacro %}

{% macro get_create_backup_sql(relation) %}
  {{ return(adapter.dispatch('get_create_backup_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_create_backup_sql(relation) %}
  {{ return(get_rename_sql(relation, plait_spare_relation(relation, '__dbt_backup').identifier)) }}
{% endmacro %}

{% macro get_drop_backup_sql(relation) %}
  {{ return(adapter.dispatch('get_drop_backup_sql', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_drop_backup_sql(relation) %}
  {{ return(get_drop_sql(plait_spare_relation(relation, '__dbt_backup'))) }}
{% endmacro %}

{% macro create_or_replace_view() %}
  {% set view = this.incorporate(type='view') %}
  {% set existing = load_cached_relation(view) %}
  {% do run_hooks(pre_hooks) %}
  {% if existing and existing.is_table %}{% do handle_existing_table(should_full_refresh(), existing) %}{% endif %}
  {% call statement('main') %}{{ get_create_view_as_sql(view, sql) }}{% endcall %}
  {% do apply_grants(view, config.get('grants'), should_revoke(existing and existing.is_view, true)) %}
  {% do run_hooks(post_hooks) %}
  {{ return({'relations': [view]}) }}
{% endmacro %}

{% macro handle_existing_table(full_refresh, old_relation) %}
  {{ return(adapter.dispatch('handle_existing_table', 'dbt')(full_refresh, old_relation)) }}
{% endmacro %}

{% macro default__handle_existing_table(full_refresh, old_relation) -%}
  {% do adapter.drop_relation(old_relation) %}
{%- endmacro %}
