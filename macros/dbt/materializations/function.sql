{% materialization function, default, supported_languages=['sql', 'python', 'javascript'] %}
  {% set routine = this.incorporate(type='function') %}
  {% set writer = this.get_function_macro_name(this.get_function_config(model)) %}
  {% do plait_start() %}
  {% do function_execute_build_sql(adapter.dispatch(writer, 'dbt')(routine), load_cached_relation(routine), routine) %}
  {% do run_hooks(post_hooks, inside_transaction=true) %}
  {% do adapter.commit() %}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
  {{ return({'relations': [routine]}) }}
{% endmaterialization %}

{% macro function_execute_build_sql(build_sql, existing_relation, target_relation) %}
  {{ return(adapter.dispatch('function_execute_build_sql', 'dbt')(build_sql, existing_relation, target_relation)) }}
{% endmacro %}

{% macro default__function_execute_build_sql(build_sql, existing_relation, target_relation) %}
  {% do plait_run_and_describe(build_sql, none, target_relation) %}
  {% do adapter.commit() %}
  {{ return('') }}
{% endmacro %}

{% macro scalar_function_sql(target_relation) %}
  {{ return(adapter.dispatch('scalar_function_sql', 'dbt')(target_relation)) }}
{% endmacro %}

{% macro default__scalar_function_sql(target_relation) %}
  {{ return(scalar_function_create_replace_signature_sql(target_relation) ~ '\n' ~ scalar_function_body_sql() ~ ';') }}
{% endmacro %}

{% macro scalar_function_create_replace_signature_sql(target_relation) %}
  {{ return(adapter.dispatch('scalar_function_create_replace_signature_sql', 'dbt')(target_relation)) }}
{% endmacro %}

{% macro default__scalar_function_create_replace_signature_sql(target_relation) %}
  {{ return(plait_function_head('FUNCTION', target_relation, formatted_scalar_function_args_sql(), [scalar_function_volatility_sql()])) }}
{% endmacro %}

{% macro plait_function_head(kind, relation, arguments, options) -%}
  CREATE OR REPLACE {{ kind }} {{ relation.render() }} ({{ arguments }}) RETURNS {{ model.returns.data_type }} {{ options | join(' ') }} AS
{%- endmacro %}

{% macro scalar_function_body_sql() %}
  {{ return(adapter.dispatch('scalar_function_body_sql', 'dbt')()) }}
{% endmacro %}

{% macro default__scalar_function_body_sql() %}
  {% set body = model.compiled_code %}
  {% set fence = '$plait_body$' if '$$' in body else '$$' %}
  {{ return([fence, body, fence ~ ' LANGUAGE SQL'] | join('\n')) }}
{% endmacro %}

{% macro formatted_scalar_function_args_sql() %}
  {{ return(adapter.dispatch('formatted_scalar_function_args_sql', 'dbt')()) }}
{% endmacro %}

{% macro default__formatted_scalar_function_args_sql() %}
  {{ return(plait_function_arguments(none)) }}
{% endmacro %}

{# `default_marker` introduces an argument's default value; none leaves the defaults out. #}
{% macro plait_function_arguments(default_marker) -%}
  {% for argument in model.arguments -%}
    {{ ', ' if not loop.first }}{{ argument.name }} {{ argument.data_type }}
    {%- if default_marker and argument.get('default_value') is not none %} {{ default_marker }} {{ argument.default_value }}{% endif %}
  {%- endfor %}
{%- endmacro %}

{% macro formatted_scalar_function_args_javascript() %}
  {{ return(adapter.dispatch('formatted_scalar_function_args_javascript', 'dbt')()) }}
{% endmacro %}

{% macro default__formatted_scalar_function_args_javascript() %}
  {% do plait_unsupported('formatted_scalar_function_args_javascript') %}
{% endmacro %}

{% macro scalar_function_volatility_sql() %}
  {{ return(adapter.dispatch('scalar_function_volatility_sql', 'dbt')()) }}
{% endmacro %}

{% macro default__scalar_function_volatility_sql() %}
  {% set keywords = {none: '', 'deterministic': 'IMMUTABLE', 'stable': 'STABLE', 'non-deterministic': 'VOLATILE'} %}
  {% set chosen = model.config.get('volatility') %}
  {% if chosen not in keywords %}{% do unsupported_volatility_warning(chosen) %}{% endif %}
  {{ return(keywords.get(chosen, '')) }}
{% endmacro %}

{% macro scalar_function_volatility_javascript() %}
  {{ return(adapter.dispatch('scalar_function_volatility_javascript', 'dbt')()) }}
{% endmacro %}

{% macro default__scalar_function_volatility_javascript() -%}
  {% if model.config.get('volatility') %}{% do unsupported_volatility_warning(model.config.volatility) %}{% endif %}
{%- endmacro %}

{% macro unsupported_volatility_warning(volatility) %}
  {{ return(adapter.dispatch('unsupported_volatility_warning', 'dbt')(volatility)) }}
{% endmacro %}

{% macro default__unsupported_volatility_warning(volatility) -%}
  {% do exceptions.warn('Function ' ~ model.name ~ ' is made without its volatility, ' ~ volatility ~ ', which ' ~ adapter.type() ~ ' lacks') %}
{%- endmacro %}

{% macro get_aggregate_function_create_replace_signature(target_relation) %}
  {{ return(adapter.dispatch('get_aggregate_function_create_replace_signature', 'dbt')(target_relation)) }}
{% endmacro %}

{% macro default__get_aggregate_function_create_replace_signature(target_relation) %}
  {{ return(plait_function_head('AGGREGATE FUNCTION', target_relation, get_formatted_aggregate_function_args(), [
      get_function_language_specifier(),
      get_aggregate_function_volatility_specifier(),
      get_function_python_options() if model.language == 'python' else ''])) }}
{% endmacro %}

{% macro get_formatted_aggregate_function_args() %}
  {{ return(adapter.dispatch('get_formatted_aggregate_function_args', 'dbt')()) }}
{% endmacro %}

{% macro default__get_formatted_aggregate_function_args() %}{{ formatted_scalar_function_args_sql() }}{% endmacro %}

{% macro get_aggregate_function_volatility_specifier() %}
  {{ return(adapter.dispatch('get_aggregate_function_volatility_specifier', 'dbt')()) }}
{% endmacro %}

{% macro default__get_aggregate_function_volatility_specifier() %}{{ scalar_function_volatility_sql() }}{% endmacro %}

{% macro get_function_language_specifier() %}
  {{ return(adapter.dispatch('get_function_language_specifier', 'dbt')()) }}
{% endmacro %}

{% macro default__get_function_language_specifier() %}
  {{ return({'sql': '', 'javascript': 'LANGUAGE js'}.get(model.language, 'LANGUAGE ' ~ model.language | upper)) }}
{% endmacro %}

{% macro get_function_python_options() %}
  {{ return(adapter.dispatch('get_function_python_options', 'dbt')()) }}
{% endmacro %}

{% macro default__get_function_python_options() -%}
  RUNTIME_VERSION = {{ plait_text(model.config.get('runtime_version')) }} HANDLER = {{ plait_text(model.config.get('entry_point')) }}
  {%- for package in model.config.get('packages') or [] -%}
    {{ ' PACKAGES = (' if loop.first else ',' }}{{ plait_text(package) }}{{ ')' if loop.last }}
  {%- endfor %}
{%- endmacro %}
