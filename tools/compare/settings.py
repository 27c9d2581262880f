"""What to run on a project and what not to compare, from its optional `compare.yml`."""

from dataclasses import dataclass, field
from pathlib import Path

from tools.project_copy import read_yaml


@dataclass
class Settings:
    # The first is the default.
    engines: list[str] = field(default_factory=lambda: ["duckdb"])
    # Command lines without the program's name. `parse` always runs first.
    steps: list[str] = field(default_factory=lambda: ["build"])
    environment: dict[str, str] = field(default_factory=dict)
    # The folder to copy, if the project's paths reach outside its own.
    copy_from: str = "."
    # `schema.table.column` patterns whose values change from run to run.
    volatile_columns: list[str] = field(default_factory=list)
    # `kind: subject` patterns of differences that are intended.
    expected: list[str] = field(default_factory=list)


def read_settings(project: Path, steps: list[str] | None = None) -> Settings:
    """With `steps`, if there are any, in place of the file's."""
    settings = Settings(**read_yaml(project / "compare.yml"))
    settings.steps = ["parse", *(steps or settings.steps)]
    return settings
