{# The model is stored as files, with a view over them. #}
{% materialization external, adapter='duckdb', supported_languages=['sql', 'python'] %}
  {% set view = this.incorporate(type='view') %}
  {% set existing = load_cached_relation(view) %}
  {% set files = plait_external_files(this, config) %}
  {% if config.get('plugin') or config.get('glue_register') %}
    {% do store_relation(config.get('plugin') or 'glue', view, files.location, files.format, config) %}
  {% endif %}
  {% do plait_start() %}

  {% if model['language'] == 'python' %}
    {% set rows = plait_run_python(view, compiled_code, 'create_table', {'table_options': ''}) %}
  {% else %}
    {% set rows = plait_spare_relation(this.incorporate(type='table')) %}
    {% call statement('create_table') %}{{ create_table_as(false, rows, compiled_code, 'sql', table_options='') }}{% endcall %}
  {% endif %}
  {% set names = plait_column_types(rows) | list %}
  {% set placeholder = files.needs_a_row and not run_query('select 1 from ' ~ rows ~ ' limit 1') | length %}
  {% if placeholder %}{% do plait_execute('insert into ' ~ rows ~ ' default values') %}{% endif %}
  {% do write_to_file(rows, files.location, plait_copy_options(files.options)) %}
  {% do plait_execute(plait_drop_sql(rows)) %}

  {% if existing and not existing.is_view %}{% do plait_execute(plait_drop_sql(existing)) %}{% endif %}
  {% call statement('main') -%}
    create or replace view {{ view }} as
    select * from {{ external_read_function(files.pattern, files.format, config, files.options, names) }}
    {{ external_sentinel_filter(names) if placeholder }}
  {%- endcall %}
  {% do adapter.cache_added(view) %}
  {{ return(plait_finish(view, false, hooks_first=true)) }}
{% endmaterialization %}

{% macro write_to_file(relation, location, options) -%}
  {% call statement('write_to_file') %}copy {{ relation }} to {{ plait_text(location) }} ({{ options }}){% endcall %}
{%- endmacro %}

{% macro store_relation(plugin, relation, location, format, config, wrote_sentinel=false) %}
  {% do plait_refuse("dbt-duckdb's plugins are not supported, and " ~ relation ~ " asks for '" ~ plugin ~ "'") %}
{% endmacro %}

{% macro location_exists(location) %}{{ return(adapter.location_exists(location)) }}{% endmacro %}

{# Hides the row of NULLs that stands in for no rows. #}
{% macro external_sentinel_filter(column_names) -%}
  where not ({{ plait_quoted(column_names) | join(' is null and ') }} is null)
{%- endmacro %}

{# For an on-run-start hook: recreates the views over the files that the selected nodes read. #}
{% macro register_upstream_external_models() %}
  {% if not execute %}{{ return('') }}{% endif %}
  {% set parents = [] %}
  {% for id in selected_resources if id in graph.nodes %}{% do parents.extend(graph.nodes[id].depends_on.get('nodes', [])) %}{% endfor %}
  {% for id in parents | unique(true) if id in graph.nodes and graph.nodes[id].config.materialized == 'external' and id not in selected_resources %}
    {% set node = graph.nodes[id] %}
    {% set view = api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias, type='view') %}
    {% set files = plait_external_files(view, node.config) %}
    {% set query = 'select * from ' ~ external_read_function(files.pattern, files.format, node.config, files.options) %}
    {% set head = run_query(query ~ ' limit 2') if files.needs_a_row else [] %}
    {% set placeholder = head | length == 1 and not head[0] | reject('none') | list %}
    {% do plait_execute('create schema if not exists ' ~ view.without_identifier() ~ ';\ncreate or replace view ' ~ view ~ ' as '
        ~ query ~ ' ' ~ (external_sentinel_filter(head.column_names) if placeholder else '')) %}
    {% do adapter.cache_added(view) %}
  {% endfor %}
  {% do adapter.commit() %}
  {{ return('') }}
{% endmacro %}
