"""Order, skipping, stopping and resuming. Statuses are dbt-core's."""

import signal
import time

import pytest

both_engines = pytest.mark.engines("duckdb", "postgres")

ENDLESS = {
    "duckdb": "select count(*) as n from range(1000000000000) t(i) where hash(i) = 9",
    "postgres": "select 1 as n from pg_sleep(600)",
}
TABLE = "{{ config(materialized='table') }} "


def column_tests(model, *tests, column="id"):
    return {"models": [{"name": model, "columns": [{"name": column, "data_tests": list(tests)}]}]}


def wait_for_start(process, name):
    for line in process.stdout:
        if "START" in line and name in line:
            time.sleep(0.3)
            return
    pytest.fail(f"{name} never started")


@both_engines
def test_a_failed_model_skips_only_its_descendants(project):
    project.write(
        {
            "models/broken.sql": "select missing_column",
            "models/child.sql": "select * from {{ ref('broken') }}",
            "models/grandchild.sql": "select * from {{ ref('child') }}",
            "models/other.sql": "select 1 as id",
        }
    )
    outcome = project.run("run --exclude child", code=1)
    assert outcome.statuses == {"broken": "error", "grandchild": "skipped", "other": "success"}
    assert (
        "Database Error in model broken (models/broken.sql)"
        in (outcome.results["broken"]["message"])
    )


def test_on_error_continue_lets_children_run(project):
    project.write(
        {
            "models/a.sql": "{{ config(on_error='continue') }} select missing_column",
            "models/b.sql": "-- depends_on: {{ ref('a') }}\nselect 1 as id",
        }
    )
    assert project.run("run", code=1).statuses == {"a": "error", "b": "success"}


def test_a_test_of_two_models_blocks_only_what_lies_below_both(project):
    project.write(
        {
            "models/a.sql": "select 1 as id",
            "models/b.sql": "select 2 as id",
            "models/below_a.sql": "select * from {{ ref('a') }}",
            "models/below_both.sql": "select * from {{ ref('below_a') }}, {{ ref('b') }}",
            "tests/same.sql": "select * from {{ ref('a') }} except select * from {{ ref('b') }}",
        }
    )
    statuses = project.run("build", code=1).statuses
    assert (statuses["same"], statuses["below_a"]) == ("fail", "success")
    assert statuses["below_both"] == "skipped"


def test_a_broken_ephemeral_model_skips_its_readers(project):
    project.write(
        {
            "models/e.sql": """
                {{ config(materialized='ephemeral') }}
                {% if execute %}{{ exceptions.raise_compiler_error('no good') }}{% endif %}
            """,
            "models/reader.sql": "select * from {{ ref('e') }}",
        }
    )
    outcome = project.run("run", code=1)
    assert outcome.statuses == {"reader": "skipped"}
    assert "no good" in outcome.output


@both_engines
def test_fail_fast_cancels_what_is_running(project):
    project.write(
        {
            "models/endless.sql": TABLE + ENDLESS[project.engine],
            "models/first.sql": "select 1 as id",
            "models/broken.sql": "select missing_column from {{ ref('first') }}",
        }
    )
    statuses = project.run("run --fail-fast", code=1).statuses
    assert statuses == {"first": "success", "broken": "error", "endless": "skipped"}


@both_engines
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_retry_runs_what_a_stopped_run_left(project, stop):
    project.write(
        {
            "models/done.sql": "select 1 as n",
            "models/slow.sql": TABLE + "-- {{ ref('done') }}\n" + ENDLESS[project.engine],
            "models/after.sql": "select * from {{ ref('slow') }}",
        }
    )
    with project.start("run") as process:
        wait_for_start(process, "slow")
        process.send_signal(stop)
        process.communicate(timeout=30)
    assert process.returncode != 0
    assert project.relations() == {"done": "view"}

    project.write({"models/slow.sql": TABLE + "select * from {{ ref('done') }}"})
    assert project.run("retry").statuses == {"slow": "success", "after": "success"}
    assert project.run("retry").statuses == {}


@pytest.mark.engines("postgres")
def test_two_runs_of_one_model_take_turns(project):
    project.write(
        {
            "models/events.sql": """
                {{ config(materialized='incremental') }}
                select id from generate_series(1, {{ var('last') }}) id, pg_sleep(1)
                {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}
            """
        }
    )
    for last in (1, 2):
        runs = [project.start(f"run --vars 'last: {last}'") for _ in range(2)]
        output = "".join(run.communicate(timeout=60)[0] for run in runs)
        assert [run.returncode for run in runs] == [0, 0], output
        assert "Waiting" in output
    assert project.rows("events") == [(1,), (2,)]


@pytest.mark.engines("postgres")
def test_one_model_costs_the_same_statements_in_a_larger_project(make_project):
    def count_statements(models):
        project = make_project(
            {
                f"models/m{i}.sql": f"{{{{ config(schema='s{i % 7}') }}}} select {i} as id"
                for i in range(models)
            }
        )
        project.run("build")
        (project.path / "logs/dbt.log").unlink()
        project.run("build -s m1")
        return project.log.count("SQL status")

    assert 0 < count_statements(1000) <= count_statements(10)


@both_engines
def test_end_hooks_see_results_and_schemas(project):
    report = """
        {% for r in results | sort(attribute='node.name') %}
          {{ log('seen %s %s %s' % (r.node.name, r.status, r.timing[1].name), true) }}
        {% endfor %}
        {{ log('schemas %s %s' % (schemas, database_schemas | map('last') | list), true) }}
    """
    start = "create table analytics.started as select 1 as id"
    project.configure({"on-run-start": [start], "on-run-end": [report]}).write(
        {
            "models/good.sql": "select * from analytics.started",
            "models/bad.sql": "{{ config(schema='other') }} select missing_column",
        }
    )
    outcome = project.run("run", code=1)
    assert "seen bad error execute" in outcome.output
    assert "seen good success execute" in outcome.output
    assert "schemas ['analytics'] ['analytics']" in outcome.output
    assert outcome.results["shop-on-run-end-0"]["message"] == "shop.on-run-end.0 passed"


def test_a_failed_start_hook_skips_everything(project):
    project.configure({"on-run-start": ["select missing_column", "select 1"]})
    project.write({"models/a.sql": "select 1 as id"})
    assert project.run("run", code=1).statuses == {
        "shop-on-run-start-0": "error",
        "shop-on-run-start-1": "skipped",
        "a": "skipped",
    }


@both_engines
@pytest.mark.parametrize(
    ("config", "flag", "status", "message"),
    [
        ({}, "", "fail", "Got 2 results, configured to fail if != 0"),
        ({"severity": "warn"}, "", "warn", "Got 2 results, configured to warn if != 0"),
        ({"severity": "warn"}, "--warn-error", "fail", "Got 2 results, configured to fail if != 0"),
        (
            {"error_if": ">2", "warn_if": ">1"},
            "",
            "warn",
            "Got 2 results, configured to warn if >1",
        ),
        ({"error_if": ">2", "warn_if": ">2"}, "", "pass", None),
    ],
)
def test_thresholds_decide_whether_children_run(project, config, flag, status, message):
    project.write(
        {
            "models/a.sql": "select null::int as id, 'ada' as who union all select null, 'bob'",
            "models/b.sql": "select * from {{ ref('a') }}",
            "models/a.yml": column_tests("a", {"not_null": {"config": config}}),
        }
    )
    results = project.run(f"build {flag}", code=int(status == "fail")).results
    test = results["not_null_a_id"]
    assert (test["status"], test["message"]) == (status, message)
    assert results["b"]["status"] == ("skipped" if status == "fail" else "success")


@both_engines
def test_failing_rows_are_shown_and_stored(project):
    project.write({"tests/nobody.sql": "select 'ada' as who -- a closing comment"})
    assert "ada" in project.run("test", code=1).output
    project.run("test --store-failures", code=1)
    assert project.query("select * from analytics_dbt_test__audit.nobody") == [("ada",)]


@pytest.mark.parametrize("command", ["run", "build"])
def test_a_source_that_the_project_builds_is_built_first(project, command):
    source = {"name": "own", "schema": "analytics", "tables": [{"name": "z_events"}]}
    project.write(
        {
            "models/sources.yml": {"sources": [source]},
            "models/z_events.sql": TABLE + "select 1 as id",
            "models/a.sql": TABLE + "select * from {{ source('own', 'z_events') }}",
            "models/b.sql": "select * from {{ ref('a') }}",
        }
    ).run(command)
    project.write({"models/z_events.sql": TABLE + "select nope"})
    statuses = project.run(command, code=1).statuses
    assert statuses == {"z_events": "error", "a": "success", "b": "success"}
