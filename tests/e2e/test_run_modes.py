"""Commands and flags that change what running a node means."""

import shutil

import pytest

both_engines = pytest.mark.engines("duckdb", "postgres")

PARENT_AND_CHILD = {
    "models/parent.sql": "select '{{ target.schema }}' as origin",
    "models/child.sql": "select * from {{ ref('parent') }}",
}


def build_production(project):
    project.write(PARENT_AND_CHILD).set_profile(schema="production").run("run")
    shutil.move(project.path / "target", project.path / "state")
    project.set_profile()


def test_compile_injects_ephemeral_models_and_needs_no_database(project):
    ephemeral = "{{ config(materialized='ephemeral') }}"
    project.write(
        {
            "models/a.sql": ephemeral + "select 1 as id",
            "models/b.sql": ephemeral + "select * from {{ ref('a') }}",
            "models/c.sql": "with x as (select 1) select * from {{ ref('b') }}, {{ ref('a') }}",
        }
    )
    project.run("compile")
    assert project.read("target/compiled/shop/models/c.sql") == (
        "with  __dbt__cte__a as (\nselect 1 as id\n),  __dbt__cte__b as (\n"
        "select * from __dbt__cte__a\n), x as (select 1) select * from __dbt__cte__b, __dbt__cte__a"
    )
    assert not (project.path / "warehouse.duckdb").exists()


def test_compile_queries_only_with_leave(project):
    project.write(
        {"models/a.sql": "select {{ run_query('select 6 * 7')[0][0] if execute else 0 }}"}
    )
    assert project.run("compile").results["a"]["compiled_code"] == "select 42"
    assert "--no-introspect" in project.run("compile --no-introspect", code=2).output


@both_engines
def test_show_limits_rows_and_builds_nothing(project):
    project.write({"models/a.sql": "select 'r' || n as v from generate_series(1, 9) t(n)"})
    output = project.run("show -s a --limit 2").output
    assert "r2" in output
    assert "r3" not in output
    assert "42" in project.run("show", "--inline", "select {{ 6 * 7 }} as v").output
    assert project.relations() == {}


@both_engines
def test_run_operation(project):
    project.write(
        {
            "macros/m.sql": "{% macro make(name) %}{% do run_query('create schema ' ~ name) %}"
            "{% endmacro %}"
        }
    )
    assert project.run("run-operation make --args 'name: analytics'").statuses == {
        "make": "success"
    }
    project.run("run-operation", "--sql", "create table {{ target.schema }}.t as select 1 as id")
    assert project.rows("t") == [(1,)]
    assert project.run("run-operation make --args 'name: analytics'", code=1).statuses == {
        "make": "error"
    }
    assert "Did you mean 'make'" in project.run("run-operation mkae", code=2).output


@both_engines
def test_empty_and_sample_filter_the_inputs(project):
    project.write(
        {
            "models/events.sql": """
                {{ config(event_time='seen') }}
                select date '2024-01-01' + n as seen from (values (0), (1), (2)) t(n)
            """,
            "models/copy.sql": "select * from {{ ref('events') }}",
        }
    )
    project.run("run --empty")
    assert project.rows("copy") == []
    project.run("run", "--sample", "{'start': '2024-01-02', 'end': '2024-01-03'}")
    assert [str(seen) for (seen,) in project.rows("copy")] == ["2024-01-02"]


@both_engines
def test_defer_prefers_what_is_built_unless_state_is_favoured(project):
    build_production(project)
    project.run("run -s child --defer --state state")
    assert project.rows("child") == [("production",)]
    project.run("run -s parent")
    project.run("run -s child --defer --state state")
    assert project.rows("child") == [("analytics",)]
    project.run("run -s child --defer --favor-state --state state")
    assert project.rows("child") == [("production",)]


@both_engines
def test_clone(project):
    build_production(project)
    assert set(project.run("clone --state state").statuses.values()) == {"success"}
    assert project.rows("child") == [("production",)]
    assert project.run("clone --state state").results["child"]["message"] == "No-op"


@both_engines
def test_sql_functions(project):
    definition = {
        "name": "double_it",
        "arguments": [{"name": "n", "data_type": "integer"}],
        "returns": {"data_type": "integer"},
    }
    body = "select n * 2" if project.engine == "postgres" else "n * 2"
    project.write(
        {
            "functions/double_it.sql": body,
            "functions/schema.yml": {"functions": [definition]},
            "models/a.sql": "select {{ function('double_it') }}(21) as v",
        }
    )
    assert project.run("build").statuses == {"double_it": "success", "a": "success"}
    assert project.rows("a") == [(42,)]


def test_statements_carry_the_query_comment(project):
    project.configure({"query-comment": {"comment": "by {{ node.name }}", "append": True}})
    project.write({"models/a.sql": "select 1 as id"}).run("run")
    assert "/* by a */" in project.log


@both_engines
def test_source_freshness(project):
    project.query(
        "create schema raw; create table raw.loads as select now() - interval '3 hours' as seen"
    )

    def table(name, warn, error, **more):
        limits = {"warn_after": warn, "error_after": error}
        freshness = {key: {"count": count, "period": "hour"} for key, count in limits.items()}
        config = {"freshness": freshness} | (more or {"loaded_at_field": "seen"})
        return {"name": name, "identifier": "loads", "config": config}

    tables = [
        table("fresh", 4, 5, loaded_at_query="select max(seen) from {{ this }}"),
        table("late", 2, 5),
        table("stale", 1, 2),
        table("broken", 1, 2, loaded_at_field="missing_column"),
    ]
    project.write({"models/raw.yml": {"sources": [{"name": "raw", "tables": tables}]}})
    project.run("source freshness", code=1)
    results = {
        r["unique_id"].split(".")[-1]: r for r in project.artifact("sources.json")["results"]
    }
    assert {name: result["status"] for name, result in results.items()} == {
        "fresh": "pass",
        "late": "warn",
        "stale": "error",
        "broken": "runtime error",
    }
    assert results["late"]["max_loaded_at_time_ago_in_s"] == pytest.approx(3 * 3600, abs=300)


@both_engines
@pytest.mark.parametrize("extra_models", [0, 101])
def test_docs_generate_lists_what_exists(project, extra_models):
    project.write({"models/a.sql": "select 1 as id, 2 as n"}).run("run")
    project.write({f"models/unbuilt{i}.sql": "select 1" for i in range(extra_models)})
    project.run("docs generate")
    nodes = project.artifact("catalog.json")["nodes"]
    assert list(nodes) == ["model.shop.a"]
    assert nodes["model.shop.a"]["metadata"]["type"] == "VIEW"
    column = nodes["model.shop.a"]["columns"]["n"]
    assert (column["index"], column["type"].lower()) == (2, "integer")


def test_secrets_reach_no_artifact(project):
    project.write({"models/a.sql": "select cast('{{ var('key') }}' as integer) as v"})
    project.write(
        {"dbt_project.yml": project.read("dbt_project.yml") + "models: {+materialized: table}"}
    )
    environment = {"DBT_ENV_SECRET_KEY": "hunter2hunter2"}
    outcome = project.run("run --vars 'key: hunter2hunter2'", env=environment, code=1)
    assert "hunter2" not in outcome.output + project.log
    files = [path for path in (project.path / "target").rglob("*") if path.is_file()]
    assert [path.name for path in files if b"hunter2" in path.read_bytes()] == []
