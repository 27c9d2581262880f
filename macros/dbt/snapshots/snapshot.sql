{% materialization snapshot, default %}
  {% set exists, table = get_or_create_relation(model.database, model.schema, model.alias, 'table') %}
  {% if not table.is_table %}
    {% do plait_refuse('Trying to create table ' ~ table ~ ', but it currently exists as a ' ~ plait_kind(table)
        ~ ', as it does after `clone`. A snapshot replaces nothing, even with --full-refresh. To start its history anew, run:\n  drop '
        ~ plait_kind(table) ~ ' ' ~ table ~ ';\nTo go on from the history that it shows, put a table with those rows in its place.') %}
  {% endif %}
  {% do plait_start() %}
  {% set strategy = strategy_dispatch(config.get('strategy'))(model, 'snapshotted_data', 'source_data', model['config'], exists) %}

  {% if exists %}
    {% set changes = plait_extend_snapshot(table, strategy, model['compiled_code']) %}
    {% set outcome = plait_finish(table, should_revoke(true, false)) %}
    {% do post_snapshot(changes) %}
    {% do run_query(plait_drop_sql(changes)) %}
    {{ return(outcome) }}
  {% endif %}

  {% set query = build_snapshot_table(strategy, model['compiled_code']) %}
  {% call statement('main') %}{{ create_table_as(false, table, query) }}{% endcall %}
  {# Checking the table, which is not yet committed, saves running the query twice. #}
  {% do plait_require_snapshot_keys(table, table, strategy, plait_snapshot_columns().dbt_updated_at) %}
  {% do check_time_data_types('select * from ' ~ table) %}
  {% do adapter.cache_added(table) %}
  {{ return(plait_finish(table, false, index=true)) }}
{% endmaterialization %}

{# Adds what changed to an existing snapshot, and returns the temporary table of changes. #}
{% macro plait_extend_snapshot(table, strategy, query) %}
  {% set stored = plait_column_types(table) %}
  {% do plait_require_snapshot_columns(table, stored, strategy) %}
  {% set query = get_empty_subquery_sql(query) if flags.EMPTY else query %}
  {% do plait_require_snapshot_keys(table, '(\n' ~ query ~ '\n) as snapshot_query', strategy,
      strategy.updated_at if config.get('updated_at') else none) %}
  {% set changes = build_snapshot_staging_table(strategy, query, table) %}

  {% set bookkeeping = ['dbt_change_type'] + plait_snapshot_key_names(strategy.unique_key) %}
  {% set incoming = plait_column_types(changes) %}
  {% set written = incoming | reject('in', bookkeeping + bookkeeping | map('upper') | list) | list %}
  {% set added = written | reject('in', stored) | list %}
  {% if added %}
    {% do create_columns(table, adapter.get_columns_in_relation(changes) | selectattr('name', 'in', added) | list) %}
  {% endif %}
  {% do plait_lengthen_text(incoming, table, stored) %}
  {% do plait_make_room(changes, incoming, table, stored) %}
  {% do check_time_data_types('select * from ' ~ changes) %}

  {% set written_to = plait_patch_target(table, changes, [plait_snapshot_columns().dbt_scd_id]) %}
  {% call statement('main') %}{{ snapshot_merge_sql(target=written_to, source=changes, insert_cols=plait_quoted(written)) }}{% endcall %}
  {{ return(changes) }}
{% endmacro %}

{% macro plait_require_snapshot_keys(table, source, strategy, stamp) %}
  {% set parts = plait_snapshot_key_parts(strategy.unique_key) %}
  {% set faults = plait_faulty_keys(source, parts, required=true, stamp=stamp) %}
  {% if faults %}
    {% do plait_refuse('Nothing was written to snapshot ' ~ table ~ ': each source row needs its own unique_key ('
        ~ parts | join(', ') ~ ')' ~ (' and an updated_at' if config.get('updated_at') else '')
        ~ ', or its history would be wrong for good. For example:\n  ' ~ faults | join('\n  ')) %}
  {% endif %}
{% endmacro %}

{% macro plait_require_snapshot_columns(table, stored, strategy) %}
  {% set columns = plait_snapshot_columns() %}
  {% set needed = [columns.dbt_scd_id, columns.dbt_valid_from, columns.dbt_valid_to]
      + ([columns.dbt_is_deleted] if strategy.hard_deletes == 'new_record' else []) %}
  {% set missing = [] %}
  {% for name in needed if not plait_find_column(name.strip('"'), stored) %}{% do missing.append(name) %}{% endfor %}
  {% if missing %}
    {% do plait_refuse('Snapshot target is missing configured columns: ' ~ table ~ ' has no ' ~ missing | join(', ')
        ~ '. Add or rename them, or set snapshot_meta_column_names to the names that it has.') %}
  {% endif %}
{% endmacro %}

{% macro post_snapshot(staging_relation) %}
  {{ return(adapter.dispatch('post_snapshot', 'dbt')(staging_relation)) }}
{% endmacro %}

{% macro default__post_snapshot(staging_relation) %}{% endmacro %}

{% macro snapshot_merge_sql(target, source, insert_cols) %}
  {{ return(adapter.dispatch('snapshot_merge_sql', 'dbt')(target, source, insert_cols)) }}
{% endmacro %}

{% macro default__snapshot_merge_sql(target, source, insert_cols) -%}
{%- set columns = plait_snapshot_columns() -%}
update {{ target.render() }} as DBT_INTERNAL_DEST
set {{ columns.dbt_valid_to }} = DBT_INTERNAL_SOURCE.{{ columns.dbt_valid_to }}
from {{ source }} as DBT_INTERNAL_SOURCE
where DBT_INTERNAL_SOURCE.dbt_change_type in ('update', 'delete')
  and cast(DBT_INTERNAL_SOURCE.{{ columns.dbt_scd_id }} as text) = cast(DBT_INTERNAL_DEST.{{ columns.dbt_scd_id }} as text)
  and {{ plait_is_current('DBT_INTERNAL_DEST.' ~ columns.dbt_valid_to) }}{{ plait_same_snapshot_key() }};

insert into {{ target.render() }} ({{ insert_cols | join(', ') }})
select {{ insert_cols | join(', ') }} from {{ source }} where dbt_change_type = 'insert';
{% endmacro %}

{# The keys (1, NULL) and (1, ''), or ('a|b', 'c') and ('a', 'b|c'), have one dbt_scd_id. #}
{% macro plait_same_snapshot_key() -%}
  {%- set key = config.get('unique_key') if config.get('strategy') in ['timestamp', 'check'] else none -%}
  {%- for part in (key if key and key is not string and key | length > 1 else []) -%}
    {%- if modules.re.fullmatch('\\w+|"[^"]+"', part) %}
  and DBT_INTERNAL_DEST.{{ part }} is not distinct from DBT_INTERNAL_SOURCE.dbt_unique_key_{{ loop.index }}
    {%- endif -%}
  {%- endfor -%}
{%- endmacro %}

{% macro get_updated_at_column_data_type(snapshot_sql) %}
  {% for column in get_column_schema_from_query(snapshot_sql) if column.name | lower == 'dbt_updated_at' %}
    {{ return(column.dtype) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{% macro get_snapshot_get_time_data_type() %}
  {{ return(get_column_schema_from_query('select ' ~ snapshot_get_time() ~ ' as seen_at')[0].dtype or none) }}
{% endmacro %}

{# Deletions are dated by the clock, so they mix its type with that of updated_at. #}
{% macro check_time_data_types(sql) %}
  {% if plait_hard_deletes() != 'ignore' %}
    {% set own, clock = get_updated_at_column_data_type(sql), get_snapshot_get_time_data_type() %}
    {% if own and clock and own != clock %}{% do exceptions.warn_snapshot_timestamp_data_types(clock, own) %}{% endif %}
  {% endif %}
  {{ return('') }}
{% endmacro %}
