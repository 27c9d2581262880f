"""Writes docs/translated-functions.md from the catalogs and the rule files."""

import re
import textwrap
from collections.abc import Iterator

from tools.project_copy import REPOSITORY

PAGE = REPOSITORY / "docs/translated-functions.md"
SOURCES = ["postgres", "snowflake", "bigquery", "spark", "databricks", "trino", "redshift"]
TARGETS = ["postgres", "snowflake", "bigquery", "spark", "databricks", "trino"]
CHECKED = {"live": "a live engine", "documentation": "documentation only"}
INTRODUCTION = """\
# Translated functions

`python -m tools.function_table` writes this page from the catalogs and the rules. A function is
listed when some form of it is translated; other forms, and all other functions, are refused.
Between two dialects other than DuckDB, a function must translate to DuckDB, and its translation
from there.

Where a live engine is named, the [comparison](translation.md#how-it-is-checked) draws the listed
functions, except sketches and those that read the clock or a random source.
"""


def entries(file: str) -> Iterator[tuple[str, str]]:
    """Each line, with its section, and those of the files that it includes."""
    text = (REPOSITORY / f"dialects/{file}.txt").read_text()
    section = ""
    for line in re.sub(r"\n +", " ", text).splitlines():
        if line.startswith("["):
            section = line
        elif line and not line.startswith("--"):
            yield from entries(line) if section == "[include]" else [(section, line)]


def functions(file: str, sections: set[str]) -> set[str]:
    return {
        name.split(":")[0].lower()
        for section, line in entries(file)
        if section in sections and "= refuse:" not in line
        for name in line.split("(")[0].split()
        if re.match(r"[a-zA-Z]", name)
    }


def page() -> str:
    of_catalog = {"[scalar]", "[aggregate]", "[window]", "[table]", "[bare]"}
    steps = [(f"in/{name}", name, f"From {name}") for name in SOURCES]
    steps += [(f"out/{name}", "duckdb", f"From duckdb to {name}") for name in TARGETS]
    table = [
        "| Translation | Functions | Of the catalog's | Checked against |",
        "|---|---|---|---|",
    ]
    lists = []
    for file, dialect, title in steps:
        known = functions(dialect, of_catalog)
        names = sorted(functions(file, {"[rules]", "[table]"}) & known)
        checked = next(line for section, line in entries(file) if section == "[checked]")
        table.append(f"| {title} | {len(names)} | {len(known)} | {CHECKED[checked]} |")
        lists.append(f"## {title}\n\n```text\n{textwrap.fill(' '.join(names), 120)}\n```\n")
    return "\n".join([INTRODUCTION, *table, "", *lists])


if __name__ == "__main__":
    PAGE.write_text(page())
