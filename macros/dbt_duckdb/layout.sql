{# Partitioning and sorting, which only DuckLake tables have. #}

{# The keyword arguments for create_table_as. #}
{% macro plait_layout(relation) %}
  {% if not (config.get('partitioned_by') or config.get('partition_by') or config.get('sorted_by') or config.get('sort_by')) or relation.is_view %}
    {{ return({}) }}
  {% endif %}
  {{ return({'partitioned_by': duckdb__get_partitioned_by(relation, false), 'sorted_by': duckdb__get_sorted_by(relation, false)}) }}
{% endmacro %}

{% macro plait_layout_columns(relation, temporary, key, old_key) %}
  {% set columns = [] if temporary else normalize_string_or_list(config.get(key) or config.get(old_key) or none, key) %}
  {% if columns and not adapter.is_ducklake(relation) %}
    {% do adapter.warn_once(key ~ ' does nothing for ' ~ relation ~ ', which is not in a DuckLake') %}
    {{ return([]) }}
  {% endif %}
  {{ return(columns) }}
{% endmacro %}

{% macro duckdb__get_partitioned_by(relation, temporary) %}
  {{ return(plait_layout_columns(relation, temporary, 'partitioned_by', 'partition_by') | join(', ') or none) }}
{% endmacro %}

{% macro duckdb__get_sorted_by(relation, temporary) %}
  {{ return(get_quoted_csv(plait_layout_columns(relation, temporary, 'sorted_by', 'sort_by')) or none) }}
{% endmacro %}

{% macro duckdb__alter_table_set_partitioned_by(relation, partitioned_by) %}
  {{ return('alter table %s set partitioned by (%s);' % (relation, partitioned_by)) }}
{% endmacro %}

{% macro duckdb__alter_table_set_sorted_by(relation, sorted_by) %}
  {{ return('alter table %s set sorted by (%s);' % (relation, sorted_by)) }}
{% endmacro %}

{% macro plait_layout_sql(relation, partitioned_by, sorted_by) -%}
  {{ duckdb__alter_table_set_partitioned_by(relation, partitioned_by) ~ '\n' if partitioned_by -}}
  {{ duckdb__alter_table_set_sorted_by(relation, sorted_by) ~ '\n' if sorted_by }}
{%- endmacro %}

{% macro normalize_string_or_list(raw, field_name) %}
  {% set items = [] if raw is none else raw | list if plait_is_list(raw) else [raw] %}
  {% if items | reject('string') | list %}{% do plait_refuse(field_name ~ ' is a string or a list of strings, not ' ~ raw) %}{% endif %}
  {{ return(items) }}
{% endmacro %}

{% macro plait_is_list(value) %}
  {{ return(value is sequence and not (value is string or value is mapping)) }}
{% endmacro %}
