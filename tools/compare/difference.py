"""One difference between the two programs, and how to find them in JSON-like data."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

EXCERPT_LENGTH = 160


@dataclass(frozen=True)
class Difference:
    kind: str  # Differences with one cause should share it.
    subject: str
    dbt: str = ""
    plait: str = ""


class _Absent:
    def __repr__(self) -> str:
        return "(absent)"


ABSENT = _Absent()


def differing(kind: str, subject: str, dbt: object, plait: object) -> Difference:
    """Shows both values from shortly before the point where they part."""
    texts = [repr(dbt), repr(plait)]
    shared = len(os.path.commonprefix(texts))  # noqa: RUF071 - these are not paths
    start = shared - EXCERPT_LENGTH // 3 if shared > EXCERPT_LENGTH // 2 else 0
    dbt_text, plait_text = (
        ("..." if start else "") + text[start : start + EXCERPT_LENGTH] for text in texts
    )
    return Difference(kind, subject, dbt_text, plait_text)


def key_differences(kind: str, dbt: Any, plait: Any) -> Iterator[Difference]:
    for key in sorted(set(dbt) - set(plait)):
        yield Difference(f"{kind} only in dbt", key)
    for key in sorted(set(plait) - set(dbt)):
        yield Difference(f"{kind} only in plait", key)


# The keys below these are users' own names, which would split one fault into many kinds.
NAMED_BY_USERS = ("columns", "meta", "kwargs", "column_types", "stats")


def value_differences(
    kind: str, subject: str, dbt: Any, plait: Any, parent: str = ""
) -> Iterator[Difference]:
    if isinstance(dbt, dict) and isinstance(plait, dict):
        for key in dbt | plait:
            sides = dbt.get(key, ABSENT), plait.get(key, ABSENT)
            if parent in NAMED_BY_USERS:
                yield from value_differences(f"{kind}.*", f"{subject} {key}", *sides)
            else:
                yield from value_differences(f"{kind}.{key}", subject, *sides, key)
    elif isinstance(dbt, list) and isinstance(plait, list) and len(dbt) == len(plait):
        for sides in zip(dbt, plait, strict=True):
            yield from value_differences(f"{kind}[]", subject, *sides)
    elif dbt != plait or isinstance(dbt, bool) != isinstance(plait, bool):
        yield differing(kind, subject, dbt, plait)
