"""Every table and view of a database, with its values as the engine prints them."""

import json
from collections.abc import Callable
from contextlib import closing
from typing import Any

import duckdb
import psycopg2

from tools.postgres_server import PostgresServer
from tools.project_copy import NO_EXTENSION_DOWNLOADS, ProjectCopy

Query = Callable[[str], list[tuple[Any, ...]]]

# Both give schema, relation, kind, comment, then column, type, not null, comment.
DUCKDB_COLUMNS = """
    select r.schema_name, r.name, r.kind, r.comment,
           c.column_name, c.data_type, not c.is_nullable, c.comment
    from (select database_name, schema_name, table_name as name, 'table' as kind, comment
          from duckdb_tables()
          union all
          select database_name, schema_name, view_name, 'view', comment from duckdb_views()
          where not internal) r
    join duckdb_columns() c
      on (c.database_name, c.schema_name, c.table_name) = (r.database_name, r.schema_name, r.name)
    order by 1, 2, c.column_index"""
POSTGRES_COLUMNS = """
    select n.nspname, r.relname,
           case r.relkind when 'v' then 'view' when 'm' then 'materialized view'
                else case r.relpersistence when 'u' then 'unlogged table' else 'table' end end,
           obj_description(r.oid), c.attname, format_type(c.atttypid, c.atttypmod), c.attnotnull,
           col_description(r.oid, c.attnum)
    from pg_class r
    join pg_namespace n on n.oid = r.relnamespace
    join pg_attribute c on c.attrelid = r.oid and c.attnum > 0 and not c.attisdropped
    where r.relkind in ('r', 'p', 'v', 'm') and n.nspname !~ '^(pg_|information_schema$)'
    order by 1, 2, c.attnum"""
# Schema, relation, then a constraint, index or grant, less the names that tools make up.
DUCKDB_ATTACHMENTS = """
    select schema_name, table_name, constraint_text from duckdb_constraints()
    where constraint_type <> 'NOT NULL'
    union all
    select schema_name, table_name, 'index ' || is_unique || expressions from duckdb_indexes()"""
POSTGRES_ATTACHMENTS = """
    select n.nspname, r.relname, pg_get_constraintdef(c.oid)
    from pg_constraint c
    join pg_class r on r.oid = c.conrelid join pg_namespace n on n.oid = r.relnamespace
    union all
    select schemaname, tablename, regexp_replace(indexdef, 'INDEX .* USING', 'INDEX USING')
    from pg_indexes
    union all
    select table_schema, table_name, 'grant ' || privilege_type || ' to ' || grantee
    from information_schema.table_privileges where grantee <> current_user"""

LOCAL_TABLES = """
    select schema_name, comment from duckdb_tables() where comment is not null
    union all
    select schema_name, comment from duckdb_views() where comment is not null"""


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _dump(query: Query, columns_sql: str, attachments_sql: str) -> dict[str, Any]:
    tables: dict[tuple[str, str], dict[str, Any]] = {}
    for schema, name, kind, comment, column, data_type, not_null, note in query(columns_sql):
        blank = {"kind": kind, "comment": comment, "columns": {}, "attachments": []}
        columns = tables.setdefault((schema, name), blank)["columns"]
        columns[column] = {"type": data_type, "not_null": not_null, "comment": note}
    for schema, name, text in sorted(query(attachments_sql)):
        if (schema, name) in tables:
            tables[schema, name]["attachments"].append(text)
    for (schema, name), table in tables.items():
        values = ", ".join(f"cast({_quoted(column)} as text)" for column in table["columns"])
        try:
            table["rows"] = query(f"select {values} from {_quoted(schema)}.{_quoted(name)}")
        except (duckdb.Error, psycopg2.Error) as error:  # A view can fail only when it is read.
            table["rows"] = []
            table["error"] = str(error).splitlines()[0]
    return {".".join(key): table for key, table in tables.items()}


def _dump_postgres(server: PostgresServer, database: str) -> dict[str, Any]:
    with closing(server.connect(database)) as connection, connection.cursor() as cursor:

        def query(sql: str) -> list[tuple[Any, ...]]:
            cursor.execute(sql)
            return list(cursor.fetchall())

        return _dump(query, POSTGRES_COLUMNS, POSTGRES_ATTACHMENTS)


def _dump_local(copy: ProjectCopy) -> dict[str, Any]:
    """What --local built for a PostgreSQL target, with the columns' types as that has them."""
    tables = {}
    for path in copy.folder.glob(".plait/local/*/plait_local.duckdb"):
        with duckdb.connect(
            path, read_only=True, config=dict(NO_EXTENSION_DOWNLOADS)
        ) as connection:
            connection.execute("set timezone = 'UTC'")
            for schema, comment in connection.sql(LOCAL_TABLES).fetchall():
                facts = json.loads(comment)
                columns = {column["name"]: {"type": column["type"]} for column in facts["columns"]}
                values = ", ".join(f"cast({_quoted(column)} as text)" for column in columns)
                query = f"select {values} from {_quoted(schema)}.{_quoted(facts['name'][2])}"
                table: dict[str, Any] = {"columns": columns, "rows": []}
                try:
                    table["rows"] = connection.sql(query).fetchall()
                except duckdb.Error as error:
                    table["error"] = str(error).splitlines()[0]
                tables[".".join(facts["name"][1:])] = table
    return tables


def dump_tables(copy: ProjectCopy) -> dict[str, Any]:
    if copy.server:
        return _dump_postgres(copy.server, copy.output["dbname"])
    if copy.output["type"] == "postgres":
        return _dump_local(copy)
    path = copy.folder / copy.output["path"]
    if not path.exists():
        return {}
    # Views over external files name them relative to the project.
    config: dict[str, Any] = {**NO_EXTENSION_DOWNLOADS, "file_search_path": str(copy.folder)}
    with duckdb.connect(path, read_only=True, config=config) as connection:
        connection.execute("set timezone = 'UTC'")
        return _dump(lambda sql: connection.sql(sql).fetchall(), DUCKDB_COLUMNS, DUCKDB_ATTACHMENTS)
