{# Under --local. Its files would be the target's. #}
{% materialization external, adapter='duckdb', supported_languages=['sql', 'python'] %}
  {{ return(plait_build_table(compiled_code, model['language'])) }}
{% endmaterialization %}

{# plait answers get_columns_for_unit_tests from the query itself. #}
{% macro plait_result_columns(sql) %}{{ return(plait_fixture_columns(this)) }}{% endmacro %}
