{% macro get_snapshot_table_column_names() %}
  {% set names = ['dbt_valid_to', 'dbt_valid_from', 'dbt_scd_id', 'dbt_updated_at', 'dbt_is_deleted'] %}
  {{ return(dict(zip(names, names))) }}
{% endmacro %}

{% macro plait_snapshot_columns() %}
  {% set chosen = config.get('snapshot_meta_column_names') or {} %}
  {% set columns = {} %}
  {% for role, name in get_snapshot_table_column_names().items() %}{% do columns.update({role: chosen[role] or name}) %}{% endfor %}
  {{ return(columns) }}
{% endmacro %}

{% macro plait_is_current(valid_to) -%}
  ({{ valid_to }} is null{% if config.get('dbt_valid_to_current') %} or {{ valid_to }} = {{ config.get('dbt_valid_to_current') }}{% endif %})
{%- endmacro %}

{# The end of an open version, in the type of `start`. #}
{% macro plait_open_end(start) -%}
  coalesce(nullif({{ start }}, {{ start }}), {{ config.get('dbt_valid_to_current') or 'null' }})
{%- endmacro %}

{% macro get_dbt_valid_to_current(strategy, columns) %}
  {{ plait_open_end(strategy.updated_at) }} as {{ columns.dbt_valid_to }}
{% endmacro %}

{% macro plait_snapshot_key_parts(unique_key) %}
  {{ return([unique_key] if unique_key is string else unique_key | list) }}
{% endmacro %}

{% macro plait_snapshot_key_names(unique_key) %}
  {{ return(['dbt_unique_key'] if unique_key is string else plait_prefixed('dbt_unique_key_', range(1, unique_key | length + 1))) }}
{% endmacro %}

{% macro unique_key_fields(unique_key) -%}
  {% for part, name in zip(plait_snapshot_key_parts(unique_key), plait_snapshot_key_names(unique_key)) -%}
    {{ ', ' if not loop.first }}{{ part }} as {{ name }}
  {%- endfor %}
{%- endmacro %}

{% macro unique_key_join_on(unique_key, identifier, from_identifier) %}
  {% for name in plait_snapshot_key_names(unique_key) -%}
    {{ ' and ' if not loop.first }}({{ identifier }}.{{ name }} {{ 'is not distinct from' if loop.length > 1 else '=' }} {{ from_identifier }}.{{ name }})
  {%- endfor %}
{% endmacro %}

{% macro unique_key_is_null(unique_key, identifier) %}
  ({{ plait_prefixed(identifier ~ '.', plait_snapshot_key_names(unique_key)) | join(' is null and ') }} is null)
{% endmacro %}

{% macro unique_key_is_not_null(unique_key, identifier) %}
  (not {{ unique_key_is_null(unique_key, identifier) | trim }})
{% endmacro %}
