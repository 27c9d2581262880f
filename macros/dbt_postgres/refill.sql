{#
  Only its owner can point a view elsewhere, so under another role's view the old relation stays and
  gets the new contents. That needs its columns and constraints to stay too; columns may be added.
#}
{% macro plait_refill(staged, existing, locked_out) %}
  {% set old, new = plait_column_types(existing).items() | list, plait_column_types(staged).items() | list %}
  {% set facts -%}
    select {% for relation in [existing, staged] -%}
      array(select pg_get_constraintdef(oid) from pg_constraint where conrelid = {{ plait_oid(relation) }}
        union all select attname from pg_attribute where attrelid = {{ plait_oid(relation) }} and attnum > 0 and attnotnull
        order by 1){{ (' @> ' if post_hooks else ' = ') if loop.first }}
      {%- endfor %},
      (select string_agg('drop index ' || indexrelid::regclass || ';', '') from pg_index
        where indrelid = {{ plait_oid(existing) }} and indexrelid not in (select conindid from pg_constraint)),
      pg_get_viewdef({{ plait_oid(staged) }}),
      (select relforcerowsecurity from pg_class where oid = {{ plait_oid(existing) }})
  {%- endset %}
  {% set same_constraints, index_drops, definition, hides_rows = run_query(facts)[0] | list %}
  {% if staged.type != existing.type or staged.is_materialized_view or new[:old | length] != old or not same_constraints %}
    {% do plait_refuse(existing ~ ' was not replaced: its kind, columns or constraints would change under '
        ~ locked_out | join(', ') ~ ', which only another role may alter. Have that role drop it, or join the role.'
        ~ (' A column that a post-hook adds or retypes counts: do that in the query instead.' if post_hooks else '')) %}
  {% endif %}
  {% if post_hooks %}{% do plait_clear_for_hooks(staged, existing) %}{% endif %}

  {% set script -%}
    {% if staged.is_view -%}
      create or replace view {{ existing }} as {{ definition }}
    {%- else -%}
      {% if hides_rows %}alter table {{ existing }} no force row level security;{% endif %}
      delete from {{ existing }}; {{ index_drops or '' }}
      {%- for name, type in new[old | length:] %} alter table {{ existing }} add column {{ adapter.quote(name) }} {{ type }};{% endfor %}
      insert into {{ existing }} select * from {{ staged }};
      {% if hides_rows %}alter table {{ existing }} force row level security;{% endif %}
    {%- endif %}
    {{ plait_drop_sql(staged) }}
  {%- endset %}
  {% do plait_execute(script) %}
  {{ return(true) }}
{% endmacro %}

{#
  Post-hooks expect a new table, so this takes from the old one what they may have added. Policies and
  triggers that the hooks do not make again are someone else's: plait_finish puts those back.
#}
{% macro plait_clear_for_hooks(staged, existing) %}
  {% set old, new = plait_oid(existing), plait_oid(staged) %}
  {% set query -%}
    select 1 as step, format('alter table %s drop constraint %I', conrelid::regclass, conname) as removal, null as creation, contype != 'f' as late
    from pg_constraint where conrelid = {{ old }} and contype in ('p', 'u', 'c', 'f', 'x')
      and pg_get_constraintdef(oid) not in (select pg_get_constraintdef(oid) from pg_constraint where conrelid = {{ new }})
    union all
    select 2, format('alter table %s alter %I drop not null', attrelid::regclass, attname), null, false
    from pg_attribute where attrelid = {{ old }} and attnum > 0 and attnotnull and attidentity = ''
      and attname not in (select attname from pg_attribute where attrelid = {{ new }} and attnotnull)
    union all
    select 3, format('drop policy %I on %s', policyname, {{ old }}::regclass),
      format('create policy %I on %s as %s for %s to %s %s %s', policyname, {{ old }}::regclass, permissive, cmd,
        (select string_agg(quote_ident(name), ', ') from unnest(roles) as name),
        'using (' || qual || ')', 'with check (' || with_check || ')'), false
    from pg_policies where (schemaname, tablename) = (
      select nspname, relname from pg_class join pg_namespace on pg_namespace.oid = relnamespace where pg_class.oid = {{ old }})
    union all
    select 4, format('drop trigger %I on %s', tgname, tgrelid::regclass), pg_get_triggerdef(oid), false
    from pg_trigger where tgrelid = {{ old }} and not tgisinternal and tgenabled = 'O'
    order by step, late
  {%- endset %}
  {% set found = run_query(query) %}
  {% if found | length == 0 %}{{ return('') }}{% endif %}
  {% do plait_execute(found | map(attribute='removal') | join(';\n')) %}
  {% set restoring -%}
    {% for row in found if row.creation %}
      begin execute {{ plait_text(row.creation) }}; exception when duplicate_object then null; end;
    {%- endfor %}
  {%- endset %}
  {% if restoring %}{% do store_result('plait_after_hooks', response='do ' ~ plait_text('begin ' ~ restoring ~ ' end')) %}{% endif %}
{% endmacro %}
