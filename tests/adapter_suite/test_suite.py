"""Every class of `dbt-tests-adapter` that has cases, as it stands.

An adapter normally picks classes and adjusts them. Taking them all leaves nothing to choose: a case
counts if dbt-core passes it on that engine.
"""

import importlib
import inspect
from pathlib import Path

import dbt.tests.adapter

SUITE = Path(next(iter(dbt.tests.adapter.__path__)))
# Its profile names a server of its own, not ours.
LEFT_OUT = SUITE / "simple_copy/test_copy_uppercase.py"


def suite_modules():
    for path in sorted(set(SUITE.rglob("*.py")) - {LEFT_OUT}):
        parts = path.relative_to(SUITE).with_suffix("").parts
        yield importlib.import_module(".".join(["dbt.tests.adapter", *parts]))


def is_runnable(candidate, module):
    if not inspect.isclass(candidate) or candidate.__module__ != module.__name__:
        return False
    # The suite has many `class TestX(BaseX): pass`, which would count the same cases twice.
    is_alias = len(candidate.__bases__) == 1 and all(key[:2] == "__" for key in vars(candidate))
    return not is_alias and any(name.startswith("test") for name in dir(candidate))


for module in suite_modules():
    topic = module.__name__.removeprefix("dbt.tests.adapter.").split(".")[0]
    for name, candidate in vars(module).items():
        if is_runnable(candidate, module):
            label = f"Test_{topic}_{name}"
            members = {"__test__": True, "suite_file": Path(module.__file__)}
            globals()[label] = type(label, (candidate,), members)
del candidate
