{% macro plait_has_contract() %}
  {% set contract = config.get('contract') %}
  {{ return(true if contract and contract.enforced else false) }}
{% endmacro %}

{# Whether the model has an enforced contract; refuses a query that breaks it. #}
{% macro plait_check_contract(sql) %}
  {% if not plait_has_contract() %}{{ return(false) }}{% endif %}
  {% do get_assert_columns_equivalent(sql) %}
  {{ return(true) }}
{% endmacro %}

{% macro get_assert_columns_equivalent(sql) %}
  {{ return(adapter.dispatch('get_assert_columns_equivalent', 'dbt')(sql)) }}
{% endmacro %}

{% macro default__get_assert_columns_equivalent(sql) %}
  {{ return(assert_columns_equivalent(sql)) }}
{% endmacro %}

{% macro assert_columns_equivalent(sql) %}
  {% if not model['columns'] %}{% do exceptions.raise_contract_error([], []) %}{% endif %}
  {% set actual = format_columns(get_column_schema_from_query(sql, config.get('sql_header'))) %}
  {% set promised = format_columns(get_column_schema_from_query(get_empty_schema_sql(model['columns']))) %}
  {% set forms = dict(zip(promised | map(attribute='name'), promised | map(attribute='formatted'))) %}
  {% for column in actual %}
    {% if actual | length != promised | length or forms.get(column.name) != column.formatted %}
      {% do exceptions.raise_contract_error(promised, actual) %}
    {% endif %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{% macro format_columns(columns) %}
  {% set describe = adapter.dispatch('format_column', 'dbt') %}
  {% set described = [] %}
  {% for column in columns %}{% do described.append(describe(column)) %}{% endfor %}
  {{ return(described) }}
{% endmacro %}

{% macro default__format_column(column) %}
  {{ return(dict(name=column.name, data_type=column.dtype, formatted=column.name | lower ~ ' ' ~ column.dtype)) }}
{% endmacro %}

{% macro plait_declared_name(column) %}
  {{ return(adapter.quote(column['name']) if column.get('quote') else column['name']) }}
{% endmacro %}

{% macro get_empty_schema_sql(columns) %}
  {{ return(adapter.dispatch('get_empty_schema_sql', 'dbt')(columns)) }}
{% endmacro %}

{% macro default__get_empty_schema_sql(columns) %}
  {% set untyped = columns.values() | rejectattr('data_type') | map(attribute='name') | list %}
  {% if untyped %}{% do exceptions.column_type_missing(column_names=untyped) %}{% endif %}
  {% set items, vague = [], [] %}
  {% for column in columns.values() %}
    {% do items.append(dbt.cast('null', column['data_type']) | trim ~ ' as ' ~ plait_declared_name(column)) %}
    {% if column['data_type'] | trim | lower in ['decimal', 'number', 'numeric'] %}{% do vague.append(column['name']) %}{% endif %}
  {% endfor %}
  {% if vague %}
    {% do exceptions.warn('These numeric columns have unspecified precision/scale, so the engine may round them: ' ~ vague) %}
  {% endif %}
  {{ return('select ' ~ items | join(', ')) }}
{% endmacro %}

{% macro get_table_columns_and_constraints() %}
  {{ return(adapter.dispatch('get_table_columns_and_constraints', 'dbt')()) }}
{% endmacro %}

{% macro default__get_table_columns_and_constraints() %}
  {{ return(table_columns_and_constraints()) }}
{% endmacro %}

{% macro table_columns_and_constraints() %}
  {% set lines = adapter.render_raw_columns_constraints(raw_columns=model['columns'])
      + adapter.render_raw_model_constraints(raw_constraints=model['constraints']) %}
  {{ return('(\n  ' ~ lines | join(',\n  ') ~ '\n)') }}
{% endmacro %}

{% macro default__get_column_names() -%}
  {% for column in model['columns'].values() %}{{ ', ' if not loop.first }}{{ plait_declared_name(column) }}{% endfor %}
{%- endmacro %}

{% macro get_select_subquery(sql) %}
  {{ return(adapter.dispatch('get_select_subquery', 'dbt')(sql)) }}
{% endmacro %}

{% macro default__get_select_subquery(sql) -%}
select {{ adapter.dispatch('get_column_names', 'dbt')() }} from (
{{ sql }}
) as model_subq
{%- endmacro %}

{# Constraints cannot be attached to CREATE TABLE AS, so a contracted table is filled in a second statement. #}
{% macro plait_contract_insert_sql(relation, sql) -%}
insert into {{ relation }} ({{ adapter.dispatch('get_column_names', 'dbt')() }}) (
{{ get_select_subquery(sql) }}
);
{%- endmacro %}
