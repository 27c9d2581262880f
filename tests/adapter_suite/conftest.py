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
    parser.addoption("--missed-only", action="store_true", help="skip what plait has passed")


def outcome_file(config, program):
    return config.option.outcomes / f"{program}-{config.option.engine}.jsonl"


def read_outcomes(path):
    lines = path.read_text().splitlines() if path.exists() else []
    return {entry["case"]: entry for entry in map(json.loads, lines)}


def case_name(item):
    return item.nodeid.split("::", 1)[1].removeprefix("Test_")


def pytest_collection_modifyitems(config, items):
    """Whole classes are chosen, since their cases build on each other."""
    ours = read_outcomes(outcome_file(config, "plait"))
    baseline = read_outcomes(outcome_file(config, "dbt-core"))

    def is_wanted(case):
        if config.option.missed_only and ours.get(case, {}).get("passed"):
            return False
        if config.option.program == "dbt-core":
            return case not in baseline
        return baseline.get(case, {}).get("passed", True)

    chosen = {item.cls for item in items if is_wanted(case_name(item))}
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
    baseline = read_outcomes(outcome_file(config, "dbt-core"))
    ours = read_outcomes(outcome_file(config, "plait"))
    # Where dbt-core has not run a case, it is taken to pass.
    counted = [case for case in ours if baseline.get(case, {}).get("passed", True)]
    missed = [case for case in counted if not ours[case]["passed"]]
    for case in missed:
        terminalreporter.write_line(f"{case}: {' '.join(ours[case]['reason'].split())[:160]}")
    terminalreporter.write_line(
        f"{config.option.engine}: plait passes {len(counted) - len(missed)} of the {len(counted)} "
        f"cases that dbt-core does not fail. Of all {len(ours)}, dbt-core has run {len(baseline)}."
    )


@pytest.fixture(scope="session", autouse=True)
def program(pytestconfig):
    if pytestconfig.option.program == "plait":
        dbt.tests.util.dbtRunner = PlaitRunner


@pytest.fixture(scope="session")
def postgres_target():
    """The cases expect these names. Each class has a schema of its own."""
    with postgres_server() as server:
        roles = {name for (name,) in server.query("postgres", "select rolname from pg_roles")}
        for role in set(ROLES) - roles:
            server.query("postgres", f"create role {role}")
        if "root" not in roles:
            server.query("postgres", "create role root login")
        if not server.query("postgres", "select 1 from pg_database where datname = 'dbt'"):
            server.query("postgres", "create database dbt owner root")
        os.environ.update({role.upper(): role for role in ROLES})
        yield server.profile("dbt") | {"user": "root"}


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


# The suite derives the next three from the file of the running class, which here is one for all.
@pytest.fixture(scope="class")
def test_data_dir(request):
    return str(request.cls.suite_file.parent / "data")


@pytest.fixture(scope="class")
def unique_schema(request, prefix):
    return f"{prefix}_{request.cls.suite_file.stem[:24]}"


@pytest.fixture(scope="class")
def project_setup(request, project_setup):
    project_setup.test_dir = str(request.cls.suite_file.parent)
    return project_setup


@pytest.fixture(scope="class")
def logs_dir(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = str(tmp_path_factory.mktemp("logs"))
        patch.setenv("DBT_LOG_PATH", folder)
        yield folder
