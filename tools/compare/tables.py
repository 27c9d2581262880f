"""Compares the relations of two databases: kinds, columns, types and rows in any order."""

from collections import Counter
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from tools.compare.difference import Difference, differing, key_differences, value_differences

FLOAT_TYPES = ("double", "float", "real", "double precision")
# A parallel sum of floats depends on the order of its terms.
FLOAT_DIGITS = 11

# For each side, hides the times in a value at which that program was running.
Masks = tuple[Callable[[str], str], Callable[[str], str]]


def _column(table: dict[str, Any], name: str) -> list[str | None]:
    index = list(table["columns"]).index(name)
    values = [row[index] for row in table["rows"]]
    if table["columns"][name]["type"].lower() not in FLOAT_TYPES:
        return values
    return [value and f"{float(value):.{FLOAT_DIGITS}g}" for value in values]


def _comparable(sides: list[list[str | None]], masks: Masks) -> list[list[str | None]]:
    """Masks only a column that differs: a fixed time can fall in one run and not the other."""
    if Counter(sides[0]) == Counter(sides[1]):
        return sides
    return [
        [value and mask(value) for value in side] for side, mask in zip(sides, masks, strict=True)
    ]


def _surplus(these: Counter[Any], those: Counter[Any]) -> list[Any]:
    return sorted(these - those, key=repr)[:3]


def _row_differences(
    name: str, dbt: dict[str, Any], plait: dict[str, Any], columns: list[str], masks: Masks
) -> Iterator[Difference]:
    if len(dbt["rows"]) != len(plait["rows"]):
        yield differing("table row count", name, len(dbt["rows"]), len(plait["rows"]))
        return
    pairs = [
        _comparable([_column(dbt, column), _column(plait, column)], masks) for column in columns
    ]
    sides = [[pair[side] for pair in pairs] for side in (0, 1)]
    by_column = [
        (f"{name}.{column}", Counter(expected), Counter(actual))
        for column, expected, actual in zip(columns, *sides, strict=True)
        if Counter(expected) != Counter(actual)
    ]
    rows = [Counter(zip(*side, strict=True)) for side in sides]
    for subject, expected, actual in by_column or [(name, rows[0], rows[1])]:
        if expected != actual:
            examples = _surplus(expected, actual), _surplus(actual, expected)
            yield differing("table values", subject, *examples)


def table_differences(
    dbt: dict[str, Any],
    plait: dict[str, Any],
    volatile_columns: list[str],
    masks: Masks = (str, str),
) -> Iterator[Difference]:
    yield from key_differences("table", dbt, plait)
    for name in sorted(dbt.keys() & plait.keys()):
        expected, actual = dbt[name], plait[name]
        shapes = [table | {"rows": None} for table in (expected, actual)]
        yield from value_differences("table", name, *shapes)
        names = list(expected["columns"]), list(actual["columns"])
        if names[0] != names[1] and sorted(names[0]) == sorted(names[1]):
            yield differing("table column order", name, *names)
        columns = [
            column
            for column in names[0]
            if column in actual["columns"]
            and not any(fnmatchcase(f"{name}.{column}", pattern) for pattern in volatile_columns)
        ]
        yield from _row_differences(name, expected, actual, columns, masks)
