"""The dialects that have no engine to run, against the rules in their documentation."""

import json
import subprocess
from functools import cache
from pathlib import Path

import duckdb
import pytest

from tests.translation.differential import DRIVER

CASES = {
    path.stem: dict(
        line.rsplit(" => ", 1)
        for line in path.read_text().splitlines()
        if line and not line.startswith("-- ")
    )
    for path in sorted((Path(__file__).parent / "documented").glob("*.txt"))
}


def translations(queries, source, target):
    lines = [json.dumps({"sql": sql}) + "\n" for sql in queries]
    done = subprocess.run(
        [DRIVER, source, target], input="".join(lines), capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def there_and_back(sql, dialect):
    [there] = translations([sql], "duckdb", dialect)
    [back] = translations(there.get("statements") or [there["refused"]], dialect, "duckdb")
    return back["statements"]


def as_query(sql):
    return sql if sql.startswith(("select ", "with ", "create ")) else f"select {sql}"


@cache
def replies(dialect):
    queries = [as_query(sql) for sql in CASES[dialect]]
    return dict(zip(CASES[dialect], translations(queries, dialect, "duckdb"), strict=True))


@pytest.fixture(scope="module")
def database():
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as opened:
        opened.execute("set timezone = 'UTC'")
        yield opened


def result(database, statements):
    database.begin()
    try:
        for statement in statements[:-1]:
            database.execute(statement)
        rows = database.sql(statements[-1]).select("columns(*)::varchar").fetchall()
    except (duckdb.InvalidInputException, duckdb.DataError):
        return "error"
    finally:
        database.rollback()
    return " ; ".join("|".join("NULL" if v is None else v for v in row) for row in rows)


@pytest.mark.parametrize(("dialect", "sql"), [(d, sql) for d in CASES for sql in CASES[d]])
def test_case(database, dialect, sql):
    expected, reply = CASES[dialect][sql], replies(dialect)[sql]
    if expected.startswith("refused "):
        assert reply.get("code") == "untranslatable"
        assert expected.removeprefix("refused ") in reply["refused"]
    else:
        assert (reply.get("refused") or result(database, reply["statements"])) == expected


# Snowflake cannot be run, so what is written for it is read back by the rules tested above.
@pytest.mark.parametrize(
    "items",
    [
        "n / 2, n // 2, n % 2, d * d, round(d, 1), d::int, (d::double * 2)::int",
        "concat(s, n), concat_ws('-', s, n), greatest(n, 0), substr(s, n, 2), left(s, n)",
        "split_part(s, 'b', 3), regexp_extract(s, 'x'), regexp_matches(s, 'b'), s like '_b%'",
        "t + 1, t + interval 1 month, date_trunc('week', t), dayofweek(t), week(t), t::text",
        "date_diff('week', t, date '2024-01-08'), strftime(t, '%d %b %Y at %H')",
        "avg(n) over (), last_value(n) over (order by n), row_number() over (order by n desc)",
        "(select string_agg(x, ',' order by x desc) from (values ('a'), ('')) v(x))",
        "t + interval (n) day, t - to_months(n), yearweek(t), epoch_ms(t), reverse(s)",
        "[n, 2][-1], len(string_split(s, 'b')), list_contains([1, null], n), list_sum([n, 1])",
        "array_to_string(list_sort(list_transform([n, 3], lambda x: x * 2)), '-')",
        "(select count(*) || '/' || sum(x) from unnest([1, null, 5]) u(x))",
    ],
)
def test_to_snowflake_and_back(database, items):
    sql = (
        f"select {items} from (values (7, 1.25, 'abc', date '2024-01-07'),"
        " (null, null, null, null), (-2, -0.75, '', date '2020-02-29')) v(n, d, s, t) order by n"
    )
    assert result(database, there_and_back(sql, "snowflake")) == result(database, [sql])


@pytest.mark.parametrize(
    "items",
    [
        "n / 2, n // 2, n % 2, n / 0, (n / 2)::int, greatest(n, 0)",
        "n * 2147483647",
        "concat(s, n), concat_ws('-', s, n), substr(s, n, 2), left(s, n), split_part(s, 'b', 3)",
        "regexp_extract(s, 'x'), s like '\\_%', md5(s), [n, 2][-1], {'a': n}.a",
        "t + 1, t + interval 1 month, date_trunc('week', t), dayofweek(t), week(t), t::text",
        "avg(n) over (), last_value(n) over (order by n), row_number() over (order by n desc)",
        "(select sum(x) from generate_series(1, 3) g(x))",
        "list_sort([n, 2, 9], 'desc'), [n, 2, 9][2:], list_sum([n, 1]), list_position([1, n], 7)",
        "json_object('a', [n], 'b', s) ->> '$.a[0]', json_type(to_json(n)), to_json(s)::text",
        "strftime(t, '%Y-%-m'), (n * 0.50)::text, s[2:], regexp_replace(s, '[a-z]', '-')",
        "(select [median(x), arg_max(x, -x), last(x order by x)] from range(4) g(x))",
    ],
)
def test_to_bigquery_and_back(database, items):
    sql = (
        f"select {items} from (values (7, 'abc', date '2024-01-07'), (null, null, null),"
        " (-3, '', date '2020-02-29')) v(n, s, t) order by n"
    )
    assert result(database, there_and_back(sql, "bigquery")) == result(database, [sql])
