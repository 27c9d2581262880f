"""Runs a project's steps as they are and through `apply`, reports where the tables differ, and says
what one more `apply` rebuilds. Exits with 1 if they differ."""

import argparse
import re
import shlex
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tools.compare.difference import key_differences
from tools.compare.recorded_step import RecordedRun, RecordedStep
from tools.compare.recording import record
from tools.compare.report import Report
from tools.compare.settings import Settings, read_settings
from tools.compare.tables import table_differences
from tools.postgres_server import postgres_server
from tools.project_copy import default_plait, project_copy

TYPES = {
    "seed": "seed",
    "run": "model",
    "snapshot": "snapshot",
    "test": "test unit_test",
    "build": "",
}


def as_apply(step: str) -> str:
    command, _, flags = step.partition(" ")
    if command not in TYPES:
        return step
    return f"apply --yes {flags} {'--resource-type ' * bool(TYPES[command])}{TYPES[command]}"


def building_steps(settings: Settings) -> list[str]:
    """Those that build anything, and then the last of them again without a full refresh."""
    steps = [step for step in settings.steps if step.split()[0] in ("seed", "run", "build")]
    return [*steps, shlex.join(word for word in shlex.split(steps[-1]) if word != "--full-refresh")]


def published_tables(step: RecordedStep) -> dict[str, Any]:
    tables = step.json("tables.json", mask_times=False) or {}
    return {
        name: table for name, table in tables.items() if not re.match(r"plait__|\w+__plait\.", name)
    }


def describe_rebuilds(step: RecordedStep, examples: int) -> str:
    found = re.findall(r"((?:model|seed|snapshot)\.\S+) is built: (.*)", step.text("dbt.log") or "")
    statuses = Counter(result["status"] for result in step.json("run_results.json")["results"])
    lines = [f"One more apply: {len(found)} relations rebuilt; results {dict(statuses)}"]
    return "\n  ".join(lines + [f"{node}: {reason}" for node, reason in found[:examples]])


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/apply-check project", description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("steps", nargs="*", metavar="step", help="such as 'build -s orders'")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the results here")
    parser.add_argument("--examples", type=int, default=5, metavar="N")
    arguments = parser.parse_intermixed_args()
    plain = read_settings(arguments.project, arguments.steps)
    again = building_steps(plain)[-1]
    applied = replace(plain, steps=[as_apply(step) for step in [*plain.steps, again]])

    with ExitStack() as stack:
        folder = arguments.keep or Path(stack.enter_context(TemporaryDirectory()))
        server = stack.enter_context(postgres_server()) if plain.engines[0] == "postgres" else None
        runs = []
        for name, settings in (("build", plain), ("apply", applied)):
            with project_copy(arguments.project, server, plain.copy_from) as copy:
                record(lambda _kept: [str(default_plait())], copy, settings, folder / name)
            runs.append(RecordedRun(folder / name, len(settings.steps)))
        report = Report([])
        masks = runs[0].mask_times, runs[1].mask_times
        for number, steps in enumerate(zip(runs[0].steps, runs[1].steps, strict=False)):
            codes = [{f"exit code {step.facts['exit_code']}": True} for step in steps]
            expected, actual = map(published_tables, steps)
            report.add(number, key_differences("process", *codes))
            report.add(number, table_differences(expected, actual, plain.volatile_columns, masks))
        print(f"{len(expected)} relations. Below, 'dbt' stands for build and 'plait' for apply.")
        print(report.text(arguments.examples, ""))
        print(describe_rebuilds(runs[1].steps[-1], arguments.examples))
    return 1 if report.found else 0


if __name__ == "__main__":
    sys.exit(main())
