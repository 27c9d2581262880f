"""Runs many dbt-core commands in one process, since starting it costs seconds."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from tools.project_copy import OFFLINE_ENVIRONMENT, REPOSITORY


def run_dbt_commands(project: Path, commands: list[list[str]]) -> list[dict[str, Any]]:
    """For each command, `success` and the `lines` that `ls` gave. The project is parsed once."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("DBT_")}
    finished = subprocess.run(
        [sys.executable, "-m", "tools.dbt_session"],
        input=json.dumps(commands),
        cwd=project,
        env=inherited | OFFLINE_ENVIRONMENT | {"PYTHONPATH": str(REPOSITORY)},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    answers: list[dict[str, Any]] = json.loads(finished.stdout.splitlines()[-1])
    return answers


def _serve() -> None:
    from dbt.cli.main import dbtRunner

    parsed = dbtRunner().invoke(["parse", "--quiet", "--no-partial-parse"])
    if not parsed.success:
        raise SystemExit(f"dbt-core cannot parse the project: {parsed.exception}")
    answers = []
    for command in json.load(sys.stdin):
        lists = command[0] == "ls"
        result = dbtRunner(parsed.result).invoke(
            [*command, "--quiet", *(["--log-level-file=none", "--no-write-json"] if lists else [])]
        )
        answers.append({"success": result.success, "lines": result.result if lists else None})
    print(json.dumps(answers))


if __name__ == "__main__":
    _serve()
