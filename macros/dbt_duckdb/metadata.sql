{# Picks a relation's rows, or a whole schema's, from duckdb_indexes() and its like. #}
{% macro plait_catalog_row(relation) -%}
  lower(database_name) = lower({{ plait_text(relation.database) }}) and {{ plait_listed_relations([relation], 'schema_name', 'table_name') }}
{%- endmacro %}

{% macro duckdb__list_schemas(database) %}
  {{ return(run_query('select schema_name from duckdb_schemas()'
      ~ ('' if database is none else ' where lower(database_name) = lower(' ~ plait_text(database | trim('"')) ~ ')'))) }}
{% endmacro %}

{% macro duckdb__check_schema_exists(information_schema, schema) %}
  {{ return(run_query('select count(*) from duckdb_schemas() where '
      ~ plait_catalog_row({'database': information_schema.database, 'schema': schema}))) }}
{% endmacro %}

{% macro duckdb__list_relations_without_caching(schema_relation) %}
  {% set query -%}
    {% for kind in ['table', 'view'] -%}
    select {{ plait_text(schema_relation.database) }} as "database", {{ kind }}_name as "name", schema_name as "schema", '{{ kind }}' as "type"
    from duckdb_{{ kind }}s()
    where {{ plait_catalog_row({'database': schema_relation.database, 'schema': schema_relation.schema}) }}
    {{ 'union all' if loop.first }}
    {% endfor %}
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}

{% macro duckdb__get_columns_in_relation(relation) %}
  {% set columns = [] %}
  {% for row in run_query('describe ' ~ relation.render()) or [] %}{% do columns.append(api.Column(row[0], row[1])) %}{% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# The result is described rather than run, and DESCRIBE takes one statement, so the header runs apart. #}
{% macro duckdb__get_empty_subquery_sql(select_sql, select_sql_header=none) %}
  {% if select_sql_header %}{% do run_query(select_sql_header) %}{% endif %}
  {{ return(default__get_empty_subquery_sql(select_sql)) }}
{% endmacro %}

{% macro duckdb__get_catalog(information_schema, schemas) %}
  {{ return(plait_duckdb_catalog(information_schema, duckdb__get_catalog_schemas_where_clause_sql(schemas))) }}
{% endmacro %}

{% macro duckdb__get_catalog_relations(information_schema, relations) %}
  {{ return(plait_duckdb_catalog(information_schema, duckdb__get_catalog_relations_where_clause_sql(relations))) }}
{% endmacro %}

{% macro plait_duckdb_catalog(information_schema, filter) %}
  {{ return(run_query('with tables as (%s %s),\ncolumns as (%s)\n%s' % (
      duckdb__get_catalog_tables_sql(information_schema), filter,
      duckdb__get_catalog_columns_sql(information_schema), duckdb__get_catalog_results_sql()))) }}
{% endmacro %}

{% macro duckdb__get_catalog_tables_sql(information_schema) -%}
select * from (
  select * from (
    select database_name, schema_name, table_name, 'BASE TABLE', comment from duckdb_tables()
    union all
    select database_name, schema_name, view_name, 'VIEW', comment from duckdb_views()
  ) as listed (table_database, table_schema, table_name, table_type, table_comment)
  where lower(table_database) = lower({{ plait_text(information_schema.database) }})
)
{%- endmacro %}

{% macro duckdb__get_catalog_columns_sql(information_schema) -%}
select * from (
  select database_name, schema_name, table_name, column_name, column_index, data_type, comment from duckdb_columns()
  where lower(database_name) = lower({{ plait_text(information_schema.database) }})
) as listed (table_database, table_schema, table_name, column_name, column_index, column_type, column_comment)
{%- endmacro %}

{% macro duckdb__get_catalog_results_sql() -%}
select *, cast(null as text) as table_owner from tables natural join columns order by table_schema, table_name, column_index
{%- endmacro %}

{% macro duckdb__get_catalog_schemas_where_clause_sql(schemas) -%}
  {{ duckdb__get_catalog_relations_where_clause_sql(plait_whole_schemas(schemas)) }}
{%- endmacro %}

{% macro duckdb__get_catalog_relations_where_clause_sql(relations) -%}
  where {{ plait_listed_relations(relations, 'table_schema', 'table_name') }}
{%- endmacro %}
