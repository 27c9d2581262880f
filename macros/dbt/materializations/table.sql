{% materialization table, default %}
  {{ return(plait_build_table(sql, 'sql')) }}
{% endmaterialization %}

{% macro plait_build_table(code, language) %}
  {% set table = this.incorporate(type='table') %}
  {% do plait_start() %}
  {{ return(plait_finish(table, plait_replace(table, code, language), index=true, hooks_first=true)) }}
{% endmacro %}
