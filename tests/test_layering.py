"""A folder of src/ includes only the folders that its row lists, and those that they list."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
USES = {
    "base": [],
    "value": ["base"],
    "jinja": ["value"],
    "manifest": ["value"],
    "engine": ["value"],
    "adapter": ["engine"],
    "context": ["jinja", "manifest", "adapter"],
    "load": ["context"],
    "workspace": ["load"],
    "packages": ["load"],
    "run": ["workspace"],
    "cli": ["run", "packages"],
}


def allowed(layer):
    return {layer}.union(*map(allowed, USES[layer]))


def test_every_folder_is_a_layer():
    assert {folder.name for folder in (ROOT / "src").iterdir()} <= USES.keys()


@pytest.mark.parametrize("layer", USES)
def test_includes_point_down(layer):
    upward = [
        f"{path.relative_to(ROOT)} includes {header}"
        for pattern in ("*.h", "*.cc")
        for path in (ROOT / "src" / layer).rglob(pattern)
        for header in re.findall(r'^#include "([^"]+)"', path.read_text(), re.MULTILINE)
        if header.split("/")[0] not in allowed(layer)
    ]
    assert upward == []
