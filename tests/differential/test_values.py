"""Generated expressions give in plait what they give in Python, or fail in both.

$PLAIT_CASES sets how many each generator makes, and $PLAIT_SEED which.
"""

import datetime
import decimal
import itertools
import json
import os
import random
import re
import subprocess
import time

import pytest
import pytz
from dbt.context.base import BaseContext
from jinja2.sandbox import SandboxedEnvironment

from tests.differential.renderers import DRIVER
from tests.differential.value_cases import GENERATORS

CASES = int(os.environ.get("PLAIT_CASES", "600"))
SEED = os.environ.get("PLAIT_SEED", "1")
FAILS = "(an error)"
PYTHON_GLOBALS = {
    "modules": {"datetime": datetime, "re": re, "pytz": pytz, "itertools": itertools},
    "decimal": decimal.Decimal,
    "set": BaseContext._set,
    "fromjson": BaseContext.fromjson,
    "tojson": BaseContext.tojson,
    "fromyaml": BaseContext.fromyaml,
    "toyaml": BaseContext.toyaml,
}
# Unoptimized, since folding constants changes what some of these expressions mean.
ENVIRONMENT = SandboxedEnvironment(optimized=False)


@pytest.fixture
def local_zone(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        yield
    time.tzset()


def in_python(case):
    try:
        return ENVIRONMENT.from_string(case["template"], PYTHON_GLOBALS).render(case["variables"])
    except Exception:
        return FAILS


def in_plait(cases):
    lines = subprocess.run(
        [DRIVER],
        input="".join(json.dumps(case | {"with_functions": True}) + "\n" for case in cases),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    return [json.loads(line) for line in lines.splitlines()]


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("generate", GENERATORS, ids=lambda generate: generate.__name__)
def test_matches_python(generate, local_zone):
    rng = random.Random(SEED)
    cases = []
    for _ in range(CASES):
        code, variables = generate(rng)
        template = code if code.startswith("{%") else f"{{{{ [{code}] }}}}"
        cases.append({"template": template, "variables": variables})
    expected = [in_python(case) for case in cases]
    differences = [
        f"{case['template']} {case['variables']}\n  Python: {wanted}\n  plait:  {got}"
        for case, wanted, got in zip(cases, expected, in_plait(cases), strict=True)
        if got.get("text", FAILS) != wanted
    ]
    if differences:
        pytest.fail(f"{len(differences)} differ:\n" + "\n".join(differences[:8]), pytrace=False)
    assert expected.count(FAILS) < CASES * 2 / 3
