"""A copy of a project, with plait to run on it and its engine to ask."""

import json
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import psycopg2

from tools.compare.settings import Settings
from tools.project_copy import NO_EXTENSION_DOWNLOADS, ProjectCopy, read_yaml

# Gives the engine's complaint about a script, or None. Nothing that the script does is kept.
Judge = Callable[[str], str | None]


@dataclass(frozen=True)
class Subject:
    plait: Path
    copy: ProjectCopy
    settings: Settings

    def run(self, *arguments: str) -> str:
        return subprocess.run(
            [self.plait, *arguments],
            cwd=self.copy.folder,
            env=self.copy.environment() | self.settings.environment,
            capture_output=True,
            text=True,
            check=False,
        ).stdout

    def build(self) -> None:
        for step in self.settings.steps[1:]:
            self.run(*shlex.split(step))

    def export_sources(self, other: "Subject") -> None:
        """Gives another copy the columns of this one's sources."""
        self.run("cache", "export")
        if (exported := self.copy.folder / "source_schemas.yml").exists():
            shutil.move(exported, other.copy.folder)

    def model_options(self) -> list[str]:
        """The vars and exclusions of the last step that builds models."""
        steps = [shlex.split(step) for step in self.settings.steps]
        last = [words for words in steps if words[0] in ("run", "build")][-1]
        return [word for word in last[1:] if word != "--full-refresh"]

    def ask(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, *self.model_options(), "--output", "json"))

    def models(self) -> dict[str, Any]:
        """The manifest's entries, as the last command left them."""
        nodes = json.loads((self.copy.folder / "target/manifest.json").read_text())["nodes"]
        return {key: node for key, node in nodes.items() if node["resource_type"] == "model"}

    def results(self) -> Any:
        return json.loads((self.copy.folder / "target/run_results.json").read_text())["results"]

    def file_of(self, model: dict[str, Any]) -> Path:
        for settings in sorted(self.copy.folder.glob("dbt_packages/*/dbt_project.yml")):
            if _project_name(settings) == model["package_name"]:
                return Path(settings.parent / model["original_file_path"])
        return Path(self.copy.folder / model["original_file_path"])

    @contextmanager
    def judge(self) -> Iterator[Judge]:
        if self.copy.server:
            connection: Any = self.copy.server.connect(self.copy.output["dbname"])
        else:
            path = self.copy.folder / self.copy.output["path"]
            connection = duckdb.connect(path, config=dict(NO_EXTENSION_DOWNLOADS))
        with closing(connection), closing(connection.cursor()) as cursor:

            def complaint(script: str) -> str | None:
                cursor.execute("begin")
                try:
                    cursor.execute(script)
                except (duckdb.Error, psycopg2.Error) as error:
                    return str(error).splitlines()[0]
                finally:
                    cursor.execute("rollback")
                return None

            yield complaint


def _project_name(settings: Path) -> str:
    return str(read_yaml(settings)["name"])
