{% macro strategy_dispatch(name) %}
  {% set package, _, short = name.rpartition('.') %}
  {% set macro_name = 'snapshot_' ~ short ~ '_strategy' %}
  {% if package and package not in context %}
    {% do plait_refuse("The snapshot strategy '" ~ name ~ "' names a package that is not installed") %}
  {% endif %}
  {% set scope = context[package] if package else context %}
  {% if macro_name not in scope %}
    {% do plait_refuse("There is no snapshot strategy '" ~ name ~ "': it needs a macro named " ~ macro_name) %}
  {% endif %}
  {{ return(scope[macro_name]) }}
{% endmacro %}

{% macro plait_hard_deletes() %}
  {% set mode, legacy = config.get('hard_deletes'), config.get('invalidate_hard_deletes') %}
  {% if mode is not none and legacy is not none %}
    {% do plait_refuse('Set hard_deletes or invalidate_hard_deletes, not both') %}
  {% elif mode not in [none, 'ignore', 'invalidate', 'new_record'] %}
    {% do plait_refuse('hard_deletes is ignore, invalidate or new_record, not ' ~ mode) %}
  {% endif %}
  {{ return('invalidate' if legacy else mode or 'ignore') }}
{% endmacro %}

{% macro plait_snapshot_strategy(updated_at, row_changed) %}
  {% set key, deletes = config.get('unique_key'), plait_hard_deletes() %}
  {{ return(dict(
      unique_key=key, updated_at=updated_at, row_changed='(' ~ row_changed ~ ')',
      scd_id=snapshot_hash_arguments(plait_snapshot_key_parts(key) + [updated_at]),
      invalidate_hard_deletes=deletes == 'invalidate', hard_deletes=deletes)) }}
{% endmacro %}

{#
  A version that was dated by the clock starts later than its own updated_at. The next change is
  measured from the earlier of the two, or it would be missed.
#}
{% macro snapshot_timestamp_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set columns, stamp = plait_snapshot_columns(), config.get('updated_at') %}
  {% set known = plait_prefixed(snapshotted_rel ~ '.', [columns.dbt_valid_from, columns.dbt_updated_at]) %}
  {{ return(plait_snapshot_strategy(stamp, 'least(' ~ known | join(', ') ~ ') < ' ~ current_rel ~ '.' ~ stamp)) }}
{% endmacro %}

{% macro snapshot_check_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set grew, compared = snapshot_check_all_get_existing_columns(node, target_exists, config.get('check_cols')) %}
  {% set differences = [] %}
  {% for column in compared %}
    {% do differences.append('(%s.%s is distinct from %s.%s)' % (snapshotted_rel, column, current_rel, column)) %}
  {% endfor %}
  {{ return(plait_snapshot_strategy(
      config.get('updated_at') or snapshot_get_time(), get_true_sql() if grew else differences | join(' or '))) }}
{% endmacro %}

{# Whether a checked column is new to the snapshot, and the quoted names of those that are not. #}
{% macro snapshot_check_all_get_existing_columns(node, target_exists, check_cols_config) %}
  {% if not target_exists %}{{ return((false, [])) }}{% endif %}
  {% if check_cols_config != 'all' and (check_cols_config is string or not check_cols_config) %}
    {% do plait_refuse("check_cols is 'all' or a list of columns, not " ~ check_cols_config) %}
  {% endif %}
  {% set selection = '*' if check_cols_config == 'all' else check_cols_config | join(', ') %}
  {% set checked = get_columns_in_query('select ' ~ selection ~ ' from (\n' ~ node['compiled_code'] ~ '\n) subq') %}
  {% set stored = plait_column_types(adapter.get_relation(node.database, node.schema, node.alias)) | list %}
  {% set is_stored = adapter.dispatch('snapshot_check_column_exists', 'dbt') %}
  {% set compared = [] %}
  {% for name in checked if is_stored(name, stored) %}{% do compared.append(adapter.quote(name)) %}{% endfor %}
  {{ return((compared | length < checked | length, compared)) }}
{% endmacro %}

{% macro default__snapshot_check_column_exists(column_name, existing_columns) %}
  {{ return(column_name in existing_columns) }}
{% endmacro %}

{# The digest is stored as dbt_scd_id, so it must stay what dbt computes. #}
{% macro snapshot_hash_arguments(args) %}
  {{ return(adapter.dispatch('snapshot_hash_arguments', 'dbt')(args)) }}
{% endmacro %}

{% macro default__snapshot_hash_arguments(args) -%}
  md5(coalesce(cast({{ args | join(" as varchar), '') || '|' || coalesce(cast(") }} as varchar), ''))
{%- endmacro %}

{% macro get_true_sql() %}
  {{ return(adapter.dispatch('get_true_sql', 'dbt')()) }}
{% endmacro %}

{% macro default__get_true_sql() %}TRUE{% endmacro %}

{% macro snapshot_string_as_time(timestamp) %}
  {{ return(adapter.dispatch('snapshot_string_as_time', 'dbt')(timestamp)) }}
{% endmacro %}

{% macro default__snapshot_string_as_time(timestamp) %}
  {% do plait_unsupported('snapshot_string_as_time') %}
{% endmacro %}

{% macro snapshot_get_time() %}
  {{ return(adapter.dispatch('snapshot_get_time', 'dbt')()) }}
{% endmacro %}

{% macro default__snapshot_get_time() %}{{ current_timestamp() }}{% endmacro %}
