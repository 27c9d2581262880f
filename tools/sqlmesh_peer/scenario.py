"""Takes a SQLMesh project through the steps of its scenario.yml, and reads what each leaves."""

import datetime
import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import yaml

from tools.postgres_server import PASSWORD, PostgresServer
from tools.project_copy import (
    NO_EXTENSION_DOWNLOADS,
    OFFLINE_ENVIRONMENT,
    REPOSITORY,
    default_plait,
)

PROJECT = REPOSITORY / "tests/projects/sqlmesh"
SIGNIFICANT_DIGITS = 13
# SQLMesh may have an older DuckDB.
OLDER_FORMAT = {"storage_compatibility_version": "v1.0.0"}

Step = dict[str, Any]
Tables = dict[str, dict[str, Any]]
# `tables` has each table's columns and sorted rows, and `audits` each one's count of failing rows.
Outcome = dict[str, Any]


@dataclass(frozen=True)
class Site:
    """A copy of a project, with a database of its own."""

    folder: Path
    server: PostgresServer | None
    database: str

    def run(self, *command: str | Path) -> str:
        variables = {
            "SHOP_ENGINE": "postgres" if self.server else "duckdb",
            "SHOP_PORT": str(self.server.port if self.server else 0),
            "SHOP_PASSWORD": PASSWORD,
            "SHOP_DATABASE": self.database or "unused",
            "MAX_FORK_WORKERS": "1",
            "SQLMESH_HOME": str(self.folder / ".home"),
            "SQLMESH__DISABLE_ANONYMIZED_ANALYTICS": "true",
        }
        environment = os.environ | OFFLINE_ENVIRONMENT | variables
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    @contextmanager
    def connect(self) -> Iterator[Callable[[str], list[tuple[Any, ...]]]]:
        if server := self.server:
            yield lambda sql: server.query(self.database, sql)
            return
        path = self.folder / ("db.db" if (self.folder / "db.db").exists() else "warehouse.duckdb")
        with duckdb.connect(path, config={**NO_EXTENSION_DOWNLOADS, **OLDER_FORMAT}) as connection:
            connection.execute("set timezone = 'UTC'")
            yield lambda sql: connection.execute(sql).fetchall()


@contextmanager
def new_site(project: Path, server: PostgresServer | None) -> Iterator[Site]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="plait-sqlmesh-"))) / "project"
        shutil.copytree(project, folder)
        yield Site(folder, server, stack.enter_context(server.scratch_database()) if server else "")


def spell(cell: object) -> str:
    """The same for equal numbers, whatever their types."""
    if isinstance(cell, datetime.datetime) and cell.tzinfo is not None:
        return str(cell.astimezone(datetime.UTC))
    if isinstance(cell, int | float | Decimal) and not isinstance(cell, bool):
        return f"{float(cell):.{SIGNIFICANT_DIGITS}g}"
    return repr(cell) if isinstance(cell, str) else str(cell)


def read_tables(site: Site) -> Tables:
    tables: Tables = {}
    with site.connect() as query:
        for schema, name, column in query(
            "select table_schema, table_name, column_name from information_schema.columns "
            "where table_schema not in ('raw', 'sqlmesh', 'information_schema', 'pg_catalog') "
            "and strpos(table_schema, '__') = 0 order by 1, 2, ordinal_position"
        ):
            tables.setdefault(f"{schema}.{name}", {"columns": []})["columns"].append(column)
        for name, table in tables.items():
            table["rows"] = sorted(
                " | ".join(map(spell, row)) for row in query(f"select * from {name}")
            )
    return tables


def play(site: Site, act: Callable[[Site, Step], dict[str, int]]) -> dict[str, Outcome]:
    """By step, with the tables that it changed. Only the first has the audits."""
    outcomes: dict[str, Outcome] = {}
    before: Tables = {}
    for step in yaml.safe_load((site.folder / "scenario.yml").read_text()):
        if "sql" in step:
            with site.connect() as query:
                query(step["sql"])
        if edit := step.get("edit"):
            file = site.folder / edit["file"]
            file.write_text(file.read_text().replace(edit["old"], edit["new"]))
        audits = act(site, step)
        tables = read_tables(site)
        changed = {name: table for name, table in tables.items() if before.get(name) != table}
        outcomes[step["name"]] = {"tables": changed, "audits": {} if outcomes else audits}
        before = tables
    return outcomes


def act_with_plait(site: Site, step: Step) -> dict[str, int]:
    command = ["apply"]
    if wanted := step.get("restate"):
        command = [
            "restate",
            "-s",
            wanted["model"],
            "--start",
            str(wanted["start"]),
            "--end",
            str(wanted["end"]),
        ]
    site.run(default_plait(), *command, "--yes", "--execution-time", str(step["at"]))
    return audit_counts(site)


def audit_counts(site: Site) -> dict[str, int]:
    """By model, audit and its place among the model's audits of that name."""
    nodes = json.loads((site.folder / "target/manifest.json").read_text())["nodes"]
    results = json.loads((site.folder / "target/run_results.json").read_text())["results"]
    failures = {result["unique_id"]: result["failures"] for result in results}
    counts: dict[str, int] = {}
    for unique_id, node in nodes.items():
        if node["resource_type"] == "test" and unique_id in failures:
            model = nodes[node["config"]["sqlmesh"]["audited"]]
            audit = node["name"].removesuffix("_" + model["name"].replace(".", "_"))
            key = f"{model['schema']}.{model['alias']} {audit} "
            counts[key + str(sum(name.startswith(key) for name in counts) + 1)] = failures[
                unique_id
            ]
    return counts


def differences(expected: dict[str, Outcome], actual: dict[str, Outcome]) -> list[str]:
    return [
        f"{step}: {name}\n  sqlmesh: {outcome[part].get(name)}\n"
        f"  plait:   {actual[step][part].get(name)}"
        for step, outcome in expected.items()
        for part in outcome
        for name in sorted(outcome[part].keys() | actual[step][part].keys())
        if outcome[part].get(name) != actual[step][part].get(name)
    ]
