{% macro cents(column, scale=2, more={'a': [1, 2]}) %}{{ adapter.dispatch('cents', 'properties')(column) }}{% endmacro %}
{% macro default__cents(column) %}{# ignored(1) #}{{ dbt.safe_cast(column, type_int()) }} concat(1){% endmacro %}
{% materialization copy, adapter='duckdb', supported_languages=['sql', 'python'] %}{% endmaterialization %}
