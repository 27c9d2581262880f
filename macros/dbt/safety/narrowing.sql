{# Keeps a value from changing on its way into a column that already exists. #}

{# A type's family, its broader kind, the numbers in its parentheses, and whether it is an array. #}
{% macro plait_type_facts(type) %}
  {% set name = type | lower %}
  {% set word = modules.re.match('"?(\\w*)', name).group(1) %}
  {% set family =
      'integer' if modules.re.fullmatch('u?(tiny|small|big|huge)?int(eger)?', word)
      else 'decimal' if word in ['numeric', 'decimal']
      else 'float' if word in ['real', 'float', 'double']
      else 'text' if word in ['text', 'character', 'varchar', 'bpchar', 'json']
      else 'timestamp' if word.startswith('timestamp')
      else word if word in ['date', 'time', 'interval', 'null'] else 'other' %}
  {% set modifiers = modules.re.search('\\(([-\\d, ]+)\\)', name) if family != 'other' else none %}
  {{ return({
      'word': word,
      'family': family,
      'kind': 'number' if family in ['integer', 'decimal', 'float'] else 'moment' if family in ['date', 'timestamp'] else family,
      'sizes': modifiers.group(1).split(',') | map('int') | list if modifiers else [],
      'array': name.endswith(']')}) }}
{% endmacro %}

{#
  A condition that holds for the values which storing as `to_type` would alter; none if no value can be.
  Unless `exact`, what a double has after the point and beyond 15 significant digits is noise.
#}
{% macro plait_would_change(column, from_type, to_type, exact=true) %}
  {% if from_type == to_type %}{{ return(none) }}{% endif %}
  {% set given, wanted = plait_type_facts(from_type), plait_type_facts(to_type) %}
  {% if given.family == 'null' %}{{ return(none) }}{% endif %}
  {% if wanted.family == 'null' %}{{ return(column ~ ' is not null') }}{% endif %}
  {% if wanted.family == 'text' %}
    {{ return('length(cast(' ~ column ~ ' as text)) > ' ~ wanted.sizes[0] if wanted.sizes and not wanted.array else none) }}
  {% endif %}
  {# A local time that a clock change skips would not come back the same, yet nothing is cut from it. #}
  {% if given.word in ['date', 'timestamp'] and wanted.word == 'timestamp' and not wanted.sizes
      and 'with time zone' not in from_type | lower %}
    {{ return(none) }}
  {% endif %}
  {% do given.update(noisy=not exact and given.word == 'double' and not given.array and wanted.family in ['integer', 'decimal']) %}
  {{ return(adapter.dispatch('plait_cast_changes', 'dbt')(column, from_type, to_type, given, wanted)) }}
{% endmacro %}

{% macro default__plait_cast_changes(column, from_type, to_type, given, wanted) -%}
  cast(cast({{ column }} as {{ to_type }}) as {{ from_type }}) is distinct from {{ column }}
{%- endmacro %}

{# One value of the column, as text, that `to_type` cannot hold; or none. #}
{% macro plait_misfit(relation, name, from_type, to_type, exact=true) %}
  {% set column = adapter.quote(name) %}
  {% set changes = plait_would_change(column, from_type, to_type, exact) %}
  {% if changes %}
    {% for row in run_query('select cast(' ~ column ~ ' as text) from ' ~ relation ~ ' where ' ~ changes ~ ' limit 1') %}
      {{ return(row[0]) }}
    {% endfor %}
  {% endif %}
  {{ return(none) }}
{% endmacro %}

{% macro plait_common_type(first, second) %}
  {{ return(adapter.dispatch('plait_common_type', 'dbt')(first, second)) }}
{% endmacro %}

{% macro default__plait_common_type(first, second) %}
  {% do plait_unsupported('plait_common_type') %}
{% endmacro %}

{#
  Widens each column of `target` that would alter a value of `source`, or refuses. `incoming` and
  `stored` are their plait_column_types. A column whose types agree costs no query.
#}
{% macro plait_make_room(source, incoming, target, stored) %}
  {% for name, from_type in incoming.items() %}
    {% set column = plait_find_column(name, stored) %}
    {% if column and stored[column] != from_type and not plait_contract_rounds(column, stored[column]) %}
      {% set misfit = plait_misfit(source, name, from_type, stored[column], plait_is_checked(name)) %}
      {% if misfit is not none %}
        {% do plait_widen(source, name, from_type, target, column, stored[column], misfit) %}
      {% endif %}
    {% endif %}
  {% endfor %}
{% endmacro %}

{# A snapshot that compares the column would take noise that was not stored for a change, at every run. #}
{% macro plait_is_checked(name) %}
  {% set checked = config.get('check_cols') if config.get('strategy') == 'check' else [] %}
  {{ return(checked == 'all' or name | lower in checked | map('lower') | map('trim', '"') | list) }}
{% endmacro %}

{# Decimals with more room. A float that needs more places, such as a third, has no end to keep. #}
{% macro plait_wider_decimals(held) %}
  {% set types = [] %}
  {% for scale in ([held.sizes[1], 4, 6, 9] if held.sizes else []) if scale >= held.sizes[1] %}
    {% do types.append('numeric(%s,%s)%s' % ([38, held.sizes[0]] | max, scale, '[]' if held.array else '')) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}

{# A contract that spells out a precision asks for it, and the first build rounded to it too. #}
{% macro plait_contract_rounds(column, stored_type) %}
  {% set declared = plait_find_column(column, model['columns']) if plait_has_contract() else none %}
  {% if not declared %}{{ return(false) }}{% endif %}
  {% set promised, stored = plait_type_facts(model['columns'][declared]['data_type']), plait_type_facts(stored_type) %}
  {{ return(promised.sizes and promised.sizes == stored.sizes and promised.family == stored.family) }}
{% endmacro %}

{% macro plait_widen(source, name, from_type, target, column, stored_type, misfit) %}
  {% set given, held = plait_type_facts(from_type), plait_type_facts(stored_type) %}
  {% if held.family == 'null' %}
    {% set candidates = [from_type] %}
  {% elif held.family == 'decimal' and given.family == 'float' and given.array == held.array %}
    {% set candidates = plait_wider_decimals(held) %}
  {% elif given.kind == held.kind and given.array == held.array %}
    {% set candidates = [plait_common_type(stored_type, from_type), from_type] %}
  {% else %}
    {% set candidates = [] %}
  {% endif %}

  {% for wider in candidates | unique if wider != stored_type
      and not (held.family == 'decimal' and plait_type_facts(wider).family == 'float') %}
    {% if plait_misfit(source, name, from_type, wider, plait_is_checked(name)) is none and plait_misfit(target, column, stored_type, wider) is none %}
      {% do log('Widening column ' ~ column ~ ' of ' ~ target ~ ' from ' ~ stored_type ~ ' to ' ~ wider ~ ' to hold ' ~ misfit, info=true) %}
      {{ return(alter_column_type(target, column, wider)) }}
    {% endif %}
  {% endfor %}
  {% do plait_refuse('Nothing was written to ' ~ target ~ ': its column ' ~ column ~ ' is ' ~ stored_type
      ~ ', which would change the new ' ~ from_type ~ ' value ' ~ misfit ~ ', and no wider '
      ~ ('decimal' if held.family == 'decimal' else 'type') ~ ' holds both the stored values and the new ones.'
      ~ ' Cast the column in the query, as in cast(' ~ column ~ ' as ' ~ stored_type ~ '), or '
      ~ ('alter it in the table.' if model.resource_type == 'snapshot' else 'rebuild the table with --full-refresh.')) %}
{% endmacro %}

{#
  Lengthens each bounded text column to the incoming bound, whatever the values; text without a
  bound counts as 256 long, as it does in dbt. Updates `stored`.
#}
{% macro plait_lengthen_text(incoming, target, stored) %}
  {% for name, from_type in incoming.items() if name in stored and stored[name] != from_type %}
    {% set given, held = plait_type_facts(from_type), plait_type_facts(stored[name]) %}
    {% set size = given.sizes[0] if given.sizes else 256 %}
    {% if given.family == 'text' and held.family == 'text' and not held.array and held.sizes and held.sizes[0] < size %}
      {% do stored.update({name: api.Column.string_type(size)}) %}
      {% do alter_column_type(target, name, stored[name]) %}
    {% endif %}
  {% endfor %}
{% endmacro %}
