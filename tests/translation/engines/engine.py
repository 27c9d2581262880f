"""What the engines have in common: their answers, kept on disk, and how they spell values."""

import hashlib
import pickle
import sqlite3
from contextlib import ExitStack
from functools import cached_property
from typing import ClassVar, NamedTuple

from tests.translation.tables import TABLES


class Answer(NamedTuple):
    rows: list | None = None
    types: tuple = ()  # As the engine spells them.
    shapes: tuple = ()
    error: str = ""
    rejected: bool = False  # The error is in the query's text, not in a value.


class Signature(NamedTuple):
    name: str
    sort: str  # scalar, aggregate, window or set
    arguments: tuple | None = None  # The engine's type names. None: its list does not tell.
    result: str = ""


class Engine(ExitStack):
    """Starts its server at the first query whose answer is not kept, and stops it on exit."""

    dialect: str
    types: ClassVar[dict]  # The spelling of each kind that it has.
    kinds: ClassVar[dict]  # The kind of each type in its list of functions.
    rows_retried = 12  # How many rows are tried alone, after a query over all of them fails.

    def __init__(self, store=":memory:"):
        super().__init__()
        self.store = sqlite3.connect(store, timeout=600)
        self.callback(self.store.close)
        self.store.execute("create table if not exists answers (key blob primary key, answer blob)")
        self.salt = repr([self.dialect, [self.table_query(name) for name in TABLES]]).encode()
        self.salt = hashlib.sha256(self.salt).digest()

    @cached_property
    def session(self):
        return self.start()

    def start(self):
        raise NotImplementedError

    def run(self, sql):
        raise NotImplementedError

    def signatures(self):
        raise NotImplementedError

    def run_all(self, queries):
        return [self.run(sql) for sql in queries]

    def answers(self, queries):
        keys = {sql: hashlib.sha256(self.salt + sql.encode()).digest() for sql in queries}
        found = {}
        for sql, key in keys.items():
            for (kept,) in self.store.execute("select answer from answers where key = ?", [key]):
                found[sql] = pickle.loads(kept)
        missing = [sql for sql in keys if sql not in found]
        for start in range(0, len(missing), 200):
            part = missing[start : start + 200]
            found.update(zip(part, self.run_all(part), strict=True))
            with self.store:
                rows = [(keys[sql], pickle.dumps(found[sql])) for sql in part]
                self.store.executemany("replace into answers values (?, ?)", rows)
        return [found[sql] for sql in queries]

    def rows(self, sql):
        [answer] = self.answers([sql])
        assert not answer.error, answer.error
        return answer.rows

    def columns(self, table):
        return [column for column in TABLES[table] if column.kind in self.types]

    def table_query(self, table):
        columns = self.columns(table)
        rows = zip(*([self.typed(each, c.kind) for each in c.values] for c in columns), strict=True)
        values = ", ".join(f"({', '.join(row)})" for row in rows)
        return f"select * from (values {values}) as v({', '.join(c.name for c in columns)})"

    def typed(self, value, kind):
        text = "null" if value is None else self.literal(value, kind)
        return f"cast({text} as {self.types[kind]})"

    def literal(self, value, kind):
        """As a user would write it, so not always of the column's exact type."""
        if value is None:
            return self.typed(None, kind)
        if kind in ("bool", "int", "big", "dec"):
            return f"({value})" if str(value).startswith("-") else str(value).lower()
        if kind == "text":
            return self.string(value)
        if kind == "date":
            return f"date '{value}'"
        if kind == "interval":
            return f"interval '{value}' second"
        if kind == "binary":
            return self.binary(value.hex())
        if kind.endswith("[]") and any(each is not None for each in value):
            return self.array(
                ", ".join(
                    "null" if each is None else self.literal(each, kind[:-2]) for each in value
                )
            )
        if kind.endswith("[]"):
            return f"cast({self.array(', '.join(['null'] * len(value)))} as {self.types[kind]})"
        if kind == "map":
            return self.map(
                self.literal([*value], "text[]"), self.literal([*value.values()], "int[]")
            )
        return f"cast({self.string(str(value))} as {self.types[kind]})"

    def string(self, text):
        return "'" + text.replace("'", "''") + "'"

    def template(self, text):
        """A form's text, whose strings are written as standard SQL."""
        return text

    def binary(self, digits):
        return f"x'{digits}'"

    def array(self, items):
        return f"array[{items}]"

    def map(self, keys, values):
        return f"map({keys}, {values})"


STANDARD_TYPES = {
    "bool": "boolean",
    "short": "smallint",
    "int": "integer",
    "big": "bigint",
    "dec": "decimal(12,3)",
    "real": "real",
    "double": "double",
    "text": "varchar",
    "date": "date",
    "time": "time",
    "timestamp": "timestamp",
    "timestamptz": "timestamp with time zone",
    "interval": "interval",
    "json": "json",
}


def kinds_of(text):
    """Reads `kind: type, type; kind: type`."""
    entries = (entry.split(":") for entry in text.split(";"))
    return {name.strip(): kind.strip() for kind, names in entries for name in names.split(",")}
