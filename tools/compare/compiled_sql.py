"""Compares compiled SQL to the byte, except where a built-in macro wrote it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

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


def _without_ctes(node: dict[str, Any]) -> str:
    """The node's SQL as it was before its ephemeral parents were put in."""
    sql: str = node["compiled_code"]
    ctes = ", ".join(cte["sql"] for cte in node.get("extra_ctes", []))
    injected = f"with{ctes} " if f"with{ctes} " in sql else f"{ctes}, "
    return sql.replace(injected, "", 1) if ctes else sql


def node_mismatch(
    dbt: dict[str, Any], plait: dict[str, Any], written: dict[str, list[str]]
) -> tuple[str, str] | None:
    """`written` has the texts that built-in macros gave each node."""
    own = written.get(dbt["unique_id"], [])
    ctes = dbt.get("extra_ctes", [])
    bare = _without_ctes(dbt)
    # A built-in macro that begins the query decides where the ephemeral models go.
    if ctes and any(bare.lstrip().startswith(text.strip()) for text in own if text.strip()):
        pairs = [(bare, _without_ctes(plait), own)] + [
            (expected["sql"], actual["sql"], written.get(expected["id"], []))
            for expected, actual in zip(ctes, plait.get("extra_ctes", []), strict=False)
        ]
        return next(filter(None, (own_text_mismatch(*pair) for pair in pairs)), None)
    texts = {*own, *(text for cte in ctes for text in written.get(cte["id"], []))}
    return own_text_mismatch(dbt["compiled_code"], plait["compiled_code"], texts)


def compiled_sql_differences(dbt: RecordedStep, plait: RecordedStep) -> Iterator[Difference]:
    for folder in ("compiled", "run"):
        yield from key_differences(f"{folder} file", dbt.files(folder), plait.files(folder))
    if not dbt.manifest or not plait.manifest:
        return
    written = dbt.json("built_in_text.json") or {}
    for unique_id, node in dbt.manifest["nodes"].items():
        other = plait.manifest["nodes"].get(unique_id, {})
        # Where only one side compiled a node, the manifests differ in `compiled`.
        if node.get("compiled_code") is None or other.get("compiled_code") is None:
            continue
        if mismatch := node_mismatch(node, other, written):
            yield differing(f"compiled SQL of a {node['resource_type']}", unique_id, *mismatch)
