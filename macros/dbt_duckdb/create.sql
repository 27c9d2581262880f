{% macro duckdb__create_schema(relation) %}
  {% set kinds = run_query('select type from duckdb_databases() where lower(database_name) = lower(' ~ plait_text(relation.database) ~ ')') %}
  {% set kind = kinds[0][0] if execute and kinds | length else none %}
  {% if kind == 'sqlite' and relation.schema != 'main' %}
    {% do plait_refuse("A SQLite database has only the schema 'main', not '" ~ relation.schema ~ "'") %}
  {% endif %}
  {{ return('' if kind in ['sqlite', 'mysql'] else default__create_schema(relation)) }}
{% endmacro %}

{% macro duckdb__create_view_as(relation, sql) %}
  {{ return(plait_view_sql('create view ', relation, sql)) }}
{% endmacro %}

{# Options are passed on only when set, so that an override with fewer parameters works. #}
{% macro create_table_as(temporary, relation, compiled_code, language='sql', partitioned_by=none, sorted_by=none, table_options=none) %}
  {% set options = {} %}
  {% if partitioned_by or sorted_by %}{% do options.update(partitioned_by=partitioned_by, sorted_by=sorted_by) %}{% endif %}
  {% if table_options is not none %}{% do options.update(table_options=table_options) %}{% endif %}
  {{ return(adapter.dispatch('create_table_as', 'dbt')(temporary, relation, compiled_code, language, **options)) }}
{% endmacro %}

{% macro duckdb__create_table_as(temporary, relation, compiled_code, language='sql', partitioned_by=none, sorted_by=none, table_options=none) %}
  {% if language == 'python' %}
    {{ return(py_write_table(temporary, relation, compiled_code, partitioned_by, sorted_by, table_options)) }}
  {% elif language != 'sql' %}
    {% do plait_refuse('A table is built from sql or python, not from ' ~ language) %}
  {% endif %}

  {% set options = duckdb__get_create_table_options(relation, temporary, partitioned_by) if table_options is none else table_options %}
  {% set options = ' ' ~ options if options else '' %}
  {% set head = plait_header() ~ ('create temporary table ' if temporary else 'create table ') ~ plait_table_name(temporary, relation) %}
  {% set layout = plait_layout_sql(relation, partitioned_by, sorted_by) if partitioned_by or sorted_by else '' %}
  {% if plait_check_contract(compiled_code) and not temporary %}
    {{ return(head ~ ' ' ~ get_table_columns_and_constraints() ~ options ~ ' ;\n' ~ layout ~ plait_contract_insert_sql(relation, compiled_code)) }}
  {% endif %}
  {% set query = '(\n' ~ compiled_code ~ '\n)' %}
  {{ return(head ~ options ~ ' as ' ~ query ~ (' with no data;\n' ~ layout ~ 'insert into ' ~ relation ~ ' ' ~ query if layout else '') ~ ';') }}
{% endmacro %}

{% macro get_column_names() %}({{ default__get_column_names() }}){% endmacro %}

{% macro create_table_options(relation, temporary) %}
  {{ return(adapter.dispatch('create_table_options', 'dbt')(relation, temporary)) }}
{% endmacro %}

{% macro duckdb__create_table_options(relation, temporary) %}
  {% set properties = config.get('table_properties') %}
  {% if not properties or this and relation.schema | lower != this.schema | lower %}{{ return('') }}{% endif %}
  {% if properties is not string %}{% do plait_refuse('table_properties is SQL to put after the name in CREATE TABLE, not ' ~ properties) %}{% endif %}
  {{ return(properties) }}
{% endmacro %}

{% macro duckdb__get_create_table_options(relation, temporary, partitioned_by=none) %}
  {{ return('' if temporary else create_table_options(relation, temporary) | trim) }}
{% endmacro %}

{% macro duckdb__create_csv_table(model, agate_table) %}
  {% set code = ['create table', this.render(), plait_seed_columns(model, agate_table), duckdb__get_create_table_options(this, false)] | join(' ') %}
  {% do plait_execute(code) %}
  {{ return(code) }}
{% endmacro %}

{% macro duckdb__seed_column_type(column_type) %}
  {{ return('DOUBLE' if column_type | trim | lower == 'float' and adapter.behavior.duckdb_float_as_double else column_type) }}
{% endmacro %}

{% macro duckdb__load_csv_rows(model, agate_table) %}{{ default__load_csv_rows(model, agate_table) }}{% endmacro %}

{% macro duckdb__get_binding_char() %}?{% endmacro %}

{% macro duckdb__get_batch_size() %}{{ return(default__get_batch_size()) }}{% endmacro %}

{% macro duckdb__get_create_index_sql(relation, index_dict) -%}
  {%- set index = adapter.parse_index(index_dict) -%}
  create {{ 'unique ' if index.unique }}index {{ adapter.quote(index.render(relation)) }} on {{ relation }} ({{ index.columns | join(', ') }});
{%- endmacro %}
