{# Starburst Galaxy keeps every function in one schema, galaxy.functions. #}
{% macro trino__generate_schema_name(custom_schema_name, node) %}
  {% set is_shared = node and node.database | lower == 'galaxy' and custom_schema_name | trim | lower == 'functions' %}
  {{ return(custom_schema_name | trim if is_shared else default__generate_schema_name(custom_schema_name, node)) }}
{% endmacro %}
