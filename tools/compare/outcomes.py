"""Compares everything that one step left behind."""

import shlex
from collections.abc import Iterator
from typing import Any

from tools.compare.compiled_sql import compiled_sql_differences
from tools.compare.difference import Difference, differing, key_differences, value_differences
from tools.compare.manifests import manifest_differences
from tools.compare.recorded_step import RecordedStep
from tools.compare.recording import ARTIFACTS
from tools.compare.settings import Settings
from tools.compare.tables import table_differences

RESULT_FIELDS = ("failures", "relation_name", "criteria", "max_loaded_at")


def _result_differences(kind: str, dbt: Any, plait: Any) -> Iterator[Difference]:
    expected, actual = (
        {result["unique_id"]: result for result in side["results"]} for side in (dbt, plait)
    )
    yield from key_differences(kind, expected, actual)
    for unique_id in sorted(expected.keys() & actual.keys()):
        sides = expected[unique_id], actual[unique_id]
        if sides[0]["status"] != sides[1]["status"]:
            messages = [" ".join(str(side.get("message")).split())[:400] for side in sides]
            change = f"{sides[0]['status']} in dbt, {sides[1]['status']} in plait"
            yield Difference(f"{kind} status: {change}", unique_id, *messages)
        else:
            fields = [{field: side.get(field) for field in RESULT_FIELDS} for side in sides]
            yield from value_differences(kind, unique_id, fields[0], fields[1])


def _catalog_differences(dbt: Any, plait: Any) -> Iterator[Difference]:
    for section in ("nodes", "sources"):
        yield from key_differences("catalog entry", dbt[section], plait[section])
        for key in sorted(dbt[section].keys() & plait[section].keys()):
            yield from value_differences("catalog", key, dbt[section][key], plait[section][key])


def _exit(step: RecordedStep) -> str:
    output = (step.text("stdout.txt") or "") + (step.text("stderr.txt") or "")
    code = step.facts["exit_code"]
    return f"{code}, after: {output.strip()[-600:]}" if code else "0"


def _process_differences(dbt: RecordedStep, plait: RecordedStep) -> Iterator[Difference]:
    step = dbt.facts["step"]
    if dbt.facts["exit_code"] != plait.facts["exit_code"]:
        yield Difference("exit code", step, _exit(dbt), _exit(plait))
    elif step == "parse" and dbt.facts["exit_code"]:
        # Two programs that both do nothing would otherwise agree.
        yield Difference("neither program loads the project", step, _exit(dbt), _exit(plait))
    # A quiet command prints only its answer; the rest of the output is each program's own.
    if {"-q", "--quiet"} & set(shlex.split(step)):
        outputs = dbt.text("stdout.txt"), plait.text("stdout.txt")
        if outputs[0] != outputs[1]:
            yield differing("output", step, *outputs)
    written = [
        [name for name in ARTIFACTS if (side.folder / name).exists()] for side in (dbt, plait)
    ]
    yield from key_differences("artifact", *written)


def step_differences(
    dbt: RecordedStep, plait: RecordedStep, settings: Settings
) -> Iterator[Difference]:
    def both(name: str, mask_times: bool = True) -> tuple[Any, Any] | None:
        expected, actual = dbt.json(name, mask_times), plait.json(name, mask_times)
        return None if expected is None or actual is None else (expected, actual)

    yield from _process_differences(dbt, plait)
    if dbt.manifest and not plait.manifest:
        return  # The project did not load; all else would differ.
    if dbt.manifest:
        yield from manifest_differences(dbt.manifest, plait.manifest)
    if sides := both("run_results.json"):
        yield from _result_differences("result", *sides)
    if sides := both("sources.json"):
        yield from _result_differences("freshness", *sides)
    if sides := both("catalog.json"):
        yield from _catalog_differences(*sides)
    yield from compiled_sql_differences(dbt, plait)
    if sides := both("tables.json", mask_times=False):
        masks = dbt.run.mask_times, plait.run.mask_times
        yield from table_differences(*sides, settings.volatile_columns, masks)
