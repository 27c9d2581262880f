"""`plait sql translate` and `plait sql run`. PostgreSQL itself gives the expected values."""

import json
import subprocess
from contextlib import closing
from decimal import Decimal

import psycopg2
import pytest

from tools.project_copy import default_plait

TABLES = """
create temp table t (n int, d numeric(8,2), s text, c char(4), day date);
insert into t values (7, 1.25, 'abc', 'ab', '2024-01-31'), (null, null, null, null, null),
  (-2, -0.75, 'a_c', 'ab  ', '2020-02-29');
"""


def sql(command, dialect, text, *options):
    arguments = [default_plait(), "sql", command, "--dialect", dialect, *options, "-"]
    return subprocess.run(arguments, input=text, capture_output=True, text=True, timeout=60)


def run(dialect, text):
    done = sql("run", dialect, text, "--output", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def on_postgres(postgres):
    def rows_as_text(text):
        with closing(postgres.connect("postgres")) as connection, connection.cursor() as cursor:
            every_type = tuple(psycopg2.extensions.string_types)
            as_text = psycopg2.extensions.new_type(every_type, "TEXT", lambda value, _: value)
            psycopg2.extensions.register_type(as_text, cursor)
            cursor.execute(text)
            words = {"t": "true", "f": "false"}
            return [[words.get(value, value) for value in row] for row in cursor.fetchall()]

    return rows_as_text


def test_a_day_is_added_to_a_string():
    result = run("snowflake", "select dateadd('day', 1, '2025-01-01') as new_day")
    assert [column["name"] for column in result["columns"]] == ["NEW_DAY"]
    assert result["rows"] == [["2025-01-02 00:00:00"]]


@pytest.mark.parametrize(
    "query",
    [
        "select n / 2, n % 2, n / nullif(n - 7, 0) from t order by n",
        "select sum(n) / count(n) from t where n is null",
        "select round(x), round(x::numeric) from (values (2.5::float8), (-3.5)) v(x)",
        "select cast(x as numeric) from (values (1.123456789)) v(x)",
        "select s ~ p, s like e from t, (values ('b', 'a\\_c')) v(p, e) order by n",
        "select to_char(day, 'Mon YYYY'), day + 1, day - date '2020-01-01' from t order by day",
        "select n from t order by n desc",
        "select d * d, d + n, round(d / 3, 4), round(avg(d) over (), 3), d::int from t order by 1",
        "select c, c = 'ab', length(c), c || '|', c like 'ab' from t order by n",
        "select * from t full join (values (7, 1), (5, 2)) b(n, k) using (n) order by n, k",
        "with recursive r(i, f) as (select 1, 1::bigint union all select i + 1, f * (i + 1) from r"
        " where i < 15) select max(f) from r",
        "select distinct on (c) c, n from t order by c, n desc",
        'select a, "A" from (select n as a, s as "A" from t) x order by 1',
        "update t set d = d / 3 where n > 0; delete from t where n < 0; select d from t order by d",
    ],
)
def test_postgres_gives_the_same_text(on_postgres, query):
    assert run("postgres", TABLES + query)["rows"] == on_postgres(TABLES + query)


def test_a_query_passes_through_both_steps(on_postgres):
    query = """
        select column1 as n, n * 2 as twice, n / 4 as part, iff(n > 1, 'x', null) || '!' as mark
        from values (1), (3), (null) qualify row_number() over (order by n desc) <= 2 order by n"""
    translated = sql("translate", "snowflake", query, "--to", "postgres")
    assert translated.returncode == 0, translated.stderr
    [first, second] = on_postgres(translated.stdout)
    assert [*first[:2], Decimal(first[2]), first[3]] == ["3", "6", Decimal("0.75"), "x!"]
    assert second == [None] * 4


def test_the_default_target_is_duckdb():
    translated = sql("translate", "postgres", "select 7 / 2 as half").stdout
    assert run("duckdb", translated)["rows"] == [["3"]]


def test_names_and_comments_are_kept():
    query = """-- Paid orders
        with paid_orders as (
          select id, -- the key
            /* not yet net */ amount from orders where status = 'paid')
        select * from paid_orders"""
    for target in ("duckdb", "postgres", "bigquery"):
        text = sql("translate", "snowflake", query, "--to", target).stdout
        for part in ("-- Paid orders", "paid_orders AS (", "-- the key", "-- not yet net"):
            assert part in text


@pytest.mark.parametrize(
    ("dialect", "target", "query", "code", "line", "column", "named"),
    [
        (
            "postgres",
            "duckdb",
            "select 1,\n  my_function(2)",
            "untranslatable",
            2,
            3,
            "my_function",
        ),
        ("postgres", "duckdb", "select a,\n a / b from orders", "needs-schema", 2, 2, "/"),
        ("bigquery", "postgres", "select 1,\n   sha1('a')", "untranslatable", 2, 4, "sha1"),
    ],
)
def test_a_refusal_has_its_place(dialect, target, query, code, line, column, named):
    done = sql("translate", dialect, query, "--to", target, "--output", "json")
    assert done.returncode == 2
    [problem] = json.loads(done.stdout)["diagnostics"]
    assert (problem["code"], problem["line"], problem["column"]) == (code, line, column)
    assert named in problem["message"]


@pytest.mark.parametrize("query", ["select 1 / 0", "select 'x'::int", "select * from missing"])
def test_what_fails_on_postgres_fails_here(on_postgres, query):
    with pytest.raises(psycopg2.Error):
        on_postgres(query)
    assert sql("run", "postgres", query).returncode == 1


def test_text_stays_text():
    query = r"""select 'it''s \ -- ;' as "a""b", E'tab\there' as "select" """
    assert run("postgres", query) == {
        "columns": [{"name": 'a"b', "type": "text"}, {"name": "select", "type": "text"}],
        "rows": [["it's \\ -- ;", "tab\there"]],
    }
