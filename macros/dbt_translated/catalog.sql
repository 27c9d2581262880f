{#
  These macros serve --local on a target other than DuckDB. One named local__x takes the place of the
  target's own built-in x; a project's version of it still comes first.
#}

{% macro local__list_schemas(database) %}{{ return(adapter.local_schemas(database)) }}{% endmacro %}

{% macro local__check_schema_exists(information_schema, schema) %}
  {{ return(adapter.local_schema_count(information_schema.database, schema)) }}
{% endmacro %}

{% macro local__list_relations_without_caching(schema_relation) %}
  {{ return(adapter.local_relations(schema_relation)) }}
{% endmacro %}

{% macro local__get_columns_in_relation(relation) %}{{ return(adapter.local_columns(relation)) }}{% endmacro %}

{% macro local__plait_column_types(relation) %}{{ return(adapter.local_column_types(relation) or {}) }}{% endmacro %}

{% macro local__plait_common_type(first, second) %}
  {{ return(adapter.local_query_types('select coalesce(cast(null as %s), cast(null as %s)) as x' % (first, second)).values() | first) }}
{% endmacro %}

{# The warehouse's own assignment decides what becomes of a value. PostgreSQL's version of this stays. #}
{% macro default__plait_cast_changes(column, from_type, to_type, given, wanted) %}
  {% if 'postgres__plait_cast_changes' not in context %}{{ return(none) }}{% endif %}
  {{ return('cast(cast(%s as %s) as %s) is distinct from %s' % (column, to_type, from_type, column)) }}
{% endmacro %}

{% macro local__plait_key_comparisons(target, source, parts) %}
  {{ return(default__plait_key_comparisons(target, source, parts)) }}
{% endmacro %}

{% macro local__plait_key_fingerprint(names, keyed) %}{{ return(default__plait_key_fingerprint(names, keyed)) }}{% endmacro %}
