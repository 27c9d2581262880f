"""A folder of src/ includes only the folders that its row lists, and those that they list."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
USES = {
    "base": [],
    "value": ["base"],
    "jinja": ["value"],
    "sql/dialect": ["base"],
    "sql/syntax": ["sql/dialect"],
    "sql/plan": ["sql/syntax"],
    "sql/emit": ["sql/plan"],
    "manifest": ["value"],
    "intervals": ["manifest"],
    "sqlmesh": ["intervals", "sql/emit"],
    "engine": ["value"],
    "adapter": ["engine"],
    "context": ["jinja", "sqlmesh", "adapter"],
    "load": ["context"],
    "workspace": ["load"],
    "analysis": ["workspace", "sql/emit"],
    "packages": ["load"],
    "state": ["analysis"],
    "local": ["analysis", "sql/emit"],
    "run": ["state", "local"],
    "cli": ["run", "packages"],
}


def allowed(layer):
    return {layer}.union(*map(allowed, USES[layer]))


def layer_of(path):
    return "/".join(path.split("/")[: 2 if path.startswith("sql/") else 1])


def test_every_folder_is_a_layer():
    paths = (ROOT / "src").rglob("*.*")
    assert {layer_of(path.relative_to(ROOT / "src").as_posix()) for path in paths} <= USES.keys()


@pytest.mark.parametrize("layer", USES)
def test_includes_point_down(layer):
    upward = [
        f"{path.relative_to(ROOT)} includes {header}"
        for pattern in ("*.h", "*.cc")
        for path in (ROOT / "src" / layer).rglob(pattern)
        for header in re.findall(r'^#include "([^"]+)"', path.read_text(), re.MULTILINE)
        if layer_of(header) not in allowed(layer)
    ]
    assert upward == []
