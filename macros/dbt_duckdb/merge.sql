{% macro duckdb__get_incremental_merge_sql(args_dict) %}
  {% do validate_merge_config(config, args_dict.target_relation) %}
  {% do plait_require_distinct_batch(args_dict.target_relation, args_dict.temp_relation,
      config.get('merge_on_using_columns') or plait_key_parts(args_dict.unique_key)) %}
  {{ return(duckdb__get_merge_sql(*plait_strategy_arguments(args_dict))) }}
{% endmacro %}

{% macro duckdb__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- do validate_merge_config(config, target) -%}
  {%- set chosen = [config.get('merge_update_columns') or [], config.get('merge_exclude_columns') or [],
      config.get('merge_update_set_expressions') or {}] -%}
  {%- set usual = merge_clause_defaults(config.get('merge_update_condition'), config.get('merge_insert_condition'), *chosen) -%}
  {%- set clauses = dict({
      'when_matched': [usual.when_matched_update_explicit if chosen | select | list else usual.when_matched_update_by_name],
      'when_not_matched': [usual.when_not_matched_insert_by_name]}, **(config.get('merge_clauses') or {})) -%}
  {%- set shared = plait_shared_columns(source, dest_columns) -%}
  {{ plait_header() }}{{ plait_merge_head(target, source) }}
{{ duckdb__merge_join_clause(unique_key, config.get('merge_on_using_columns'), normalize_incremental_predicates(incremental_predicates)) }}
  {%- for side in ['when_matched', 'when_not_matched'] %}
    {%- for clause in clauses[side] %}
{{ side | replace('_', ' ') }}{{ ' by ' ~ clause['by'] if clause.get('by') }}{{ plait_and_each(clause.get('condition') or none) }}
      {{- ' and false' if clause.get('by') | lower == 'source' and plait_inputs_are_partial() }}
then {{ plait_merge_action(clause, side == 'when_matched', dest_columns, shared) }}
    {%- endfor %}
  {%- endfor %}
  {{- '\nreturning ' ~ config.get('merge_returning_columns') | join(', ') if config.get('merge_returning_columns') }}
{% endmacro %}

{# The batch's columns that the table has too; none if that is all of them, and BY NAME will do. #}
{% macro plait_shared_columns(source, dest_columns) %}
  {% if source is string or not execute %}{{ return(none) }}{% endif %}
  {% set incoming, stored = plait_column_types(source), get_list_of_column_names(dest_columns) %}
  {% set shared = [] %}
  {% for name in incoming if plait_find_column(name, stored) %}{% do shared.append(name) %}{% endfor %}
  {{ return(shared if shared and shared | length < incoming | length else none) }}
{% endmacro %}

{% macro plait_merge_action(clause, matched, dest_columns, shared) %}
  {% set action, mode = clause.get('action'), clause.get('mode') %}
  {% if action in ['delete', 'do_nothing'] %}{{ return(action | replace('_', ' ')) }}{% endif %}
  {% if action == 'error' %}{{ return('error ' ~ (plait_text(clause.error_message) if clause.get('error_message') else '')) }}{% endif %}
  {% if action == 'update' and not matched %}{{ return(plait_merge_update(clause.get('set_expressions', {}), [])) }}{% endif %}
  {% if action != ('update' if matched else 'insert') or mode not in ['by_name', 'by_position', 'star', 'explicit'] %}
    {% do plait_refuse('merge_clauses has a clause with an unknown action or mode: ' ~ clause) %}
  {% endif %}

  {% set detail = clause.get(action) or {} %}
  {% if mode == 'explicit' and matched %}
    {{ return(plait_merge_update(detail.get('set_expressions', {}),
        get_merge_update_columns(detail.get('include'), detail.get('exclude'), dest_columns))) }}
  {% elif mode == 'explicit' %}
    {{ return('insert (%s) values (%s)' % (detail.get('columns', []) | join(', '), detail.get('values', []) | join(', '))) }}
  {% elif mode == 'by_name' and shared %}
    {{ return(plait_merge_update({}, plait_quoted(shared)) if matched else plait_merge_insert(shared)) }}
  {% endif %}
  {{ return(action ~ ' ' ~ (mode | replace('_', ' ') if mode != 'star' else 'set *' if matched else '*')) }}
{% endmacro %}

{% macro plait_merge_update(expressions, copied) %}
  {% set assignments = expressions.items() | map('join', ' = ') | list %}
  {% set computed = expressions | map('lower') | map('trim', '"') | list %}
  {% for column in copied if column | lower | trim('"') not in computed %}
    {% do assignments.extend(plait_copy_assignments([column])) %}
  {% endfor %}
  {{ return('update set ' ~ assignments | join(', ')) }}
{% endmacro %}

{# USING lets RETURNING name a key without an alias, but cannot match NULLs or take predicates. #}
{% macro duckdb__merge_join_clause(unique_key, merge_on_using_columns, incremental_predicates) %}
  {% if merge_on_using_columns and merge_on_using_columns | length == 1 and not incremental_predicates %}
    {{ return('using (' ~ merge_on_using_columns[0] ~ ')') }}
  {% endif %}
  {{ return('on (' ~ plait_merge_match(none, none, merge_on_using_columns or plait_key_parts(unique_key)) ~ ')'
      ~ plait_and_each(incremental_predicates)) }}
{% endmacro %}

{% macro merge_clause_defaults(
    merge_update_condition, merge_insert_condition, merge_update_columns=[], merge_exclude_columns=[], merge_update_set_expressions={}) %}
  {% set update = dict(action='update', condition=merge_update_condition, mode='by_name') %}
  {{ return(dict(
      when_matched_update_by_name=update,
      when_not_matched_insert_by_name=dict(action='insert', condition=merge_insert_condition, mode='by_name'),
      when_matched_update_explicit=dict(update, mode='explicit', update=dict(
          include=merge_update_columns, exclude=merge_exclude_columns, set_expressions=merge_update_set_expressions)))) }}
{% endmacro %}
