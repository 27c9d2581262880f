{% materialization seed, default %}
  {% set table = this.incorporate(type='table') %}
  {% set existing = load_cached_relation(table) %}
  {% if existing and not existing.is_table %}
    {% do plait_refuse('Seed ' ~ model.name ~ ' cannot be loaded: ' ~ existing.render() ~ ' is a ' ~ plait_kind(existing)) %}
  {% endif %}
  {% set file = load_agate_table() %}
  {% do store_result('agate_table', response='OK', agate_table=file) %}
  {% do plait_start() %}

  {# The table is emptied and reused only if a first load would have given it the same columns. #}
  {% set refresh = should_full_refresh() %}
  {% set rebuild = existing and (refresh or not plait_seed_fits(existing, file)) %}
  {% set regrant = plait_regrant_sql(existing) if rebuild and not refresh else none %}
  {% set dependents = plait_detach(existing) if rebuild else [] %}
  {% set preparation = reset_csv_table(model, rebuild, existing, file) if existing else create_csv_table(model, file) %}
  {% set count = 0 if flags.EMPTY else file | length %}
  {% set loading = load_csv_rows(model, file) if count else '' %}
  {% if regrant %}{% do plait_execute(regrant) %}{% endif %}
  {% do plait_reattach(table, dependents) %}
  {% do adapter.cache_added(table) %}

  {% set verb = 'CREATE' if refresh else 'INSERT' %}
  {% call noop_statement('main', verb ~ ' ' ~ count, verb, count) %}{{ get_csv_sql(preparation, loading) }};{% endcall %}
  {{ return(plait_finish(table, should_revoke(existing, refresh), index=rebuild or not existing)) }}
{% endmaterialization %}

{% macro plait_seed_fits(existing, file) %}
  {% set sample = make_temp_relation(existing) %}
  {% do plait_execute('create temporary table ' ~ sample ~ ' ' ~ plait_seed_columns(model, file)) %}
  {% set wanted = plait_column_types(sample) %}
  {% do plait_execute(plait_drop_sql(sample)) %}
  {{ return(wanted.items() | list == plait_column_types(existing).items() | list) }}
{% endmacro %}

{% macro plait_seed_columns(model, file) %}
  {% set declared = model['config'].get('column_types') or {} %}
  {% set spell = adapter.dispatch('seed_column_type', 'dbt') %}
  {% set lines = [] %}
  {% for name in file.column_names %}
    {% do lines.append(adapter.quote_seed_column(name | string, model['config'].get('quote_columns')) ~ ' '
        ~ (spell(declared[name]) if name in declared else adapter.convert_type(file, loop.index0))) %}
  {% endfor %}
  {{ return('(' ~ lines | join(', ') ~ ')') }}
{% endmacro %}

{% macro default__seed_column_type(column_type) %}{{ return(column_type) }}{% endmacro %}

{% macro create_csv_table(model, agate_table) %}
  {{ return(adapter.dispatch('create_csv_table', 'dbt')(model, agate_table)) }}
{% endmacro %}

{% macro default__create_csv_table(model, agate_table) %}
  {% set code = 'create table ' ~ this.render() ~ ' ' ~ plait_seed_columns(model, agate_table) %}
  {% do plait_execute(code) %}
  {{ return(code) }}
{% endmacro %}

{% macro reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {{ return(adapter.dispatch('reset_csv_table', 'dbt')(model, full_refresh, old_relation, agate_table)) }}
{% endmacro %}

{% macro default__reset_csv_table(model, full_refresh, old_relation, agate_table) %}
  {% if not full_refresh %}
    {% do adapter.truncate_relation(old_relation) %}
    {{ return('truncate table ' ~ old_relation.render()) }}
  {% endif %}
  {# The seed materialization has done this already; a custom one that calls here has not. #}
  {% set dependents = plait_detach(old_relation) %}
  {% do plait_execute(plait_drop_sql(old_relation)) %}
  {% set code = create_csv_table(model, agate_table) %}
  {% do plait_reattach(old_relation, dependents) %}
  {{ return(code) }}
{% endmacro %}

{% macro load_csv_rows(model, agate_table) %}
  {{ return(adapter.dispatch('load_csv_rows', 'dbt')(model, agate_table)) }}
{% endmacro %}

{% macro default__load_csv_rows(model, agate_table) %}
  {% if flags.EMPTY %}{{ return('') }}{% endif %}
  {% do adapter.load_seed_rows(this, agate_table) %}
  {{ return('/* ' ~ agate_table | length ~ ' rows were loaded in bulk */') }}
{% endmacro %}

{% macro get_csv_sql(create_or_truncate_sql, insert_sql) %}
  {{ return(adapter.dispatch('get_csv_sql', 'dbt')(create_or_truncate_sql, insert_sql)) }}
{% endmacro %}

{% macro default__get_csv_sql(create_or_truncate_sql, insert_sql) %}
  {{ return(create_or_truncate_sql ~ ';\n' ~ insert_sql) }}
{% endmacro %}

{% macro get_seed_column_quoted_csv(model, column_names) -%}
  {% for name in column_names -%}
    {{ ', ' if not loop.first }}{{ adapter.quote_seed_column(name, model['config'].get('quote_columns')) }}
  {%- endfor %}
{%- endmacro %}

{% macro get_binding_char() %}
  {{ return(adapter.dispatch('get_binding_char', 'dbt')()) }}
{% endmacro %}

{% macro default__get_binding_char() %}%s{% endmacro %}

{% macro get_batch_size() %}
  {{ return(adapter.dispatch('get_batch_size', 'dbt')()) }}
{% endmacro %}

{% macro default__get_batch_size() %}{{ return(10000) }}{% endmacro %}
