{# Unlike Spark, it has catalogs. #}
{% macro databricks__generate_database_name(custom_database_name=none, node=none) -%}
  {{ default__generate_database_name(custom_database_name, node) }}
{%- endmacro %}

{% macro databricks__make_temp_relation(base_relation, suffix='__dbt_tmp') %}
  {% set name = base_relation.identifier
      ~ (adapter.generate_unique_temporary_table_suffix() if config.get('unique_tmp_table_suffix') else suffix) %}
  {% if model.language == 'python' %}
    {{ return(api.Relation.create(base_relation.database, base_relation.schema, name, 'table')) }}
  {% endif %}
  {{ return(api.Relation.create(identifier=name, type='view', temporary=not base_relation.is_hive_metastore())) }}
{% endmacro %}
