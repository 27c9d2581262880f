"""Compares generated queries on a live engine with translations on DuckDB, and the reverse."""

import argparse
import os
from pathlib import Path

from tests.translation.differential import VERDICTS, check, report
from tests.translation.engines.duck import DuckDB
from tests.translation.engines.postgres import Postgres
from tests.translation.engines.spark import Spark
from tests.translation.engines.trino import Trino
from tests.translation.forms import Forms

ENGINES = {engine.dialect: engine for engine in (Postgres, Spark, Trino)}
STORE = os.environ.get("PLAIT_ENGINE_ANSWERS", Path(__file__).parents[2] / "build/engine-answers")


def read_options():
    parser = argparse.ArgumentParser(
        prog="scripts/translation-check",
        description=__doc__,
        epilog="Verdicts: " + "; ".join(f"{name}: {means}" for name, means in VERDICTS.items()),
    )
    add = parser.add_argument
    add("engine", choices=ENGINES)
    add("--direction", choices=["from", "to"], help="from or to the engine; both by default")
    add("--cases", type=int, default=10_000)
    add("--seed", type=int, default=1)
    add("--only", default="", metavar="NAME,...", help="functions, or constructs as reported")
    add("--show", default="different,failed,refused", help="verdicts to list, or mistyped")
    add("--examples", type=int, default=1, help="how many to list for each function")
    add("--sql", action="store_true", help="print the translation of each example")
    add("--left-out", action="store_true", help="list the functions that are not drawn, and stop")
    add("--store", type=Path, default=STORE, help="the folder that keeps the engines' answers")
    return parser.parse_args()


def main():
    options = read_options()
    options.store.mkdir(parents=True, exist_ok=True)
    only, shown = options.only.replace(",", " ").split(), options.show.replace(",", " ").split()
    faults = 0
    with (
        ENGINES[options.engine](options.store / f"{options.engine}.sqlite") as engine,
        DuckDB(options.store / f"duckdb-{options.engine}.sqlite") as duck,
    ):
        directions = {"from": (engine, duck), "to": (duck, engine)}
        for direction in [options.direction] if options.direction else directions:
            source, target = directions[direction]
            print(f"# {source.dialect} to {target.dialect}, seed {options.seed}", flush=True)
            if options.left_out:
                for reason, names in Forms(source).left_out.items():
                    print(f"{reason} ({len(names)}): {' '.join(sorted(names))}")
                continue
            outcomes = check(source, target, options.cases, options.seed, only)
            print(report(outcomes, shown, options.examples, options.sql), flush=True)
            faults += sum(each.verdict in ("different", "failed") for each in outcomes)
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
