"""What a run prints and logs."""

import json
import os
import pty
import signal
import time

import pytest

from tools.dbt_session import run_dbt_commands

MIXED = {
    "seeds/people.csv": "id,city\n1,Oslo\n1,Lima\n",
    "models/fine.sql": "{{ log('hello', true) if execute }} select * from {{ ref('people') }}",
    "models/broken.sql": "select nothing from nowhere",
    "models/below.sql": "select * from {{ ref('broken') }}",
    "tests/not_in_lima.sql": "select * from {{ ref('fine') }} where city = 'Lima'",
}
SLOW = {
    "models/slow.sql": "{{ config(materialized='table') }} "
    "select sum(hash(range) % 2) as n from range(1000000000000)"
}


def test_the_summary_shows_causes_and_a_failed_tests_rows(project):
    summary = project.write(MIXED).run("build", code=1).stdout.split("Completed with 2 errors")[1]
    assert "Database Error" in summary
    assert "Lima" in summary
    assert "Oslo" not in summary
    assert "PASS=2 WARN=0 ERROR=2 SKIP=1" in summary
    assert "\033" not in summary


def test_an_error_has_its_place_its_line_and_the_users_part_of_the_call_chain(project):
    macros = """
        {% macro outer() %}{{ inner() }}{% endmacro %}
        {% macro inner() %}
        é {{ run_query('select nothing') }}
        {% endmacro %}
    """
    project.write(MIXED | {"macros/m.sql": macros, "models/a.sql": "select\n  {{ outer() }}"})
    output = project.run("run -s a broken", code=1).output
    lines = [line.strip() for line in output.splitlines()]
    start = lines.index("at macros/m.sql:3:6")
    assert lines[start + 1 : start + 6] == [
        "3 | é {{ run_query('select nothing') }}",
        "|      ^",
        "in macro run_query, called at macros/m.sql:3:6",
        "in macro inner, called at macros/m.sql:1:23",
        "in macro outer, called at models/a.sql:2:6",
    ]
    assert "<built-in>" not in output


def test_quiet_prints_only_errors(project):
    project.write(MIXED)
    assert project.run("build -q -s people fine --exclude not_in_lima").output == ""
    assert "nowhere" in project.run("build -q -s broken", code=1).output


def test_the_log_has_each_statement_and_the_cache(project):
    project.write({"models/a.sql": "select 'marker' as id"}).run("run")
    assert "select 'marker' as id" in project.log
    assert "SQL status: OK in 0." in project.log
    assert "Relation cache: found 0 relations in warehouse.analytics" in project.log
    assert (
        "select 'marker'"
        in project.run("run --debug --log-level-file none --log-path other").output
    )
    assert not (project.path / "other").exists()


def test_a_full_log_is_rotated(project):
    for _ in range(2):
        project.run("parse --log-file-max-bytes 10")
    logs = [path.read_text() for path in project.path.glob("logs/dbt.log*")]
    assert sorted(text.count("Running with") for text in logs)[-2:] == [1, 1]


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_secret_reaches_no_output_log_or_artifact(project, log_format):
    secret = 'sw"ordfish'
    project.env = {"DBT_ENV_SECRET_KEY": secret}
    project.write(
        {
            "models/a.sql": "{{ log(var('key'), true) }} "
            "select cast('{{ var('key') }}' as integer) as id",
            "tests/t.sql": "select '{{ var('key') }}' as leaked",
        }
    )
    words = ["build", "--debug", "--log-format", log_format, "--vars", json.dumps({"key": secret})]
    outcome = project.configure(models={"+materialized": "table"}).run(*words, code=1)
    assert "ordfish" not in outcome.output + project.log + project.read("target/run_results.json")


def test_a_secret_var_reaches_no_file(project):
    model = """
        {% set key = var('DBT_ENV_SECRET_K') %}
        {{ config(meta={'key': key}, pre_hook="-- " ~ key) }}
        select 1 as id -- {{ key }}
    """
    project.set_profile(path=":memory:").write({"models/a.sql": model})
    for command in ["ls --output json", "docs generate", "build --log-format json --debug"]:
        output = project.run(f"{command} --vars '{{DBT_ENV_SECRET_K: swordfish}}'").output
        files = [path.read_text() for path in project.path.rglob("*") if path.is_file()]
        assert not any("swordfish" in text for text in [output, *files])


def events_by_node(lines):
    """The fields that say the same on every run."""
    found = {}
    for event in map(json.loads, lines):
        info, data = event["info"], event["data"]
        if "node_info" not in data or info["name"] not in WATCHED:
            continue
        node = data["node_info"]
        steady = {key: value for key, value in node.items() if not key.endswith("_at")}
        if info["name"] == "NodeFinished":
            fields = [steady, data["run_result"]["status"], data["run_result"]["num_failures"]]
        else:
            fields = [node["node_relation"], data.get("num_failures"), data.get("relation")]
        found[node["unique_id"], info["name"]] = [
            info["code"],
            info["level"],
            sorted(info),
            *fields,
        ]
    return found


WATCHED = {
    "CatchableExceptionOnRun",
    "JinjaLogInfo",
    "NodeStart",
    "NodeFinished",
    "LogStartLine",
    "LogModelResult",
    "LogSeedResult",
    "LogTestResult",
    "SkippingDetails",
}


def test_json_events_are_those_of_dbt(make_project):
    theirs, ours = make_project(MIXED), make_project(MIXED)
    run_dbt_commands(theirs.path, [["build", "--log-format-file=json", "--log-path=events"]])
    lines = ours.run("build --log-format json --log-level debug", code=1).stdout.splitlines()
    assert events_by_node(lines) == events_by_node(theirs.read("events/dbt.log").splitlines())
    ids = {json.loads(line)["info"]["invocation_id"] for line in lines}
    assert ids == {ours.manifest["metadata"]["invocation_id"]}


def test_a_terminal_shows_what_is_running_and_ctrl_c_stops_it(project):
    reader, writer = pty.openpty()
    with project.write(SLOW).start("run", stdout=writer, env={"TERM": "xterm"}) as process:
        os.close(writer)
        try:
            shown = b""
            while b"0 of 1 done; running slow" not in shown:
                shown += os.read(reader, 4096)
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=20) == 2
        finally:
            process.kill()
            os.close(reader)
    assert b"START" not in shown
    assert "slow" not in project.relations()


def test_failed_rows_can_be_kept_out_of_the_output(project):
    project.write({"tests/t.sql": "select reverse('moc.elpmaxe@nna') as email"})
    assert "ann@example.com" not in project.run("test --no-show-failed-rows", code=1).output
    assert "ann@example.com" not in project.log
    assert "ann@example.com" in project.run("test", code=1).output


@pytest.mark.engines("duckdb", "postgres")
def test_a_models_last_semicolon_is_named(project):
    project.write({"models/a.sql": "{{ config(materialized='table') }} select 1 as id;"})
    assert 'near ";"' in project.run("run", code=1).output
