{# The steps that every materialization shares. #}

{% macro plait_start() %}
  {% do run_hooks(pre_hooks, inside_transaction=false) %}
  {% do run_hooks(pre_hooks, inside_transaction=true) %}
{% endmacro %}

{% macro plait_finish(relation, revoke, index=false, hooks_first=false) %}
  {% if index %}{% do create_indexes(relation) %}{% endif %}
  {% if hooks_first %}{% do run_hooks(post_hooks, inside_transaction=true) %}{% endif %}
  {% do apply_grants(relation, config.get('grants'), should_revoke=revoke) %}
  {% do persist_docs(relation, model) %}
  {% if not hooks_first %}{% do run_hooks(post_hooks, inside_transaction=true) %}{% endif %}
  {% set owed = load_result('plait_after_hooks') %}
  {% if owed %}{% do plait_execute(owed.response) %}{% endif %}
  {% do adapter.commit() %}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
  {{ return({'relations': [relation]}) }}
{% endmacro %}
