"""A private copy of a dbt project, with a profile that reaches only a scratch database."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from tools.postgres_server import PostgresServer

REPOSITORY = Path(__file__).resolve().parent.parent
OFFLINE_ENVIRONMENT = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "NO_COLOR": "1",
    "TZ": "UTC",
}
NO_EXTENSION_DOWNLOADS = {"autoinstall_known_extensions": False}


def default_plait() -> Path:
    return Path(os.environ.get("PLAIT", REPOSITORY / "build/dev/bin/plait")).absolute()


def read_yaml(path: Path) -> dict[str, Any]:
    return (yaml.safe_load(path.read_bytes()) or {}) if path.exists() else {}


@dataclass(frozen=True)
class ProjectCopy:
    root: Path
    folder: Path  # Holds dbt_project.yml; `root` or below it.
    output: dict[str, Any]  # The profile's only target.
    server: PostgresServer | None

    def environment(self) -> dict[str, str]:
        own = {"DBT_PROFILES_DIR": str(self.folder)}
        settings = read_yaml(self.folder / "dbt_project.yml")
        # The project may have sent these anywhere, even out of the copy.
        for name, usual in {"target": "target", "log": "logs"}.items():
            if settings.get(f"{name}-path", usual) != usual:
                own[f"DBT_{name.upper()}_PATH"] = usual
        return {**os.environ, **OFFLINE_ENVIRONMENT, **own}


def _own_target(project: Path, profile_name: str, engine: str) -> tuple[str, dict[str, Any]]:
    """The project's own target for this engine, whose schema and settings are worth keeping."""
    profile = read_yaml(project / "profiles.yml").get(profile_name, {})
    outputs = profile.get("outputs", {})
    for name in [profile.get("target"), *outputs]:
        if outputs.get(name, {}).get("type") == engine:
            return name, dict(outputs[name])
    return engine, {"schema": "analytics", "threads": 4}


def _local_duckdb(output: dict[str, Any]) -> dict[str, Any]:
    path = Path(output.get("path", ""))
    return {
        "type": "duckdb",
        "path": path.name if path.suffix in (".duckdb", ".db") else "warehouse.duckdb",
        "config_options": output.get("config_options", {}) | NO_EXTENSION_DOWNLOADS,
    }


@contextmanager
def project_copy(
    project: Path, server: PostgresServer | None = None, copy_from: str = "."
) -> Iterator[ProjectCopy]:
    """On PostgreSQL if there is a server, else on DuckDB.

    `copy_from` is the folder to copy, for a project whose paths reach outside its own.
    """
    project = project.resolve()
    source = (project / copy_from).resolve()
    profile_name = read_yaml(project / "dbt_project.yml")["profile"]
    target, output = _own_target(project, profile_name, "postgres" if server else "duckdb")

    def earlier_output(folder: str, _names: list[str]) -> list[str]:
        left_behind = ["target", "logs", ".git", ".plait", output.get("path", "")]
        return left_behind if Path(folder) == project else []

    with ExitStack() as stack:
        root = Path(stack.enter_context(TemporaryDirectory(prefix="plait-copy-"))).resolve()
        if server:
            for alias in ("database", "pass"):
                output.pop(alias, None)
            output |= server.profile(stack.enter_context(server.scratch_database()))
        else:
            output |= _local_duckdb(output)
        shutil.copytree(
            source, root, dirs_exist_ok=True, ignore=earlier_output, ignore_dangling_symlinks=True
        )
        folder = root / project.relative_to(source)
        profiles = {profile_name: {"target": target, "outputs": {target: output}}}
        (folder / "profiles.yml").write_text(yaml.safe_dump(profiles))
        yield ProjectCopy(root, folder, output, server)
