{% macro persist_docs(relation, model, for_relation=true, for_columns=true) %}
  {{ return(adapter.dispatch('persist_docs', 'dbt')(relation, model, for_relation, for_columns)) }}
{% endmacro %}

{% macro default__persist_docs(relation, model, for_relation, for_columns) %}
  {% if not config.get('persist_docs') %}{{ return('') }}{% endif %}
  {% set scripts = [] %}
  {% if for_relation and model.description and config.persist_relation_docs() %}
    {% do scripts.append(alter_relation_comment(relation, model.description)) %}
  {% endif %}
  {% if for_columns and model.columns and config.persist_column_docs() %}
    {% set present = validate_doc_columns(relation, model.columns, plait_column_types(relation) | list) %}
    {% do scripts.append(alter_column_comment(relation, present)) %}
  {% endif %}
  {% for script in scripts | select | map('trim') | select %}{% do run_query(script) %}{% endfor %}
  {{ return('') }}
{% endmacro %}

{# The documented columns that exist, with a warning about the others. #}
{% macro validate_doc_columns(relation, column_dict, existing_column_names) %}
  {% set present = {} %}
  {% for name, column in column_dict.items() if plait_documented_column(name, column, existing_column_names) %}
    {% do present.update({name: column}) %}
  {% endfor %}
  {% set absent = column_dict | reject('in', present) | join(', ') %}
  {% if absent %}
    {% do exceptions.warn('In relation ' ~ relation.render()
        ~ ': The following columns are specified in the schema but are not present in the database: ' ~ absent) %}
  {% endif %}
  {{ return(present) }}
{% endmacro %}

{% macro plait_documented_column(name, column, names) %}
  {{ return(none if column['quote'] and name not in names else plait_find_column(name, names)) }}
{% endmacro %}

{% macro alter_relation_comment(relation, relation_comment) %}
  {{ return(adapter.dispatch('alter_relation_comment', 'dbt')(relation, relation_comment)) }}
{% endmacro %}

{% macro default__alter_relation_comment(relation, relation_comment) %}
  {% do plait_unsupported('alter_relation_comment') %}
{% endmacro %}

{% macro alter_column_comment(relation, column_dict) %}
  {{ return(adapter.dispatch('alter_column_comment', 'dbt')(relation, column_dict)) }}
{% endmacro %}

{% macro default__alter_column_comment(relation, column_dict) %}
  {% do plait_unsupported('alter_column_comment') %}
{% endmacro %}

{% macro plait_comment_text(comment) %}
  {% if comment is not string %}{% do plait_refuse('A description must be text, not ' ~ comment) %}{% endif %}
  {{ return(plait_text(comment)) }}
{% endmacro %}

{% macro plait_relation_comment_sql(relation, comment) -%}
  comment on {{ plait_kind(relation) }} {{ relation }} is {{ plait_comment_text(comment) }};
{%- endmacro %}

{% macro plait_column_comments_sql(relation, columns) %}
  {%- set names = plait_column_types(relation) %}
  {%- for name, column in columns.items() %}
    {%- set stored = plait_documented_column(name, column, names) %}
    {%- if stored %}
comment on column {{ relation }}.{{ adapter.quote(stored) }} is {{ plait_comment_text(column['description']) }};
    {%- endif %}
  {%- endfor %}
{% endmacro %}
