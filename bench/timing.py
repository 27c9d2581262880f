"""Times commands from cold: each run has a fresh copy of the project and an empty database."""

import shlex
import shutil
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile

import yaml

from tools.compare.settings import read_settings
from tools.postgres_server import PostgresServer
from tools.project_copy import ProjectCopy, project_copy


@dataclass(frozen=True)
class Contender:
    name: str
    command: list[str]
    runs: int
    options: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    nearest_to_check: str = "check"  # What it runs in a `check` row.
    runs_locally: bool = False  # Its unit tests need nothing built.


@dataclass
class Timing:
    seconds: float = 0
    cpu_seconds: float = 0
    peak_megabytes: float = 0
    failure: str | None = None


def _make_packages_local(project: Path) -> None:
    """dbt v2 fetches a project's packages on any command, so name the installed ones instead."""
    installed = sorted(project.glob("dbt_packages/*"))
    if not installed:
        return
    for folder in (project, *installed):
        for name in ("packages.yml", "dependencies.yml", "package-lock.yml"):
            (folder / name).unlink(missing_ok=True)
    shutil.copytree(project / "dbt_packages", project / "local_packages")
    packages = [{"local": f"local_packages/{folder.name}"} for folder in installed]
    (project / "packages.yml").write_text(yaml.safe_dump({"packages": packages}))


def _prepare_unit_tests(contender: Contender, copy: ProjectCopy) -> str:
    """Gives the step to time. Building the tests' parents is not part of it."""
    step = "test --select test_type:unit"
    if contender.runs_locally:
        return step + " --local"
    subprocess.run(
        [
            *contender.command,
            "build",
            "--exclude",
            "test_type:unit",
            "test_type:data",
            *contender.options,
        ],
        cwd=copy.folder,
        env=copy.environment() | contender.environment,
        capture_output=True,
        check=False,
    )
    shutil.rmtree(copy.folder / "target", ignore_errors=True)
    return step


def _time_once(
    contender: Contender, project: Path, steps: list[str], server: PostgresServer | None
) -> Timing:
    settings = read_settings(project)
    timing = Timing()
    with project_copy(project, server, settings.copy_from) as copy, NamedTemporaryFile() as usage:
        _make_packages_local(copy.folder)
        # A child of this process would start with our own memory as its peak; GNU time is small.
        measure = ["/usr/bin/time", "--quiet", "--format", "%U %S %M", "--output", usage.name]
        for written in steps:
            step = contender.nearest_to_check if written == "check" else written
            if written == "unit":
                step = _prepare_unit_tests(contender, copy)
            with (copy.root / "output.txt").open("w+") as output:
                started = time.perf_counter()
                code = subprocess.call(
                    [*measure, *contender.command, *shlex.split(step), *contender.options],
                    cwd=copy.folder,
                    env=copy.environment() | settings.environment | contender.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                )
                timing.seconds += time.perf_counter() - started
                user, system, kilobytes = map(float, Path(usage.name).read_text().split())
                timing.cpu_seconds += user + system
                timing.peak_megabytes = max(timing.peak_megabytes, kilobytes / 1024)
                if code:
                    output.seek(0)
                    errors = [line.strip() for line in output if "error" in line.lower()]
                    ends = dict.fromkeys(errors[1:3] + errors[-1:])
                    timing.failure = f"`{step}` exits with {code}: {' ... '.join(ends)[:500]}"
                    break
    return timing


def median_timing(
    contender: Contender, project: Path, steps: list[str], server: PostgresServer | None
) -> Timing:
    timings = []
    for _ in range(contender.runs):
        timings.append(_time_once(contender, project, steps, server))
        if timings[-1].failure:
            return timings[-1]
    return sorted(timings, key=lambda timing: timing.seconds)[len(timings) // 2]
