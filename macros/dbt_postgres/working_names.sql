{# PostgreSQL cuts a long name without a word, so the stem is shortened to leave room for the suffix. #}
{% macro postgres__make_relation_with_suffix(base_relation, suffix, dstring) %}
  {% set ending = suffix ~ (py_current_timestring()[8:] if dstring else '') %}
  {% set limit = base_relation.relation_max_name_length() %}
  {% if ending | length > limit %}
    {% do plait_refuse("The suffix '" ~ ending ~ "' is too long: a name has at most " ~ limit ~ ' characters') %}
  {% endif %}
  {{ return(base_relation.incorporate(path={'identifier': base_relation.identifier[:limit - ending | length] ~ ending})) }}
{% endmacro %}

{% macro postgres__make_intermediate_relation(base_relation, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix, false)) }}
{% endmacro %}

{% macro postgres__make_backup_relation(base_relation, backup_relation_type, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix, false).incorporate(type=backup_relation_type)) }}
{% endmacro %}

{% macro postgres__make_temp_relation(base_relation, suffix) %}
  {{ return(postgres__make_relation_with_suffix(base_relation, suffix, true).incorporate(path={'database': none, 'schema': none})) }}
{% endmacro %}
