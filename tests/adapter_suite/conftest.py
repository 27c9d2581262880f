"""Runs the suite's cases with one program on one engine, noting each outcome as it ends."""

import json
import os
from pathlib import Path

import dbt.tests.util
import pytest

from tests.adapter_suite.plait_runner import PlaitRunner
from tools.postgres_server import postgres_server
from tools.project_copy import NO_EXTENSION_DOWNLOADS

ROLES = ("dbt_test_user_1", "dbt_test_user_2", "dbt_test_user_3")


def pytest_addoption(parser):
    parser.addoption("--program", choices=["dbt-core", "plait"], required=True)
    parser.addoption("--engine", choices=["duckdb", "postgres"], required=True)
    parser.addoption("--outcomes", type=Path, required=True, help="the folder for outcome files")


def outcome_file(config, program):
    return config.option.outcomes / f"{program}-{config.option.engine}.jsonl"


def read_outcomes(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return {entry["case"]: entry for entry in map(json.loads, lines)}


def case_name(item):
    return item.nodeid.split("::", 1)[1].removeprefix("Test_")


def pytest_collection_modifyitems(config, items):
    """dbt-core runs the classes that it has not yet run; plait, all but those that dbt fails."""
    baseline = read_outcomes(outcome_file(config, "dbt-core"))
    if config.option.program == "plait":
        failed = {case for case, entry in baseline.items() if not entry["passed"]}
        chosen = {item.cls for item in items if case_name(item) not in failed}
    else:
        chosen = {item.cls for item in items if case_name(item) not in baseline}
    items[:] = [item for item in items if item.cls in chosen]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call" or (call.when == "setup" and not report.passed):
        entry = {"case": case_name(item), "passed": report.passed}
        if call.excinfo:
            entry |= {"reason": call.excinfo.exconly(), "detail": report.longreprtext}
            entry["output"] = report.capstdout[-4000:]
        with outcome_file(item.config, item.config.option.program).open("a") as file:
            print(json.dumps(entry), file=file)
    return report


def pytest_terminal_summary(terminalreporter, config):
    if config.option.program != "plait":
        return
    baseline = read_outcomes(outcome_file(config, "dbt-core"))
    outcomes = read_outcomes(outcome_file(config, "plait"))
    counted = [case for case, entry in baseline.items() if entry["passed"]]
    missed = [case for case in counted if not outcomes.get(case, {}).get("passed")]
    for case in missed:
        reason = outcomes.get(case, {}).get("reason", "not run")
        terminalreporter.write_line(f"{case}: {' '.join(reason.split())[:160]}")
    terminalreporter.write_line(
        f"{config.option.engine}: plait passes {len(counted) - len(missed)} of the {len(counted)} "
        f"cases that dbt-core passes, out of {len(baseline)}"
    )


@pytest.fixture(scope="session", autouse=True)
def program(pytestconfig):
    if pytestconfig.option.program == "plait":
        dbt.tests.util.dbtRunner = PlaitRunner


@pytest.fixture(scope="session")
def postgres_target():
    with postgres_server() as server, server.scratch_database() as database:
        for role in ROLES:
            os.environ[role.upper()] = role
            if not server.query(database, f"select from pg_roles where rolname = '{role}'"):
                server.query(database, f"create role {role}")
        yield server.profile(database)


@pytest.fixture(scope="class")
def dbt_profile_target(request, tmp_path_factory):
    if request.config.option.engine == "postgres":
        return request.getfixturevalue("postgres_target") | {"threads": 4}
    path = tmp_path_factory.mktemp("database") / "dbt.duckdb"
    return {
        "type": "duckdb",
        "path": str(path),
        "threads": 4,
        "config_options": dict(NO_EXTENSION_DOWNLOADS),
    }


@pytest.fixture(scope="class")
def test_data_dir(request):
    return str(request.cls.suite_folder / "data")


@pytest.fixture(scope="class")
def logs_dir(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = str(tmp_path_factory.mktemp("logs"))
        patch.setenv("DBT_LOG_PATH", folder)
        yield folder
