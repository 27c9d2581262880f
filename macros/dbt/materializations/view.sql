{% materialization view, default %}
  {{ return(plait_build_view()) }}
{% endmaterialization %}

{% macro plait_build_view() %}
  {% set view = this.incorporate(type='view') %}
  {% do plait_start() %}
  {{ return(plait_finish(view, plait_replace(view, sql))) }}
{% endmacro %}
