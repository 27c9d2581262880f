"""Runs dbt-core and plait on copies of a project, each with a scratch database, and reports
where their manifests, compiled SQL, statuses and tables differ. Exits with 1 if they do.

A compare.yml in the project can set the defaults: see tools/compare/settings.py.
"""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.compare.comparison import compare_recordings, record_both
from tools.compare.local import judge_nodes, record_locally
from tools.compare.settings import read_settings
from tools.postgres_server import postgres_server
from tools.project_copy import default_plait


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/compare", description=__doc__)
    add = parser.add_argument
    add("project", type=Path, help="a folder with dbt_project.yml and its packages installed")
    add("steps", nargs="*", metavar="step", help="a command such as 'build -s orders'")
    add("--engine", choices=["duckdb", "postgres"])
    add("--parse-only", action="store_true", help="compare just the manifests of `parse`")
    add("--local", action="store_true", help="dbt on PostgreSQL, and plait --local with no server")
    add("--plait", type=Path, default=default_plait(), help="the program to compare")
    add("--keep-dbt", type=Path, metavar="DIR", help="keep dbt's results here, and reuse them")
    add("--keep-plait", type=Path, metavar="DIR", help="keep plait's results here")
    add("--again", action="store_true", help="run nothing; compare the kept results")
    add("--examples", type=int, default=2, metavar="N", help="examples of each kind to show")
    add("--only", default="", metavar="TEXT", help="show only the kinds that contain this")
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    if not (arguments.project / "dbt_project.yml").exists():
        sys.exit(f"{arguments.project} has no dbt_project.yml")
    settings = read_settings(arguments.project, arguments.steps)
    if arguments.parse_only:
        del settings.steps[1:]
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="plait-compare-")))
        folders = arguments.keep_dbt or scratch / "dbt", arguments.keep_plait or scratch / "plait"
        if arguments.local:
            if not arguments.again:
                record_locally(arguments.project, settings, arguments.plait.absolute(), folders)
            verdicts = judge_nodes(settings, folders)
            print(verdicts.text(arguments.examples))
            return 1 if verdicts.different else 0
        if not arguments.again:
            if not arguments.plait.exists():
                sys.exit(f"{arguments.plait} does not exist: build it, or pass --plait")
            on_postgres = (arguments.engine or settings.engines[0]) == "postgres"
            server = stack.enter_context(postgres_server()) if on_postgres else None
            record_both(arguments.project, settings, server, arguments.plait.absolute(), folders)
        report = compare_recordings(settings, folders)
    print(report.text(arguments.examples, arguments.only))
    return 1 if report.found else 0


if __name__ == "__main__":
    sys.exit(main())
