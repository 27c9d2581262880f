{% macro run_hooks(hooks, inside_transaction=True) %}
  {% set due = hooks | selectattr('transaction', 'equalto', inside_transaction) | list %}
  {# Rendering the model may have opened a transaction, which VACUUM and its like refuse. #}
  {% if due and execute and not inside_transaction %}{% do adapter.commit() %}{% endif %}
  {{ return(plait_run_each_hook(due, inside_transaction)) }}
{% endmacro %}

{% macro plait_run_each_hook(hooks, inside_transaction) %}
  {% for hook in hooks %}
    {% set code = render(hook.get('sql')) | trim %}
    {% if code %}{% call statement(auto_begin=inside_transaction) %}{{ code ~ '\n' }}{% endcall %}{% endif %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{% macro make_hook_config(sql, inside_transaction) %}
  {{ return(tojson({'sql': sql, 'transaction': inside_transaction})) }}
{% endmacro %}

{% macro before_begin(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}

{% macro in_transaction(sql) %}{{ make_hook_config(sql, true) }}{% endmacro %}

{% macro after_commit(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}
