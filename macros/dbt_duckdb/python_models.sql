{#
  Python writes on a connection of its own, outside the node's transaction, so an interrupted run
  can leave its table behind. The table's name therefore marks it as ours to replace.
#}
{% macro plait_run_python(relation, code, result_name, options) %}
  {% set staged = plait_suffixed(relation, '__plait_python').incorporate(type='table') %}
  {% do adapter.commit() %}
  {% do run_query(plait_drop_sql(staged)) %}
  {% call statement(result_name, language='python') %}{{ create_table_as(false, staged, code, 'python', **options) }}{% endcall %}
  {{ return(staged) }}
{% endmacro %}

{% macro py_write_table(temporary, relation, compiled_code, partitioned_by=none, sorted_by=none, table_options=none) -%}
{%- set options = duckdb__get_create_table_options(relation, temporary, partitioned_by) if table_options is none else table_options -%}
{%- set frame = 'plait_frame_' ~ local_md5(relation | string) -%}
{%- set layout = plait_layout_sql(relation, partitioned_by, sorted_by) -%}
{%- set script = 'create table ' ~ relation ~ ' ' ~ options ~ ' as from ' ~ frame
    ~ (' with no data;' ~ layout ~ 'insert into ' ~ relation ~ ' from ' ~ frame if layout else '') -%}
{{ compiled_code }}

def materialize(df, con):
    con.register("{{ frame }}", df)
    try:
        con.execute({{ tojson(script) }})
    finally:
        con.unregister("{{ frame }}")
{% endmacro %}

{% macro flight_name(parsed_model) %}
  {{ return(adapter.dispatch('flight_name', 'dbt')(parsed_model)) }}
{% endmacro %}

{% macro default__flight_name(parsed_model) %}{{ duckdb__flight_name(parsed_model) }}{% endmacro %}

{% macro duckdb__flight_name(parsed_model) %}
  {% set node = parsed_model %}
  {{ return(['dbt', node.package_name, node.database, node.schema, node.alias or node.name] | select | join('-')) }}
{% endmacro %}
