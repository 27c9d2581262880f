{% macro duckdb__plait_cast_changes(column, from_type, to_type, given, wanted) %}
  {% set stored = 'try_cast(' ~ column ~ ' as ' ~ to_type ~ ')' %}
  {% set restored = 'try_cast(' ~ stored ~ ' as ' ~ from_type ~ ')' %}
  {% set differs = restored ~ ' is distinct from ' ~ column %}
  {% if given.noisy %}
    {{ return('case when ' ~ differs ~ ' then abs(' ~ column ~ ") >= 1e15 or printf('%.14e', " ~ restored
        ~ ") is distinct from printf('%.14e', " ~ column ~ ') end') }}
  {% endif %}
  {% if given.family != 'text' %}{{ return(differs) }}{% endif %}

  {# Text is compared by what it means, not by its spelling, but a leading zero is part of a code. #}
  {% if wanted.kind == 'time' and not wanted.array %}{{ return('try_cast(' ~ column ~ ' as date) is not null') }}{% endif %}
  {% if wanted.kind not in ['number', 'moment'] %}{{ return(none) }}{% endif %}
  {% set widest = 'timestamptz' if wanted.kind == 'moment' else wanted.word if wanted.family == 'float' else 'double' %}
  {% set widest = widest ~ '[]' * to_type.count('[') %}
  {{ return('try_cast(' ~ stored ~ ' as ' ~ widest ~ ') is distinct from try_cast(' ~ column ~ ' as ' ~ widest ~ ')'
      ~ (' or regexp_matches(' ~ column ~ ", '^ *[-+]?0[0-9]')" if wanted.kind == 'number' and not given.array else '')) }}
{% endmacro %}

{% macro duckdb__plait_common_type(first, second) %}
  {{ return(run_query('select typeof(coalesce(cast(null as %s), cast(null as %s)))' % (first, second))[0][0]) }}
{% endmacro %}

{% macro duckdb__plait_engine_type(type) %}{{ return(plait_unbounded(type)) }}{% endmacro %}
