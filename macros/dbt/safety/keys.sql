{# The parts of a unique_key, which is a list, one expression, or column names with commas between. #}
{% macro plait_key_parts(unique_key) %}
  {% if not unique_key %}{{ return([]) }}{% endif %}
  {% if unique_key is not string %}{{ return(unique_key | list) }}{% endif %}
  {% set plain = modules.re.fullmatch('\\s*(\\w+|"[^",]+")(\\s*,\\s*(\\w+|"[^",]+"))*\\s*', unique_key) %}
  {{ return(unique_key.split(',') | map('trim') | list if plain else [unique_key]) }}
{% endmacro %}

{#
  How to compare each part of a key between the rows of `source` and `target`. For a composite key
  NULL equals NULL. Gives one (before, after, operator) per part: the text to put around each side.
#}
{% macro plait_key_comparisons(target, source, parts) %}
  {{ return(adapter.dispatch('plait_key_comparisons', 'dbt')(target, source, parts)) }}
{% endmacro %}

{% macro default__plait_key_comparisons(target, source, parts) %}
  {{ return([('', '', 'is not distinct from' if parts | length > 1 else '=')] * parts | length) }}
{% endmacro %}

{% macro plait_keys_match(comparisons, left, right) -%}
  {% for before, after, operator in comparisons -%}
    {{ ' and ' if not loop.first }}({{ before ~ left[loop.index0] ~ after }} {{ operator }} {{ before ~ right[loop.index0] ~ after }})
  {%- endfor %}
{%- endmacro %}

{% macro plait_prefixed(prefix, names) %}
  {% set prefixed = [] %}
  {% for name in names %}{% do prefixed.append(prefix ~ name) %}{% endfor %}
  {{ return(prefixed) }}
{% endmacro %}

{# The ON condition of a MERGE. #}
{% macro plait_merge_match(target, source, parts) %}
  {% if not parts %}{{ return('false') }}{% endif %}
  {% set incoming = plait_prefixed('DBT_INTERNAL_SOURCE.', parts) %}
  {% set stored = plait_prefixed('DBT_INTERNAL_DEST.', parts) %}
  {% if parts | length == 1 %}{{ return(get_merge_unique_key_match(incoming[0], stored[0])) }}{% endif %}
  {{ return(plait_keys_match(plait_key_comparisons(target, source, parts), incoming, stored)) }}
{% endmacro %}

{#
  Up to five keys of `source` that are on several rows, are wholly NULL (if `required`), or have a
  row where the expression `stamp` is NULL. Each is a line of text that says what is wrong.
#}
{% macro plait_faulty_keys(source, parts, required=false, stamp=none) %}
  {% set names = plait_prefixed('key_', range(parts | length)) %}
  {% set all_null = names | join(' is null and ') ~ ' is null' %}
  {% set nulls_match = required or parts | length > 1 or adapter.behavior.enable_truthy_nulls_equals_macro.no_warn %}
  {% set keyed -%}
    (
      select {% for part in parts %}{{ ', ' if not loop.first }}{{ part }} as {{ names[loop.index0] }}{% endfor %}
      {{- ', ' ~ stamp ~ ' as stamp' if stamp }}
      from {{ source }}
    ) as keyed
    {{- ' where key_0 is not null' if not nulls_match }}
  {%- endset %}

  {# Counting costs a fraction of grouping, which is left for when something may be wrong. #}
  {% set fingerprint = adapter.dispatch('plait_key_fingerprint', 'dbt')(names, keyed) %}
  {% if fingerprint and run_query('select count(*) = count(distinct ' ~ fingerprint ~ ')'
      ~ (' and count(case when ' ~ all_null ~ ' then 1 end) = 0' if required else '')
      ~ (' and count(*) = count(stamp)' if stamp else '') ~ ' from ' ~ keyed)[0][0] %}
    {{ return([]) }}
  {% endif %}

  {% set query -%}
    select {% for name in names %}cast({{ name }} as text), {% endfor %}count(*), {{ all_null }}
    from {{ keyed }}
    group by {{ names | join(', ') }}
    having count(*) > 1{{ ' or ' ~ all_null if required }}{{ ' or count(stamp) = 0' if stamp }}
    limit 5
  {%- endset %}
  {% set faults = [] %}
  {% for row in run_query(query) %}
    {% set values = [] %}
    {% for value in (row | list)[:-2] %}{% do values.append('NULL' if value is none else value) %}{% endfor %}
    {% set count, missing = (row | list)[-2:] %}
    {% do faults.append('(' ~ values | join(', ') ~ ') ' ~ (
        'is a NULL key' if required and missing
        else 'is a duplicate, on ' ~ count ~ ' rows' if count > 1 else 'has a NULL updated_at')) %}
  {% endfor %}
  {{ return(faults) }}
{% endmacro %}

{# An expression that is quick to count and is equal for equal keys, though perhaps for others too; or none. #}
{% macro default__plait_key_fingerprint(names, keyed) %}
  {{ return(names[0] if names | length == 1 else none) }}
{% endmacro %}

{% macro plait_require_distinct_batch(target, source, parts) %}
  {% set faults = plait_faulty_keys(source, parts) if parts and execute else [] %}
  {% if faults %}
    {% do plait_refuse('Nothing was merged into ' ~ target ~ ': its unique_key (' ~ parts | join(', ')
        ~ ') does not tell the new rows apart, so some would be lost. For example:\n  ' ~ faults | join('\n  ')
        ~ "\nKeep one row for each key, or use incremental_strategy='delete+insert' to store them all.") %}
  {% endif %}
{% endmacro %}
