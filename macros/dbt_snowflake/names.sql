{# Projects call these by name from their own naming macros. #}
{% macro snowflake__generate_database_name(custom_database_name=none, node=none) -%}
  {{ default__generate_database_name(custom_database_name, node) }}
{%- endmacro %}

{% macro snowflake__generate_schema_name(custom_schema_name, node) -%}
  {{ default__generate_schema_name(custom_schema_name, node) }}
{%- endmacro %}
