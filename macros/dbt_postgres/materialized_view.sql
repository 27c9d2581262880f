{% macro postgres__get_create_materialized_view_as_sql(relation, sql) -%}
create materialized view if not exists {{ relation }} as
{{ sql }}
{% for index in config.get('indexes') or [] %};
{{ get_create_index_sql(relation, index) }}{% endfor %}
{%- endmacro %}

{% macro postgres__refresh_materialized_view(relation) %}refresh materialized view {{ relation }}{% endmacro %}

{#
  The server spells both queries its own way, so layout and comments do not count. The view outlives
  the tables under it, so without this it would never follow its model.
#}
{% macro postgres__plait_query_changed(relation, sql) %}
  {% set probe = make_temp_relation(relation.incorporate(type='view')) %}
  {% do plait_execute('create temporary view ' ~ probe ~ ' as\n' ~ sql) %}
  {% set changed = run_query('select pg_get_viewdef(%s) != pg_get_viewdef(%s)' % (plait_oid(probe), plait_oid(relation)))[0][0] %}
  {% do plait_execute(plait_drop_sql(probe)) %}
  {{ return(changed) }}
{% endmacro %}

{% macro postgres__describe_materialized_view(relation) %}
  {{ return({'indexes': run_query(get_show_indexes_sql(relation))}) }}
{% endmacro %}

{# The indexes to drop and to create, or none if they are as configured. #}
{% macro postgres__get_materialized_view_configuration_changes(existing_relation, new_config) %}
  {% set present, wanted = {}, {} %}
  {% for row in postgres__describe_materialized_view(existing_relation).indexes %}
    {% do present.update({plait_index_identity(row['column_names'].split(','), row['unique'], row['method']): row['name']}) %}
  {% endfor %}
  {% for index in new_config.get('indexes') or [] %}
    {% do wanted.update({plait_index_identity(index['columns'], index.get('unique'), index.get('type')): index}) %}
  {% endfor %}

  {% set changes = [] %}
  {% for identity, name in present.items() if identity not in wanted %}
    {% do changes.append({'action': 'drop', 'context': {'name': name}}) %}
  {% endfor %}
  {% for identity, index in wanted.items() if identity not in present %}
    {% do changes.append({'action': 'create', 'context': {'as_node_config': index}}) %}
  {% endfor %}
  {{ return({'indexes': changes, 'requires_full_refresh': false} if changes else none) }}
{% endmacro %}

{% macro plait_index_identity(columns, unique, method) -%}
  {{ (method or 'btree') | lower }} {{ 'unique' if unique }} {{ columns | map('lower') | map('trim', '"') | sort | join(',') }}
{%- endmacro %}

{# Refreshed too, since it would otherwise keep the rows of tables that have been rebuilt. #}
{% macro postgres__get_alter_materialized_view_as_sql(
    relation, configuration_changes, sql, existing_relation, backup_relation, intermediate_relation) %}
  {% if configuration_changes.requires_full_refresh %}{{ return(get_replace_sql(existing_relation, relation, sql)) }}{% endif %}
  {{ return(postgres__update_indexes_on_materialized_view(relation, configuration_changes.indexes)
      ~ ';\n' ~ postgres__refresh_materialized_view(relation)) }}
{% endmacro %}

{% macro postgres__update_indexes_on_materialized_view(relation, index_changes) %}
  {% do plait_log_change('UPDATE INDEXES', relation) %}
  {% set steps = [] %}
  {% for change in index_changes %}
    {% do steps.append(postgres__get_drop_index_sql(relation, change.context.name) if change.action == 'drop'
        else postgres__get_create_index_sql(relation, change.context.as_node_config)) %}
  {% endfor %}
  {{ return(steps | join(';\n')) }}
{% endmacro %}
