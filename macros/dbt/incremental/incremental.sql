{% materialization incremental, default %}
  {{ return(plait_build_incremental(sql, 'sql')) }}
{% endmaterialization %}

{% macro is_incremental() %}
  {% if not execute or model.config.materialized != 'incremental' or should_full_refresh() %}{{ return(false) }}{% endif %}
  {% set existing = adapter.get_relation(this.database, this.schema, this.identifier) %}
  {{ return(existing is not none and existing.type == 'table') }}
{% endmacro %}

{% macro plait_build_incremental(code, language) %}
  {% if plait_window is defined and plait_window.is_batch %}{{ return(plait_build_kind(code)) }}{% endif %}
  {% set table = this.incorporate(type='table') %}
  {% set existing = load_cached_relation(table) %}
  {% set from_nothing = not existing or not existing.is_table or should_full_refresh() %}
  {% set strategy = adapter.get_incremental_strategy_macro(context, config.get('incremental_strategy') or 'default') %}
  {% do plait_start() %}
  {% if from_nothing %}
    {% set revoke = plait_replace(table, code, language) %}
    {# So that is_incremental() is still false in the post-hooks of a first build. #}
    {% if not existing %}{% do adapter.cache_dropped(table) %}{% endif %}
    {{ return(plait_finish(table, revoke, index=true)) }}
  {% endif %}

  {% set batch = plait_stage_batch(table, code, language) %}
  {% set columns = plait_fit_table_to_batch(batch, table) %}
  {% set arguments = {
      'target_relation': plait_incremental_target(table, batch),
      'temp_relation': batch,
      'unique_key': config.get('unique_key'),
      'dest_columns': columns,
      'incremental_predicates': config.get('predicates') or config.get('incremental_predicates')} %}
  {% call statement('main') %}{{ strategy(arguments) }}{% endcall %}
  {% do plait_execute(plait_drop_sql(batch)) %}
  {{ return(plait_finish(table, should_revoke(existing, false))) }}
{% endmacro %}

{# Computes the new rows into a table of their own, which it returns. #}
{% macro plait_stage_batch(relation, code, language) %}
  {{ return(adapter.dispatch('plait_stage_batch', 'dbt')(relation, code, language)) }}
{% endmacro %}

{% macro default__plait_stage_batch(relation, code, language) %}
  {% set batch = make_temp_relation(relation) %}
  {% do plait_execute(get_create_table_as_sql(true, batch, code)) %}
  {{ return(batch) }}
{% endmacro %}

{# Applies on_schema_change, widens what must be widened, and returns the columns to write. #}
{% macro plait_fit_table_to_batch(batch, table) %}
  {% set incoming, stored = plait_column_types(batch), plait_column_types(table) %}
  {% if not plait_has_contract() %}{% do plait_lengthen_text(incoming, table, stored) %}{% endif %}
  {% set policy = incremental_validate_on_schema_change(config.get('on_schema_change'), default='ignore') %}
  {% set columns = process_schema_changes(policy, batch, table) %}
  {% if incoming != stored %}
    {% do plait_make_room(batch, incoming, table, stored if policy == 'ignore' else plait_column_types(table)) %}
  {% endif %}
  {{ return(columns or adapter.get_columns_in_relation(table)) }}
{% endmacro %}
