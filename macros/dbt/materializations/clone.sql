{% materialization clone, default %}
  {% set existing = load_cached_relation(this) %}
  {% set obstacle =
      'the state manifest has no relation for it' if not defer_relation
      else 'it already exists' if existing and not flags.FULL_REFRESH
      else 'it would be a copy of itself' if existing and this.render() == defer_relation.render() else none %}
  {% if obstacle %}
    {% do log('As ' ~ obstacle ~ ', skipping clone for relation: ' ~ this, info=true) %}
    {{ return({'relations': []}) }}
  {% endif %}

  {% set original = load_cached_relation(defer_relation) if can_clone_table() else none %}
  {% if not original or not original.is_table %}
    {% set own_view = 'materialization_view_' ~ adapter.type() %}
    {{ return(context[own_view if own_view in context else 'materialization_view_default']()) }}
  {% endif %}

  {% set table = this.incorporate(type='table') %}
  {% if existing and not existing.is_table %}{% do adapter.drop_relation(existing) %}{% endif %}
  {% call statement('main') %}{{ create_or_replace_clone(table, defer_relation) }}{% endcall %}
  {% do apply_grants(table, config.get('grants'), should_revoke(existing, true)) %}
  {% do persist_docs(table, model) %}
  {% do adapter.commit() %}
  {{ return({'relations': [table]}) }}
{% endmaterialization %}

{% macro can_clone_table() %}
  {{ return(adapter.dispatch('can_clone_table', 'dbt')()) }}
{% endmacro %}

{% macro default__can_clone_table() %}{{ return(false) }}{% endmacro %}

{% macro create_or_replace_clone(this_relation, defer_relation) %}
  {{ return(adapter.dispatch('create_or_replace_clone', 'dbt')(this_relation, defer_relation)) }}
{% endmacro %}

{% macro default__create_or_replace_clone(this_relation, defer_relation) %}
  {{ return('create or replace table %s clone %s' % (this_relation.render(), defer_relation.render())) }}
{% endmacro %}
