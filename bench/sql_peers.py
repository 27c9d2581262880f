"""Times the other SQL libraries on the cases of standard input. It runs in their environment."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import polyglot_sql  # type: ignore[import-not-found, unused-ignore]
import sqlglot  # type: ignore[import-not-found, unused-ignore]
from sqlglot.lineage import lineage  # type: ignore[import-not-found, unused-ignore]

RUNS = 3


def microseconds(work: Callable[[], object]) -> float | None:
    """The least CPU time of some runs, or None if the library refuses the query."""
    times = []
    for _ in range(RUNS):
        started = time.process_time()
        try:
            work()
        except Exception:
            return None
        times.append((time.process_time() - started) * 1e6)
    return min(times)


def time_case(case: dict[str, Any]) -> dict[str, float | None]:
    sql, dialect = case["sql"], case["dialect"]
    tables: dict[str, Any] = {table: dict(columns) for table, columns in case["tables"].items()}
    schema = sqlglot.MappingSchema(tables, dialect=dialect)
    return {
        "parse: polyglot-sql": microseconds(lambda: polyglot_sql.parse(sql, dialect=dialect)),
        "parse: sqlglot": microseconds(lambda: sqlglot.parse(sql, read=dialect)),
        "translation: polyglot-sql": microseconds(
            lambda: polyglot_sql.transpile(sql, read=dialect, write="postgres")
        ),
        "translation: sqlglot": microseconds(
            lambda: sqlglot.transpile(sql, read=dialect, write="postgres")
        ),
        "lineage: sqlglot": microseconds(
            lambda: lineage(None, sql, schema=schema, dialect=dialect)
        ),
    }


if __name__ == "__main__":
    json.dump([time_case(case) for case in json.load(sys.stdin)], sys.stdout)
