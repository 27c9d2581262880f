"""The two programs, each on its own copy of a project."""

import json
import resource
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.timing import Timing
from tools.project_copy import ProjectCopy

PEER = Path(__file__).with_name("sqlmesh_peer.py")
NO_ANALYTICS = {"SQLMESH__DISABLE_ANONYMIZED_ANALYTICS": "true"}


@dataclass(frozen=True)
class Programs:
    plait: Path
    sqlmesh: Path | None  # Its Python environment.
    runs: int

    def run_plait(self, copy: ProjectCopy, step: str) -> str:
        return _run(copy, [str(self.plait), *shlex.split(step)])

    def run_dbt(self, copy: ProjectCopy, step: str) -> str:
        """SQLMesh's own, whose DuckDB may not read the files of plait's."""
        return _run(copy, [f"{self.sqlmesh}/bin/dbt", *shlex.split(step)])

    def plan(self, copy: ProjectCopy) -> dict[str, Any]:
        plan: dict[str, Any] = json.loads(self.run_plait(copy, "plan --output json"))
        return plan

    def time_plait(self, copy: ProjectCopy, step: str) -> Timing:
        timings = [_time(copy, [str(self.plait), *shlex.split(step)]) for _ in range(self.runs)]
        return sorted(timings, key=lambda timing: timing.seconds)[self.runs // 2]

    def time_sqlmesh_plan(self, copy: ProjectCopy) -> Timing:
        return _time(copy, self._peer("plan"))

    def start_sqlmesh(self, copy: ProjectCopy) -> "subprocess.Popen[str]":
        with (copy.root / "sqlmesh.txt").open("w") as log:
            return subprocess.Popen(
                self._peer("edits"),
                cwd=copy.folder,
                env=copy.environment() | NO_ANALYTICS,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def _peer(self, mode: str) -> list[str]:
        return [f"{self.sqlmesh}/bin/python", "-P", str(PEER), mode]


def _run(copy: ProjectCopy, command: list[str]) -> str:
    done = subprocess.run(
        command,
        cwd=copy.folder,
        env=copy.environment() | NO_ANALYTICS,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise SystemExit(f"{shlex.join(command)} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def _time(copy: ProjectCopy, command: list[str]) -> Timing:
    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started, cpu_before = time.perf_counter(), cpu_seconds()
    _run(copy, command)
    return Timing(time.perf_counter() - started, cpu_seconds() - cpu_before)
