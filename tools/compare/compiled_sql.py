"""Compares compiled SQL to the byte, except where a built-in macro wrote it."""

import re
from collections.abc import Iterable, Iterator

from tools.compare.difference import Difference, differing, key_differences
from tools.compare.recorded_step import RecordedStep


def _own_pieces(sql: str, built_in_texts: Iterable[str]) -> list[str]:
    """The stretches of `sql` before, between and after what built-in macros wrote."""
    # Filters such as `indent` and `trim` may have changed a macro's white space.
    patterns = [
        r"\s+".join(map(re.escape, text.split()))
        for text in sorted(built_in_texts, key=len, reverse=True)
        if text.strip()
    ]
    if not patterns:
        return [sql]
    pieces = re.split("|".join(patterns), sql)
    for index in range(len(pieces) - 1):
        pieces[index] = pieces[index].rstrip()
        pieces[index + 1] = pieces[index + 1].lstrip()
    return pieces


def own_text_mismatch(
    dbt: str, plait: str, built_in_texts: Iterable[str]
) -> tuple[str, str] | None:
    """The first stretch of the project's own text that plait lacks, and what plait has there."""
    if dbt == plait:
        return None
    first, *others = _own_pieces(dbt, built_in_texts)
    if not others or not plait.startswith(first):
        return first, plait
    *middle, last = others
    position = len(first)
    for piece in middle:
        found = plait.find(piece, position)
        if found < 0:
            return piece, plait[max(position, plait.find(piece[:12], position)) :]
        position = found + len(piece)
    if plait[position:].endswith(last):
        return None
    return last, plait[max(position, plait.find(last[:12], position)) :]


def compiled_sql_differences(dbt: RecordedStep, plait: RecordedStep) -> Iterator[Difference]:
    for folder in ("compiled", "run"):
        yield from key_differences(f"{folder} file", dbt.files(folder), plait.files(folder))
    if not dbt.manifest or not plait.manifest:
        return
    written = dbt.json("built_in_text.json") or {}
    for unique_id, node in dbt.manifest["nodes"].items():
        expected = node.get("compiled_code")
        actual = plait.manifest["nodes"].get(unique_id, {}).get("compiled_code")
        # Where only one side compiled a node, the manifests differ in `compiled`.
        if expected is None or actual is None:
            continue
        parts = [unique_id, *(cte["id"] for cte in node.get("extra_ctes", []))]
        texts = {text for part in parts for text in written.get(part, [])}
        if mismatch := own_text_mismatch(expected, actual, texts):
            yield differing(f"compiled SQL of a {node['resource_type']}", unique_id, *mismatch)
