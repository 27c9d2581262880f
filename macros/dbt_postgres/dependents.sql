{# The views, materialized views and foreign keys that rest on a relation. #}

{# The CTE `reader` holds the relation (depth 0) and each view over it, once for each path length. #}
{% macro plait_readers_cte(relation, direct_only=false) -%}
  with recursive reader (oid, depth) as (
    select {{ plait_oid(relation) }}::oid, 0
    union
    select step.oid, depth + 1
    from reader, lateral (
      select (select ev_class from pg_rewrite where pg_rewrite.oid = objid and rulename = '_RETURN') as oid
      from pg_depend where (refclassid, refobjid, classid) = ('pg_class'::regclass, reader.oid, 'pg_rewrite'::regclass)
      offset 0
    ) as step
    where step.oid != reader.oid and depth < {{ 1 if direct_only else 1000 }}
  )
{%- endmacro %}

{#
  Two models under one view would each hold their own table and wait for the other's. So a swap
  first takes, in one order, a lock for each name that it may touch. Returns whether any depends on it.
#}
{% macro plait_lock_dependents(relation) %}
  {% set query -%}
    {{ plait_readers_cte(relation) }}, touched as (
      select oid from reader union select conrelid from pg_constraint where confrelid = {{ plait_oid(relation) }}
    )
    select (select count(*) from touched) > 1, count(pg_advisory_xact_lock(1886151017, slot))
    from (
      select distinct (select hashtext(relnamespace || relname::text) & 4095 from pg_class where pg_class.oid = touched.oid) as slot
      from touched order by slot
    ) as slots
  {%- endset %}
  {{ return(adapter.execute(query, auto_begin=true, fetch=true)[1][0][0]) }}
{% endmacro %}

{# The GRANT statements that give the pg_class row `c`, and its columns, the privileges that they have. #}
{% macro plait_grants_expression(with_columns=true) -%}
  (select string_agg(format('grant %s %s on %s to %s %s;', privilege_type, columns, c.oid::regclass,
      case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then 'with grant option' end), '')
    from (select '' as columns, c.relacl as acl
      union all select format('(%I)', attname), attacl from pg_attribute where attrelid = c.oid and not attisdropped and {{ with_columns }}) as holder,
      aclexplode(acl)
    where grantee != c.relowner)
{%- endmacro %}

{% macro postgres__plait_regrant_sql(relation) %}
  {{ return(run_query('select ' ~ plait_grants_expression(false) ~ ' from pg_class as c where oid = ' ~ plait_oid(relation))[0][0]) }}
{% endmacro %}

{# Each dependent with the SQL to drop, create and finish it, those that others rest on first. #}
{% macro plait_dependents(relation, direct_only=false) %}
  {% set query -%}
    {{ plait_readers_cte(relation, direct_only) }}
    select depth, nspname as schema, relname as name, kind, kind || ' ' || path as label, path,
      pg_has_role(relowner, 'usage') as alterable,
      format('alter table %s owner to %s', path, relowner::regrole) as locking,
      case relkind when 'v' then 'create or replace ' || definition end as redefinition,
      format('drop %s %s', kind, path) as removal,
      'create ' || definition || case when relkind = 'm' and not relispopulated then ' with no data' else '' end as creation,
      {% if direct_only %}''{% else %}{{ plait_finishing_expression() }}{% endif %} as finishing
    from (select oid, max(depth) as depth from reader where depth > 0 group by oid) as found
    join pg_class as c on c.oid = found.oid
    join pg_namespace on pg_namespace.oid = relnamespace,
    lateral (select format('%I.%I', nspname, relname) as path, case relkind when 'm' then 'materialized view' else 'view' end as kind) as named,
    lateral (select format('%s %s %s as %s', kind, path, 'with (' || array_to_string(reloptions, ', ') || ')',
      rtrim(pg_get_viewdef(c.oid), ';')) as definition offset 0) as defined
    union all
    select 1, nspname, relname, 'foreign key', format('foreign key %I of %I.%I', conname, nspname, relname), null,
      pg_has_role(relowner, 'usage'), null, null,
      format('alter table %s drop constraint %I', conrelid::regclass, conname),
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(pg_constraint.oid)), ''
    from pg_constraint join pg_class on pg_class.oid = conrelid join pg_namespace on pg_namespace.oid = relnamespace
    where confrelid = {{ plait_oid(relation) }} and conrelid != confrelid and conparentid = 0
    order by depth, label
  {%- endset %}
  {% set found = run_query(query) %}
  {% set dependents = [] %}
  {% for row in found %}{% do dependents.append(dict(zip(found.column_names, row))) %}{% endfor %}
  {{ return(dependents) }}
{% endmacro %}

{# All that belongs to the view `c` besides its query. #}
{% macro plait_finishing_expression() -%}
  concat(
    format('alter table %s owner to %s;', path, relowner::regrole),
    {{ plait_grants_expression() }},
    format('comment on %s %s is %L;', kind, path, obj_description(c.oid, 'pg_class')),
    (select string_agg(format('comment on column %s.%I is %L;', path, attname, col_description(c.oid, attnum)), '')
      from pg_attribute where attrelid = c.oid and attnum > 0 and col_description(c.oid, attnum) is not null),
    (select string_agg(format('alter table %s alter %I set default %s;', path, attname, pg_get_expr(adbin, adrelid)), '')
      from pg_attrdef join pg_attribute on (attrelid, attnum) = (adrelid, adnum) where adrelid = c.oid),
    (select string_agg(pg_get_indexdef(indexrelid) || ';', '') from pg_index where indrelid = c.oid),
    (select string_agg(pg_get_triggerdef(oid) || ';', '') from pg_trigger where tgrelid = c.oid),
    (select string_agg(pg_get_ruledef(oid), '') from pg_rewrite where ev_class = c.oid and rulename != '_RETURN'))
{%- endmacro %}

{% macro postgres__plait_detach(relation) %}
  {{ return(plait_drop_dependents(relation) if execute and plait_lock_dependents(relation) else []) }}
{% endmacro %}

{% macro plait_drop_dependents(relation) %}
  {% set dependents = plait_dependents(relation) %}
  {% if dependents %}{% do plait_execute(dependents | reverse | map(attribute='removal') | join(';\n')) %}{% endif %}
  {{ return(dependents) }}
{% endmacro %}

{% macro postgres__plait_reattach(relation, dependents) %}
  {% if not dependents %}{{ return('') }}{% endif %}
  {% set body -%}
    declare
      item record;
      holder text;
      lost jsonb := '{}';
    begin
      for item in select * from (values
        {%- for dependent in dependents %}{{ ',' if not loop.first }}
        ({{ loop.index0 }}, {{ plait_text(dependent.path or '') }}, {{ plait_text(dependent.creation) }}, {{ plait_text(dependent.finishing) }})
        {%- endfor %}) as items (n, path, creation, finishing) order by n
      loop
        begin
          execute item.creation;
          -- Default privileges may just have given out what the old view did not.
          for holder in select distinct case grantee when 0 then 'public' else grantee::regrole::text end
            from pg_class, aclexplode(relacl) where pg_class.oid = to_regclass(nullif(item.path, '')) and grantee != relowner
          loop
            execute format('revoke all on %s from %s', item.path, holder);
          end loop;
          execute item.finishing;
        exception when {{ plait_misfit_conditions() }} then
          lost := lost || jsonb_build_object(item.n, sqlerrm);
        end;
      end loop;
      perform set_config('plait.outcome', lost::text, true);
    end
  {%- endset %}
  {% set lost = fromjson(plait_run_block(body)) %}

  {% set foreign, places = [], [] %}
  {% for n, cause in lost.items() if not plait_node_building(relation.database, dependents[n | int].schema, dependents[n | int].name) %}
    {% do foreign.append(dependents[n | int].label ~ ': ' ~ cause) %}
    {% do places.append(n | int) %}
  {% endfor %}
  {% if foreign %}
    {# The project's own views may rest on those, and would stop the drop. #}
    {% set removals = [] %}
    {% for n in lost | map('int') | sort(reverse=true) if n >= places | min %}{% do removals.append(dependents[n].removal ~ ';') %}{% endfor %}
    {% do plait_refuse(relation ~ ' was left as it was, because what rests on it would no longer fit, and is not part of this project:\n  '
        ~ foreign | join('\n  ') ~ '\nThe leftover of a renamed or deleted model counts, as does a view that `clone` made for another target.'
        ~ ' Change it first or, if nobody needs it, run:\n  ' ~ removals | join('\n  ')) %}
  {% endif %}
  {% for n, cause in lost.items() %}
    {% set dependent = dependents[n | int] %}
    {% do log('Dropped ' ~ dependent.label ~ ', which no longer fits ' ~ relation ~ ' (' ~ cause ~ '). Its model makes it again.', info=true) %}
    {% if dependent.path %}
      {% do adapter.cache_dropped(relation.incorporate(path={'schema': dependent.schema, 'identifier': dependent.name})) %}
    {% endif %}
  {% endfor %}
{% endmacro %}
