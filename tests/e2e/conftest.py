"""Fixtures that make a dbt project, run plait on it and look at the result.

    def test_view(project):                          # on DuckDB
        project.write({"models/a.sql": "select 1 as id"})
        assert project.run("build").statuses == {"a": "success"}
        assert project.query("select id from analytics.a") == [(1,)]

`@pytest.mark.engines("duckdb", "postgres")` runs a test on each. The project is named `shop`, and
its schema is `analytics`. $PLAIT names the program to test.
"""

import json
import os
import shlex
import subprocess
import textwrap
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest
import yaml

from tools.postgres_server import postgres_server
from tools.project_copy import NO_EXTENSION_DOWNLOADS, OFFLINE_ENVIRONMENT, default_plait

TIMEOUT_SECONDS = 300


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str
    run_results: dict | None  # None unless this command wrote it.

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def results(self):
        """By the part of the unique id after the package: a test's has no hash here."""
        by_name = {}
        for result in self.run_results["results"] if self.run_results else []:
            kind, _package, *name = result["unique_id"].split(".")
            by_name[name[0] if kind == "test" else ".".join(name)] = result
        return by_name

    @property
    def statuses(self):
        return {name: result["status"] for name, result in self.results.items()}


class Project:
    def __init__(self, path, engine, server=None, database=None):
        self.path = path
        self.engine = engine
        self.server = server
        self.database = database or "warehouse"
        self.schema = "analytics"
        self.env = {}
        self.configure()
        self.set_profile()

    def write(self, files):
        """Text is dedented, bytes are kept, a dict or list becomes YAML and None deletes."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            elif isinstance(content, bytes):
                path.write_bytes(content)
            elif isinstance(content, str):
                path.write_bytes(textwrap.dedent(content).removeprefix("\n").encode())
            else:
                path.write_text(yaml.safe_dump(content, sort_keys=False))
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def configure(self, settings=None, **more):
        """Writes dbt_project.yml anew with these keys."""
        base = {"name": "shop", "version": "1.0.0", "profile": "shop"}
        return self.write({"dbt_project.yml": base | (settings or {}) | more})

    def set_profile(self, **keys):
        """Writes profiles.yml anew, with these keys added to its only target, `dev`."""
        if self.server:
            output = self.server.profile(self.database)
        else:
            output = {"type": "duckdb", "path": "warehouse.duckdb"}
            output["config_options"] = dict(NO_EXTENSION_DOWNLOADS)
        self.output = output | {"schema": self.schema, "threads": 4} | keys
        profile = {"target": "dev", "outputs": {"dev": self.output}}
        return self.write({"profiles.yml": {"shop": profile}})

    def start(self, *arguments, env=None, **options):
        """A running plait. A lone argument is split as a shell would."""
        words = shlex.split(arguments[0]) if len(arguments) == 1 else map(str, arguments)
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("DBT_")}
        defaults = {
            "cwd": self.path,
            "env": inherited | OFFLINE_ENVIRONMENT | self.env | (env or {}),
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
        }
        return subprocess.Popen([default_plait(), *words], **(defaults | options))

    def run(self, *arguments, code=0, env=None, **options):
        """Runs plait and checks its exit code, unless `code` is None."""
        earlier = self._run_results()
        with self.start(*arguments, env=env, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
            finally:
                process.kill()
        written = self._run_results()
        outcome = Outcome(
            process.returncode, stdout, stderr, None if written == earlier else written
        )
        assert code in (None, outcome.code), f"exit code {outcome.code}:\n{outcome.output}"
        return outcome

    def _run_results(self):
        exists = (self.path / "target/run_results.json").exists()
        return self.artifact("run_results.json") if exists else None

    def artifact(self, name):
        return json.loads(self.read(f"target/{name}"))

    @property
    def manifest(self):
        return self.artifact("manifest.json")

    @property
    def log(self):
        return self.read("logs/dbt.log")

    def query(self, sql):
        """Runs any statements, and gives the last one's rows."""
        if self.server:
            return self.server.query(self.database, sql)
        with duckdb.connect(self.path / self.output["path"], config=NO_EXTENSION_DOWNLOADS) as db:
            return db.execute("set timezone = 'UTC'").execute(sql).fetchall()

    def rows(self, name):
        """Of a relation in the project's schema, sorted by every column."""
        order = ", ".join(str(place + 1) for place in range(len(self.columns(name)) or 1))
        return self.query(f'select * from {self.schema}."{name}" order by {order}')

    def columns(self, name):
        """Each column's type in lower case, by name, in the relation's order."""
        return dict(
            self.query(
                "select column_name, lower(data_type) from information_schema.columns "
                f"where table_schema = '{self.schema}' and table_name = '{name}' "
                "order by ordinal_position"
            )
        )

    def relations(self):
        """`table` or `view`, by name, for the project's schema."""
        found = self.query(
            "select table_name, table_type from information_schema.tables "
            f"where table_schema = '{self.schema}'"
        )
        return {name: "view" if kind == "VIEW" else "table" for name, kind in found}


def pytest_generate_tests(metafunc):
    if marker := metafunc.definition.get_closest_marker("engines"):
        metafunc.parametrize("engine", marker.args)


@pytest.fixture
def engine():
    return "duckdb"


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture
def make_project(request, tmp_path_factory, engine):
    """Makes a project with a database of its own, from a dict of files."""
    with ExitStack() as stack:

        def make(files=None, engine=engine):
            path = Path(tmp_path_factory.mktemp("project"))
            if engine == "duckdb":
                return Project(path, engine).write(files or {})
            server = request.getfixturevalue("postgres")
            database = stack.enter_context(server.scratch_database())
            return Project(path, engine, server, database).write(files or {})

        yield make


@pytest.fixture
def project(make_project):
    return make_project()
