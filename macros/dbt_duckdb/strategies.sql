{% macro duckdb__get_incremental_default_sql(arg_dict) %}
  {{ return(get_incremental_delete_insert_sql(arg_dict)) }}
{% endmacro %}

{% macro duckdb__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) -%}
  {%- set parts = plait_key_parts(unique_key) -%}
  {%- if parts -%}
    {#- Predicates name the table by this alias for a list of keys, and by its own name otherwise. -#}
delete from {{ target }}{{ ' as DBT_INCREMENTAL_TARGET' if unique_key is not string }}
    {%- if parts | length == 1 %}
where ({{ parts[0] }}) in (select {{ parts[0] }} from {{ source }})
    {%- else %}
      {%- set names = plait_prefixed('plait_key_', range(parts | length)) %}
where exists (
  select 1 from (select {{ parts | join(', ') }} from {{ source }}) as DBT_INTERNAL_SOURCE ({{ names | join(', ') }})
  where {{ plait_keys_match(plait_key_comparisons(target, source, parts), names, parts) }})
    {%- endif %}
    {{- plait_and_each(incremental_predicates) }};
  {%- endif %}
  {{- get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{% macro duckdb__get_incremental_microbatch_sql(arg_dict) -%}
  {%- set column, batch = config.get('event_time'), model.get('batch') -%}
  {%- if config.get('unique_key') -%}
    {%- do plait_refuse("On DuckDB a microbatch replaces a span of time, so it takes no unique_key. Remove it, or use incremental_strategy='merge'.") -%}
  {%- elif not column or not batch -%}
    {%- do plait_refuse('The microbatch strategy needs an event_time config, and a batch to run') -%}
  {%- endif -%}
  {%- set window = "%s >= '%s' and %s < '%s'" % (column, batch.event_time_start, column, batch.event_time_end) -%}
  {%- if not flags.EMPTY -%}
delete from {{ arg_dict.target_relation }} where {{ window }}{{ plait_and_each(arg_dict.get('incremental_predicates')) }};
  {%- endif %}
  {{- get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation ~ ' where ' ~ window, arg_dict.dest_columns) }}
{%- endmacro %}

{% macro normalize_incremental_predicates(incremental_predicates) %}
  {{ return(normalize_string_or_list(incremental_predicates, 'incremental_predicates')) }}
{% endmacro %}

{% macro duckdb__snapshot_merge_sql(target, source, insert_cols) %}{{ default__snapshot_merge_sql(target, source, insert_cols) }}{% endmacro %}

{% macro build_snapshot_staging_table(strategy, sql, target_relation) %}
  {{ return(duckdb__plait_stage_batch(target_relation, snapshot_staging_table(strategy, sql, target_relation), 'sql')) }}
{% endmacro %}

{% macro duckdb__post_snapshot(temporary_relation) %}{{ drop_relation(temporary_relation) }}{% endmacro %}

{% macro duckdb__plait_key_fingerprint(names, keyed) %}
  {{ return(names[0] if names | length == 1 else 'hash(' ~ names | join(', ') ~ ')') }}
{% endmacro %}
