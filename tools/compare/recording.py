"""Runs one program's steps on a copy of a project, and keeps what each left in a folder."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from tools.compare.settings import Settings
from tools.compare.table_dump import dump_tables
from tools.project_copy import ProjectCopy

ARTIFACTS = ("manifest.json", "run_results.json", "catalog.json", "sources.json")
SQL_FOLDERS = ("compiled", "run")
READ_ONLY_COMMANDS = ("parse", "ls", "list", "compile", "show", "docs", "source")

# Gives the command that starts a program, from the folder that its step is kept in.
Program = Callable[[Path], list[str]]


def dbt_core(kept: Path) -> list[str]:
    script = Path(__file__).with_name("traced_dbt.py")
    return [sys.executable, str(script), str(kept / "built_in_text.json")]


def _written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _record_step(
    program: Program, step: str, copy: ProjectCopy, settings: Settings, kept: Path
) -> None:
    kept.mkdir(parents=True)
    target = copy.folder / "target"
    (target / "partial_parse.msgpack").unlink(missing_ok=True)
    before = {name: _written_at(target / name) for name in ARTIFACTS}
    arguments = shlex.split(step)
    started = time.time()
    process = subprocess.run(
        program(kept) + arguments,
        cwd=copy.folder,
        env=copy.environment() | settings.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    facts = {
        "version": 1,
        "step": step,
        "exit_code": process.returncode,
        "started": started,
        "root": str(copy.root),
        "scratch_database": copy.output.get("dbname"),
        "port": copy.output.get("port"),
    }
    (kept / "stdout.txt").write_bytes(process.stdout)
    (kept / "stderr.txt").write_bytes(process.stderr)
    for name in ARTIFACTS:
        if _written_at(target / name) not in (None, before[name]):
            shutil.copy(target / name, kept)
    for name in SQL_FOLDERS:
        if (target / name).exists():
            shutil.move(target / name, kept)
    if (log := copy.folder / "logs/dbt.log").exists():
        shutil.move(log, kept)
    if arguments[0] not in READ_ONLY_COMMANDS:
        (kept / "tables.json").write_text(json.dumps(dump_tables(copy)))
    facts["ended"] = time.time()  # After the dump, in which views read the clock.
    (kept / "step.json").write_text(json.dumps(facts))


def record(program: Program, copy: ProjectCopy, settings: Settings, folder: Path) -> None:
    """Step N goes in `folder`/N, where 0 is `parse`."""
    for number, step in enumerate(settings.steps):
        shutil.rmtree(folder / str(number), ignore_errors=True)
        _record_step(program, step, copy, settings, folder.absolute() / str(number))


def is_recorded(steps: list[str], folder: Path) -> bool:
    facts = [folder / str(number) / "step.json" for number in range(len(steps))]
    return all(
        path.exists() and json.loads(path.read_text())["step"] == step
        for path, step in zip(facts, steps, strict=True)
    )
