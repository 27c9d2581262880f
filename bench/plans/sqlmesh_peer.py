"""Runs in SQLMesh's environment, in the folder of a dbt project.

With `plan` it plans production and ends. With `edits` it records that plan in its state, and then
answers each line of standard input with the models that the files as they are would rebuild.
"""

import contextlib
import importlib
import sys
from pathlib import Path
from typing import Any

REBUILT = ("BREAKING", "NON_BREAKING", "INDIRECT_BREAKING", "FORWARD_ONLY")


def load() -> Any:
    loader = importlib.import_module("sqlmesh.dbt.loader")
    config = loader.sqlmesh_config(Path.cwd(), profiles_dir=Path.cwd())
    config.model_defaults.start = "2024-01-01"
    return importlib.import_module("sqlmesh").Context(paths=Path.cwd(), config=config)


def find_rebuilt(context: Any) -> list[str]:
    """Those that get a new version, views and incremental models too."""
    context.load()
    plan = context.plan_builder("dev", skip_tests=True, skip_linter=True).build()
    return [
        each.node.dbt_unique_id
        for each in plan.new_snapshots
        if each.is_model and each.change_category.name in REBUILT
    ]


def main() -> None:
    answers = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        context = load()
        plan = context.plan_builder(skip_tests=True, skip_linter=True).build()
        if sys.argv[1] == "plan":
            return
        # No table is needed to tell what has changed, and SQLMesh cannot build every project.
        context.state_sync.push_snapshots(plan.new_snapshots)
        context.state_sync.promote(plan.environment, no_gaps_snapshot_names=set())
        context.state_sync.finalize(plan.environment)
        print("ready", file=answers, flush=True)
        for _ in sys.stdin:
            print(*find_rebuilt(context), file=answers, flush=True)


if __name__ == "__main__":
    main()
