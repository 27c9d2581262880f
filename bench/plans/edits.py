"""Counts the models that each program would build after random edits of one column."""

import json
import random
import re
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.plans.programs import Programs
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


@dataclass(frozen=True)
class Edit:
    model: str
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
    return Edit(model, models[model], text, text[: item.start()] + line + text[item.end() :])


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


def _prepare(run: Callable[[ProjectCopy, str], str], copy: ProjectCopy, project: Path) -> None:
    """Some projects load their sources with a first step of `seed`."""
    for step in read_settings(project).steps:
        if step.startswith("seed"):
            run(copy, step)


def count_rebuilds(
    programs: Programs, project: Path, server: PostgresServer | None
) -> Counter[str]:
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        copy_from = read_settings(project).copy_from
        ours, theirs = (stack.enter_context(project_copy(project, server, copy_from)) for _ in "ab")
        _prepare(programs.run_plait, ours, project)
        programs.run_plait(ours, "apply --yes")
        manifest = json.loads((ours.folder / "target/manifest.json").read_text())
        models = _models(manifest, ours.folder)
        restless = set(programs.plan(ours)["build"])
        peer = None
        if programs.sqlmesh:
            _prepare(programs.run_dbt, theirs, project)
            peer = stack.enter_context(programs.start_sqlmesh(theirs))

        def hear_peer() -> str:
            if answer := peer and peer.stdout and peer.stdout.readline():
                return answer
            raise SystemExit(
                f"SQLMesh failed:\n{(theirs.root / 'sqlmesh.txt').read_text()[-3000:]}"
            )

        if peer:
            hear_peer()
        chance = random.Random(0)
        for _ in range(EDITS * 20):
            if counts["edits"] == EDITS or not (edit := _choose(chance, ours.folder, models)):
                continue
            for copy in (ours, theirs):
                (copy.folder / edit.path).write_text(edit.after)
            plan = programs.plan(ours)
            built = {each for each in plan["build"] if each.startswith("model.")}
            # Otherwise the line is in a comment, or in a branch that is not taken.
            if any(plan["nodes"][each]["cause"] == "code" for each in built):
                below = _with_descendants(manifest, edit.model)
                counts.update(edits=1, plait=len(built), descendants=len(below))
                counts.update(calm=len(built - restless), calm_descendants=len(below - restless))
                if peer:
                    print(file=peer.stdin, flush=True)
                    counts.update(sqlmesh=int(hear_peer()))
            for copy in (ours, theirs):
                (copy.folder / edit.path).write_text(edit.before)
    return counts
