"""Counts the models that each program would build after random edits of one column."""

import json
import random
import re
import shlex
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.plans.programs import Programs
from tools.compare.applied import as_apply, building_steps
from tools.compare.settings import read_settings
from tools.postgres_server import PostgresServer
from tools.project_copy import ProjectCopy, project_copy

EDITS = 50
ADDED_SHARE = 0.2  # SQLMesh spares the descendants of these, and of no others.
# A select item on a line of its own.
ITEM = re.compile(
    r"^(?P<indent> +)(?:(?P<value>[\w(][^\n]*?) as (?P<alias>\w+)"
    r"|(?P<column>(?:\w+\.)?(?P<name>\w+))),$",
    re.MULTILINE,
)
CLAUSE = re.compile(r"\b(select|from|by|case)\b|\{%|\{#|--")
# Without quotes, since these may stand inside a template's string.
STOPPED_CLOCK = {
    r"\bdbt\.current_timestamp\(\)": '"make_timestamp(2025, 1, 1, 0, 0, 0)"',
    r"\bcurrent_date\b(?!\()": "make_date(2025, 1, 1)",
}


@dataclass(frozen=True)
class Edit:
    model: str
    line: str
    path: Path  # From the project's folder.
    before: str
    after: str


def _is_item(text: str, match: re.Match[str]) -> bool:
    value = match["value"] or match["column"]
    ahead = re.sub(r"--.*", "", text[: match.start()]).lower().rstrip()
    clauses = re.findall(r"\b(select|group by|order by|partition by)\b", ahead)
    in_list = ahead.endswith((",", "select")) and clauses[-1:] == ["select"]
    depth = ahead[ahead.rfind("select") :]
    is_whole = all(part.count("(") == part.count(")") for part in (value, depth))
    return in_list and is_whole and not CLAUSE.search(value.lower())


def _choose(chance: random.Random, folder: Path, models: dict[str, Path]) -> Edit | None:
    model = chance.choice(sorted(models))
    text = (folder / models[model]).read_text()
    items = [match for match in ITEM.finditer(text) if _is_item(text, match)]
    if not items:
        return None
    item = chance.choice(items)
    value, name = item["value"] or item["column"], item["alias"] or item["name"]
    line = f"{item['indent']}coalesce({value}, {value}) as {name},"
    if chance.random() < ADDED_SHARE:
        line = f"{item[0]}\n{item['indent']}{value} as {name}_again,"
    after = text[: item.start()] + line + text[item.end() :]
    return Edit(model, line.splitlines()[-1].strip(), models[model], text, after)


def _models(manifest: dict[str, Any], folder: Path) -> dict[str, Path]:
    found = {}
    for unique_id, node in manifest["nodes"].items():
        own = Path(node["original_file_path"])
        packaged = Path("dbt_packages", node["package_name"], own)
        if node["resource_type"] == "model" and own.suffix == ".sql":
            found[unique_id] = packaged if (folder / packaged).exists() else own
    return found


def _with_descendants(manifest: dict[str, Any], model: str) -> set[str]:
    reached = [model]
    for each in reached:
        children = manifest["child_map"][each]
        reached += [one for one in children if one.startswith("model.") and one not in reached]
    nodes = manifest["nodes"]
    return {each for each in reached if nodes[each]["config"]["materialized"] != "ephemeral"}


def _without_clock(text: str) -> str:
    for pattern, constant in STOPPED_CLOCK.items():
        text = re.sub(pattern, constant, text)
    return text


class Applied:
    """plait's copy, in which the project's own steps have been applied without their tests."""

    def __init__(self, programs: Programs, copy: ProjectCopy, stops_clock: bool) -> None:
        self.programs, self.copy, self.stops_clock = programs, copy, stops_clock
        for path in copy.folder.rglob("*.sql"):
            if path.is_file():
                self.write(path, path.read_text())
        steps = building_steps(read_settings(copy.folder))
        for step in steps:
            programs.run_plait(copy, f"{as_apply(step)} --exclude-resource-type test unit_test")
        self.flags = shlex.join(shlex.split(steps[-1])[1:])

    def write(self, path: Path, text: str) -> None:
        (self.copy.folder / path).write_text(_without_clock(text) if self.stops_clock else text)

    def plan(self, edit: Edit) -> dict[str, str]:
        """The cause of each model that it would build."""
        self.write(edit.path, edit.after)
        plan = json.loads(self.programs.run_plait(self.copy, f"plan --output json {self.flags}"))
        self.write(edit.path, edit.before)
        models = (each for each in plan["build"] if each.startswith("model."))
        return {each: plan["nodes"][each]["cause"] for each in models}


def count_rebuilds(
    programs: Programs, project: Path, server: PostgresServer | None
) -> Counter[str]:
    """Only the edited model and its descendants count, but under `whole`."""
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        copy_from = read_settings(project).copy_from
        copies = [stack.enter_context(project_copy(project, server, copy_from)) for _ in range(3)]
        ours, stopped = Applied(programs, copies[0], False), Applied(programs, copies[1], True)
        peer = stack.enter_context(programs.sqlmesh_peer(copies[2])) if programs.sqlmesh else None
        folder = ours.copy.folder
        manifest = json.loads((folder / "target/manifest.json").read_text())
        models = _models(manifest, folder)
        chance = random.Random(0)
        for _ in range(EDITS * 20):
            if counts["edits"] == EDITS or not (edit := _choose(chance, folder, models)):
                continue
            built, below = ours.plan(edit), _with_descendants(manifest, edit.model)
            # Otherwise the line is in a comment, or in a branch that is not taken.
            if all(built.get(each) != "code" for each in below):
                continue
            found = Counter(descendants=len(below), whole=len(built), plait=len(below & {*built}))
            found["stopped"] = len(below & {*stopped.plan(edit)})
            if peer:
                (copies[2].folder / edit.path).write_text(edit.after)
                found["sqlmesh"] = len(below & peer())
                (copies[2].folder / edit.path).write_text(edit.before)
            print(edit.model, edit.line, dict(found), file=sys.stderr)
            counts.update(found, edits=1)
    return counts
