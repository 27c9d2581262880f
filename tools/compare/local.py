"""Compares, node by node, dbt-core on PostgreSQL with `plait --local` and no server."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml

from tools.compare.recorded_step import RecordedRun, RecordedStep
from tools.compare.recording import dbt_core, is_recorded, record
from tools.compare.settings import Settings
from tools.compare.tables import table_differences
from tools.postgres_server import postgres_server
from tools.project_copy import project_copy, read_yaml

# A local numeric has a fixed scale, so a quotient ends sooner.
DECIMAL_DIGITS = 12


def record_locally(
    project: Path, settings: Settings, plait: Path, folders: tuple[Path, Path]
) -> None:
    if not is_recorded(settings.steps, folders[0]):
        with postgres_server() as server, project_copy(project, server, settings.copy_from) as copy:
            record(dbt_core, copy, settings, folders[0])
    name = read_yaml(project / "dbt_project.yml")["profile"]
    outputs = read_yaml(project / "profiles.yml").get(name, {}).get("outputs", {})
    own = [(target, keys) for target, keys in outputs.items() if keys.get("type") == "postgres"]
    target, keys = own[0] if own else ("postgres", {"schema": "analytics", "user": "plait"})
    facts = json.loads((folders[0] / "0/step.json").read_text())
    with project_copy(project, None, settings.copy_from) as copy:
        output = {key: keys[key] for key in keys.keys() - {"database", "pass"}} | {
            "type": "postgres",
            "dbname": facts["scratch_database"],
            "host": str(copy.root / "no-server"),
            "port": facts["port"],
            "password": "{{ env_var('PLAIT_UNSET_PASSWORD', '') }}",
        }
        profiles = {name: {"target": target, "outputs": {target: output}}}
        (copy.folder / "profiles.yml").write_text(yaml.safe_dump(profiles))
        steps = [settings.steps[0], *(f"{step} --local" for step in settings.steps[1:])]
        program = lambda _kept: [str(plait)]  # noqa: E731
        record(program, replace(copy, output=output), replace(settings, steps=steps), folders[1])


def _canonical(value: str | None, type_name: str) -> str | None:
    """The two engines print some equal values differently."""
    if value is None:
        return None
    if type_name.endswith("[]"):
        items = re.sub(r"""[][{}"' ]""", "", value).split(",")
        is_numeric = type_name.startswith("numeric")
        return str([_canonical(item, "numeric") if is_numeric else item for item in items])
    if type_name.startswith("numeric"):
        return (
            f"{Decimal(value).normalize():.{DECIMAL_DIGITS}g}"
            if "." in value.rstrip("0").rstrip(".")
            else value.split(".")[0]
        )
    if type_name.startswith("json"):
        return json.dumps(json.loads(value), sort_keys=True)
    return value


def _comparable(table: dict[str, Any]) -> dict[str, Any]:
    types = [column["type"] for column in table["columns"].values()]
    return {
        "columns": {
            name: {"type": kind} for name, kind in zip(table["columns"], types, strict=True)
        },
        "rows": [list(map(_canonical, row, types)) for row in table["rows"]],
        "error": table.get("error"),
    }


@dataclass
class Verdicts:
    nodes: set[str] = field(default_factory=set)
    # By unique id, the first cause.
    refused: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    different: dict[str, str] = field(default_factory=dict)

    def text(self, examples: int) -> str:
        same = self.nodes - {*self.refused, *self.skipped, *self.different}
        lines = [f"{len(same)} of {len(self.nodes)} nodes are the same."]
        for title in ("refused", "skipped", "different"):
            by_cause = defaultdict(list)
            for node, cause in getattr(self, title).items():
                by_cause[cause].append(node)
            for cause, nodes in sorted(by_cause.items(), key=lambda item: -len(item[1])):
                lines.append(f"{title}, {len(nodes)}: {cause}\n    {', '.join(nodes[:examples])}")
        return "\n".join(lines)


def _results(step: RecordedStep) -> dict[str, Any]:
    results = (step.json("run_results.json") or {"results": []})["results"]
    return {result["unique_id"]: result for result in results}


def _table_causes(
    steps: tuple[RecordedStep, RecordedStep], settings: Settings
) -> Iterator[tuple[str, str]]:
    """For each node whose table differs, its unique id and how."""
    expected, actual = (step.json("tables.json", mask_times=False) or {} for step in steps)
    masks = steps[0].run.mask_times, steps[1].run.mask_times
    for unique_id, node in (steps[0].manifest or {"nodes": {}})["nodes"].items():
        name = f"{node['schema']}.{node['alias']}"
        if name not in expected:
            continue
        sides = [
            {name: _comparable(side[name])} if name in side else {} for side in (expected, actual)
        ]
        for found in table_differences(sides[0], sides[1], settings.volatile_columns, masks):
            yield unique_id, f"{found.kind} {found.subject}: {found.dbt} / {found.plait}"


def judge_nodes(settings: Settings, folders: tuple[Path, Path]) -> Verdicts:
    dbt, plait = (RecordedRun(folder, len(settings.steps)) for folder in folders)
    verdicts = Verdicts()

    def note(kind: dict[str, str], node: str, cause: str) -> None:
        if not any(
            node in known for known in (verdicts.refused, verdicts.skipped, verdicts.different)
        ):
            kind[node] = cause

    for steps in zip(dbt.steps[1:], plait.steps[1:], strict=True):
        expected, actual = map(_results, steps)
        verdicts.nodes |= expected.keys()
        for node, result in expected.items():
            own = actual.get(node, {"status": "skipped"})
            message = " ".join(str(own.get("message")).partition("\n")[2].split())[:400]
            if all(own.get(key) == result.get(key) for key in ("status", "failures")):
                continue
            if own["status"] == "skipped" or (verdicts.refused and "There is no table" in message):
                note(verdicts.skipped, node, "after an earlier failure")
            elif "cannot run locally" in message:
                note(verdicts.refused, node, message.partition(" LINE")[0])
            else:
                note(verdicts.different, node, f"{own['status']}: {message}")
        for node, cause in _table_causes(steps, settings):
            if node in verdicts.nodes:
                note(verdicts.different, node, cause)
    return verdicts
