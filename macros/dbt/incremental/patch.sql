{#
  Under `apply` a table that gathers rows is a view until it is published. A strategy writes instead to what
  this gives: a small table with the stored rows that share a `key` with the batch or meet `stored_where`.
  An empty key means that it only adds rows; none, that it may touch any, so the whole table is copied.
#}
{% macro plait_patch_target(table, batch, key, stored_where=none) %}
  {{ return(plait_open_patch(table, batch, key, stored_where) if plait_open_patch is defined else table) }}
{% endmacro %}

{% macro plait_incremental_target(table, batch) %}
  {% if plait_open_patch is not defined %}{{ return(table) }}{% endif %}
  {% set strategy, on_duckdb = config.get('incremental_strategy') or 'default', target.type == 'duckdb' %}
  {% set predicates = plait_predicates(config.get('predicates') or config.get('incremental_predicates')) | join(' ') %}
  {% set reaches_further = ['merge_clauses', 'merge_on_using_columns', 'merge_update_set_expressions'] | select('in', model.config) | list %}
  {% if reaches_further or table.identifier | lower in predicates | lower %}
    {{ return(plait_patch_target(table, batch, none)) }}
  {% elif strategy == 'append' %}
    {{ return(plait_patch_target(table, batch, [])) }}
  {% elif strategy == 'microbatch' and on_duckdb and model.get('batch') %}
    {% set column = config.get('event_time') %}
    {{ return(plait_patch_target(table, batch, [column],
        "%s >= '%s' and %s < '%s'" % (column, model.batch.event_time_start, column, model.batch.event_time_end))) }}
  {% endif %}
  {% set keyed = strategy in ['default', 'delete+insert', 'merge', 'microbatch'] %}
  {% set key = plait_key_parts(config.get('unique_key')) %}
  {#- Without a key DuckDB's merge joins on its predicates alone. -#}
  {{ return(plait_patch_target(table, batch, key if keyed and (key or not predicates) else none)) }}
{% endmacro %}

{# Before a change that needs the table itself. #}
{% macro plait_require_table(relation) %}
  {% if plait_open_patch is defined and relation.identifier == this.identifier %}{% do plait_patch_target(relation, none, none) %}{% endif %}
{% endmacro %}

{# For a relation that `apply` publishes without having run its materialization on it. #}
{% macro plait_present(relation) %}
  {% do apply_grants(relation, config.get('grants'), should_revoke=true) %}
  {% do persist_docs(relation, model) %}
{% endmacro %}
