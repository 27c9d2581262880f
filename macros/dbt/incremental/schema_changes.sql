{% macro incremental_validate_on_schema_change(on_schema_change, default='ignore') %}
  {% if on_schema_change in ['ignore', 'fail', 'append_new_columns', 'sync_all_columns'] %}{{ return(on_schema_change) }}{% endif %}
  {% do log('on_schema_change has no option ' ~ on_schema_change ~ '; using ' ~ default) %}
  {{ return(default) }}
{% endmacro %}

{% macro diff_columns(source_columns, target_columns) %}
  {{ return(source_columns | rejectattr('name', 'in', get_list_of_column_names(target_columns)) | list) }}
{% endmacro %}

{% macro diff_column_data_types(source_columns, target_columns) %}
  {{ return(adapter.dispatch('diff_column_data_types', 'dbt')(source_columns, target_columns)) }}
{% endmacro %}

{% macro default__diff_column_data_types(source_columns, target_columns) %}
  {% set stored = dict(zip(get_list_of_column_names(target_columns), target_columns)) %}
  {% set retyped = [] %}
  {% for column in source_columns if column.name in stored %}
    {% set old = stored[column.name] %}
    {% if not (column.expanded_data_type == old.expanded_data_type or column.can_expand_to(old)) %}
      {% do retyped.append({'column_name': column.name, 'new_type': column.expanded_data_type}) %}
    {% endif %}
  {% endfor %}
  {{ return(retyped) }}
{% endmacro %}

{% macro check_for_schema_changes(source_relation, target_relation) %}
  {{ return(adapter.dispatch('check_for_schema_changes', 'dbt')(source_relation, target_relation)) }}
{% endmacro %}

{% macro default__check_for_schema_changes(source_relation, target_relation) %}
  {% set incoming = adapter.get_columns_in_relation(source_relation) %}
  {% set stored = adapter.get_columns_in_relation(target_relation) %}
  {% set added, removed = diff_columns(incoming, stored), diff_columns(stored, incoming) %}
  {% set retyped = diff_column_data_types(incoming, stored) %}
  {{ return(dict(
      schema_changed=true if added or removed or retyped else false,
      source_not_in_target=added, target_not_in_source=removed,
      source_columns=incoming, target_columns=stored, new_target_types=retyped)) }}
{% endmacro %}

{% macro process_schema_changes(on_schema_change, source_relation, target_relation) %}
  {{ return(adapter.dispatch('process_schema_changes', 'dbt')(on_schema_change, source_relation, target_relation)) }}
{% endmacro %}

{% macro default__process_schema_changes(on_schema_change, source_relation, target_relation) %}
  {% if on_schema_change == 'ignore' %}{{ return({}) }}{% endif %}
  {% set changes = check_for_schema_changes(source_relation, target_relation) %}
  {% if not changes.source_columns %}
    {% set report = exceptions.warn if on_schema_change == 'append_new_columns' else plait_refuse %}
    {% do report('The columns of ' ~ source_relation ~ ' could not be read, so changes to ' ~ target_relation ~ ' cannot be found') %}
  {% elif changes.schema_changed and on_schema_change == 'fail' %}
    {% do plait_refuse('The model and ' ~ target_relation ~ " are out of sync, and on_schema_change is 'fail'."
        ~ plait_describe_schema_changes(changes) ~ '\nRun with --full-refresh, alter the table, or choose another on_schema_change.') %}
  {% elif changes.schema_changed %}
    {% do log('The columns of ' ~ target_relation ~ ' differ from its model:' ~ plait_describe_schema_changes(changes)) %}
    {% do sync_column_schemas(on_schema_change, target_relation, changes) %}
  {% endif %}
  {{ return(changes.source_columns) }}
{% endmacro %}

{% macro plait_describe_schema_changes(changes) -%}
  {% for column in changes.source_not_in_target %}
  new column: {{ column.name }}
  {%- endfor %}
  {%- for column in changes.target_not_in_source %}
  column gone: {{ column.name }}
  {%- endfor %}
  {%- for change in changes.new_target_types %}
  new type: {{ change.column_name }} {{ change.new_type }}
  {%- endfor %}
{%- endmacro %}

{% macro sync_column_schemas(on_schema_change, target_relation, schema_changes_dict) %}
  {{ return(adapter.dispatch('sync_column_schemas', 'dbt')(on_schema_change, target_relation, schema_changes_dict)) }}
{% endmacro %}

{% macro default__sync_column_schemas(on_schema_change, target_relation, schema_changes_dict) %}
  {% if on_schema_change not in ['append_new_columns', 'sync_all_columns'] %}{{ return('') }}{% endif %}
  {% set everything = on_schema_change == 'sync_all_columns' %}
  {% set added = schema_changes_dict['source_not_in_target'] %}
  {% set removed = schema_changes_dict['target_not_in_source'] if everything else none %}
  {% set retyped = schema_changes_dict['new_target_types'] if everything else [] %}
  {% if added or removed %}{% do alter_relation_add_remove_columns(target_relation, added, removed) %}{% endif %}

  {% set stored = plait_column_types(target_relation) if retyped else {} %}
  {% for change in retyped %}
    {% set name = change['column_name'] %}
    {% set misfit = plait_misfit(target_relation, name, stored[name], plait_engine_type(change['new_type'])) %}
    {% if misfit is none %}
      {% do alter_column_type(target_relation, name, change['new_type']) %}
    {% else %}
      {% do log('Column ' ~ name ~ ' of ' ~ target_relation ~ ' stays ' ~ stored[name] ~ ': as '
          ~ change['new_type'] ~ ' the stored value ' ~ misfit ~ ' would change', info=true) %}
    {% endif %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{# A Column's data_type without the limits that the engine does not enforce. #}
{% macro plait_engine_type(type) %}
  {{ return(adapter.dispatch('plait_engine_type', 'dbt')(type)) }}
{% endmacro %}

{% macro default__plait_engine_type(type) %}{{ return(type) }}{% endmacro %}
