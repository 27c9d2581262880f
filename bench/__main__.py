"""Times plait, dbt-core and dbt v2 from cold, each writing its usual artifacts.

A row is COMMAND:PROJECT, or COMMAND:PROJECT:postgres to leave DuckDB. PROJECT is a number of models
to generate, a folder, or for `seed` a number of rows. The command `steps` runs all that the
project's compare.yml lists. In a `check` row, dbt-core runs `parse`, and dbt v2 `compile` with no
analysis. A row sql:FOLDER times parsing, lineage and translation beside polyglot-sql and sqlglot.
The folder has a schema.sql for DuckDB, and a query in each other .sql file or on each line of
queries.txt.

`unit:N` runs N unit tests: plait with --local, and the others once their parents are built.

These rows print a line each, beside SQLMesh if --programs has sqlmesh. `edits` counts the models
that 50 random edits of one column would rebuild. `plan` times the first plan. `reapply` times an
`apply` with nothing to do, beside `parse`. `intervals` adds 80 models of five-minute intervals, and
plans ten days and ten years of them.
"""

import argparse
import json
import shutil
import sys
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.generate import generate, generate_seed_project
from bench.plans.programs import Programs
from bench.plans.rows import COMMANDS, measure
from bench.sql import sql_rows, sql_table
from bench.table import PROGRAMS, markdown_table
from bench.timing import Contender, Timing, median_timing
from bench.unit_tests import generate_unit_tests
from tools.compare.settings import read_settings
from tools.postgres_server import postgres_server
from tools.project_copy import REPOSITORY

DEFAULT_ROWS = [
    *(f"{command}:{size}" for command in ("parse", "compile") for size in (100, 1000, 10000)),
    "check:10000",
    "sql:tests/sql",
    "build:1000",
    "unit:200",
    "seed:1000000:postgres",
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    build = REPOSITORY / "build"
    add("rows", nargs="*", default=DEFAULT_ROWS, help=f"default: {' '.join(DEFAULT_ROWS)}")
    add("--programs", default=",".join(PROGRAMS), help="default: %(default)s")
    add("--runs", type=int, default=5, help="plait and dbt v2 get the median of so many")
    add("--plait", type=Path, default=REPOSITORY / ".venv/bin/plait")
    add("--dbt-v2", type=Path, default=build / "dbt-v2", help="its Python environment")
    add("--sql-batch", type=Path, default=build / "release/sql_batch")
    add("--sql-peers", type=Path, default=build / "sql-peers", help="their Python environment")
    add("--sqlmesh", type=Path, default=build / "sqlmesh-dbt", help="its Python environment")
    add("--results", type=Path, default=build / "bench.json", help="written after each timing")
    add("--resume", action="store_true", help="keep the saved timings that this run does not redo")
    return parser.parse_args()


def contenders(arguments: argparse.Namespace) -> list[Contender]:
    v2 = arguments.dbt_v2.absolute()
    # dbt v2 downloads a DuckDB driver unless it finds one; scripts/bench puts one here.
    driver = {"LD_LIBRARY_PATH": str(v2 / "duckdb")}
    everyone = [
        Contender("plait", [str(arguments.plait.absolute())], arguments.runs, runs_locally=True),
        Contender(
            "dbt-v2",
            [str(v2 / "bin/dbt")],
            arguments.runs,
            ["--no-version-check"],
            driver,
            nearest_to_check="compile --static-analysis off",
        ),
        Contender(
            "dbt-core",
            [str(Path(sys.executable).with_name("dbt"))],
            runs=1,
            nearest_to_check="parse",
        ),
    ]
    return [one for one in everyone if one.name in arguments.programs.split(",")]


def prepare(command: str, name: str, scratch: Path) -> tuple[Path, str]:
    """The project's folder, and what the table calls it."""
    if not name.isdigit():
        return Path(name), Path(name).resolve().name
    shutil.rmtree(scratch, ignore_errors=True)
    if command == "seed":
        generate_seed_project(scratch, int(name))
        return scratch, f"{int(name):,} rows"
    if command == "unit":
        generate_unit_tests(scratch, int(name))
        return scratch, f"{int(name):,} unit tests"
    generate(scratch, int(name))
    return scratch, f"{int(name):,} models"


def main() -> None:
    arguments = parse_arguments()
    saved = json.loads(arguments.results.read_text()) if arguments.resume else {}
    rows = {
        label: {program: Timing(**timing) for program, timing in timings.items()}
        for label, timings in saved.items()
    }
    arguments.results.parent.mkdir(parents=True, exist_ok=True)
    of_sql = []
    for row in arguments.rows:
        command, name, *engine = row.split(":")
        if command == "sql":
            folder = Path(name) if Path(name).exists() else REPOSITORY / name
            of_sql += sql_rows(folder, arguments.sql_batch, arguments.sql_peers)
            continue
        if engine not in ([], ["postgres"]):
            sys.exit(f"{row}: the only other engine is postgres")
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="plait-bench-")))
            server = stack.enter_context(postgres_server(durable=True)) if engine else None
            project, title = prepare(command, name, scratch)
            label = f"{command}, {title}{', PostgreSQL' if server else ''}"
            if command in COMMANDS:
                sqlmesh = arguments.sqlmesh.absolute() if "sqlmesh" in arguments.programs else None
                programs = Programs(arguments.plait.absolute(), sqlmesh, arguments.runs)
                print(f"{label}: {measure(command, programs, project, server)}", flush=True)
                continue
            steps = read_settings(project).steps[1:] if command == "steps" else [command]
            for contender in contenders(arguments):
                timing = median_timing(contender, project, steps, server)
                outcome = timing.failure or f"{timing.seconds:.3f} s"
                print(f"{label}: {contender.name} {outcome}", file=sys.stderr)
                rows.setdefault(label, {})[contender.name] = timing
                arguments.results.write_text(json.dumps(rows, default=asdict, indent=1))
    if rows:
        print(markdown_table(rows))
    if of_sql:
        print(f"\n{sql_table(of_sql)}")


if __name__ == "__main__":
    main()
