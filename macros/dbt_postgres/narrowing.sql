{# Between other kinds of type PostgreSQL has no silent cast: the INSERT fails by itself. #}
{% macro postgres__plait_cast_changes(column, from_type, to_type, given, wanted) %}
  {% if wanted.family == 'time' and given.family in ['timestamp', 'interval'] %}{{ return(column ~ ' is not null') }}{% endif %}
  {% if wanted.word == 'money' and given.family == 'decimal' %}
    {{ return(default__plait_cast_changes(column, from_type, to_type, given, wanted)) }}
  {% endif %}
  {% if given.kind != wanted.kind or given.kind == 'other' or given.array != wanted.array %}{{ return(none) }}{% endif %}
  {% set differs = default__plait_cast_changes(column, from_type, to_type, given, wanted) %}
  {% if given.noisy %}
    {# The cast to numeric keeps 15 significant digits. #}
    {% set differs = '%s and (abs(%s) >= 1e15 or cast(%s as %s) != cast(%s as numeric))' % (differs, column, column, to_type, column) %}
  {% endif %}

  {# A number out of range would stop the query, where it should ask for a wider column. #}
  {% set bound = {'smallint': 2 ** 15, 'integer': 2 ** 31, 'bigint': 2 ** 63}.get(wanted.word)
      or wanted.family == 'decimal' and wanted.sizes and '(1e%s - 5e%s)' % (wanted.sizes[0] - wanted.sizes[1], -1 - wanted.sizes[1]) %}
  {% if not bound or wanted.array %}{{ return(differs) }}{% endif %}
  {{ return('case when %s >= %s or %s %s -%s then true else %s end' % (
      column, bound, column, '<' if wanted.family == 'integer' else '<=', bound, differs)) }}
{% endmacro %}

{% macro postgres__plait_common_type(first, second) %}
  {{ return(run_query('select pg_typeof(coalesce(cast(null as %s), cast(null as %s)))::text' % (first, second))[0][0]) }}
{% endmacro %}
