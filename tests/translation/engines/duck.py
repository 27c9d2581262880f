import re
import threading

import duckdb

from tests.translation.engines.engine import STANDARD_TYPES, Answer, Engine, Signature, kinds_of
from tests.translation.tables import TABLES
from tests.translation.values import read

REJECTIONS = (duckdb.BinderException, duckdb.ParserException, duckdb.CatalogException)
# Python has no exact form of these, so they are fetched as text.
AS_TEXT = re.compile(
    r'(?<!")\b(TIME(STAMP)? WITH TIME ZONE|TIMESTAMP\w*|TIME(_NS)?|DATE|INTERVAL)\b(?!")'
)
SECONDS_ALLOWED = 20


class DuckDB(Engine):
    dialect = "duckdb"
    types = STANDARD_TYPES | {
        "binary": "blob",
        "jsonb": "json",
        "int[]": "integer[]",
        "text[]": "varchar[]",
        "map": "map(varchar, integer)",
    }
    kinds = kinds_of("""
        bool: BOOLEAN; short: TINYINT, SMALLINT; int: INTEGER; big: BIGINT, HUGEINT, UBIGINT,
        UINTEGER, USMALLINT, UTINYINT, UHUGEINT, BIGNUM; dec: DECIMAL; real: FLOAT;
        double: DOUBLE; text: VARCHAR; binary: BLOB; date: DATE; time: TIME; interval: INTERVAL;
        json: JSON, VARIANT; timestamp: TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS;
        timestamptz: TIMESTAMP WITH TIME ZONE; T: T, ANY; T[]: T[], ANY[]; text[]: VARCHAR[];
        int[]: INTEGER[], BIGINT[]; double[]: DOUBLE[], FLOAT[]; map: MAP(K, V); text: K; int: V
    """)

    def start(self):
        config = {"autoinstall_known_extensions": False, "threads": 1, "memory_limit": "1GB"}
        connection = self.enter_context(duckdb.connect(config=config))
        connection.execute("set timezone = 'UTC'; set enable_external_access = false")
        for name in TABLES:
            connection.execute(f"create table {name} as {self.table_query(name)}")
        return connection

    def run(self, sql):
        timer = threading.Timer(SECONDS_ALLOWED, self.session.interrupt)
        timer.start()
        try:
            return self.fetch(sql)
        except (duckdb.Error, UnicodeDecodeError) as error:
            if isinstance(error, duckdb.FatalException | duckdb.InternalException):
                del self.session
            return Answer(
                error=str(error),
                rejected=isinstance(error, REJECTIONS) or "is a Macro Function" in str(error),
            )
        finally:
            timer.cancel()

    def fetch(self, sql):
        types = [column[1] for column in self.session.execute(sql).description]
        fetched = [AS_TEXT.sub("VARCHAR", str(each)).replace("VARIANT", "JSON") for each in types]
        if fetched != [str(each) for each in types]:
            casts = ", ".join(f"#{place}::{name}" for place, name in enumerate(fetched, 1))
            *before, query = sql.split(";\n")
            self.session.execute(";\n".join([*before, f"select {casts} from ({query}\n)"]))
        shapes = tuple(map(self.shape, types))
        rows = [read(row, ("struct", *shapes)) for row in self.session.fetchall()]
        return Answer(rows, tuple(map(str, types)), shapes)

    @classmethod
    def shape(cls, of):
        if of.id in ("list", "array"):
            return ("array", cls.shape(of.children[0][1]))
        if of.id in ("map", "struct", "tuple"):
            return ("map" if of.id == "map" else "struct", *(cls.shape(c[1]) for c in of.children))
        return cls.kinds.get(re.sub(r"\(.*", "", str(of)), "other")

    def signatures(self):
        listed = self.rows(
            "select distinct function_name, function_type, parameter_types, varargs, return_type"
            " from duckdb_functions() where function_type not like '%table%'"
            " and function_type <> 'pragma' order by all"
        )
        for name, sort, arguments, more, result in listed:
            if sort == "macro":
                yield Signature(name, "scalar")
            else:
                yield Signature(name, sort, (*arguments, *([more] if more else [])), result or "")

    def binary(self, digits):
        return "'" + re.sub("(..)", r"\\x\1", digits) + "'::blob"

    def array(self, items):
        return f"[{items}]"
