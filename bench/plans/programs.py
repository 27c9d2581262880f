"""The two programs, each on its own copy of a project."""

import resource
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.timing import Timing
from tools.compare.settings import read_settings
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

    def time_plait(self, copy: ProjectCopy, step: str) -> Timing:
        timings = [_time(copy, [str(self.plait), *shlex.split(step)]) for _ in range(self.runs)]
        return sorted(timings, key=lambda timing: timing.seconds)[self.runs // 2]

    def time_sqlmesh_plan(self, copy: ProjectCopy) -> Timing:
        return _time(copy, self._peer("plan"))

    @contextmanager
    def sqlmesh_peer(self, copy: ProjectCopy) -> Iterator[Callable[[], set[str]]]:
        """Gives a function for the models that SQLMesh would build from the files as they are."""
        log_path = copy.root / "sqlmesh.txt"
        with (
            log_path.open("w") as log,
            subprocess.Popen(
                self._peer("edits"),
                cwd=copy.folder,
                env=_environment(copy),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            ) as peer,
        ):

            def hear() -> set[str]:
                if answer := peer.stdout and peer.stdout.readline():
                    return set(answer.split())
                raise SystemExit(f"SQLMesh failed:\n{log_path.read_text()[-3000:]}")

            def ask() -> set[str]:
                print(file=peer.stdin, flush=True)
                return hear()

            hear()
            yield ask

    def _peer(self, mode: str) -> list[str]:
        return [f"{self.sqlmesh}/bin/python", "-P", str(PEER), mode]


def _environment(copy: ProjectCopy) -> dict[str, str]:
    return copy.environment() | read_settings(copy.folder).environment | NO_ANALYTICS


def _run(copy: ProjectCopy, command: list[str]) -> str:
    done = subprocess.run(
        command,
        cwd=copy.folder,
        env=_environment(copy),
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
