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


def test_what_has_no_rows_is_named(project):
    files = {"local_data/raw/tt.csv": "id\n1\n"}
    aim_at(project, "snowflake").write(MODEL | sources(columns=COLUMNS) | files)
    output = project.run("run --local").stdout
    assert "no local rows for 1 source: raw.t" in output
    assert "No source takes 1 file: local_data/raw/tt.csv" in output
    project.write(
        {"local_data/raw/tt.csv": None, "local_data/RAW/T.json": '{"id": 1, "kode": "x"}'}
    )
    assert "T.json lacks CODE" in project.run("run --local").stdout


def test_an_exported_file_keeps_its_order_and_nulls(project):
    files = {"local_data/raw/t.csv": "name,id,at\nAnn,\\N,2027-01-01 23:30:00 UTC\n"}
    aim_at(project, "bigquery").write(MODEL | sources(columns=COLUMNS[:1]) | files)
    project.run("run --local")
    assert [row[:2] for row in local_rows(project, "a")] == [("Ann", None)]
    assert local_rows(project, "a", "unix_seconds(`at`) as s") == [(1798846200,)]


@pytest.mark.parametrize(
    "file",
    [
        {"t.csv": "made\n2027-01-01 23:30:00 -0800\n"},
        {"t.jsonl": '{"made": "2027-01-01T23:30:00-08:00"}'},
    ],
    ids=["csv", "jsonl"],
)
def test_an_offset_in_a_file_does_not_move_the_day(project, file):
    aim_at(project, "snowflake").write(MODEL | {f"local_data/raw/{n}": t for n, t in file.items()})
    for kind, day in (("timestamp_ntz", 1), ("timestamp_ltz", 2)):
        project.write(sources(columns=[{"name": "made", "data_type": kind}])).run("run --local")
        assert local_rows(project, "a", "day(made) as d") == [(day,)]
    project.write(sources(columns=[{"name": "made", "data_type": "timestamp_tz"}]))
    assert "keeps no offset" in project.run("run --local", code=2).output


def test_a_wildcard_table_of_records_comes_from_one_file(project):
    columns = [
        {"name": "device", "data_type": "record"},
        {"name": "device.os", "data_type": "string"},
    ]
    rows = "".join(
        f'{{"device": {{"os": "x", "v": {n}}}, "_table_suffix": "2027010{n}"}}\n' for n in (1, 2)
    )
    model = "select device.v from {{ source('raw', 't') }} where _table_suffix > '20270101'"
    aim_at(project, "bigquery").write(
        sources(identifier="events_*", columns=columns)
        | {"models/a.sql": model, "local_data/raw/t.jsonl": rows}
    )
    assert json.loads(project.run("portability --output json").stdout)["runs"] == 1
    project.run("run --local")
    assert local_rows(project, "a") == [(2,)]


def test_a_stand_in_takes_the_place_of_an_engines_own_hash(project):
    model = "select hash(1) = hash(1.0) a, hash(1, 'x') = hash('x', 1) b, hash(null) is null c"
    aim_at(project, "snowflake").write({"models/a.sql": model}).run("run --local")
    assert local_rows(project, "a") == [(True, False, False)]
