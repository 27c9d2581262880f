"""Runs in SQLMesh's environment, in the folder of a dbt project.

With `plan` it plans production and ends. With `edits` it applies production, and then answers each
line of standard input with the number of models that a plan of the files as they are would build.
"""

import contextlib
import importlib
import sys
from pathlib import Path
from typing import Any


def load() -> Any:
    loader = importlib.import_module("sqlmesh.dbt.loader")
    config = loader.sqlmesh_config(Path.cwd(), profiles_dir=Path.cwd())
    config.model_defaults.start = "2024-01-01"
    return importlib.import_module("sqlmesh").Context(paths=Path.cwd(), config=config)


def count_built(context: Any) -> int:
    context.load()
    plan = context.plan_builder("dev", skip_tests=True, skip_linter=True).build()
    snapshots = [plan.snapshots[missing.snapshot_id] for missing in plan.missing_intervals]
    # A view has no intervals to fill, but is made anew.
    snapshots += [
        each
        for each in plan.new_snapshots
        if each.is_view and each.version == each.fingerprint.to_version()
    ]
    return len({each.name for each in snapshots if not each.is_seed})


def main() -> None:
    answers = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        context = load()
        plan = context.plan_builder(skip_tests=True, skip_linter=True).build()
        if sys.argv[1] == "plan":
            return
        context.apply(plan)
        print("ready", file=answers, flush=True)
        for _ in sys.stdin:
            print(count_built(context), file=answers, flush=True)


if __name__ == "__main__":
    main()
