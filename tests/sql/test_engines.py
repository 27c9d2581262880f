"""The analyser beside a live DuckDB and PostgreSQL."""

import os

import pytest

from tests.sql import query_generator
from tests.sql.engines import live_engine
from tests.sql.sql_driver import analyze_each, errors, read_lines

GENERATED = int(os.environ.get("PLAIT_SQL_CASES", "1500"))
# By type, a change to every row, and one that makes values collide.
CHANGES = {
    "bool": ["not {}", "true"],
    "date": ["{} + 400", "date '2024-01-20'"],
    "timestamp": ["{} + interval '400 days'", "timestamp '2025-01-01' - id * interval '1 day'"],
    "[]": ["array['z']"],
    "text": ["'z'", "null"],
    "char": ["'z'", "null"],
    "": ["{} + 1", "2"],
}


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def engine(request):
    with live_engine(request.param) as live:
        yield live


def valid_queries(engine):
    queries = read_lines("queries.txt") + read_lines(f"queries_{engine.dialect}.txt")
    return zip(queries, analyze_each(engine.dialect, engine.tables(), queries), strict=True)


def test_columns_are_the_engines(engine):
    differences = []
    for sql, answer in valid_queries(engine):
        found = answer["problems"] or [[each["name"], each["type"]] for each in answer["columns"]]
        if found != (expected := engine.describe(sql)):
            differences.append((sql, found, expected))
    assert not differences, "\n".join(map(str, differences))


def test_mistakes_are_found_where_they_are(engine):
    cases = [line.split(" | ", 2) for line in read_lines("mistakes.txt")]
    answers = analyze_each(engine.dialect, engine.tables(), [sql for _, _, sql in cases])
    assert [sql for _, _, sql in cases if not isinstance(engine.describe(sql), str)] == []
    found = [[(error["code"], error["text"]) for error in errors(answer)] for answer in answers]
    assert [
        (sql, got)
        for (code, text, sql), got in zip(cases, found, strict=True)
        if got != [(code, text)]
    ] == []


def test_what_the_engine_accepts_gets_no_error_and_no_wrong_type(engine):
    queries = query_generator.queries(1, GENERATED)
    answers = analyze_each(engine.dialect, engine.tables(), queries)
    accepted, typed, wrong = 0, 0, []
    for sql, answer in zip(queries, answers, strict=True):
        expected = engine.describe(sql)
        if isinstance(expected, str):
            continue
        found = errors(answer) or answer["columns"][0]["type"]
        accepted += 1
        typed += found is not None
        if found not in (None, expected[0][1]):
            wrong.append((sql, found, expected[0][1]))
    assert not wrong, "\n".join(map(str, wrong))
    assert typed > 0.95 * accepted > GENERATED / 4


def column_values(engine, sql):
    return [sorted(map(repr, values)) for values in zip(*engine.rows(sql), strict=True)]


def test_a_change_reaches_only_the_columns_that_lineage_names(engine):
    cases = [(sql, answer) for sql, answer in valid_queries(engine) if "now()" not in sql]
    before = [column_values(engine, sql) for sql, _ in cases]
    changed, unnamed = 0, []
    for table, columns in engine.tables().items():
        for name, kind in columns if table != "kinds" else []:
            source = f"{table}.{name}"
            key = "[]" if "[]" in kind else next(key for key in CHANGES if key in kind.lower())
            for change in CHANGES[key]:
                engine.rows(f"begin; update {table} set {name} = {change.format(name)}")
                for (sql, answer), old in zip(cases, before, strict=True):
                    if table not in sql:
                        continue
                    new = column_values(engine, sql)
                    for index, column in enumerate(answer["columns"]):
                        if old[index : index + 1] == new[index : index + 1]:
                            continue
                        changed += 1
                        if source not in answer["filters"] + [s for s, _ in column["lineage"]]:
                            unnamed.append((sql, column["name"], source))
                engine.rows("rollback")
    assert not unnamed, "\n".join(map(str, unnamed))
    assert changed > 300
