{% macro get_columns_in_relation(relation) %}
  {{ return(adapter.dispatch('get_columns_in_relation', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_columns_in_relation(relation) %}
  {{ return(plait_unsupported('get_columns_in_relation') if execute else []) }}
{% endmacro %}

{% macro sql_convert_columns_in_relation(table) %}
  {% set found = [] %}
  {% for fields in table %}{% do found.append(api.Column(*fields)) %}{% endfor %}
  {{ return(found) }}
{% endmacro %}

{% macro get_list_of_column_names(columns) %}
  {{ return(columns | map(attribute='name') | list) }}
{% endmacro %}

{% macro get_quoted_csv(column_names) %}{{ plait_quoted(column_names) | join(', ') }}{% endmacro %}

{% macro plait_quoted(names) %}
  {% set quoted = [] %}
  {% for name in names %}{% do quoted.append(adapter.quote(name)) %}{% endfor %}
  {{ return(quoted) }}
{% endmacro %}

{# Each column's name and its complete type, modifiers included, in order. #}
{% macro plait_column_types(relation) %}
  {{ return(adapter.dispatch('plait_column_types', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__plait_column_types(relation) %}
  {% set types = {} %}
  {% for column in adapter.get_columns_in_relation(relation) %}{% do types.update({column.name: column.dtype}) %}{% endfor %}
  {{ return(types) }}
{% endmacro %}

{# The key of `names` that means the same column as `name`, or none. #}
{% macro plait_find_column(name, names) %}
  {% if name in names %}{{ return(name) }}{% endif %}
  {% for candidate in names if candidate | lower == name | lower %}{{ return(candidate) }}{% endfor %}
  {{ return(none) }}
{% endmacro %}

{% macro get_empty_subquery_sql(select_sql, select_sql_header=none) %}
  {{ return(adapter.dispatch('get_empty_subquery_sql', 'dbt')(select_sql, select_sql_header)) }}
{% endmacro %}

{% macro default__get_empty_subquery_sql(select_sql, select_sql_header=none) %}
{{ select_sql_header or '' }}
select * from (
{{ select_sql }}
) as __dbt_sbq where false limit 0
{% endmacro %}

{% macro get_column_schema_from_query(select_sql, select_sql_header=none) %}
  {{ return(adapter.get_column_schema_from_query(get_empty_subquery_sql(select_sql, select_sql_header))) }}
{% endmacro %}

{% macro get_columns_in_query(select_sql) %}
  {{ return(adapter.dispatch('get_columns_in_query', 'dbt')(select_sql)) }}
{% endmacro %}

{% macro default__get_columns_in_query(select_sql) %}
  {{ return(run_query(get_empty_subquery_sql(select_sql)).column_names | list if execute else []) }}
{% endmacro %}

{% macro alter_column_type(relation, column_name, new_column_type) %}
  {{ return(adapter.dispatch('alter_column_type', 'dbt')(relation, column_name, new_column_type)) }}
{% endmacro %}

{% macro default__alter_column_type(relation, column_name, new_column_type) %}
  {% set dependents = plait_detach(relation) %}
  {% call statement('alter_column_type') -%}
    alter table {{ relation.render() }} alter column {{ adapter.quote(column_name) }} type {{ new_column_type }}
  {%- endcall %}
  {% do plait_reattach(relation, dependents) %}
  {{ return('') }}
{% endmacro %}

{% macro alter_relation_add_remove_columns(relation, add_columns=none, remove_columns=none) %}
  {{ return(adapter.dispatch('alter_relation_add_remove_columns', 'dbt')(relation, add_columns, remove_columns)) }}
{% endmacro %}

{% macro default__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% set actions = plait_column_actions(add_columns, remove_columns) %}
  {% set dependents = plait_detach(relation) if remove_columns else [] %}
  {% if actions %}
    {% do run_query('alter ' ~ plait_kind(relation) ~ ' ' ~ relation.render() ~ ' ' ~ actions | join(', ')) %}
  {% endif %}
  {% do plait_reattach(relation, dependents) %}
  {{ return('') }}
{% endmacro %}

{% macro plait_column_actions(added, removed) %}
  {% set actions = [] %}
  {% for column in added or [] %}
    {% do actions.append('add column ' ~ column.quoted ~ ' ' ~ column.expanded_data_type) %}
  {% endfor %}
  {% for column in removed or [] %}{% do actions.append('drop column ' ~ column.quoted) %}{% endfor %}
  {{ return(actions) }}
{% endmacro %}

{% macro create_columns(relation, columns) %}
  {{ return(adapter.dispatch('create_columns', 'dbt')(relation, columns)) }}
{% endmacro %}

{% macro default__create_columns(relation, columns) %}
  {% for action in plait_column_actions(columns, none) %}
    {% do plait_execute('alter table ' ~ relation.render() ~ ' ' ~ action) %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}
