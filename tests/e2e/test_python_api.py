"""PlaitRunner, beside dbtRunner. Each script runs in a process of its own."""

import json
import os
import subprocess
import sys
import textwrap

from tools.project_copy import OFFLINE_ENVIRONMENT, REPOSITORY, default_plait

PLAIT = "from plait.api import PlaitRunner as Runner"
DBT = "from dbt.cli.main import dbtRunner as Runner"
FILES = {
    "seeds/people.csv": "id\n1\n1\n",
    "models/fine.sql": "{{ config(tags=['t']) }} select {{ var('n', 1) }} as id",
    "models/broken.sql": "select nothing from nowhere",
    "models/properties.yml": """
        seeds: [{name: people, columns: [{name: id, data_tests: [unique]}]}]
        sources:
          - name: raw
            schema: analytics
            config: {loaded_at_field: now(), freshness: {warn_after: {count: 1, period: day}}}
            tables: [{name: fine}]
    """,
}


def answers(project, runner, script):
    """What the script appended to `seen`."""
    code = [runner, "import json", "seen = []", textwrap.dedent(script)]
    environment = os.environ | OFFLINE_ENVIRONMENT
    if "PLAIT" in os.environ:  # An installed program's own Python has the package.
        python = default_plait().read_text().splitlines()[0].removeprefix("#!")
    if (library := default_plait().parents[1] / "libplait.so").exists():
        python = sys.executable
        environment |= {"PLAIT_LIBRARY": str(library), "PYTHONPATH": str(REPOSITORY / "python")}
    finished = subprocess.run(
        [
            sys.executable if runner == DBT else python,
            "-c",
            "\n".join([*code, "json.dump(seen, open('seen.json', 'w'))"]),
        ],
        cwd=project.path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return json.loads(project.read("seen.json"))


def test_a_script_for_dbt_gets_the_same_answers(make_project):
    script = """
        events = []
        runner = Runner(callbacks=[events.append])
        built = runner.invoke(["build"])
        seen.append([built.success, built.exception, built.result.args["which"]])
        seen.append(sorted(
            [r.node.unique_id, r.node.config.materialized, str(r.status), r.failures]
            for r in built.result
        ))
        seen.append(sorted(
            [e.data.node_info.unique_id, e.data.node_info.node_status]
            for e in events if e.info.name == "NodeFinished"
        ))
        manifest = runner.invoke(["parse"]).result
        seen.append([sorted(manifest.nodes), manifest.nodes["model.shop.fine"].tags])
        seen.append([sorted(manifest.sources), manifest.metadata.project_name])
        seen.append(manifest.macros["macro.dbt.run_query"].name)
        seen.append(Runner(manifest=manifest).invoke(["ls"], select=["tag:t"]).result)
        seen.append(runner.invoke(["ls", "-s", "nobody"]).result)
        compiled = runner.invoke(["compile", "-s", "fine"], vars={"n": 5}, full_refresh=False)
        seen.append(compiled.result[0].node.compiled_code)
        shown = runner.invoke(["show", "--inline", "select 3 as id"]).result[0].agate_table
        seen.append([list(shown.column_names), [list(row) for row in shown.rows]])
        catalog = runner.invoke(["docs", "generate"]).result
        seen.append(catalog.nodes["model.shop.fine"].columns["id"].type)
        fresh = runner.invoke(["source", "freshness"]).result
        seen.append([[r.node.name, str(r.status), abs(r.age) < 60] for r in fresh.results])
        for words in [["nonsense"], ["run", "--target", "absent"], ["clean"]]:
            outcome = runner.invoke(words)
            seen.append([outcome.success, outcome.result, outcome.exception is None])
    """
    assert answers(make_project(FILES), PLAIT, script) == answers(make_project(FILES), DBT, script)


def test_each_command_sees_the_files_and_frees_the_database(project):
    script = """
        import duckdb
        for n in range(3):
            body = f"def model(dbt, session): return session.sql('select {n}')"
            open("models/a.py", "w").write(body)
            assert Runner().invoke(["run", "-s", "a" if n else "a fine"]).success
            assert Runner().invoke(["run", "-s", "fine"]).success
            with duckdb.connect("warehouse.duckdb") as database:
                seen.append(database.sql("from analytics.a").fetchall()[0][0])
    """
    assert answers(project.write(FILES), PLAIT, script) == [0, 1, 2]


def test_errors_are_returned_not_raised(project):
    script = """
        import duckdb
        seen.append(repr(Runner(callbacks=[lambda event: 1 / 0]).invoke(["parse"]).exception))
        nested = Runner(callbacks=[lambda event: seen.append(Runner().invoke(["ls"]).success)])
        seen.append(str(nested.invoke(["parse"]).exception))
        with duckdb.connect("warehouse.duckdb"):
            seen.append(str(Runner().invoke(["run"]).exception))
        open("models/bad.sql", "w").write("select {{ ref('absent') }}")
        seen.append(str(Runner().invoke(["parse"]).exception))
    """
    in_callback, nested, held, unparsed = answers(project.write(FILES), PLAIT, script)
    assert "ZeroDivisionError" in in_callback
    assert "within another" in nested
    assert "already open in this process" in held
    assert "models/bad.sql:1" in unparsed
