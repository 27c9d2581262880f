"""One step of a scenario, run by SQLMesh. Writes its audits' counts to audits.json."""

import datetime
import importlib
import json
import sys
from pathlib import Path


def main() -> None:
    step = json.loads(sys.argv[1])
    at = step["at"]
    with importlib.import_module("time_machine").travel(f"{at} +0000", tick=True):
        importlib.import_module("sqlmesh.core.console").configure_console()
        context = importlib.import_module("sqlmesh").Context(paths=".")
        settings = {"auto_apply": True, "no_prompts": True, "execution_time": at}
        if wanted := step.get("restate"):
            last_day = datetime.date.fromisoformat(wanted["end"]) - datetime.timedelta(days=1)
            context.plan(
                restate_models=[wanted["model"]],
                start=wanted["start"],
                end=str(last_day),
                **settings,
            )
        else:
            context.plan(**settings)
            if not context.run(execution_time=at, skip_janitor=True).is_success:
                print("There was nothing to run.")
        counts: dict[str, int] = {}
        snapshots = context.snapshots
        for snapshot in snapshots.values():
            for result in context.snapshot_evaluator.audit(
                snapshot, snapshots=snapshots, start="2000-01-01", end=at
            ):
                key = f"{snapshot.model.name} {result.audit.name} "
                counts[key + str(sum(name.startswith(key) for name in counts) + 1)] = result.count
    Path("audits.json").write_text(json.dumps(counts))


if __name__ == "__main__":
    main()
