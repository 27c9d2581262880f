{% macro spark__generate_database_name(custom_database_name=none, node=none) %}{{ return(none) }}{% endmacro %}

{# A temporary view has no schema. #}
{% macro spark__make_temp_relation(base_relation, suffix) %}
  {{ return(plait_suffixed(base_relation, suffix).include(database=false, schema=false)) }}
{% endmacro %}
