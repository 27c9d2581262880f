{% materialization view, adapter='duckdb' %}
  {{ return(plait_build_view()) }}
{% endmaterialization %}

{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
  {% do plait_wait_for_keyed_tables() %}
  {{ return(plait_build_table(compiled_code, model['language'])) }}
{% endmaterialization %}

{% materialization incremental, adapter='duckdb', supported_languages=['sql', 'python'] %}
  {% do plait_wait_for_keyed_tables() %}
  {{ return(plait_build_incremental(compiled_code, model['language'])) }}
{% endmaterialization %}

{# A view with parameters, read as `from {{ ref('name') }}(arguments)`. #}
{% materialization table_function, adapter='duckdb' %}
  {% set routine = this.incorporate(type='view') %}
  {% set parameters = config.get('parameters') or [] %}
  {% do plait_start() %}
  {% call statement('main') -%}
create or replace macro {{ routine.render() }}({{ parameters if parameters is string else parameters | join(', ') }}) as table (
{{ sql }}
);
  {%- endcall %}
  {{ return(plait_finish(routine, false, hooks_first=true)) }}
{% endmaterialization %}

{% macro duckdb__scalar_function_sql(target_relation) -%}
create or replace macro {{ target_relation.render() }}({{ plait_function_arguments(':=') }}) as cast((
{{ model.compiled_code }}
) as {{ model.returns.data_type }});
{%- endmacro %}

{# A connection starts outside a transaction, so there is none to end first. #}
{% macro run_hooks(hooks, inside_transaction=True) %}
  {% if not hooks %}{{ return('') }}{% endif %}
  {{ return(plait_run_each_hook(hooks | selectattr('transaction', 'equalto', inside_transaction), inside_transaction)) }}
{% endmacro %}

{% macro duckdb__apply_grants(relation, grant_config, should_revoke=True) -%}
  {% if grant_config %}{% do adapter.warn_once('DuckDB has no grants, so the grants config does nothing') %}{% endif %}
{%- endmacro %}
