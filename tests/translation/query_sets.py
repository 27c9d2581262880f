"""Runs a folder's queries on DuckDB and PostgreSQL, each beside its translation for the other.

The folder has a schema.sql and a query in each other .sql file, as TPC-H and TPC-DS do. The data
is a DuckDB file, which is copied to a scratch PostgreSQL.
"""

import argparse
import json
import math
import subprocess
import time
from collections import Counter
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from tempfile import NamedTemporaryFile

import duckdb
import psycopg2

from tests.translation.differential import DRIVER
from tools.postgres_server import postgres_server
from tools.project_copy import NO_EXTENSION_DOWNLOADS

RUNS = 3


def translated(schema, queries, source, target):
    lines = "".join(json.dumps({"sql": f"{schema};\n{sql}"}) + "\n" for sql in queries)
    done = subprocess.run(
        [DRIVER, source, target], input=lines, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def copy_tables(duck, cursor, schema):
    cursor.execute(schema)
    for (table,) in duck.execute("show tables").fetchall():
        with NamedTemporaryFile(suffix=".csv") as file:
            duck.execute(f"copy {table} to '{file.name}' (header false, use_tmp_file false)")
            cursor.copy_expert(f"copy {table} from stdin csv", file)
        # Correlated subqueries look rows up by their keys.
        keys = [row[0] for row in duck.execute(f"describe {table}").fetchall()]
        for key in (key for key in keys if key.endswith(("key", "_customer_sk", "_item_sk"))):
            cursor.execute(f"create index on {table} ({key})")
    cursor.execute("analyze")


def same_cell(a, b):
    if isinstance(a, Decimal | float) and isinstance(b, Decimal | float | int):
        return math.isclose(a, b, rel_tol=1e-12)
    return a == b


def compare(expected, got):
    def same(a, b):
        return len(a) == len(b) and all(
            all(map(same_cell, x, y)) for x, y in zip(a, b, strict=True)
        )

    def order(row):
        return [f"{float(v):.8e}" if isinstance(v, Decimal | float | int) else str(v) for v in row]

    if same(expected, got) or same(sorted(expected, key=order), sorted(got, key=order)):
        return "equal" if expected else "equal, no rows"
    return "DIFFERENT"


def best_time(duck, sql):
    times = []
    for _ in range(RUNS):
        started = time.process_time()
        duck.execute(sql).fetchall()
        times.append(time.process_time() - started)
    return min(times)


def check_rows(duck, schema, queries):
    counts = Counter()
    with (
        postgres_server() as server,
        server.scratch_database() as name,
        closing(server.connect(name)) as link,
    ):
        cursor = link.cursor()
        cursor.execute("set work_mem = '256MB'; set statement_timeout = '300s'")
        # PostgreSQL takes a filtered CTE for one row, and would join such in loops for minutes.
        cursor.execute("set enable_nestloop = off; set jit = off")
        copy_tables(duck, cursor, schema)
        run = {
            "duckdb": lambda sql: duck.execute(sql).fetchall(),
            "postgres": lambda sql: cursor.execute(sql) or cursor.fetchall(),
        }
        for source, target in (("postgres", "duckdb"), ("duckdb", "postgres")):
            replies = translated(schema, queries.values(), source, target)
            for (label, sql), reply in zip(queries.items(), replies, strict=True):
                try:
                    verdict = reply.get("refused") or compare(
                        run[source](sql), run[target](reply["statements"][-1])
                    )
                except (duckdb.Error, psycopg2.Error) as error:
                    verdict = str(error).splitlines()[0]
                counts[f"{source} to {target}: {verdict}"] += 1
                if not verdict.startswith("equal"):
                    print(f"{label}, {source} to {target}: {verdict}", flush=True)
    print(*(f"{count} {what}" for what, count in sorted(counts.items())), sep="\n")
    return all(": equal" in what for what in counts)


def check_times(duck, schema, queries):
    replies = translated(schema, queries.values(), "postgres", "duckdb")
    times = {
        label: (best_time(duck, sql), best_time(duck, reply["statements"][-1]))
        for (label, sql), reply in zip(queries.items(), replies, strict=True)
        if "statements" in reply
    }
    native, ours = map(sum, zip(*times.values(), strict=True))
    slow = [f"{label} {b / a:.2f}x" for label, (a, b) in times.items() if b > 1.2 * a]
    print(f"{len(times)} queries: {ours:.2f} s of CPU, {ours / native:.2f}x the native text's")
    print(f"Over 1.2x: {', '.join(slow) or 'none'}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--times", action="store_true", help="time them on DuckDB instead")
    options = parser.parse_args()
    queries = {file.stem: file.read_text() for file in sorted(options.folder.glob("*.sql"))}
    schema = queries.pop("schema").strip().removesuffix(";")
    with duckdb.connect(options.data, read_only=True, config=dict(NO_EXTENSION_DOWNLOADS)) as duck:
        if options.times:
            return check_times(duck, schema, queries)
        return 0 if check_rows(duck, schema, queries) else 1


if __name__ == "__main__":
    raise SystemExit(main())
