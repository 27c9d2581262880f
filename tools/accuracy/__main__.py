"""Holds `plait check` against the engine, on a copy of a project that builds.

Counts its errors and right types on an empty warehouse, with only the sources' columns known, and
on a built one; then the planted mistakes that it catches. The steps are those of the project's
compare.yml.
"""

import argparse
import json
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tools.accuracy.columns import compare_columns
from tools.accuracy.planting import Planting
from tools.accuracy.subject import Subject
from tools.compare.settings import read_settings
from tools.compare.table_dump import dump_tables
from tools.postgres_server import postgres_server
from tools.project_copy import default_plait, project_copy


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/accuracy", description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--rounds", type=int, default=5, help="of planting; default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    parser.add_argument("--tables", type=Path, help="a tables.json of scripts/compare, to judge by")
    return parser.parse_args()


def analyse(subject: Subject, notes: list[str]) -> tuple[Counter[str], Any]:
    report = subject.ask("check")
    errors = [each for each in report["diagnostics"] if each["severity"] == "error"]
    notes += [f"error: {error}" for error in errors]
    counts = Counter({name: report[name] for name in ("models", "analyzed", "need_warehouse")})
    counts["errors"] = len(errors)
    return counts, subject.ask("describe", "--select", "resource_type:model")


def show(title: str, counts: Counter[str], notes: list[str]) -> None:
    print(f"{title}: {json.dumps(counts)}", *notes, sep="\n  ", flush=True)


def main() -> None:
    arguments = parse_arguments()
    settings = read_settings(arguments.project)
    with ExitStack() as stack:
        on_postgres = settings.engines[0] == "postgres"
        server = stack.enter_context(postgres_server()) if on_postgres else None

        def fresh_subject() -> Subject:
            copy = stack.enter_context(project_copy(arguments.project, server, settings.copy_from))
            return Subject(default_plait(), copy, settings)

        subject, unbuilt = fresh_subject(), fresh_subject()
        subject.build()
        subject.export_sources(unbuilt)
        notes: dict[str, list[str]] = {"unbuilt": [], "built": []}
        results = {
            "unbuilt": analyse(unbuilt, notes["unbuilt"]),
            "built": analyse(subject, notes["built"]),
        }
        copy = subject.copy
        tables = json.loads(arguments.tables.read_text()) if arguments.tables else dump_tables(copy)
        for title, (counts, inferred) in results.items():
            counts.update(compare_columns(subject, inferred, tables, notes[title]))
            show(title, counts, notes[title])
        planting = Planting(subject, [])
        for seed in range(arguments.seed, arguments.seed + arguments.rounds):
            planting.play_round(seed)
        show("planted", planting.counts, planting.notes)


if __name__ == "__main__":
    main()
