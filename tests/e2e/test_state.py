"""Commands that read an earlier command's artifacts."""

import json
import shutil
import time

import pytest

from tools.dbt_session import run_dbt_commands


def keep_state(project, *names):
    (project.path / "before").mkdir()
    for name in names or ["manifest.json"]:
        shutil.copy(project.path / "target" / name, project.path / "before")


def selected(project, selector, *more, **options):
    words = ["ls", "-q", "--output", "name", "--state", "before", "-s", selector, *more]
    return project.run(*words, **options).stdout.split()


VARS = {"cutoff": 1, "deep": 1, "late": 1, "unused": 1, "region": "{{ env_var('REGION', 'eu') }}"}
READERS = {
    "macros/all.sql": """
        {% macro outer() %}{{ adapter.dispatch('inner')() }}{% endmacro %}
        {% macro default__inner() %}{{ var('deep') }}{% endmacro %}
        {% macro snowflake__inner() %}0{% endmacro %}
        {% macro when_running() %}1{% endmacro %}
    """,
    "models/direct.sql": "select {{ var('cutoff') }} as id, {{ var('optional', 0) }} as more",
    "models/through_macro.sql": "select {{ outer() }} as id",
    "models/at_run_time.sql": "select 1{% if execute %}, {{ var('late') }},"
    " {{ when_running() }}{% endif %}",
    "models/outside.sql": "select '{{ var('region') }} {{ target.schema }} "
    "{{ run_started_at }}' as id",
}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"unused": 2}, []),
        ({"cutoff": 2}, ["direct"]),
        ({"optional": 2}, ["direct"]),
        ({"deep": 2}, ["through_macro"]),
        ({"late": 2}, ["at_run_time"]),
    ],
)
def test_a_changed_var_modifies_the_models_that_read_it(project, change, expected):
    project.configure(vars=VARS).write(READERS).run("parse")
    keep_state(project)
    assert selected(project, "state:modified", "--vars", json.dumps(change)) == expected
    project.configure(vars=VARS | change).set_profile(schema="elsewhere")
    assert selected(project, "state:modified", env={"REGION": "us"}) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{{ var('deep') }}", "2", ["through_macro"]),
        ("snowflake__inner() %}0", "snowflake__inner() %}1", []),
        ("snowflake__inner", "duckdb__inner", ["through_macro"]),
        ("when_running() %}1", "when_running() %}2", ["at_run_time"]),
    ],
)
def test_a_changed_macro_modifies_the_models_that_reach_it(project, old, new, expected):
    project.configure(vars=VARS).write(READERS).run("parse")
    keep_state(project)
    project.write({"macros/all.sql": READERS["macros/all.sql"].replace(old, new)})
    assert selected(project, "state:modified") == expected


def test_a_row_added_to_a_large_seed_modifies_it(project):
    rows = "id\n" + "".join(f"{number}\n" for number in range(200_000))
    project.write({"seeds/large.csv": rows}).run("parse")
    keep_state(project)
    assert selected(project, "state:modified") == []
    project.write({"seeds/large.csv": rows + "0\n"})
    assert selected(project, "state:modified") == ["large"]


@pytest.mark.parametrize(("versions", "code"), [({}, 0), ({"versions": [{"v": 1}]}, 2)])
def test_a_broken_contract_warns_or_for_a_versioned_model_fails(project, versions, code):
    def describe(data_type):
        columns = [{"name": "id", "data_type": data_type}]
        model = {"name": "a", "config": {"contract": {"enforced": True}}, "columns": columns}
        project.write(
            {"models/a.sql": "select 1 as id", "models/a.yml": {"models": [model | versions]}}
        )

    describe("integer")
    project.run("parse")
    keep_state(project)
    describe("text")
    assert (
        "from integer to text"
        in project.run("ls -s state:modified --state before", code=code).output
    )


def test_state_that_cannot_be_used_is_refused_naming_it(project):
    assert (
        "no manifest.json"
        in project.write({"models/a.sql": "select 1"})
        .run("ls -s state:new --state before", code=2)
        .output
    )
    project.write({"before/manifest.json": '{"metadata": '})
    assert "manifest.json" in project.run("ls -s state:new --state before", code=2).output
    assert "--state" in project.run("run --defer", code=2).output


CHAIN = {
    "models/parent.sql": "{{ config(materialized='table') }}"
    " select '{{ target.schema }}' as built_in",
    "models/child.sql": "{{ config(materialized='table') }} select * from {{ ref('parent') }}",
}


def build_with(tool, project, *words):
    if tool == "plait":
        project.run(*words)
    else:
        assert run_dbt_commands(project.path, [list(words)])[0]["success"]


@pytest.mark.parametrize(("writer", "reader"), [("plait", "dbt"), ("dbt", "plait")])
def test_dbt_and_plait_defer_to_each_other(project, writer, reader):
    build_with(writer, project.write(CHAIN).set_profile(schema="prod"), "run")
    keep_state(project)
    project.set_profile().write({"models/child.sql": CHAIN["models/child.sql"] + " limit 5"})
    build_with(reader, project, "run", "-s", "state:modified", "--defer", "--state", "before")
    assert project.relations() == {"child": "table"}
    assert project.rows("child") == [("prod",)]


def test_a_built_parent_is_read_unless_state_is_favoured(project):
    project.write(CHAIN).set_profile(schema="prod").run("run")
    keep_state(project)
    project.set_profile().run("run --defer --defer-state before")
    project.run("run -s child", env={"DBT_DEFER": "true", "DBT_STATE": "before"})
    assert project.rows("child") == [("analytics",)]
    project.run("run -s child --defer --favor-state --state before")
    assert project.rows("child") == [("prod",)]


@pytest.mark.engines("duckdb", "postgres")
def test_clone_gives_this_target_the_other_targets_rows(project):
    project.write(CHAIN).set_profile(schema="prod").run("run")
    keep_state(project)
    assert project.set_profile().run("clone -s parent --state before").statuses == {
        "parent": "success"
    }
    assert project.rows("parent") == [("prod",)]


def test_retry_and_result_pick_up_what_failed(project):
    project.write(
        {
            "models/fine.sql": "select 1 as id",
            "models/broken.sql": "selec",
            "models/below.sql": "select {{ var('n') }} as n from {{ ref('broken') }}",
        }
    )
    assert "previous run" in project.run("retry", code=2).output
    project.run("run --vars '{n: 7}'", code=1)
    keep_state(project, "run_results.json")
    assert selected(project, "result:error") == ["broken"]
    assert project.run("retry", code=1).statuses == {"broken": "error", "below": "skipped"}
    project.write({"models/broken.sql": "select 1 as id"})
    assert project.run("retry").statuses == {"broken": "success", "below": "success"}
    assert project.rows("below") == [(7,)]
    assert "Nothing to do" in project.run("retry").output


def test_retry_finishes_a_killed_command(project):
    project.write(
        {
            "models/first.sql": "select 1 as id",
            "models/slow.sql": """
            {{ config(materialized='table') }}
            select sum(hash(range) % 2) as n
            from range({{ env_var('ROWS', 1) }}), {{ ref('first') }}
        """,
        }
    )
    with project.start("run", env={"ROWS": str(10**12)}) as process:
        while "START sql table" not in process.stdout.readline():
            assert process.poll() is None
        time.sleep(0.1)
        process.kill()
    assert project.run("retry").statuses == {"slow": "success"}


def test_source_status_finds_the_sources_with_newer_rows(project):
    config = {"loaded_at_field": "seen", "freshness": {"warn_after": {"count": 1, "period": "day"}}}
    tables = [{"name": name} for name in ["moving", "still"]]
    project.write(
        {"models/s.yml": {"sources": [{"name": "main", "config": config, "tables": tables}]}}
    )
    project.query(
        "create table still as select timestamp '2020-01-01' as seen;"
        "create table moving as from still"
    )
    assert project.run("source freshness").output.count("WARN freshness") == 2
    keep_state(project, "sources.json")
    project.query("insert into moving values (timestamp '2020-01-02')")
    project.run("source freshness")
    assert selected(project, "source_status:fresher") == ["main.moving"]
