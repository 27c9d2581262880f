{% macro load_cached_relation(relation) %}
  {{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) }}
{% endmacro %}

{% macro load_relation(relation) %}
  {{ return(load_cached_relation(relation)) }}
{% endmacro %}

{% macro get_or_create_relation(database, schema, identifier, type) %}
  {{ return(adapter.dispatch('get_or_create_relation', 'dbt')(database, schema, identifier, type)) }}
{% endmacro %}

{% macro default__get_or_create_relation(database, schema, identifier, type) %}
  {% set found = adapter.get_relation(database, schema, identifier) %}
  {{ return([true, found] if found else
      [false, api.Relation.create(database=database, schema=schema, identifier=identifier, type=type)]) }}
{% endmacro %}

{% macro plait_suffixed(relation, suffix) %}
  {{ return(relation.incorporate(path={'identifier': relation.identifier ~ suffix})) }}
{% endmacro %}

{% macro make_intermediate_relation(base_relation, suffix='__dbt_tmp') %}
  {{ return(adapter.dispatch('make_intermediate_relation', 'dbt')(base_relation, suffix)) }}
{% endmacro %}

{% macro default__make_intermediate_relation(base_relation, suffix) %}
  {{ return(default__make_temp_relation(base_relation, suffix)) }}
{% endmacro %}

{% macro make_temp_relation(base_relation, suffix='__dbt_tmp') %}
  {% set batch = '_' ~ model.batch.id if suffix == '__dbt_tmp' and model and model.batch else '' %}
  {{ return(adapter.dispatch('make_temp_relation', 'dbt')(base_relation, suffix ~ batch)) }}
{% endmacro %}

{% macro default__make_temp_relation(base_relation, suffix) %}
  {{ return(plait_suffixed(base_relation, suffix)) }}
{% endmacro %}

{% macro make_backup_relation(base_relation, backup_relation_type, suffix='__dbt_backup') %}
  {{ return(adapter.dispatch('make_backup_relation', 'dbt')(base_relation, backup_relation_type, suffix)) }}
{% endmacro %}

{% macro default__make_backup_relation(base_relation, backup_relation_type, suffix) %}
  {{ return(plait_suffixed(base_relation, suffix).incorporate(type=backup_relation_type)) }}
{% endmacro %}

{#
  A working name beside `relation` that nothing has. Working relations live only inside a
  transaction, so one that exists belongs to somebody else. Long names get a digest because
  PostgreSQL shortens them, and two models would then share one.
#}
{% macro plait_spare_relation(relation, suffix='__dbt_tmp') %}
  {% set digest = '_' ~ local_md5(relation.identifier)[:8] if relation.identifier | length > 50 else '' %}
  {% for attempt in range(100) %}
    {% set spare = make_intermediate_relation(relation, digest ~ suffix ~ (attempt or '')) %}
    {% if load_cached_relation(spare) is none %}{{ return(spare) }}{% endif %}
  {% endfor %}
  {% do plait_refuse('Every working name for ' ~ relation ~ ' is taken') %}
{% endmacro %}

{# The relation's type as DDL spells it. #}
{% macro plait_kind(relation) %}
  {{ return(relation.type | replace('_', ' ')) }}
{% endmacro %}

{# The node of this project that builds the named relation, or none. #}
{% macro plait_node_building(database, schema, identifier) %}
  {% set wanted = identifier | lower %}
  {% for node in graph.nodes.values() if node.relation_name and node.schema | lower == schema | lower %}
    {% set pointer = node.version and node.version == node.latest_version and node.name | lower == wanted %}
    {% if (pointer or node.alias | lower == wanted) and node.database | lower == database | lower %}
      {{ return(node) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
