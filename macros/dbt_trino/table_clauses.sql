{# The clauses of CREATE TABLE, from the config. Projects' own materializations call them. #}

{% macro properties(temporary=false) %}
  {% set settings = dict(config.get('properties') or {}) %}
  {% for key, property in (('file_format', 'format'), ('table_format', 'type')) if config.get(key) %}
    {% if settings.get(property) %}{% do plait_refuse('Set either ' ~ key ~ ' or properties.' ~ property ~ ', not both') %}{% endif %}
    {% do settings.update({property: plait_text(config.get(key))}) %}
  {% endfor %}
  {% if temporary and settings.get('location') %}
    {% do settings.update(location=settings.location[:-1] ~ "__dbt_tmp'") %}
  {% endif %}
  {{ return('with (' ~ settings.items() | map('join', ' = ') | join(', ') ~ ')' if settings else '') }}
{% endmacro %}

{% macro comment(comment) %}
  {{ return('comment ' ~ plait_text(comment) if comment and (config.get('persist_docs') or {}).get('relation') else '') }}
{% endmacro %}
