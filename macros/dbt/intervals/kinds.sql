{# SQLMesh's incremental kinds. One call loads one batch, whose span is `plait_window`. An empty span only fits the table's columns. #}
{% macro plait_build_kind(code) %}
  {% set table = this.incorporate(type='table') %}
  {% set kind = config.get('incremental_strategy') %}
  {% set is_dimension = kind.startswith('scd_type_2') %}
  {% set is_empty = plait_window.start == plait_window.end %}
  {% do plait_start() %}
  {% if not plait_window.adds_rows %}
    {% set revoke = plait_replace(table, plait_first_rows(code, is_empty)) %}
    {% if is_empty or not is_dimension %}{{ return(plait_finish(table, revoke, index=true)) }}{% endif %}
  {% endif %}

  {% set rows = plait_dimension_rows(code) if is_dimension else code %}
  {% set batch = plait_stage_batch(table, get_empty_subquery_sql(rows) if is_empty else rows, 'sql') %}
  {% do plait_keep_stored_columns(batch, table) %}
  {% set columns = plait_fit_table_to_batch(batch, table) %}
  {% set write = plait_close_and_add_versions if is_dimension
      else plait_replace_time_range if kind == 'incremental_by_time_range'
      else plait_merge_by_key if kind == 'incremental_by_unique_key' else plait_replace_partitions %}
  {% set script = 'select 0' if is_empty else write(table, batch, columns) %}
  {% call statement('main') %}{{ script }}{% endcall %}
  {% do plait_execute(plait_drop_sql(batch)) %}
  {{ return(plait_finish(table, should_revoke(table, false) if plait_window.adds_rows else revoke, index=not plait_window.adds_rows)) }}
{% endmacro %}

{% macro plait_first_rows(code, is_empty) %}
  {% set all_rows = 'select * from (\n' ~ code ~ '\n) as batch' %}
  {% if config.get('valid_from_name') %}{{ return('select * from (\n' ~ plait_dimension_rows(code) ~ '\n) as batch where false') }}{% endif %}
  {% if is_empty %}{{ return(all_rows ~ ' where false') }}{% endif %}
  {% if config.get('incremental_strategy') != 'incremental_by_time_range' %}{{ return(code) }}{% endif %}
  {{ return(all_rows ~ ' where ' ~ plait_in_window(plait_types_of_query(code), config, plait_window)) }}
{% endmacro %}

{% macro plait_types_of_query(code) %}
  {% set shape = plait_stage_batch(this.incorporate(type='table'), get_empty_subquery_sql(code), 'sql') %}
  {% set types = plait_column_types(shape) %}
  {% do plait_execute(plait_drop_sql(shape)) %}
  {{ return(types) }}
{% endmacro %}

{% macro plait_keep_stored_columns(batch, table) %}
  {% if config.get('on_destructive_change') != 'error' or not plait_window.is_first %}{{ return('') }}{% endif %}
  {% set lost = plait_column_types(table) | reject('in', plait_column_types(batch)) | list %}
  {% if lost %}
    {% do plait_refuse('The query of ' ~ model.name ~ ' no longer gives ' ~ lost | join(', ') ~ ', which its table holds. '
        ~ 'Set on_destructive_change to allow or ignore, or load it anew with --full-refresh.') %}
  {% endif %}
{% endmacro %}

{# The condition that a row's time column lies in the window. Text and numbers are compared in its format. #}
{% macro plait_in_window(types, settings, window) %}
  {% set column = plait_find_column(settings.get('time_column'), types) %}
  {% if not column %}{% do plait_refuse("The time column '" ~ settings.get('time_column') ~ "' is not among " ~ types | join(', ')) %}{% endif %}
  {% set facts = plait_type_facts(types[column]) %}
  {% set bounds = [] %}
  {% for moment in [window.start, window.end - modules.datetime.timedelta(microseconds=1)] %}
    {% set text = moment.date() if facts.family == 'date' else moment if facts.family == 'timestamp'
        else moment.strftime(settings.get('time_column_format') or '%Y-%m-%d') %}
    {% if facts.kind == 'number' and not text.isdigit() %}
      {% do plait_refuse("The time column '" ~ column ~ "' holds numbers, so it needs a format such as '%Y%m%d'") %}
    {% endif %}
    {% do bounds.append(text if facts.kind == 'number' else dbt.string_literal(dbt.escape_single_quotes(text | string))) %}
  {% endfor %}
  {% set name = adapter.quote(column) %}
  {% if facts.family == 'timestamp' %}{{ return(name ~ ' >= ' ~ bounds[0] ~ ' and ' ~ name ~ " < '" ~ window.end ~ "'") }}{% endif %}
  {{ return(name ~ ' between ' ~ bounds | join(' and ')) }}
{% endmacro %}

{% macro plait_replace_time_range(table, batch, columns) -%}
  {%- set types = plait_column_types(table) -%}
  {%- set in_window = plait_in_window(types, config, plait_window) -%}
  {%- set written = plait_patch_target(table, batch, [adapter.quote(plait_find_column(config.get('time_column'), types))], in_window) -%}
  {%- if not flags.EMPTY %}delete from {{ written }} where {{ in_window }};{% endif -%}
  {{ get_insert_into_sql(written, batch ~ ' where ' ~ in_window, columns) }}
{%- endmacro %}

{# Without a partition key, the rows are just added. #}
{% macro plait_replace_partitions(table, batch, columns) -%}
  {%- set parts = config.get('partition_key') or [] -%}
  {#- NULL is a partition too, as it is in a key of several parts. -#}
  {%- set key = parts + ['((' ~ parts[0] ~ ') is null)'] if parts | length == 1 else parts -%}
  {{ get_delete_insert_merge_sql(plait_patch_target(table, batch, parts), batch, key, columns, none) }}
{%- endmacro %}

{% macro plait_merge_by_key(table, batch, columns) -%}
  {%- set key = config.get('unique_key') -%}
  {%- do plait_require_distinct_batch(table, batch, key) -%}
  {%- set written = plait_patch_target(table, batch, key) -%}
  {%- if not config.get('when_matched') and not config.get('merge_filter') -%}
    {{ return(get_delete_insert_merge_sql(written, batch, key, columns, none)) }}
  {%- endif -%}
  {%- set names = columns | map(attribute='quoted') | list -%}
merge into {{ written }} as target
using {{ batch }} as source
on {% for part in key %}{{ ' and ' if not loop.first }}target.{{ part }} = source.{{ part }}{% endfor %}
  {{- plait_and_each(render(config.get('merge_filter')) if config.get('merge_filter')) }}
{% if config.get('when_matched') -%}
  {#- Engines take no table's name before a column that is set. -#}
  {{ modules.re.sub('(?i)(\\bset|,)(\\s*)target\\.(\\w+|"[^"]+")(\\s*=)', '\\1\\2\\3\\4', render(config.get('when_matched'))) }}
{%- else -%}
when matched then update set {% for name in names %}{{ ', ' if not loop.first }}{{ name }} = source.{{ name }}{% endfor %}
{%- endif %}
when not matched then insert ({{ names | join(', ') }}) values ({{ plait_prefixed('source.', names) | join(', ') }})
{%- endmacro %}

{# What a model that reads its own table gets. `shape` has its types, for when there is no table yet. #}
{% macro plait_own_rows(shape) -%}
  {%- if is_incremental() %}{{ return(this) }}{% endif -%}
  (select {% for name, type in shape.items() %}{{ ', ' if not loop.first }}cast(null as {{ type }}) as {{ adapter.quote(name) }}{% endfor %} where false)
{%- endmacro %}

{# What an audit sees as @this_model: of a time-range model that has just loaded, that span alone. #}
{% macro plait_audited_rows(relation, settings) %}
  {% if plait_window is not defined or not plait_window.is_loaded or not settings.get('time_column') %}{{ return(relation) }}{% endif %}
  {{ return('(select * from ' ~ relation ~ ' where ' ~ plait_in_window(plait_column_types(relation), settings, plait_window) ~ ')') }}
{% endmacro %}
