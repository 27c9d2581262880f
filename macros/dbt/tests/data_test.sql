{% materialization test, default %}
  {% set header = plait_test_header() %}
  {% set failures = get_limit_subquery_sql(sql, config.get('limit')) %}
  {% set stored = [plait_store_failures(failures)] if should_store_failures() else [] %}
  {# Only a header needs a transaction, to undo what it sets. #}
  {% call statement('main', true, header != '') -%}
    {{ header }}{{ get_test_sql('select * from ' ~ stored[0] if stored else failures,
        config.get('fail_calc'), config.get('warn_if'), config.get('error_if'), limit=none) }}
  {%- endcall %}
  {{ return({'relations': stored}) }}
{% endmaterialization %}

{% macro plait_test_header() %}
  {{ return(plait_header() if flags.REQUIRE_SQL_HEADER_IN_TEST_CONFIGS else '') }}
{% endmacro %}

{% macro should_store_failures() %}
  {% set chosen = config.get('store_failures') %}
  {{ return(flags.STORE_FAILURES if chosen is none else chosen) }}
{% endmacro %}

{% macro plait_store_failures(failures) %}
  {% set kind = config.get('store_failures_as') or 'table' %}
  {% if kind not in ['table', 'view'] %}
    {% do plait_refuse("store_failures_as: '" ~ kind ~ "' is not a valid value. Accepted values are: " ~ ['ephemeral', 'table', 'view']) %}
  {% endif %}
  {% set relation = api.Relation.create(database=database, schema=schema, identifier=model['alias'], type=kind) %}
  {% do plait_replace(relation, failures, result_name=none) %}
  {% do adapter.commit() %}
  {{ return(relation) }}
{% endmacro %}

{% macro get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
  {{ return(adapter.dispatch('get_test_sql', 'dbt')(main_sql, fail_calc, warn_if, error_if, limit)) }}
{% endmacro %}

{% macro default__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) -%}
select {{ fail_calc }} as failures, {{ fail_calc }} {{ warn_if }} as should_warn, {{ fail_calc }} {{ error_if }} as should_error
from (
{{ main_sql }}
{% if limit is not none %}limit {{ limit }}{% endif %}) dbt_internal_test
{%- endmacro %}
