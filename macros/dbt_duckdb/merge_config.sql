{# Each of these adds what is wrong to the list `errors`, so that all of it is reported at once. #}

{% macro validate_merge_config(config, target_relation=none) %}
  {% set shapes = dict(
      merge_update_condition='string', merge_insert_condition='string', merge_update_set_expressions='mapping',
      merge_on_using_columns='sequence', merge_update_columns='sequence', merge_exclude_columns='sequence',
      merge_returning_columns='sequence') %}
  {% set checks = {'string': validate_string_field, 'sequence': validate_string_list_field, 'mapping': validate_dict_field} %}
  {% set errors = [] %}
  {% for key, shape in shapes.items() %}{% do checks[shape](config.get(key), key, errors) %}{% endfor %}
  {% do validate_merge_clauses(config, shapes, errors) %}
  {% if not errors %}{% do validate_ducklake_restrictions(config, target_relation, errors) %}{% endif %}
  {% if errors %}{% do plait_refuse('The merge is configured wrongly:\n  ' ~ errors | join('\n  ')) %}{% endif %}
  {{ return('') }}
{% endmacro %}

{% macro plait_expect_shape(value, fits, name, shape, errors) -%}
  {% if value is not none and not fits %}{% do errors.append(name ~ ' takes ' ~ shape ~ ', not ' ~ value) %}{% endif %}
{%- endmacro %}

{% macro validate_string_field(field_value, field_name, errors) -%}
  {{ plait_expect_shape(field_value, field_value is string, field_name, 'a string', errors) }}
{%- endmacro %}

{% macro validate_dict_field(field_value, field_name, errors) -%}
  {{ plait_expect_shape(field_value, field_value is mapping, field_name, 'a dictionary', errors) }}
{%- endmacro %}

{% macro validate_string_list_field(field_value, field_name, errors) -%}
  {{ plait_expect_shape(field_value, plait_is_list(field_value) and not field_value | reject('string') | list,
      field_name, 'a list of strings', errors) }}
{%- endmacro %}

{% macro validate_merge_clause_list(merge_clauses, clause_type, errors) -%}
  {%- set clauses = merge_clauses.get(clause_type) or [] -%}
  {{ plait_expect_shape(clauses, clauses and plait_is_list(clauses) and not clauses | reject('mapping') | list,
      'merge_clauses.' ~ clause_type, 'a list of one or more dictionaries', errors) }}
{%- endmacro %}

{% macro validate_merge_clauses(config, base_configuration_fields, errors) %}
  {% set clauses = config.get('merge_clauses') %}
  {% set sides = ['when_matched', 'when_not_matched'] | select('in', clauses) | list if clauses is mapping else [] %}
  {% do plait_expect_shape(clauses, sides, 'merge_clauses', 'a dictionary with when_matched or when_not_matched', errors) %}
  {% for side in sides %}{% do validate_merge_clause_list(clauses, side, errors) %}{% endfor %}
  {% for key in base_configuration_fields
      if sides and config.get(key) and key not in ['merge_on_using_columns', 'merge_returning_columns'] %}
    {% do errors.append(key ~ ' has no effect beside merge_clauses: say it there instead') %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{% macro validate_ducklake_restrictions(config, target_relation, errors) %}
  {% if target_relation and target_relation is not string and adapter.is_ducklake(target_relation) %}
    {% set clauses = (config.get('merge_clauses') or {}).values() | sum(start=[]) %}
    {% if clauses | selectattr('action', 'in', ['update', 'delete']) | list | length > 1 %}
      {% do errors.append('a DuckLake table takes at most one clause that updates or deletes') %}
    {% endif %}
    {% if config.get('merge_returning_columns') %}{% do errors.append('a DuckLake table takes no merge_returning_columns') %}{% endif %}
  {% endif %}
  {{ return('') }}
{% endmacro %}
