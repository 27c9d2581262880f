"""Renders a case with Jinja2, set up by dbt's own code, and with plait."""

import copy
import json
import os
import subprocess
from dataclasses import asdict, dataclass, field
from pathlib import Path
from types import SimpleNamespace

from dbt_common.clients import jinja
from dbt_common.exceptions.macros import MacroReturn

ROOT = Path(__file__).parents[2]
DRIVER = os.environ.get("PLAIT_RENDER_BATCH", ROOT / "build/dev/render_batch")


@dataclass
class Case:
    template: str
    variables: dict = field(default_factory=dict)
    macros: str = ""  # A macro file.
    mode: str = "text"  # Or "parse", where undefined is chainable, or "native".


def end_macro(data):
    raise MacroReturn(data)


def render_with_jinja(case):
    """Gives {"text": ...} or {"error": ...}."""
    context = copy.deepcopy(case.variables) | {"return": end_macro}
    try:
        blocks = jinja.extract_toplevel_blocks(case.macros, {"macro", "test"}, False)
        for block in blocks:
            name = ("test_" if block.block_type_name == "test" else "") + block.block_name
            macro = SimpleNamespace(name=name, macro_sql=block.full_block)
            context[name] = jinja.CallableMacroGenerator(macro, context)
        native = case.mode == "native"
        template = jinja.get_template(case.template, context, None, case.mode == "parse", native)
        result = template.render(context)
        return {"text": repr(result) if native else result}
    except Exception as error:
        cause = error.__cause__ or error
        return {"error": f"{type(cause).__name__}: {cause.args[0] if cause.args else ''}"}
    finally:
        jinja.template_cache.clear()


def render_with_plait(cases):
    lines = "".join(json.dumps(asdict(case)) + "\n" for case in cases)
    done = subprocess.run([DRIVER], input=lines, capture_output=True, text=True, timeout=3600)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0, f"{done.stderr} at {cases[len(answers) : len(answers) + 1]}"
    return answers
