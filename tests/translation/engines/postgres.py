from contextlib import closing

import psycopg2
from psycopg2.extensions import new_array_type, new_type, register_type

from tests.translation.engines.engine import STANDARD_TYPES, Answer, Engine, Signature, kinds_of
from tests.translation.tables import TABLES
from tests.translation.values import read
from tools.postgres_server import postgres_server

# Leaves out what only serves an operator, a cast, an index, an aggregate or a type's I/O.
FUNCTIONS = """
select proname::text,
       case when proretset then 'set' when prokind = 'a' then 'aggregate'
            when prokind = 'w' then 'window' else 'scalar' end,
       array(select format_type(a, null) from unnest(proargtypes::oid[]) as a),
       format_type(prorettype, null)
from pg_proc, coalesce(obj_description(oid, 'pg_proc'), '') as about
where pronamespace = 'pg_catalog'::regnamespace
  and not 'internal'::regtype = any (proargtypes::oid[] || prorettype)
  and not 'cstring'::regtype = any (proargtypes::oid[] || prorettype)
  and about !~ '^(implementation of|I/O|deprecated|hash|less-equal|larger of|smaller of)'
  and about !~ '^(window RANGE|aggregate (trans|final|comb|inv|ser|des))'
  and proname not in (select typname from pg_type)
order by 1, 2, 3
"""


class Postgres(Engine):
    dialect = "postgres"
    types = STANDARD_TYPES | {
        "double": "double precision",
        "text": "text",
        "binary": "bytea",
        "jsonb": "jsonb",
        "int[]": "integer[]",
        "text[]": "text[]",
    }
    kinds = kinds_of("""
        bool: boolean; short: smallint; int: integer; big: bigint; dec: numeric; real: real;
        double: double precision; text: text, character varying, character, name, unknown;
        binary: bytea; date: date; time: time without time zone; interval: interval; json: json;
        jsonb: jsonb; timestamp: timestamp without time zone;
        timestamptz: timestamp with time zone; T: anyelement, anycompatible, anynonarray, "any";
        T[]: anyarray, anycompatiblearray; text[]: text[]; int[]: integer[]
    """)

    def start(self):
        server = self.enter_context(postgres_server())
        database = self.enter_context(server.scratch_database())
        cursor = self.enter_context(closing(server.connect(database))).cursor()
        cursor.execute("set timezone = 'UTC'; set statement_timeout = '20s'; set jit = off")
        for name in TABLES:
            cursor.execute(f"create table {name} as {self.table_query(name)}")
        cursor.execute("select oid::int, typarray::int, format_type(oid, null) from pg_type")
        self.described = {}
        for oid, array_oid, name in cursor.fetchall():
            shape = self.kinds.get(name, "other")
            self.described.setdefault(oid, (name, shape))
            if array_oid:
                self.described[array_oid] = (f"{name}[]", ("array", shape))
                as_text = new_type((oid,), name, lambda text, _: text)
                register_type(as_text, cursor)
                register_type(new_array_type((array_oid,), f"{name}[]", as_text), cursor)
        return cursor

    def run(self, sql):
        try:
            self.session.execute(sql)
        except psycopg2.Error as error:
            return Answer(error=str(error), rejected=error.pgcode[:2] in ("42", "0A"))
        described = [self.described[column.type_code] for column in self.session.description]
        types, shapes = zip(*described, strict=True)
        rows = self.session.fetchall()
        shape = ("struct", *shapes)
        return Answer(
            [read(row, shape, lambda text: bytes.fromhex(text[2:])) for row in rows], types, shapes
        )

    def signatures(self):
        for name, sort, arguments, result in self.rows(FUNCTIONS):
            yield Signature(name, sort, tuple(arguments), result)

    def binary(self, digits):
        return f"'\\x{digits}'::bytea"
