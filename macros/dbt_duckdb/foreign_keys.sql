{#
  DuckDB cannot drop a table that a foreign key points at, nor drop the key. So a referring table is
  swapped for a plain copy, and gets its constraints back when its own model runs.
#}

{% macro enforced_constraint_types() %}
  {% if not plait_has_contract() %}{{ return([]) }}{% endif %}
  {% set declared = (model.get('constraints') or []) | list %}
  {% for column in model['columns'].values() %}{% do declared.extend(column.get('constraints') or []) %}{% endfor %}
  {{ return(declared | map(attribute='type') | list) }}
{% endmacro %}

{% macro existing_constraint_types(relation) %}
  {% if not relation or not relation.is_table %}{{ return([]) }}{% endif %}
  {% set found = run_query("select distinct replace(lower(constraint_type), ' ', '_') from duckdb_constraints() where "
      ~ plait_catalog_row(relation) ~ " and constraint_type in ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') order by 1") %}
  {{ return(found.columns[0].values() | list) }}
{% endmacro %}

{% macro has_foreign_key_constraints(relation=none) %}
  {{ return('foreign_key' in enforced_constraint_types() or 'foreign_key' in existing_constraint_types(relation)) }}
{% endmacro %}

{% macro may_be_foreign_key_target(relation=none) %}
  {{ return((enforced_constraint_types() + existing_constraint_types(relation)) | select('in', ['primary_key', 'unique']) | list != []) }}
{% endmacro %}

{# A foreign key alters both its tables, so two models with keys would conflict if built at once. #}
{% macro plait_wait_for_keyed_tables() %}
  {% if enforced_constraint_types() | select('in', ['primary_key', 'unique', 'foreign_key']) | list %}
    {% do adapter.hold_lock('duckdb foreign keys') %}
  {% endif %}
{% endmacro %}

{% macro drop_relation_for_rebuild(relation) %}
  {% set children = drop_foreign_key_dependents(relation) if relation.is_table else [] %}
  {% do plait_execute(plait_drop_sql(relation)) %}
  {% do adapter.cache_dropped(relation) %}
  {{ return(children) }}
{% endmacro %}

{% macro drop_foreign_key_dependents(relation) %}
  {% set query -%}
    with recursive link as (
      select table_name as child, lower(referenced_table) as parent from duckdb_constraints()
      where {{ plait_catalog_row(relation.without_identifier()) }} and lower(referenced_table) != lower(table_name)
    ), referring as (
      select child, parent, 1 as depth from link where parent = lower({{ plait_text(relation.identifier) }})
      union
      select link.child, link.parent, depth + 1 from referring join link on link.parent = lower(referring.child)
    )
    select child, arg_max(parent, depth) from referring group by child order by max(depth) desc, child
  {%- endset %}
  {% set children = [] %}
  {% for row in run_query(query) %}
    {% set child = relation.incorporate(path={'identifier': row[0]}, type='table') %}
    {% do plait_require_later_rebuild(relation, child, row[1]) %}
    {% set copy = plait_spare_relation(child, '__dbt_fk_backup') %}
    {% do plait_execute('create table ' ~ copy ~ ' as from ' ~ child ~ ';\n' ~ plait_drop_sql(child)) %}
    {% do children.append({'relation': child, 'backup': copy}) %}
  {% endfor %}
  {{ return(children) }}
{% endmacro %}

{% macro plait_require_later_rebuild(relation, child, parent_name) %}
  {% set node = plait_node_building(child.database, child.schema, child.identifier) %}
  {% set parent = plait_node_building(child.database, child.schema, parent_name) %}
  {% set refreshed = node and (flags.FULL_REFRESH if node.config.full_refresh is none else node.config.full_refresh) %}
  {% set obstacle =
      'no model builds it' if not node
      else 'its model is not selected' if node.unique_id not in selected_resources
      else 'its model has no ref() to ' ~ parent_name if not parent or parent.unique_id not in node.depends_on.nodes
      else 'it is only rebuilt with --full-refresh' if node.config.materialized != 'table' and not refreshed else none %}
  {% if obstacle %}
    {% do plait_refuse(relation ~ ' cannot be replaced: ' ~ child ~ ' has a foreign key that leads to it, and would lose it, because ' ~ obstacle) %}
  {% endif %}
{% endmacro %}

{% macro restore_foreign_key_dependents(dropped) -%}
  {% for child in dropped %}{% do plait_execute(plait_rename_sql('table', child['backup'], child['relation'])) %}{% endfor %}
{%- endmacro %}
