{% macro get_current_query_tag() %}
  {{ return(run_query("show parameters like 'query_tag' in session")[0]['value']) }}
{% endmacro %}

{% macro set_query_tag() %}
  {{ return(adapter.dispatch('set_query_tag', 'dbt')()) }}
{% endmacro %}

{# Gives the tag that it replaces. #}
{% macro snowflake__set_query_tag() %}
  {% if not config.get('query_tag') %}{{ return(none) }}{% endif %}
  {% set before = get_current_query_tag() %}
  {% do plait_tag_session(config.get('query_tag')) %}
  {{ return(before) }}
{% endmacro %}

{% macro unset_query_tag(original_query_tag) %}
  {{ return(adapter.dispatch('unset_query_tag', 'dbt')(original_query_tag)) }}
{% endmacro %}

{% macro snowflake__unset_query_tag(original_query_tag) %}
  {% if config.get('query_tag') %}{% do plait_tag_session(original_query_tag) %}{% endif %}
{% endmacro %}

{% macro plait_tag_session(tag) %}
  {% set change = 'set query_tag = ' ~ plait_text(tag | replace('\\', '\\\\')) if tag else 'unset query_tag' %}
  {% do run_query('alter session ' ~ change) %}
{% endmacro %}

{% macro snowflake_dml_explicit_transaction(dml) %}
  {{ return(['begin', dml, 'commit;'] | join(';\n')) }}
{% endmacro %}

{# One option of a CREATE statement, or nothing for none. #}
{% macro optional(name, value, quote_char='', equals_char='= ') %}
  {% set closer = {'(': ')'}.get(quote_char, quote_char) %}
  {{ return('' if value is none else ' %s %s%s%s%s ' % (name, equals_char, quote_char, value, closer)) }}
{% endmacro %}
