"""Where the sources of a local run get their rows."""

import json

import duckdb
import pytest

from tests.e2e.local_projects import aim_at, local_query, local_rows

COLUMNS = [{"name": "id", "data_type": "int"}, {"name": "code", "data_type": "text"}]
MODEL = {"models/a.sql": "select * from {{ source('raw', 't') }}"}


def sources(**table):
    return {"models/_.yml": {"sources": [{"name": "raw", "tables": [{"name": "t"} | table]}]}}


@pytest.mark.parametrize("warehouse", ["duckdb", "snowflake", "bigquery"])
def test_a_source_is_empty_until_a_file_gives_it_rows(project, warehouse):
    aim_at(project, warehouse).write(MODEL | sources(columns=COLUMNS)).run("run --local")
    assert local_rows(project, "a") == []
    project.write({"local_data/raw/t.csv": b"\xef\xbb\xbfCODE,id\r\n7,1\r\n"})
    assert local_rows(project, "a") == [(1, "7")]

    project.write({"local_data/raw/t.jsonl": '{"id": 2}\n'})
    assert "two files" in project.run("run --local", code=2).output
    project.write({"local_data/raw/t.csv": None})
    assert local_rows(project, "a") == [(2, None)]
    project.write({"local_data/raw/t.jsonl": None})
    assert local_rows(project, "a") == []


@pytest.mark.parametrize("warehouse", ["duckdb", "postgres", "snowflake"])
def test_a_file_describes_a_source_that_nothing_else_does(project, warehouse):
    unit_test = {
        "name": "passes_on",
        "model": "a",
        "given": [{"input": "source('raw', 't')", "rows": [{"id": 5}]}],
        "expect": {"rows": [{"id": 5}]},
    }
    aim_at(project, warehouse).write(
        MODEL | sources() | {"models/u.yml": {"unit_tests": [unit_test]}}
    )
    assert "no local table for 1 source: raw.t" in project.run("run --local", code=1).stdout
    assert "needs the types of id" in project.run("test --local", code=1).stdout
    (project.path / "local_data/raw").mkdir(parents=True)
    duckdb.sql("select 1 as id, 'x' as code").write_parquet(
        str(project.path / "local_data/raw/t.parquet")
    )
    project.run("build --local")
    assert local_rows(project, "a", "id + 1 as next, code") == [(2, "x")]


def test_a_bad_file_is_refused_with_its_line(project):
    aim_at(project, "snowflake").write(
        MODEL | sources(columns=COLUMNS) | {"local_data/raw/t.csv": "id\n1\n1.5\n"}
    )
    assert "local_data/raw/t.csv:3" in project.run("run --local", code=2).output


def test_a_hook_may_make_a_source(project):
    hook = "create table if not exists raw.t as select 1 as id, 'x' as code"
    aim_at(project, "postgres").configure({"on-run-start": hook}).write(
        MODEL | sources(columns=COLUMNS)
    )
    project.run("run --local")
    assert local_rows(project, "a") == [(1, "x")]


@pytest.mark.engines("duckdb", "postgres")
def test_a_sample_is_pulled_once_and_keeps_its_values(project):
    binary, huge = ("bytea", "numeric") if project.server else ("blob", "hugeint")
    project.query(f"""
        create schema raw;
        create table raw.t as select n as id, timestamp '2024-01-01' + n * interval '1 day' as seen,
          0.1::float8 + 0.2::float8 as f, 1.25::numeric(6, 2) as d,
            123456789012345678901234567::{huge} as h,
          array['a,b', 'c"d', null] as words, 'ab'::{binary} as bytes, null::text as nothing,
            '' as blank,
          interval '1 month 2 hours' as span, timestamptz '2024-01-01 10:00:00.5+02' as instant
        from generate_series(1, 5) as numbers (n)""")
    project.write(MODEL | sources(loaded_at_field="seen"))
    window = "--sample \"{start: '2024-01-03', end: '2024-01-05'}\""
    assert "raw.t: 2 rows" in project.run(f"sample pull -s a {window}").stdout
    assert project.read(".plait/samples/.gitignore") == "*\n"

    columns = "id, seen, f, d, h, words, bytes = 'ab' as same, nothing, blank, span, instant"
    query = f"select {columns} from {{{{ source('raw', 't') }}}} where id in (2, 3) order by id"
    real = project.run("show", "--inline", query, "--output", "json", "-q").stdout
    project.query("delete from raw.t where id = 2")
    assert json.loads(project.run("sample pull --output json").stdout)[0]["status"] == "kept"
    project.run("clean")
    assert (
        project.run("show", "--local", "--inline", query, "--output", "json", "-q").stdout == real
    )

    assert (
        "3 rows, which is the --limit" in project.run("sample pull --limit 3 --full-refresh").stdout
    )
    assert local_query(project, "select count(*) from {{ source('raw', 't') }}") == [(3,)]
    project.query("drop table raw.t")
    assert "no such table" in project.run("sample pull -f", code=1).output
    assert local_query(project, "select count(*) from {{ source('raw', 't') }}") == [(3,)]


@pytest.mark.engines("postgres")
def test_a_cached_schema_gives_an_empty_table(project):
    project.query("create schema raw; create table raw.t as select 1 as id")
    project.write(MODEL | sources()).run("cache refresh")
    project.run("run --local")
    assert local_rows(project, "a", "count(id) as n") == [(0,)]


def test_a_sample_needs_a_warehouse_that_plait_connects_to(project):
    outcome = aim_at(project, "snowflake").write(MODEL | sources()).run("sample pull", code=2)
    assert "cannot connect to Snowflake" in outcome.output
