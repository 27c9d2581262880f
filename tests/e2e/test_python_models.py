"""Python models on DuckDB."""

import signal
import time

import pytest

from tools.compare.manifests import manifest_differences
from tools.dbt_session import run_dbt_commands

NUMBERS = {"models/numbers.sql": "select * from (values (1, 'a'), (2, 'b')) as t(id, letter)"}
CHAIN = NUMBERS | {
    "seeds/rates.csv": "id,rate\n1,10\n2,20\n",
    "models/doubled.py": """
        def model(dbt, session):
            dbt.config(materialized="table", factor=2, meta={"unit": "kg"})
            factor, unit = dbt.config.get("factor"), dbt.config.meta_get("unit")
            absent = dbt.config.get("absent", "none given")
            joined = dbt.ref("numbers").join(dbt.ref("shop", "rates"), "id")
            return joined.select(
                f"id, rate * {factor} as amount, '{unit}' as unit, '{absent}' as note, "
                f"'{dbt.this}' as name, '{dbt.this.identifier}' as identifier"
            )
    """,
    "models/total.sql": "select sum(amount) as amount from {{ ref('doubled') }}",
    "models/growing.py": """
        def model(dbt, session):
            dbt.config(materialized="incremental", unique_key="id")
            if dbt.is_incremental:
                return session.sql(f"select max(id) + 1 as id, 'new' as letter from {dbt.this}")
            return dbt.ref("numbers")
    """,
    "models/own_table.py": """
        def model(dbt, session):
            session.execute("create temp table scratch as select 7 as id")
            return session.table("scratch").union(dbt.source("raw", "rates").select("id"))
    """,
    "models/properties.yml": """
        sources: [{name: raw, schema: analytics, tables: [{name: rates}]}]
        models: [{name: doubled, columns: [{name: id, data_tests: [unique]}]}]
    """,
}


def returning(expression, before=""):
    return f"def model(dbt, session):\n    {before}\n    return {expression}\n"


def test_python_models_give_the_tables_that_dbt_gives(make_project):
    theirs, ours = make_project(CHAIN), make_project(CHAIN)
    commands = [
        [*words.split(), "--no-write-json"] for words in ["seed", "build", "run -s growing"]
    ]
    assert all(answer["success"] for answer in run_dbt_commands(theirs.path, commands))
    for command in commands:
        ours.run(*command)
    assert ours.relations() == theirs.relations()
    for name in theirs.relations():
        assert (ours.columns(name), ours.rows(name)) == (theirs.columns(name), theirs.rows(name))
    ours.run("parse")
    differences = manifest_differences(theirs.manifest, ours.manifest)
    assert [each.kind for each in differences] == ["manifest seed.root_path"]


@pytest.mark.parametrize(
    ("library", "frame"),
    [
        ("pandas", "dbt.ref('numbers').df()"),
        ("pyarrow", "dbt.ref('numbers').to_arrow_table()"),
        ("pyarrow", "dbt.ref('numbers').to_arrow_reader(1)"),
    ],
)
def test_a_model_may_return_a_data_frame(project, library, frame):
    pytest.importorskip(library)
    project.write(NUMBERS | {"models/copied.py": returning(frame)}).run("run")
    assert project.rows("copied") == [(1, "a"), (2, "b")]


def test_models_share_a_database_in_memory_with_its_settings(project):
    project.set_profile(path=":memory:", settings={"TimeZone": "Asia/Tokyo"})
    zone = """dbt.ref('numbers').select("current_setting('TimeZone') as zone")"""
    project.write(NUMBERS | {f"models/zone_{n}.py": returning(zone) for n in range(6)})
    project.write({"tests/t.sql": "from {{ ref('zone_0') }} where zone != 'Asia/Tokyo'"})
    assert project.run("build").statuses["t"] == "pass"


def test_a_model_imports_from_module_paths_and_may_use_asyncio(project):
    project.set_profile(module_paths=["lib"])
    body = "import asyncio, helper; n = asyncio.get_event_loop().run_until_complete(helper.n())"
    project.write(
        {
            "lib/helper.py": "async def n():\n    return 5\n",
            "models/a.py": returning("session.sql(f'select {n} as id')", body),
        }
    ).run("run")
    assert project.rows("a") == [(5,)]


def test_an_external_model_writes_its_file(project):
    settings = "dbt.config(materialized='external', location='out.csv')"
    project.write(NUMBERS | {"models/out.py": returning("dbt.ref('numbers')", settings)}).run("run")
    assert project.read("out.csv").split() == ["id,letter", "1,a", "2,b"]


@pytest.mark.parametrize(
    ("code", "cause", "place"),
    [
        ("\n\n" + returning("1 / 0"), "ZeroDivisionError", "models/a.py:4"),
        (returning("None"), "returned None", "models/a.py"),
        (returning("exit(3)"), "SystemExit", "models/a.py:3"),
        (returning("session.sql('from nowhere')"), "nowhere does not exist", "models/a.py:3"),
        (returning("1", "if if:"), "SyntaxError", "models/a.py:2"),
    ],
)
def test_a_failure_names_its_line_and_keeps_the_old_table(project, code, cause, place):
    project.write(NUMBERS | {"models/a.py": returning("session.sql('select 1 as id')")}).run("run")
    outcome = project.write({"models/a.py": code}).run("run", code=1)
    assert outcome.statuses == {"a": "error", "numbers": "success"}
    assert cause in outcome.output
    assert place in outcome.output
    assert project.relations() == {"a": "table", "numbers": "view"}
    assert project.rows("a") == [(1,)]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def other(dbt, session):\n    return 1\n", "exactly one function named model"),
        (returning("dbt.ref(name)"), "only literal values"),
        (returning("'{{ this }}'"), "No jinja"),
    ],
)
def test_what_dbt_cannot_parse_is_refused(project, code, cause):
    output = project.write({"models/a.py": code}).run("parse", code=2).output
    assert cause in output
    assert "models/a.py:" in output


@pytest.mark.engines("postgres")
def test_postgres_refuses_a_python_model(project):
    output = project.write({"models/a.py": returning("1")}).run("run", code=1).output
    assert "python" in output.lower()
    assert project.relations() == {}


def test_what_a_model_prints_is_an_event_with_secrets_masked(project):
    body = "import os; print('key', os.environ['DBT_ENV_SECRET_KEY'])"
    project.write({"models/a.py": returning("session.sql('select 1 as id')", body)})
    outcome = project.run("run --log-format json", env={"DBT_ENV_SECRET_KEY": "swordfish"})
    assert '"msg":"key *****"' in outcome.stdout
    assert "swordfish" not in outcome.output + project.log


@pytest.mark.parametrize(
    "work",
    [
        "[time.sleep(0.01) for _ in range(10**5)]",
        "session.sql('select sum(range % 7) from range(10000000000000)').fetchall()",
    ],
)
def test_ctrl_c_stops_a_model(project, work):
    project.write({"models/a.py": returning(work, "import time; open('started', 'w').close()")})
    with project.start("run") as process:
        try:
            while not (project.path / "started").exists():
                assert process.poll() is None
                time.sleep(0.05)
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 2
        finally:
            process.kill()
    assert project.relations() == {}
