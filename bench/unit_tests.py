"""Writes a project of the usual generated models, with a unit test for each."""

import re
from pathlib import Path
from typing import Any

import yaml

from bench.generate import generate

Row = dict[str, Any]

RAW: list[Row] = [
    {"id": 1, "account_id": 7, "status": " Placed", "amount_cents": 1250},
    {"id": 2, "account_id": 7, "status": "COMPLETED", "amount_cents": 9900},
    {"id": 3, "account_id": 8, "status": "returned", "amount_cents": 0},
]
RECORDS: list[Row] = [
    {
        "record_id": 1,
        "account_id": 7,
        "status": "completed",
        "amount": 400,
        "created_at": "2024-03-02",
    },
    {
        "record_id": 2,
        "account_id": 7,
        "status": "returned",
        "amount": 30,
        "created_at": "2024-03-01",
    },
    {"record_id": 3, "account_id": 8, "status": "placed", "amount": 60, "created_at": "2024-04-09"},
]
# By a model's prefix: what each of its inputs holds, and what it must give.
CASES: dict[str, tuple[list[Row], list[Row]]] = {
    "stg": (
        RAW,
        [
            {"record_id": 1, "status": "placed", "amount": 12.5},
            {"record_id": 2, "status": "completed", "amount": 99},
        ],
    ),
    "int": (
        RECORDS,
        [
            {"record_id": 1, "size_band": "large", "account_net": 370},
            {"record_id": 2, "size_band": "small", "account_net": 370},
            {"record_id": 3, "size_band": "medium", "account_net": 0},
        ],
    ),
    "fct": (
        RECORDS,
        [
            {"record_id": 1, "difference": 0, "account_sequence": 2},
            {"record_id": 2, "difference": 0, "account_sequence": 1},
            {"record_id": 3, "difference": 0, "account_sequence": 1},
        ],
    ),
}


def _unit_test(model: Path) -> dict[str, Any]:
    given, expected = CASES[model.stem[:3]]
    inputs = dict.fromkeys(re.findall(r"ref\('\w+'\)", model.read_text()))
    return {
        "name": f"{model.stem}_works",
        "model": model.stem,
        "overrides": {"macros": {"is_incremental": False}},
        "given": [{"input": name, "rows": [dict(row) for row in given]} for name in inputs],
        "expect": {"rows": [dict(row) for row in expected]},
    }


def generate_unit_tests(folder: Path, count: int) -> None:
    generate(folder, count)
    for models in sorted(folder.glob("models/*/area*")):
        tests = [_unit_test(model) for model in sorted(models.glob("*.sql"))]
        text = yaml.safe_dump({"unit_tests": tests}, sort_keys=False, default_flow_style=None)
        (models / "_unit_tests.yml").write_text(text)
