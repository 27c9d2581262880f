{% macro get_incremental_default_sql(arg_dict) %}
  {{ return(adapter.dispatch('get_incremental_default_sql', 'dbt')(arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_default_sql(arg_dict) %}
  {{ return(get_incremental_append_sql(arg_dict)) }}
{% endmacro %}

{% macro get_incremental_append_sql(arg_dict) %}
  {{ return(adapter.dispatch('get_incremental_append_sql', 'dbt')(arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_append_sql(arg_dict) %}
  {{ return(get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns)) }}
{% endmacro %}

{% macro get_insert_into_sql(target_relation, temp_relation, dest_columns) %}
{%- set names = get_quoted_csv(get_list_of_column_names(dest_columns)) %}
insert into {{ target_relation }} ({{ names }})
(select {{ names }} from {{ temp_relation }})
{% endmacro %}

{# The arguments that the keyed strategies' SQL macros take, in order. #}
{% macro plait_strategy_arguments(given) %}
  {{ return([given.target_relation, given.temp_relation, given.unique_key, given.dest_columns, given.get('incremental_predicates')]) }}
{% endmacro %}

{% macro plait_predicates(given) %}
  {{ return([given] if given is string else (given or []) | list) }}
{% endmacro %}

{% macro plait_and_each(predicates) -%}
  {% for predicate in plait_predicates(predicates) %}
  and ({{ predicate }}
  )
  {%- endfor %}
{%- endmacro %}

{% macro get_incremental_delete_insert_sql(arg_dict) %}
  {{ return(adapter.dispatch('get_incremental_delete_insert_sql', 'dbt')(arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_delete_insert_sql(arg_dict) %}
  {{ return(get_delete_insert_merge_sql(*plait_strategy_arguments(arg_dict))) }}
{% endmacro %}

{% macro get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) %}
  {{ return(adapter.dispatch('get_delete_insert_merge_sql', 'dbt')(target, source, unique_key, dest_columns, incremental_predicates)) }}
{% endmacro %}

{% macro default__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) -%}
  {%- set parts = plait_key_parts(unique_key) -%}
  {%- if parts -%}
    {%- set key -%}
      {% for before, after, _ in plait_key_comparisons(target, source, parts) -%}
        {{ ', ' if not loop.first }}{{ before ~ parts[loop.index0] ~ after }}
      {%- endfor %}
    {%- endset -%}
delete from {{ target }} as DBT_INTERNAL_DEST
where ({{ key }}) in (select distinct {{ key }} from {{ source }} as DBT_INTERNAL_SOURCE)
    {{- plait_and_each(incremental_predicates) }};
  {%- endif %}
  {{- get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{% macro get_incremental_merge_sql(arg_dict) %}
  {{ return(adapter.dispatch('get_incremental_merge_sql', 'dbt')(arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_merge_sql(arg_dict) %}
  {% do plait_require_distinct_batch(arg_dict.target_relation, arg_dict.temp_relation, plait_key_parts(arg_dict.unique_key)) %}
  {{ return(get_merge_sql(*plait_strategy_arguments(arg_dict))) }}
{% endmacro %}

{% macro get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) %}
  {{ return(adapter.dispatch('get_merge_sql', 'dbt')(
      target, source, unique_key, dest_columns, kwargs.get('predicates', incremental_predicates))) }}
{% endmacro %}

{% macro default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set updated = get_merge_update_columns(config.get('merge_update_columns'), config.get('merge_exclude_columns'), dest_columns) -%}
  {{ plait_header() }}{{ plait_merge_head(target, source) }}
on ({{ plait_merge_match(target, source, plait_key_parts(unique_key)) }}){{ plait_and_each(incremental_predicates) }}
{% if unique_key %}when matched then update set {{ plait_copy_assignments(updated) | join(', ') }}
{% endif %}when not matched then {{ plait_merge_insert(dest_columns | map(attribute='name') | list) }}
{% endmacro %}

{% macro plait_merge_head(target, source) -%}
merge into {{ target }} as DBT_INTERNAL_DEST
using {{ source }} as DBT_INTERNAL_SOURCE
{%- endmacro %}

{% macro plait_copy_assignments(columns) %}
  {% set assignments = [] %}
  {% for column in columns %}{% do assignments.append(column ~ ' = DBT_INTERNAL_SOURCE.' ~ column) %}{% endfor %}
  {{ return(assignments) }}
{% endmacro %}

{% macro plait_merge_insert(names) -%}
  insert ({{ get_quoted_csv(names) }})
  values ({{ plait_prefixed('DBT_INTERNAL_SOURCE.', plait_quoted(names)) | join(', ') }})
{%- endmacro %}

{% macro get_merge_unique_key_match(source_unique_key, target_unique_key) %}
  {{ return(adapter.dispatch('get_merge_unique_key_match', 'dbt')(source_unique_key, target_unique_key)) }}
{% endmacro %}

{% macro default__get_merge_unique_key_match(source_unique_key, target_unique_key) %}
  {{ return(dbt.equals(source_unique_key, target_unique_key) | trim) }}
{% endmacro %}

{% macro get_merge_update_columns(merge_update_columns, merge_exclude_columns, dest_columns) %}
  {{ return(adapter.dispatch('get_merge_update_columns', 'dbt')(merge_update_columns, merge_exclude_columns, dest_columns)) }}
{% endmacro %}

{% macro default__get_merge_update_columns(merge_update_columns, merge_exclude_columns, dest_columns) %}
  {% if merge_update_columns %}
    {% if merge_exclude_columns %}{% do plait_refuse('Set merge_update_columns or merge_exclude_columns, not both') %}{% endif %}
    {{ return(merge_update_columns) }}
  {% endif %}
  {% set spared = plait_predicates(merge_exclude_columns) | map('lower') | list %}
  {% set updated = [] %}
  {% for column in dest_columns if column.name | lower not in spared %}{% do updated.append(column.quoted) %}{% endfor %}
  {{ return(updated) }}
{% endmacro %}

{% macro get_incremental_insert_overwrite_sql(arg_dict) %}
  {{ return(adapter.dispatch('get_incremental_insert_overwrite_sql', 'dbt')(arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_insert_overwrite_sql(arg_dict) %}
  {{ return(get_insert_overwrite_merge_sql(
      arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns, arg_dict.incremental_predicates)) }}
{% endmacro %}

{% macro get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header=false) %}
  {{ return(adapter.dispatch('get_insert_overwrite_merge_sql', 'dbt')(target, source, dest_columns, predicates, include_sql_header)) }}
{% endmacro %}

{% macro default__get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header) -%}
{{ plait_header() if include_sql_header }}{{ plait_merge_head(target, source) }}
on false
when not matched by source{{ plait_and_each(predicates) }} then delete
when not matched then {{ plait_merge_insert(get_list_of_column_names(dest_columns)) }}
{% endmacro %}

{% macro get_incremental_microbatch_sql(arg_dict) %}
  {{ return(adapter.dispatch('get_incremental_microbatch_sql', 'dbt')(arg_dict)) }}
{% endmacro %}

{% macro default__get_incremental_microbatch_sql(arg_dict) %}
  {% do plait_unsupported('get_incremental_microbatch_sql') %}
{% endmacro %}
