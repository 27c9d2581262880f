{% macro partition_by(partition_config) %}
  {% if partition_config is none %}{{ return('') }}{% endif %}
  {% set bounds = partition_config.range %}
  {% if partition_config.time_ingestion_partitioning %}
    {% set key = partition_config.render_wrapped() %}
  {% elif partition_config.data_type == 'int64' %}
    {% set key = 'range_bucket(%s, generate_array(%s, %s, %s))' % (partition_config.field, bounds.start, bounds.end, bounds.interval) %}
  {% else %}
    {% set key = partition_config.render() %}
  {% endif %}
  {{ return('partition by ' ~ key) }}
{% endmacro %}

{% macro cluster_by(raw_cluster_by) %}
  {{ return('' if raw_cluster_by is none else 'cluster by ' ~ plait_comma_list(raw_cluster_by)) }}
{% endmacro %}

{% macro bigquery_options(opts) %}OPTIONS({{ opts.items() | map('join', '=') | join(', ') }}){% endmacro %}

{% macro date_sharded_table(base_name) %}{{ base_name }}[DBT__PARTITION_DATE]{% endmacro %}

{% macro get_partitions_metadata(table) %}
  {{ return(adapter.get_partitions_metadata(table) if execute else none) }}
{% endmacro %}

{% macro grant_access_to(entity, entity_type, role, grant_target_dict) %}
  {% do adapter.grant_access_to(entity, entity_type, role, grant_target_dict) %}
{% endmacro %}

{# A temporary table is an ordinary one here, so the time keeps runs apart. #}
{% macro bigquery__make_temp_relation(base_relation, suffix) %}
  {{ return(plait_suffixed(base_relation, suffix ~ py_current_timestring()[8:])) }}
{% endmacro %}

{% macro bigquery__make_intermediate_relation(base_relation, suffix) %}
  {{ return(plait_suffixed(base_relation, suffix)) }}
{% endmacro %}

{% macro bigquery__resolve_model_name(input_model_name) %}{{ input_model_name | replace('`', '') }}{% endmacro %}
