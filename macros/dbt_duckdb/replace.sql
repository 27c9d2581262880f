{% macro duckdb__plait_replace(relation, code, language, result_name) %}
  {% set existing = load_cached_relation(relation) %}
  {% if language == 'python' %}
    {% set staged = plait_run_python(relation, code, result_name, plait_layout(relation)) %}
    {% do plait_duckdb_swap(staged, existing, relation) %}
  {% elif not plait_has_contract() and (existing.type == relation.type if existing else not relation.is_view) %}
    {% do plait_create_or_replace(relation, existing, code, result_name) %}
  {% else %}
    {% do plait_rebuild(relation, existing, code, result_name) %}
  {% endif %}
  {% do adapter.cache_added(relation) %}
  {{ return(existing is not none) }}
{% endmacro %}

{% macro plait_duckdb_create_sql(relation, code, layout) %}
  {{ return(get_create_view_as_sql(relation, code) if relation.is_view else create_table_as(false, relation, code, 'sql', **layout)) }}
{% endmacro %}

{#
  The usual case is one statement, whose query may read the relation that it replaces. A project
  can override the macros that write it; what they write is used as it is, under a working name.
#}
{% macro plait_create_or_replace(relation, existing, code, result_name) %}
  {% set script = plait_duckdb_create_sql(relation, code, plait_layout(relation)) %}
  {% set plain = script == 'create ' ~ relation.type ~ ' ' ~ relation.render() ~ ' as (\n' ~ code ~ '\n);' %}
  {% if existing and not plain %}{{ return(plait_rebuild(relation, existing, code, result_name)) }}{% endif %}
  {% call statement(result_name, false, not plain or plait_has_later_steps()) -%}
    {{ 'create or replace' ~ script[6:] if existing else script }}
  {%- endcall %}
{% endmacro %}

{# A table with a foreign key, or in a DuckLake, is tied to the name it was created under. #}
{% macro plait_rebuild(relation, existing, code, result_name) %}
  {% set layout = plait_layout(relation) %}
  {% set in_place = not existing and not relation.is_view or not adapter.catalog_supports_rename(relation)
      or relation.is_table and 'foreign_key' in enforced_constraint_types() %}
  {% set staged = relation if in_place else plait_spare_relation(relation) %}
  {% set script = plait_duckdb_create_sql(staged, code, layout) %}
  {% set children = drop_relation_for_rebuild(existing) if existing and in_place else [] %}
  {% call statement(result_name) %}{{ script }}{% endcall %}
  {% do restore_foreign_key_dependents(children) if in_place else plait_duckdb_swap(staged, existing, relation) %}
{% endmacro %}

{% macro plait_duckdb_swap(staged, existing, relation) %}
  {% set children = drop_relation_for_rebuild(existing) if existing else [] %}
  {% do plait_execute(plait_rename_sql(staged.type, staged, relation)) %}
  {% do restore_foreign_key_dependents(children) %}
{% endmacro %}

{% macro duckdb__plait_stage_batch(relation, code, language) %}
  {% if language == 'python' %}{{ return(plait_run_python(relation, code, 'pre', {'table_options': ''})) }}{% endif %}
  {% set batch = duckdb__dispatch_temporary_relation(relation) %}
  {% do plait_execute(create_table_as(batch.temporary, batch.relation, code, 'sql')) %}
  {{ return(batch.relation) }}
{% endmacro %}

{% macro duckdb__dispatch_temporary_relation(target_relation, batch_id='') %}
  {{ return({'relation': make_temp_relation(target_relation), 'temporary': true}) }}
{% endmacro %}

{% macro duckdb__make_temp_relation(base_relation, suffix) %}
  {{ return(plait_suffixed(base_relation, suffix ~ py_current_timestring()).incorporate(path={'database': none, 'schema': none})) }}
{% endmacro %}
