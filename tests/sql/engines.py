"""The tables of schema.sql in a live DuckDB and PostgreSQL, and what each says of a query."""

from contextlib import closing, contextmanager

import duckdb
import psycopg2

from tests.sql.sql_driver import FOLDER
from tools.postgres_server import postgres_server

TABLES = ["customers", "orders", "payments", "kinds"]


class Engine:
    def tables(self):
        return {name: self.describe(f"select * from {name}") for name in TABLES}


class DuckDB(Engine):
    dialect = "duckdb"

    def __init__(self, connection):
        self.connection = connection

    def rows(self, sql):
        return self.connection.execute(sql).fetchall()

    def describe(self, sql):
        """[[name, type]...], or the engine's message where it refuses the query."""
        try:
            return [list(row[:2]) for row in self.rows(f"describe select * from ({sql})")]
        except duckdb.Error as error:
            return str(error)


class Postgres(Engine):
    dialect = "postgres"

    def __init__(self, connection):
        self.cursor = connection.cursor()

    def rows(self, sql):
        self.cursor.execute(sql)
        return self.cursor.fetchall() if self.cursor.description else []

    def describe(self, sql):
        try:
            self.rows(f"begin; create temp view described as {sql}")
            columns = self.rows(
                "select attname, format_type(atttypid, atttypmod) from pg_attribute"
                " where attrelid = 'described'::regclass order by attnum"
            )
            return [list(column) for column in columns]
        except psycopg2.Error as error:
            return str(error)
        finally:
            self.rows("rollback")


@contextmanager
def live_engine(dialect):
    schema = (FOLDER / "schema.sql").read_text()
    if dialect == "duckdb":
        with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as duck:
            duck.execute(schema)
            yield DuckDB(duck)
        return
    with (
        postgres_server() as server,
        server.scratch_database() as database,
        closing(server.connect(database)) as connection,
    ):
        engine = Postgres(connection)
        engine.rows(schema)
        yield engine
