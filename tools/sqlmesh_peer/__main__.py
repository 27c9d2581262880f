"""Runs SQLMesh and plait on the same projects, and compares their tables after each step."""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tools.postgres_server import PostgresServer, postgres_server
from tools.sqlmesh_peer.scenario import (
    PROJECT,
    Site,
    Step,
    act_with_plait,
    differences,
    new_site,
    play,
)

INIT_SCENARIO = [
    {"name": "backfill", "at": "2020-01-05 01:00:00"},
    {"name": "missed days", "at": "2020-01-09 01:00:00"},
    {
        "name": "restatement",
        "at": "2020-01-09 02:00:00",
        "restate": {
            "model": "sqlmesh_example.incremental_model",
            "start": "2020-01-03",
            "end": "2020-01-05",
        },
    },
    {
        "name": "new seed",
        "at": "2020-01-09 03:00:00",
        "edit": {"file": "seeds/seed_data.csv", "old": "3,3,", "new": "3,4,"},
    },
]


def make_init_project(environment: Path, folder: Path, engine: str) -> Path:
    """What `sqlmesh init` makes, with an earlier start and a database that can be reached."""
    folder.mkdir()
    Site(folder, None, "").run(environment / "bin/sqlmesh", "init", engine)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    config["model_defaults"]["start"] = "2020-01-01"
    text = yaml.safe_dump(config | {"gateways": {engine: {"connection": "CONNECTION"}}})
    own = (PROJECT / "config.yaml").read_text().split(f"  {engine}:\n    connection:")[1]
    connection = own.split("\n  postgres:")[0].split("\n    variables:")[0]
    (folder / "config.yaml").write_text(text.replace(" CONNECTION", connection))
    (folder / "scenario.yml").write_text(yaml.safe_dump(INIT_SCENARIO))
    return folder


def compare(
    environment: Path, project: Path, server: PostgresServer | None, record: Path | None
) -> bool:
    def act_with_sqlmesh(site: Site, step: Step) -> dict[str, int]:
        site.run(
            environment / "bin/python",
            "-P",
            Path(__file__).with_name("drive.py"),
            json.dumps(step, default=str),
        )
        return dict(json.loads((site.folder / "audits.json").read_text()))

    with new_site(project, server) as site:
        expected = play(site, act_with_sqlmesh)
    if record:
        record.parent.mkdir(exist_ok=True)
        record.write_text(yaml.safe_dump(expected, sort_keys=False, width=10_000))
    with new_site(project, server) as site:
        found = differences(expected, play(site, act_with_plait))
    first = next(iter(expected.values()))
    print(
        f"{project.name} on {'postgres' if server else 'duckdb'}: {len(first['tables'])} tables, "
        f"{len(first['audits'])} audits, {len(expected)} steps, {len(found)} differences",
        *found,
        sep="\n",
    )
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="a Python environment that has sqlmesh")
    parser.add_argument("--engine", choices=["duckdb", "postgres"], action="append")
    parser.add_argument("--project", choices=["init", "ours"], action="append")
    parser.add_argument(
        "--record", action="store_true", help="keep SQLMesh's results for the tests"
    )
    arguments = parser.parse_args()
    agree = []
    with postgres_server() as postgres:
        for engine in arguments.engine or ["duckdb", "postgres"]:
            server = postgres if engine == "postgres" else None
            for name in arguments.project or ["init", "ours"]:
                with TemporaryDirectory() as folder:
                    is_ours = name == "ours"
                    project = (
                        PROJECT
                        if is_ours
                        else make_init_project(arguments.environment, Path(folder) / name, engine)
                    )
                    record = (
                        PROJECT / f"recorded/{engine}.yml" if arguments.record and is_ours else None
                    )
                    agree.append(compare(arguments.environment, project, server, record))
    return 0 if all(agree) else 1


if __name__ == "__main__":
    sys.exit(main())
