{% macro postgres__get_incremental_default_sql(arg_dict) %}
  {{ return((get_incremental_delete_insert_sql if arg_dict['unique_key'] else get_incremental_append_sql)(arg_dict)) }}
{% endmacro %}

{% macro postgres__get_incremental_microbatch_sql(arg_dict) %}
  {% if not arg_dict['unique_key'] %}{% do plait_refuse('On PostgreSQL a microbatch is merged, so it needs a unique_key') %}{% endif %}
  {{ return(adapter.dispatch('get_incremental_merge_sql', 'dbt')(arg_dict)) }}
{% endmacro %}

{% macro postgres__snapshot_merge_sql(target, source, insert_cols) %}{{ default__snapshot_merge_sql(target, source, insert_cols) }}{% endmacro %}

{#
  IS NOT DISTINCT FROM cannot be hashed, and would compare every pair of rows. Arrays can be, and in
  them NULL equals NULL. Only a part that is NULL in a new row needs this; the rest keep their indexes.
#}
{% macro postgres__plait_key_comparisons(target, source, parts) %}
  {% if parts | length == 1 or not execute %}{{ return([('', '', '=')] * parts | length) }}{% endif %}
  {% set has_null = run_query('select bool_or((' ~ parts | join(') is null), bool_or((') ~ ') is null) from ' ~ source ~ ' as batch')[0] | list %}
  {% set types = plait_column_types(target) if true in has_null and target is not string else {} %}
  {% set comparisons = [] %}
  {% for part in parts %}
    {% set column = plait_find_column(part.strip('"'), types) %}
    {% do comparisons.append(
        ('', '', '=') if not has_null[loop.index0]
        else ('array[cast(', ' as ' ~ modules.re.sub('(?<=varying|numeric)\\(.*\\)', '', types[column]) ~ ')]', '=') if column
        else ('array[', ']', '=')) %}
  {% endfor %}
  {{ return(comparisons) }}
{% endmacro %}

{# Numbers sort far quicker than text or rows. Only types whose equal values print alike are hashed as text. #}
{% macro postgres__plait_key_fingerprint(names, keyed) %}
  {% set types = get_column_schema_from_query('select ' ~ names | join(', ') ~ ' from ' ~ keyed) | map(attribute='dtype') | list %}
  {% set uuid = 'unknown type_code 2950' %}
  {% if (types == ['TEXT'] or types | length > 1)
      and not types | reject('in', ['TEXT', 'INTEGER', 'LONGINTEGER', 'BOOLEAN', 'DATE', 'DATETIME', 'DATETIMETZ', uuid]) | list %}
    {{ return("hashtextextended(concat_ws('|', " ~ names | join(', ') ~ '), 0)') }}
  {% endif %}
  {{ return(default__plait_key_fingerprint(names, keyed)) }}
{% endmacro %}
