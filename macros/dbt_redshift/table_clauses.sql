{# The clauses of CREATE TABLE. Projects' own materializations call them. #}

{% macro dist(dist) %}
  {% if dist is not none and dist is not string %}{% do plait_refuse('dist must be one column, or all, even or auto') %}{% endif %}
  {% set choice = (dist or 'auto') | trim | lower %}
  {% if choice == 'auto' %}{{ return('') }}{% endif %}
  {{ return('diststyle ' ~ (choice if choice in ('all', 'even') else 'key distkey (' ~ choice ~ ')')) }}
{% endmacro %}

{% macro sort(sort_type, sort) %}
  {{ return('' if sort is none else ' %s sortkey(%s) ' % (sort_type or 'compound', plait_comma_list(sort))) }}
{% endmacro %}
