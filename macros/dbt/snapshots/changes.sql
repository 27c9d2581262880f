{% macro build_snapshot_table(strategy, sql) %}
  {{ return(adapter.dispatch('build_snapshot_table', 'dbt')(strategy, sql)) }}
{% endmacro %}

{% macro default__build_snapshot_table(strategy, sql) -%}
{%- set columns = plait_snapshot_columns() -%}
select *, {{ strategy.scd_id }} as {{ columns.dbt_scd_id }}
  {%- for name in [columns.dbt_updated_at, columns.dbt_valid_from] %}, {{ strategy.updated_at }} as {{ name }}{% endfor %},
  {{ get_dbt_valid_to_current(strategy, columns) | trim }}
  {{- ", 'False' as " ~ columns.dbt_is_deleted if strategy.hard_deletes == 'new_record' }}
from (
{{ sql }}
) as snapshot_query
{%- endmacro %}

{% macro build_snapshot_staging_table(strategy, sql, target_relation) %}
  {{ return(plait_stage_batch(target_relation, snapshot_staging_table(strategy, sql, target_relation), 'sql')) }}
{% endmacro %}

{#
  One row for each version to open ('insert') or to close ('update', 'delete'). A version starts at
  its updated_at, unless the key's history already reaches past that: then it starts when it was
  seen, so that versions never overlap.
#}
{% macro snapshot_staging_table(strategy, source_sql, target_relation) %}
  {{ return(adapter.dispatch('snapshot_staging_table', 'dbt')(strategy, source_sql, target_relation)) }}
{% endmacro %}

{% macro default__snapshot_staging_table(strategy, source_sql, target_relation) -%}
{%- set meta = plait_snapshot_columns() -%}
{%- set keys = plait_snapshot_key_names(strategy.unique_key) -%}
{%- set key_fields = unique_key_fields(strategy.unique_key) -%}
{%- set stored = plait_column_types(target_relation) -%}
{%- set names = get_columns_in_query(source_sql) -%}
{%- set payload = get_quoted_csv(names) ~ ', ' ~ keys | join(', ') -%}
{%- set comparisons = plait_key_comparisons(
    target_relation, '(\n' ~ source_sql ~ '\n)', plait_snapshot_key_parts(strategy.unique_key)) -%}
{%- set source_keys = plait_prefixed('source_data.', keys) -%}
{%- set same_key = plait_keys_match(comparisons, plait_prefixed('snapshotted_data.', keys), source_keys) -%}
{%- set marks = strategy.hard_deletes == 'new_record' -%}
{%- set deletes = (marks or strategy.hard_deletes == 'invalidate') and not plait_inputs_are_partial() -%}
{#- Versions may also be numbered, and a number cannot be replaced by the clock. -#}
{%- set stamp_kind = plait_type_facts(stored[plait_find_column(meta.dbt_valid_from.strip('"'), stored)]).kind -%}
{%- set dated = stamp_kind in ['moment', 'text'] -%}
{%- set now = 'cast(' ~ snapshot_get_time() ~ ' as text)' if stamp_kind == 'text' else snapshot_get_time() -%}

with snapshot_query as (
{{ source_sql }}
),

snapshotted_data as (
  select *, {{ key_fields }}, true as plait_present
  from {{ target_relation }}
  where {{ plait_is_current(meta.dbt_valid_to) }}
),

source_data as (
  select *, {{ key_fields }},
    {{ strategy.updated_at }} as {{ meta.dbt_updated_at }}, {{ strategy.updated_at }} as {{ meta.dbt_valid_from }}
  from snapshot_query
),

plait_changed as (
  select source_data.*, snapshotted_data.plait_present,
    snapshotted_data.{{ meta.dbt_scd_id }} as plait_old_id,
    snapshotted_data.{{ meta.dbt_valid_from }} as plait_old_start
  from source_data
  left join snapshotted_data on {{ same_key }}
  where snapshotted_data.plait_present is null or {{ strategy.row_changed }}
    {{- ' or snapshotted_data.' ~ meta.dbt_is_deleted ~ " = 'True'" if marks }}
),
{% if dated %}
plait_closed as (
  select {{ keys | join(', ') }}, max(plait_end) as plait_end
  from (
    select {{ key_fields }}, {{ meta.dbt_valid_to }} as plait_end
    from {{ target_relation }}
    where not {{ plait_is_current(meta.dbt_valid_to) }}
      and {{ meta.dbt_valid_to }} > (select min({{ meta.dbt_updated_at }}) from plait_changed where plait_present is null)
  ) as closed
  group by {{ keys | join(', ') }}
),

plait_bounded as (
  select source_data.*, coalesce(plait_old_start, plait_end) as plait_reach
  from plait_changed as source_data
  left join plait_closed on {{ plait_keys_match(comparisons, plait_prefixed('plait_closed.', keys), source_keys) }}
),

plait_versions as (
  select *,
    case when plait_reach > {{ meta.dbt_updated_at }} then greatest({{ now }}, plait_reach)
      else {{ meta.dbt_updated_at }} end as plait_start,
    case when plait_reach > {{ meta.dbt_updated_at }} then {{ snapshot_hash_arguments([strategy.scd_id, now]) }}
      else {{ strategy.scd_id }} end as plait_id
  from plait_bounded
)
{%- else %}
plait_versions as (
  select *, {{ meta.dbt_updated_at }} as plait_start, {{ strategy.scd_id }} as plait_id from plait_changed
)
{%- endif %}
{%- if deletes %},

plait_gone as (
  select *, {{ 'greatest(' ~ now ~ ', ' ~ meta.dbt_valid_from ~ ')' if dated else now }} as plait_end
  from snapshotted_data
  where not exists (select 1 from source_data where {{ same_key }})
    {{- ' and ' ~ meta.dbt_is_deleted ~ " is distinct from 'True'" if marks }}
)
{%- endif %}

select 'insert' as dbt_change_type, {{ payload }}, {{ meta.dbt_updated_at }}, plait_start as {{ meta.dbt_valid_from }},
  {{ plait_open_end('plait_start') }} as {{ meta.dbt_valid_to }}, plait_id as {{ meta.dbt_scd_id }}
  {{- ", 'False' as " ~ meta.dbt_is_deleted if marks }}
from plait_versions
union all
select 'update', {{ payload }}, {{ meta.dbt_updated_at }}, plait_start, plait_start, plait_old_id{{ ", 'False'" if marks }}
from plait_versions
where plait_present
{%- if deletes %}
union all
select 'delete', {{ 'null, ' * names | length }}{{ keys | join(', ') }}, null, null, plait_end, {{ meta.dbt_scd_id }}{{ ", 'False'" if marks }}
from plait_gone
  {%- if marks %}
union all
select 'insert', {% for name in names %}{{ adapter.quote(name) if name in stored else 'null' }}, {% endfor %}{{ keys | join(', ') }},
  plait_end, plait_end, {{ meta.dbt_valid_to }}, {{ snapshot_hash_arguments([meta.dbt_scd_id, now]) }}, 'True'
from plait_gone
  {%- endif %}
{%- endif %}
{% endmacro %}
