"""Runs cases through the analyser, and reads the files of cases."""

import json
import os
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent
DRIVER = os.environ.get("PLAIT_SQL_BATCH", FOLDER.parents[1] / "build/dev/sql_batch")


def analyze(cases):
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    done = subprocess.run([DRIVER], input=lines, capture_output=True, text=True, timeout=600)
    answers = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
    assert done.returncode == 0, f"{done.stderr} at {cases[len(answers) : len(answers) + 1]}"
    return answers


def analyze_each(dialect, tables, queries):
    cases = [{"dialect": dialect, "sql": sql, "closed": True} for sql in queries]
    cases[0]["tables"] = tables
    return analyze(cases)


def errors(answer):
    return [problem for problem in answer["problems"] if problem["error"]]


def read_lines(name):
    """A case is a line, with the indented lines after it."""
    cases = []
    for line in (FOLDER / name).read_text().splitlines():
        if line.startswith(" "):
            cases[-1] += "\n" + line
        elif line and not line.startswith("--"):
            cases.append(line)
    return cases
