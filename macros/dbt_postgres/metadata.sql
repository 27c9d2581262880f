{% macro plait_oid(relation) %}to_regclass({{ plait_text(relation.include(database=false).render()) }}){% endmacro %}

{% macro postgres__information_schema_name(database) %}information_schema{% endmacro %}

{% macro postgres__list_schemas(database) %}
  {% if database %}{% do adapter.verify_database(database) %}{% endif %}
  {{ return(run_query('select nspname from pg_namespace')) }}
{% endmacro %}

{% macro postgres__check_schema_exists(information_schema, schema) %}
  {% if information_schema.database %}{% do adapter.verify_database(information_schema.database) %}{% endif %}
  {{ return(run_query('select count(*) from pg_namespace where nspname = ' ~ plait_text(schema))) }}
{% endmacro %}

{% macro postgres__list_relations_without_caching(schema_relation) %}
  {% set query -%}
    select {{ plait_text(schema_relation.database) }} as database, member.name, nspname as schema, member.type
    from pg_namespace, lateral (
      select relname as name, case relkind when 'v' then 'view' when 'm' then 'materialized_view' else 'table' end as type
      from pg_class where relnamespace = pg_namespace.oid and relkind in ('r', 'p', 'v', 'm')
      union
      select proname, 'function' from pg_proc where pronamespace = pg_namespace.oid
    ) as member
    where lower(nspname) = lower({{ plait_text(schema_relation.schema) }})
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}

{% macro postgres__get_columns_in_relation(relation) %}
  {% set query -%}
    select column_name, data_type, character_maximum_length, numeric_precision, numeric_scale
    from information_schema.columns
    where table_name = {{ plait_text(relation.identifier) }}{{ ' and table_schema = ' ~ plait_text(relation.schema) if relation.schema }}
    order by ordinal_position
  {%- endset %}
  {{ return(sql_convert_columns_in_relation(run_query(query) or [])) }}
{% endmacro %}

{% macro postgres__plait_column_types(relation) %}
  {% set types = {} %}
  {% for row in run_query('select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = '
      ~ plait_oid(relation) ~ ' and attnum > 0 and not attisdropped order by attnum') or [] %}
    {% do types.update({row[0]: row[1]}) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}

{% macro postgres__get_show_grant_sql(relation) -%}
select coalesce(rolname, 'PUBLIC') as grantee, privilege_type
from pg_class cross join aclexplode(relacl) as entry left join pg_roles on pg_roles.oid = entry.grantee
where pg_class.oid = {{ plait_oid(relation) }} and pg_get_userbyid(grantor) = current_role and rolname != current_role
{%- endmacro %}

{% macro postgres__get_show_indexes_sql(relation) -%}
select relname as name, amname as method, indisunique as "unique",
  (select string_agg(attname, ',') from pg_attribute where attrelid = indrelid and attnum = any (indkey)) as column_names
from pg_index join pg_class on pg_class.oid = indexrelid join pg_am on pg_am.oid = relam
where indrelid = {{ plait_oid(relation) }} and 0 != any (indkey)
order by relname
{%- endmacro %}

{# Which view reads which relation. #}
{% macro postgres__get_relations() %}
  {% set query -%}
    select distinct reader_schema.nspname as dependent_schema, reader.relname as dependent_name,
      read_schema.nspname as referenced_schema, read.relname as referenced_name
    from pg_rewrite
    join pg_depend on (classid, objid, refclassid) = ('pg_rewrite'::regclass, pg_rewrite.oid, 'pg_class'::regclass)
    join pg_class as reader on reader.oid = ev_class
    join pg_class as read on read.oid = refobjid and refobjid != ev_class
    join pg_namespace as reader_schema on reader_schema.oid = reader.relnamespace
    join pg_namespace as read_schema on read_schema.oid = read.relnamespace
    where rulename = '_RETURN' and read_schema.nspname !~ '^(pg_|information_schema$)'
    order by 1, 2, 3, 4
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}

{% macro postgres_get_relations() %}{{ return(postgres__get_relations()) }}{% endmacro %}

{% macro postgres__get_catalog(information_schema, schemas) %}
  {{ return(postgres__get_catalog_relations(information_schema, plait_whole_schemas(schemas))) }}
{% endmacro %}

{% macro postgres__get_catalog_relations(information_schema, relations) %}
  {% do adapter.verify_database(information_schema.database) %}
  {% set query -%}
    with listed as materialized (
      select pg_class.oid, nspname, relname, pg_get_userbyid(relowner) as owner, obj_description(pg_class.oid, 'pg_class') as comment,
        case relkind when 'm' then 'MATERIALIZED VIEW' when 'v' then 'VIEW' else 'BASE TABLE' end as kind
      from pg_class join pg_namespace on pg_namespace.oid = relnamespace
      where relkind in ('r', 'p', 'f', 'v', 'm') and relpersistence != 't' and {{ plait_listed_relations(relations, 'nspname', 'relname') }}
    )
    select {{ plait_text(information_schema.database) }} as table_database, nspname as table_schema, relname as table_name,
      kind as table_type, comment as table_comment, attname as column_name, attnum as column_index,
      format_type(atttypid, atttypmod) as column_type, col_description(attrelid, attnum) as column_comment, owner as table_owner
    from listed join pg_attribute on attrelid = listed.oid and attnum > 0 and not attisdropped
    order by table_schema, table_name, column_index
  {%- endset %}
  {{ return(run_query(query)) }}
{% endmacro %}
