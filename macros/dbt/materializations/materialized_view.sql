{% materialization materialized_view, default %}
  {% set view = this.incorporate(type='materialized_view') %}
  {% set existing = load_cached_relation(view) %}
  {% if existing and (should_full_refresh() or not existing.is_materialized_view or plait_query_changed(existing, sql)) %}
    {% do plait_start() %}
    {% do plait_log_change('REPLACE', existing) %}
    {{ return(plait_finish(view, plait_replace(view, sql))) }}
  {% endif %}

  {% set staged, backup = plait_spare_relation(view), plait_spare_relation(view, '__dbt_backup') %}
  {% do materialized_view_setup(backup, staged, pre_hooks) %}
  {% set script = materialized_view_get_build_sql(existing, view, backup, staged) %}
  {% do materialized_view_execute_build_sql(script, existing, view, post_hooks) if script else materialized_view_execute_no_op(view) %}
  {% do materialized_view_teardown(backup, staged, post_hooks) %}
  {{ return({'relations': [view]}) }}
{% endmaterialization %}

{# Whether the materialized view was made from another query than this one. #}
{% macro plait_query_changed(relation, sql) %}
  {{ return(adapter.dispatch('plait_query_changed', 'dbt')(relation, sql)) }}
{% endmacro %}

{% macro default__plait_query_changed(relation, sql) %}{{ return(false) }}{% endmacro %}

{% macro plait_no_materialized_views() %}
  {% do plait_refuse('The ' ~ adapter.type() ~ ' adapter has no materialized views') %}
{% endmacro %}

{% macro materialized_view_setup(backup_relation, intermediate_relation, pre_hooks) -%}
  {% do run_hooks(pre_hooks, inside_transaction=false) %}
{%- endmacro %}

{% macro materialized_view_teardown(backup_relation, intermediate_relation, post_hooks) -%}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
{%- endmacro %}

{% macro materialized_view_get_build_sql(existing_relation, target_relation, backup_relation, intermediate_relation) %}
  {% if not existing_relation %}{{ return(get_create_materialized_view_as_sql(target_relation, sql)) }}{% endif %}
  {% if should_full_refresh() or not existing_relation.is_materialized_view %}
    {{ return(get_replace_sql(existing_relation, target_relation, sql)) }}
  {% endif %}
  {% set changes = get_materialized_view_configuration_changes(existing_relation, config) %}
  {% if changes is none %}{{ return(refresh_materialized_view(target_relation)) }}{% endif %}

  {% set policy = config.get('on_configuration_change') %}
  {% if policy == 'apply' %}
    {{ return(get_alter_materialized_view_as_sql(
        target_relation, changes, sql, existing_relation, backup_relation, intermediate_relation)) }}
  {% endif %}
  {% if policy not in ['continue', 'fail'] %}
    {% do plait_refuse('on_configuration_change is apply, continue or fail, not ' ~ policy) %}
  {% endif %}
  {% set report = exceptions.warn if policy == 'continue' else exceptions.raise_fail_fast_error %}
  {% do report('Configuration changes were identified and `on_configuration_change` was set to `' ~ policy
      ~ '` for `' ~ target_relation.render() ~ '`') %}
  {{ return('') }}
{% endmacro %}

{% macro materialized_view_execute_no_op(target_relation) -%}
  {% do store_raw_result('main', message='skip ' ~ target_relation, code='skip', rows_affected='-1') %}
{%- endmacro %}

{% macro materialized_view_execute_build_sql(build_sql, existing_relation, target_relation, post_hooks) %}
  {% do run_hooks(pre_hooks, inside_transaction=true) %}
  {% do plait_run_and_describe(build_sql, existing_relation, target_relation) %}
  {% do run_hooks(post_hooks, inside_transaction=true) %}
  {% do adapter.commit() %}
  {{ return('') }}
{% endmacro %}

{# A refreshed or redefined object keeps its grants, so those no longer configured are revoked. #}
{% macro plait_run_and_describe(script, existing, relation) %}
  {% call statement('main') %}{{ script }}{% endcall %}
  {% do apply_grants(relation, config.get('grants'), should_revoke(existing, false)) %}
  {% do persist_docs(relation, model) %}
{% endmacro %}

{% macro get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {{ return(adapter.dispatch('get_materialized_view_configuration_changes', 'dbt')(existing_relation, new_config)) }}
{% endmacro %}

{% macro default__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {% do plait_no_materialized_views() %}
{% endmacro %}

{% macro get_alter_materialized_view_as_sql(
    relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation) %}
  {% do plait_log_change('ALTER', relation) %}
  {{ return(adapter.dispatch('get_alter_materialized_view_as_sql', 'dbt')(
      relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation)) }}
{% endmacro %}

{% macro default__get_alter_materialized_view_as_sql(
    relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation) %}
  {% do plait_no_materialized_views() %}
{% endmacro %}

{% macro refresh_materialized_view(relation) %}
  {% do plait_log_change('REFRESH', relation) %}
  {{ return(adapter.dispatch('refresh_materialized_view', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__refresh_materialized_view(relation) %}
  {% do plait_no_materialized_views() %}
{% endmacro %}
