{#
  Puts the result of `code` under the name of `relation`, in one transaction, which is left open
  unless the build is a single statement. Returns whether the old grants may still be there.
  Even a new view has a working name at first, as in dbt, whose adapter suite reads it in target/run.
#}
{% macro plait_replace(relation, code, language='sql', result_name='main') %}
  {{ return(adapter.dispatch('plait_replace', 'dbt')(relation, code, language, result_name)) }}
{% endmacro %}

{% macro default__plait_replace(relation, code, language, result_name) %}
  {% set existing = load_cached_relation(relation) %}
  {% set staged = plait_spare_relation(relation) if existing or relation.is_view else relation %}
  {% call statement(result_name, auto_begin=staged != relation or plait_has_later_steps()) -%}
    {{ default__get_create_sql(staged, code) }}
  {%- endcall %}
  {% if relation.is_view and not existing %}{% do plait_execute(plait_rename_sql('view', staged, relation)) %}{% endif %}
  {% set kept = existing and plait_swap(staged, existing, relation) %}
  {% do adapter.cache_added(relation) %}
  {{ return(kept or should_revoke(existing, true)) }}
{% endmacro %}

{# Without later steps, creating the relation is atomic alone, and BEGIN and COMMIT are saved. #}
{% macro plait_has_later_steps() %}
  {{ return(true if post_hooks or config.get('grants') or config.get('indexes') or config.get('persist_docs')
      or config.get('sql_header') or plait_has_contract() else false) }}
{% endmacro %}

{# Moves `staged` into the place of `existing`. Returns whether the old object was kept and refilled instead. #}
{% macro plait_swap(staged, existing, relation) %}
  {{ return(adapter.dispatch('plait_swap', 'dbt')(staged, existing, relation)) }}
{% endmacro %}

{% macro default__plait_swap(staged, existing, relation) %}
  {% do plait_execute(plait_drop_sql(existing) ~ ';\n' ~ plait_rename_sql(plait_kind(staged), staged, relation)) %}
  {{ return(false) }}
{% endmacro %}

{# Takes away whatever stops the engine from changing `relation`, and returns it for plait_reattach. #}
{% macro plait_detach(relation) %}
  {{ return(adapter.dispatch('plait_detach', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__plait_detach(relation) %}{{ return([]) }}{% endmacro %}

{% macro plait_reattach(relation, dependents) %}
  {{ return(adapter.dispatch('plait_reattach', 'dbt')(relation, dependents)) }}
{% endmacro %}

{% macro default__plait_reattach(relation, dependents) %}{% endmacro %}
