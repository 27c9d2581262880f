{# Each warehouse's incremental strategies, its default first. #}
{% macro plait_local_strategies() %}
  {{ return({
      'postgres': ['append', 'delete+insert', 'merge', 'microbatch'],
      'redshift': ['append', 'delete+insert', 'merge', 'microbatch'],
      'snowflake': ['merge', 'append', 'delete+insert', 'insert_overwrite', 'microbatch'],
      'bigquery': ['merge', 'insert_overwrite', 'microbatch'],
      'spark': ['append', 'merge', 'insert_overwrite', 'microbatch'],
      'databricks': ['merge', 'append', 'delete+insert', 'insert_overwrite', 'replace_where', 'microbatch'],
      'trino': ['append', 'delete+insert', 'merge', 'microbatch']}[adapter.type()]) }}
{% endmacro %}

{% macro plait_local_strategy(scope, name) %}
  {% set known = plait_local_strategies() %}
  {% set name = name or 'default' %}
  {% set macro_name = 'get_incremental_' ~ name.replace('+', '_') ~ '_sql' %}
  {% if name in ['append', 'delete+insert', 'merge', 'insert_overwrite', 'replace_where'] and name not in known or macro_name not in scope %}
    {% do plait_refuse("The incremental strategy '" ~ name ~ "' is not valid for " ~ adapter.type() ~ ', which has ' ~ known | join(', ')) %}
  {% endif %}
  {{ return(scope[macro_name]) }}
{% endmacro %}

{% macro local__get_incremental_default_sql(arg_dict) %}
  {% set keyed = adapter.type() in ['postgres', 'redshift'] and arg_dict.unique_key %}
  {{ return(plait_local_strategy(context, 'delete+insert' if keyed else plait_local_strategies()[0])(arg_dict)) }}
{% endmacro %}

{% macro local__plait_stage_batch(relation, code, language) %}
  {% set partitioning = plait_bigquery_partitioning() %}
  {% if partitioning %}
    {% set code = code.replace('_dbt_max_partition', '(select max(%s) from %s)' % (partitioning.field, relation)) %}
  {% endif %}
  {% set batch = make_temp_relation(relation).incorporate(path={'database': none, 'schema': none}) %}
  {% do plait_execute(plait_header() ~ 'create or replace temporary table ' ~ batch ~ ' as (\n' ~ code ~ '\n)') %}
  {{ return(batch) }}
{% endmacro %}

{% macro plait_bigquery_partitioning() %}
  {{ return(adapter.parse_partition_by(config.get('partition_by')) if adapter.type() == 'bigquery' else none) }}
{% endmacro %}

{# Deletes the rows that `condition` holds for, and adds the batch. #}
{% macro plait_overwrite_sql(arg_dict, condition, alias='DBT_INTERNAL_DEST') -%}
delete from {{ arg_dict.target_relation }} as {{ alias }} where {{ condition }};
{{ get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns) }}
{%- endmacro %}

{# Holds for a stored row if some new row has the same values in `columns`. #}
{% macro plait_same_in_batch(batch, columns) -%}
exists (select 1 from {{ batch }} as DBT_INTERNAL_SOURCE where
  {%- for column in columns %}{{ ' and' if not loop.first }}
  DBT_INTERNAL_SOURCE.{{ column }} is not distinct from DBT_INTERNAL_DEST.{{ column }}
  {%- endfor %})
{%- endmacro %}

{% macro local__get_incremental_insert_overwrite_sql(arg_dict) %}
  {% if adapter.type() == 'bigquery' %}{{ return(plait_overwrite_bigquery_partitions(arg_dict)) }}{% endif %}
  {% if adapter.type() == 'snowflake' %}
    {% set names = config.get('overwrite_columns') or plait_quoted(get_list_of_column_names(arg_dict.dest_columns)) %}
    {{ return('delete from %s where true;\ninsert into %s (%s) select %s from %s' % (
        arg_dict.target_relation, arg_dict.target_relation, names | join(', '), names | join(', '), arg_dict.temp_relation)) }}
  {% endif %}
  {% set columns = plait_predicates(config.get('partition_by') or config.get('liquid_clustered_by')) %}
  {{ return(plait_overwrite_sql(arg_dict, plait_same_in_batch(arg_dict.temp_relation, columns) if columns else 'true')) }}
{% endmacro %}

{# As in dbt, the rows without a partition are never replaced. #}
{% macro plait_overwrite_bigquery_partitions(arg_dict) %}
  {% set partitioning, listed = plait_bigquery_partitioning(), config.get('partitions') %}
  {% if not partitioning %}{% do plait_refuse('On BigQuery this strategy needs a partition_by config') %}{% endif %}
  {% if partitioning.time_ingestion_partitioning %}{% do plait_refuse('time_ingestion_partitioning cannot run locally') %}{% endif %}
  {% set replaced = listed | join(', ') if listed else 'select %s from %s' % (partitioning.render_wrapped(), arg_dict.temp_relation) %}
  {{ return(plait_overwrite_sql(arg_dict, '%s in (%s)' % (partitioning.render_wrapped(alias='DBT_INTERNAL_DEST'), replaced))) }}
{% endmacro %}

{% macro get_incremental_replace_where_sql(arg_dict) %}
  {% set conditions = plait_predicates(arg_dict.incremental_predicates) %}
  {% if not conditions %}{{ return(get_incremental_append_sql(arg_dict)) }}{% endif %}
  {% set condition = '(' ~ conditions | join(') and (') ~ ')' %}
  {% if run_query('select 1 as one from %s where (%s) is not true limit 1' % (arg_dict.temp_relation, condition)) | length %}
    {% do plait_refuse('replace_where takes only rows for which ' ~ condition ~ ' holds') %}
  {% endif %}
  {{ return(plait_overwrite_sql(arg_dict, condition)) }}
{% endmacro %}

{% macro default__get_incremental_microbatch_sql(arg_dict) %}
  {% if adapter.type() in ['bigquery', 'spark'] %}
    {% if not config.get('partition_by') %}{% do plait_refuse('Here a microbatch replaces partitions, so it needs partition_by') %}{% endif %}
    {{ return(get_incremental_insert_overwrite_sql(arg_dict)) }}
  {% endif %}
  {% set column = config.get('event_time') %}
  {% set moment = "to_timestamp_tz('%s')" if adapter.type() == 'snowflake' else "timestamp '%s'" %}
  {% set window = '%s >= %s and %s < %s' % (
      column, moment % model.batch.event_time_start, column, moment % model.batch.event_time_end) %}
  {{ return(plait_overwrite_sql(arg_dict, window ~ plait_and_each(arg_dict.incremental_predicates),
      'DBT_INTERNAL_TARGET' if adapter.type() == 'snowflake' else 'DBT_INTERNAL_DEST')) }}
{% endmacro %}

{% macro redshift__get_incremental_microbatch_sql(arg_dict) %}{{ return(default__get_incremental_microbatch_sql(arg_dict)) }}{% endmacro %}

{# Here NULL keys match, and the predicates choose among the new rows. #}
{% macro databricks__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) %}
  {% set batch = '(select * from %s where true%s)' % (source, plait_and_each(incremental_predicates)) %}
  {{ return(plait_overwrite_sql({'target_relation': target, 'temp_relation': batch, 'dest_columns': dest_columns},
      plait_same_in_batch(batch, plait_key_parts(config.require('unique_key'))))) }}
{% endmacro %}

{% macro databricks__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) -%}
  {%- set stored, new = config.get('target_alias', 'DBT_INTERNAL_DEST'), config.get('source_alias', 'DBT_INTERNAL_SOURCE') -%}
  {%- set updated = get_merge_update_columns(config.get('merge_update_columns'), config.get('merge_exclude_columns'), dest_columns) -%}
  {%- set names = plait_quoted(get_list_of_column_names(dest_columns)) -%}
  {%- if config.get('merge_with_schema_evolution') | lower == 'true' %}{% do plait_refuse('merge_with_schema_evolution cannot run locally') %}{% endif -%}
merge into {{ target }} as {{ stored }} using {{ source }} as {{ new }}
on {% for key in plait_key_parts(unique_key) %}{{ ' and ' if not loop.first }}{{ new }}.{{ key }} <=> {{ stored }}.{{ key }}{% else %}false{% endfor %}
  {{- plait_and_each(incremental_predicates) }}
  {%- if config.get('skip_matched_step') | lower != 'true' %}
when matched{{ plait_and_each(config.get('matched_condition')) }} then update set
    {%- for column in updated %}{{ ',' if not loop.first }} {{ column }} = {{ new }}.{{ column }}{% endfor %}
  {%- endif %}
  {%- if config.get('skip_not_matched_step') | lower != 'true' %}
when not matched{{ plait_and_each(config.get('not_matched_condition')) }} then
  insert ({{ names | join(', ') }}) values ({{ plait_prefixed(new ~ '.', names) | join(', ') }})
  {%- endif %}
  {%- if config.get('not_matched_by_source_action') %}
when not matched by source{{ plait_and_each(config.get('not_matched_by_source_condition')) }} then {{ config.get('not_matched_by_source_action') }}
  {%- endif %}
{%- endmacro %}

{# DuckDB keeps no zone with an instant, so only the clock's text is known. #}
{% macro trino__snapshot_hash_arguments(args) %}
  {% set clock = snapshot_get_time() | trim %}
  {% set texts = [] %}
  {% for given in args %}
    {% do texts.append("cast(cast(%s as timestamp) as varchar) || ' UTC'" % clock if given | trim == clock else given) %}
  {% endfor %}
  {{ return(trino__hash(plait_barred_text(texts, 'varchar'))) }}
{% endmacro %}
