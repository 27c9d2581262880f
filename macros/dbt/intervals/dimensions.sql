{# Slowly changing dimensions of type 2: a key has one open row, whose valid_to is NULL, and closed ones before it. #}

{# By time, the updated_at column has the type of the two that it fills. #}
{% macro plait_dimension_rows(code) %}
  {% if config.get('check_cols') %}{{ return(code) }}{% endif %}
  {% set types = plait_types_of_query(code) %}
  {% set updated_at = plait_find_column(config.get('updated_at_name'), types) %}
  {% if not updated_at %}{% do plait_refuse('The query of ' ~ model.name ~ " needs a column '" ~ config.get('updated_at_name') ~ "'") %}{% endif %}
  {% set items = [] %}
  {% for name in types %}
    {% set column = adapter.quote(name) %}
    {% do items.append('cast(' ~ column ~ ' as ' ~ types[config.get('valid_from_name')] ~ ') as ' ~ column if name == updated_at else column) %}
  {% endfor %}
  {{ return('select ' ~ items | join(', ') ~ ' from (\n' ~ code ~ '\n) as dimension_rows') }}
{% endmacro %}

{# The rows of a table, with each key and each watched value under a plain name. #}
{% macro plait_with_keys(relation, watched) -%}
  (select *
  {%- for part in config.get('unique_key') %}, {{ part }} as plait_key_{{ loop.index }}{% endfor %}
  {%- for part in watched %}, {{ part }} as plait_watched_{{ loop.index }}{% endfor %} from {{ relation }})
{%- endmacro %}

{# `other` is a table's name with a dot, or empty for the table that the statement changes. #}
{% macro plait_same_key(other) -%}
  {% for part in config.get('unique_key') -%}
    {{ ' and ' if not loop.first }}incoming.plait_key_{{ loop.index }} = {{ other ~ 'plait_key_' ~ loop.index if other else '(' ~ part ~ ')' }}
  {%- endfor %}
{%- endmacro %}

{% macro plait_has_changed(watched, other) -%}
  ({% for part in watched -%}
    {{ ' or ' if not loop.first }}incoming.plait_watched_{{ loop.index }} {{ 'is distinct from' if config.get('check_cols') else '>' }}
    {{ other ~ 'plait_watched_' ~ loop.index if other else '(' ~ part ~ ')' }}
  {%- endfor %})
{%- endmacro %}

{% macro plait_close_and_add_versions(table, batch, columns) -%}
  {%- set key, by_column = config.get('unique_key'), config.get('check_cols') -%}
  {%- set faults = plait_faulty_keys(batch, key, required=true) -%}
  {%- if faults -%}
    {%- do plait_refuse('The unique_key of ' ~ model.name ~ ' does not tell its rows apart. For example:\n  ' ~ faults | join('\n  ')) -%}
  {%- endif -%}
  {%- set valid_from, valid_to = adapter.quote(config.get('valid_from_name')), adapter.quote(config.get('valid_to_name')) -%}
  {%- set names = columns | map(attribute='quoted') | reject('in', [valid_from, valid_to]) | list -%}
  {%- set updated_at = adapter.quote(config.get('updated_at_name')) if config.get('updated_at_name') else none -%}
  {%- set watched = names if by_column == ['*'] else by_column or [updated_at] -%}
  {%- set type = plait_column_types(table)[config.get('valid_from_name')] -%}
  {%- set now = "cast('" ~ plait_execution_time ~ "' as " ~ type ~ ')' -%}
  {%- set changed_at = 'cast(' ~ updated_at ~ ' as ' ~ type ~ ')' if updated_at else now -%}
  {%- set starts_when_seen = config.get('updated_at_as_valid_from') or config.get('execution_time_as_valid_from')
      or by_column and plait_window.adds_rows -%}
  {%- set closes_missing = config.get('invalidate_hard_deletes') and not flags.EMPTY -%}
  {%- set written = table if closes_missing else plait_patch_target(table, batch, key) -%}
  {%- set keys = plait_prefixed('plait_key_', range(1, key | length + 1)) | join(', ') -%}
  {%- set incoming = '(select *, ' ~ changed_at ~ ' as plait_changed_at from ' ~ plait_with_keys(batch, watched) ~ ' as keyed)' -%}
  {%- set compared = '(select ' ~ ([keys] + plait_prefixed('plait_watched_', range(1, watched | length + 1))) | join(', ')
      ~ ', plait_changed_at from ' ~ incoming ~ ' as timed) as incoming' -%}
insert into {{ written }} ({{ names | join(', ') }}, {{ valid_from }})
select {{ plait_prefixed('incoming.', names) | join(', ') }},
  case when open_row.plait_key_1 is not null then plait_changed_at
    {% if not by_column %}when closed.plait_closed_at is not null then greatest(closed.plait_closed_at, plait_changed_at){% endif %}
    else {{ 'plait_changed_at' if starts_when_seen else "cast('1970-01-01 00:00:00+00:00' as " ~ type ~ ')' }} end
from {{ incoming }} as incoming
left join {{ plait_with_keys(written ~ ' where ' ~ valid_to ~ ' is null', watched) }} as open_row on {{ plait_same_key('open_row.') }}
{% if not by_column -%}
left join (
  select {{ keys }}, max({{ valid_to }}) as plait_closed_at from {{ plait_with_keys(written, []) }} as stored group by {{ keys }}
) as closed on {{ plait_same_key('closed.') }}
{% endif -%}
where open_row.plait_key_1 is null or {{ plait_has_changed(watched, 'open_row.') }};
update {{ written }} set {{ valid_to }} = plait_changed_at
from {{ compared }}
where {{ valid_to }} is null and {{ plait_same_key('') }} and {{ plait_has_changed(watched, '') }}
  {%- if closes_missing %};
update {{ written }} set {{ valid_to }} = {{ now }}
where {{ valid_to }} is null and not exists (select 1 from {{ compared }} where {{ plait_same_key('') }})
  {%- endif %}
{%- endmacro %}
