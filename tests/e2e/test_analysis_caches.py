"""Where analysis gets sources' columns and templates' data from, and when it asks again."""

import json
import os
import time

import duckdb
import pytest

from tests.e2e.analysis_results import check, column_names, described, findings

on_both = pytest.mark.engines("duckdb", "postgres")
NAMED_BY_DATA = "select 1 as {{ run_query('select max(name) from app.users')[0][0] if execute }}"


def sources(*tables):
    return {"models/sources.yml": {"sources": [{"name": "app", "tables": list(tables)}]}}


@pytest.fixture
def project(make_project):
    made = make_project(sources({"name": "users"}, {"name": "teams"}))
    made.query(
        "create schema app; create table app.teams (id int);"
        "create table app.users (id bigint, name text, paid numeric(8,2));"
        "insert into app.users values (1, 'ann', 2)"
    )
    return made.write(
        {
            "models/a.sql": "select * from {{ source('app', 'users') }}",
            "models/b.sql": "select name from {{ ref('a') }}, {{ source('app', 'teams') }}",
        }
    )


def catalog_queries(project):
    """Since the last call."""
    count = project.log.count("as table_owner")
    project.write({"logs/dbt.log": None})
    return count


def cut_off(project):
    if project.server:
        project.set_profile(user="nobody", retries=0)
    else:
        project.write({"warehouse.duckdb": b"Not a database."})


def cache(project, action="status"):
    return json.loads(project.run(f"cache {action} --output json").stdout)


@on_both
def test_a_schema_is_fetched_once_and_kept_as_parquet(project):
    before = described(project, "a")
    assert catalog_queries(project) == 1
    assert findings(project) == []
    assert catalog_queries(project) == 0
    rows = duckdb.read_parquet(
        str(project.path / "target/db" / project.database / "app/users.parquet")
    )
    assert (rows.types, rows.fetchall()) == (["BIGINT", "VARCHAR", "DECIMAL(8,2)"], [])
    cut_off(project)
    assert described(project, "a") == before
    assert cache(project)["source_schemas"] == 2
    assert cache(project, "clear")["source_schemas"] == 0


@on_both
def test_a_cached_schema_is_refreshed_before_a_column_is_called_missing(project):
    check(project)
    project.query("alter table app.users add column email text")
    project.write({"models/c.sql": "select email from {{ ref('a') }}"})
    assert findings(project, "--no-introspect") == ["error unknown-column models/c.sql:1"]
    assert findings(project) == []
    project.write({f"models/{name}.sql": "select phone from {{ ref('a') }}" for name in "cd"})
    catalog_queries(project)
    assert len(findings(project)) == 2
    assert catalog_queries(project) == 1


@on_both
def test_sources_out_of_reach_are_open_with_one_warning(project):
    cut_off(project)
    assert findings(project) == ["warning undescribed-source models/sources.yml:4"]
    project.run("cache refresh", code=1)


@on_both
def test_an_exported_file_needs_no_warehouse(project):
    before = described(project, "a")
    project.run("cache export")
    project.run("cache clear")
    cut_off(project)
    assert described(project, "a") == before
    project.write({"models/b.sql": "select nmae from {{ ref('a') }}"})
    assert findings(project) == ["error unknown-column models/b.sql:1"]


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [("duckdb", "duck db", 3), ("name:", "on:", 7), ("duckdb", "DuckDB", None)],
)
def test_a_slip_in_the_exported_file_is_refused_at_its_line(project, right, wrong, line):
    cache(project, "export")
    cache(project, "clear")
    project.write({"source_schemas.yml": project.read("source_schemas.yml").replace(right, wrong)})
    outcome = project.run("describe a --no-introspect", code=2 if line else 0)
    assert (f"source_schemas.yml:{line}:" if line else "DECIMAL(8,2)") in outcome.output


@pytest.mark.parametrize(("more", "errors"), [([], 1), ([{"name": "untyped"}], 0)])
def test_yaml_declares_a_schema_only_with_every_type(make_project, more, errors):
    project = make_project(
        sources({"name": "users", "columns": [{"name": "id", "data_type": "int"}, *more]})
    )
    project.write({"models/a.sql": "select id, name from {{ source('app', 'users') }}"})
    assert len(findings(project, "--no-introspect")) == errors


def test_a_source_may_be_a_file_or_a_seed(make_project):
    declared = [
        {"name": "files", "meta": {"external_location": "{name}.csv"}, "tables": [{"name": "f"}]},
        {"name": "analytics", "tables": [{"name": "s"}]},
    ]
    project = make_project(
        {
            "f.csv": "x\n1\n",
            "seeds/s.csv": "y\nb\n",
            "models/sources.yml": {"sources": declared},
            "models/a.sql": "from {{ source('files', 'f') }}, {{ source('analytics', 's') }}",
            "models/b.sql": "from read_csv({{ source('files', 'f') }})",
        }
    )
    assert described(project, "a") == [("x", "BIGINT"), ("y", "VARCHAR")]
    assert findings(project) == []


def test_a_damaged_cache_is_only_a_miss(project):
    project.write({"models/c.sql": NAMED_BY_DATA})
    before = check(project)
    for path in [*project.path.glob("target/db/*/*/*"), *project.path.glob("target/query_cache/*")]:
        path.write_bytes(path.read_bytes()[:40])
    assert check(project) == before


@on_both
def test_who_reads_the_query_cache(project):
    def compiled(options=""):
        return project.run(f"compile -s c --quiet {options}").stdout.split()[-1]

    project.write({"models/c.sql": NAMED_BY_DATA})
    assert column_names(project, "c") == ["ann"]
    project.query("update app.users set name = 'bob'")
    assert column_names(project, "c") == ["ann"]
    assert (compiled("--use-query-cache"), compiled()) == ("ann", "bob")
    project.run("run -s c --static-analysis strict")
    assert list(project.columns("c")) == ["bob"]

    [entry] = project.path.glob("target/query_cache/*")
    os.utime(entry, (time.time() - 12 * 3600 - 5,) * 2)
    assert cache(project)["expired_queries"] == 1
    assert column_names(project, "c") == ["bob"]


def test_cached_values_keep_their_types(project):
    values = "1, 2.50, 1e20::hugeint, true, null, 'é', date '2024-01-02', now()::timestamp(0)"
    query = f'run_query("select {values}, [1]")[0].values() | list'
    project.write({"models/c.sql": f"-- {{{{ {query} if execute }}}}"})
    live = project.run("compile -s c --quiet --use-query-cache").stdout
    assert "Decimal('2.50')" in live
    assert project.run("compile -s c -q --use-query-cache --no-introspect").stdout == live


def test_a_secret_is_not_cached(project):
    project.env["DBT_ENV_SECRET_KEY"] = "hunter22"
    project.query("update app.users set name = 'hunter22'")
    check(project.write({"models/c.sql": NAMED_BY_DATA}))
    assert cache(project)["queries"] == 0


@pytest.mark.parametrize(("items", "severity"), [("x, y", "error"), ("x, y, z", "warning")])
def test_yaml_that_lacks_many_columns_is_taken_to_list_only_some(make_project, items, severity):
    made = make_project(sources({"name": "t", "columns": [{"name": "id", "data_type": "int"}]}))
    made.write({"models/a.sql": f"select {items} from {{{{ source('app', 't') }}}}"})
    assert set(findings(made)) == {f"{severity} unknown-column models/a.sql:1"}
