{% materialization unit, default %}
  {% set types, quoted = plait_result_columns(sql) %}
  {% set rows = config.get('expected_rows') %}
  {% set expected = config.get('expected_sql') or get_expected_sql(rows, types, quoted) %}
  {% set compared = [] %}
  {% for name in (rows[0] if rows else quoted) %}{% do compared.append(quoted[name | lower]) %}{% endfor %}
  {% call statement('main', true) %}{{ plait_test_header() }}{{ get_unit_test_sql(sql, expected, compared) }}{% endcall %}
  {% do adapter.commit() %}
  {{ return({'relations': []}) }}
{% endmaterialization %}

{% macro plait_result_columns(sql) %}
  {% set shape = make_temp_relation(this.incorporate(type='table')) %}
  {% do plait_execute(get_create_table_as_sql(true, shape, get_empty_subquery_sql(sql))) %}
  {% set columns = plait_fixture_columns(shape) %}
  {% do plait_execute(plait_drop_sql(shape)) %}
  {{ return(columns) }}
{% endmacro %}

{% macro get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) %}
  {{ return(adapter.dispatch('get_unit_test_sql', 'dbt')(main_sql, expected_fixture_sql, expected_column_names)) }}
{% endmacro %}

{% macro default__get_unit_test_sql(main_sql, expected_fixture_sql, expected_column_names) -%}
with
{%- for side, query in [('actual', main_sql), ('expected', expected_fixture_sql)] %}
dbt_internal_unit_test_{{ side }} as (
  select {{ expected_column_names | join(', ') }}, '{{ side }}' as {{ adapter.quote('actual_or_expected') }}
  from (
{{ query }}
  ) as {{ side }}_rows
){{ ',' if loop.first }}
{%- endfor %}
select * from dbt_internal_unit_test_actual union all select * from dbt_internal_unit_test_expected
{%- endmacro %}

{% macro get_columns_for_unit_tests(relation) %}
  {{ return(adapter.dispatch('get_columns_for_unit_tests', 'dbt')(relation)) }}
{% endmacro %}

{% macro default__get_columns_for_unit_tests(relation) %}
  {{ return(adapter.get_columns_in_relation(relation)) }}
{% endmacro %}

{# Two dicts by lower-case column name: the types and the quoted names. #}
{% macro plait_fixture_columns(relation) %}
  {% set types, quoted = {}, {} %}
  {% for column in get_columns_for_unit_tests(relation) %}
    {% do types.update({column.name | lower: column.data_type}) %}
    {% do quoted.update({column.name | lower: column.quoted}) %}
  {% endfor %}
  {# The information schema does not name these types. #}
  {% if types.values() | select('in', ['ARRAY', 'USER-DEFINED']) | list %}
    {% for name, type in plait_column_types(relation).items() if types[name | lower] in ['ARRAY', 'USER-DEFINED'] %}
      {% do types.update({name | lower: type}) %}
    {% endfor %}
  {% endif %}
  {{ return((types, quoted)) }}
{% endmacro %}

{% macro get_fixture_sql(rows, column_name_to_data_types) %}
  {% if column_name_to_data_types %}
    {% set types, quoted = column_name_to_data_types, {} %}
  {% else %}
    {% set types, quoted = plait_fixture_columns(defer_relation if defer_relation and not load_relation(this) else this) %}
  {% endif %}
  {% if not types %}
    {% do plait_refuse("The fixture for '" ~ model.name ~ "' takes its columns from " ~ this ~ ", which doesn't exist. Build it first.") %}
  {% endif %}
  {% do validate_fixture_rows(rows, none) %}

  {% set blank = format_row(dict(zip(types, [none] * types | length)), types) %}
  {% set selects = [] %}
  {% for row in rows or [{}] %}
    {% do selects.append(plait_fixture_select(types, dict(blank, **format_row(row, types)), quoted)) %}
  {% endfor %}
  {{ return(selects | join('\nunion all\n') ~ ('' if rows else '\nlimit 0')) }}
{% endmacro %}

{% macro plait_fixture_select(names, values, quoted) -%}
  select {% for name in names %}{{ ', ' if not loop.first }}{{ values[name] | trim }} as {{ quoted.get(name, name) }}{% endfor %}
{%- endmacro %}

{% macro get_expected_sql(rows, column_name_to_data_types, column_name_to_quoted) %}
  {% if not rows %}{{ return('select * from dbt_internal_unit_test_actual limit 0') }}{% endif %}
  {% set names = rows[0] | map('lower') | list %}
  {% set selects = [] %}
  {% for row in rows %}
    {% set values = format_row(row, column_name_to_data_types) %}
    {% if values | sort != names | sort %}
      {% do plait_refuse('Expected row ' ~ loop.index ~ ' names other columns than the first: ' ~ values | list ~ ', not ' ~ names) %}
    {% endif %}
    {% for name, value in row.items() if value is not none and value != '' %}
      {% do values.update({name | lower: plait_expected_value(value, column_name_to_data_types[name | lower])}) %}
    {% endfor %}
    {% do selects.append(plait_fixture_select(names, values, column_name_to_quoted)) %}
  {% endfor %}
  {{ return(selects | join('\nunion all\n')) }}
{% endmacro %}

{#
  An expected value that the column's type would round, cut or turn into NULL keeps a type that
  holds it, and so does not equal what the model gave.
#}
{% macro plait_expected_value(value, type) %}
  {% set facts = plait_type_facts(type) %}
  {% set scale = 0 if facts.family == 'integer' else facts.sizes[1] if facts.family == 'decimal' and facts.sizes | length == 2 else none %}
  {% set rounded = [] %}
  {% for whole, fraction, exponent in modules.re.findall('(\\d*)\\.?(\\d*)(?:[eE]([-+]?\\d+))?', value | string) if scale is not none %}
    {% set digits = (whole ~ fraction).rstrip('0') %}
    {% if digits.strip('0') and digits | length - whole | length - exponent | int > scale %}{% do rounded.append(digits) %}{% endif %}
  {% endfor %}
  {% set cut = facts.family == 'date' and modules.re.search('\\d[ T]\\d\\d?:', value | string) %}
  {% set wider = 'double precision' if rounded else 'timestamp' if cut else none %}
  {% if type | lower == 'boolean' and value is number and value not in [0, 1] %}
    {% do plait_refuse('The expected value ' ~ value ~ ' is for a boolean column') %}
  {% endif %}
  {{ return(dbt.cast(plait_fixture_literal(value), wider ~ ('[]' if facts.array else '') if wider else plait_unbounded(type))) }}
{% endmacro %}

{% macro plait_fixture_literal(value) %}
  {% if value is none %}{{ return('null') }}{% endif %}
  {% set textual = value is string or value.isoformat is defined %}
  {{ return(dbt.string_literal(dbt.escape_single_quotes(value | string)) if textual else value) }}
{% endmacro %}

{# A cast to a bounded text type cuts the value without a word. #}
{% macro plait_unbounded(type) %}
  {{ return(type.partition('(')[0] if type.startswith('character varying(') and type.endswith(')') else type) }}
{% endmacro %}

{% macro format_row(row, column_name_to_data_types) %}
  {% set values = {} %}
  {% for given, value in row.items() %}
    {% set name = given | lower %}
    {% if name not in column_name_to_data_types %}
      {% do plait_refuse("Invalid column name: '" ~ name ~ "' in unit test fixture for "
          ~ ('expected output' if model.resource_type == 'unit_test' else "'" ~ model.name ~ "'")
          ~ '.\nIts columns are ' ~ column_name_to_data_types | join(', ')) %}
    {% endif %}
    {% do values.update({name: safe_cast(plait_fixture_literal(value), plait_unbounded(column_name_to_data_types[name]))}) %}
  {% endfor %}
  {{ return(values) }}
{% endmacro %}

{% macro validate_fixture_rows(rows, row_number) %}
  {{ return(adapter.dispatch('validate_fixture_rows', 'dbt')(rows, row_number)) }}
{% endmacro %}

{% macro default__validate_fixture_rows(rows, row_number) %}{% endmacro %}
