{% macro duckdb__drop_schema(relation) %}{{ default__drop_schema(relation) }}{% endmacro %}

{% macro duckdb__truncate_relation(relation) %}{{ default__truncate_relation(relation) }}{% endmacro %}

{% macro duckdb__drop_relation(relation) -%}
  {% call statement('drop_relation', auto_begin=false) -%}
    {{ plait_drop_sql(relation) }}{{ ' cascade' if adapter.catalog_supports_drop_cascade(relation) }}
  {%- endcall %}
{%- endmacro %}

{% macro duckdb__rename_relation(from_relation, to_relation) -%}
  {% call statement('rename_relation') %}{{ plait_rename_sql(to_relation.type, from_relation, to_relation) }}{% endcall %}
{%- endmacro %}

{% macro duckdb__create_columns(relation, columns) %}{{ default__create_columns(relation, columns) }}{% endmacro %}

{# DuckDB takes one action per ALTER. #}
{% macro duckdb__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% for action in plait_column_actions(add_columns, remove_columns) %}
    {% do run_query('alter ' ~ relation.type ~ ' ' ~ relation ~ ' ' ~ action) %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{# A table with any index cannot have a column retyped or dropped. #}
{% macro duckdb__alter_column_type(relation, column_name, new_column_type) %}
  {% set indexes = plait_take_indexes(relation) %}
  {% do default__alter_column_type(relation, column_name, new_column_type) %}
  {% for creation in indexes.values() %}{% do plait_execute(creation) %}{% endfor %}
  {{ return('') }}
{% endmacro %}

{% macro duckdb__sync_column_schemas(on_schema_change, target_relation, schema_changes_dict) %}
  {% set drops = on_schema_change == 'sync_all_columns' and schema_changes_dict['target_not_in_source'] %}
  {% set indexes = plait_take_indexes(target_relation) if drops else {} %}
  {% do default__sync_column_schemas(on_schema_change, target_relation, schema_changes_dict) %}
  {% if drops %}{% do create_indexes(target_relation) %}{% endif %}
  {# Those from the config are named by a digest; any other was made by hand. #}
  {% for name, creation in indexes.items() if not modules.re.fullmatch('[0-9a-f]{32}', name) %}
    {% do plait_execute(creation) %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{# Drops the table's indexes, and returns the SQL that makes each, by name. #}
{% macro plait_take_indexes(relation) %}
  {% do plait_require_table(relation) %}
  {% set indexes = {} %}
  {% for row in run_query('select index_name, sql from duckdb_indexes() where ' ~ plait_catalog_row(relation)) or [] %}
    {% do run_query('drop index ' ~ relation.without_identifier() ~ '.' ~ adapter.quote(row[0])) %}
    {% do indexes.update({row[0]: row[1]}) %}
  {% endfor %}
  {{ return(indexes) }}
{% endmacro %}

{% macro drop_indexes_on_relation(relation) %}{% do plait_take_indexes(relation) %}{% endmacro %}

{% macro duckdb_escape_comment(comment) %}{{ plait_comment_text(comment) }}{% endmacro %}

{% macro duckdb__alter_relation_comment(relation, comment) %}{{ plait_relation_comment_sql(relation, comment) }}{% endmacro %}

{% macro duckdb__alter_column_comment(relation, column_dict) %}{{ plait_column_comments_sql(relation, column_dict) }}{% endmacro %}
