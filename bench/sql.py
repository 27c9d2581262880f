"""The CPU time of parsing, lineage and translation, beside polyglot-sql and sqlglot."""

import json
import subprocess
from pathlib import Path
from typing import Any

import duckdb

from tools.project_copy import NO_EXTENSION_DOWNLOADS, REPOSITORY

REPEATS = 200
OWN_MEASURE = {"parse": "parse", "lineage": "analyze", "translation": "microseconds"}


def _cases(folder: Path) -> list[dict[str, Any]]:
    with duckdb.connect(config=dict(NO_EXTENSION_DOWNLOADS)) as engine:
        engine.execute((folder / "schema.sql").read_text())
        tables = {
            name: [row[:2] for row in engine.execute(f'describe "{name}"').fetchall()]
            for (name,) in engine.execute("show tables").fetchall()
        }
    queries = [file.read_text() for file in sorted(folder.glob("*.sql")) if file.stem != "schema"]
    if (listed := folder / "queries.txt").exists():
        queries += [line for line in listed.read_text().splitlines() if line[:2] not in ("", "--")]
    return [{"dialect": "duckdb", "sql": sql, "tables": tables} for sql in queries]


def _output(command: list[str | Path], given: str) -> str:
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=REPOSITORY
    ).stdout


def sql_rows(folder: Path, sql_batch: Path, peers: Path) -> list[list[str]]:
    """A row for each peer's measure, over the queries that the peer takes."""
    cases = _cases(folder)
    requests = "".join(json.dumps(case | {"repeat": REPEATS}) + "\n" for case in cases)
    own = [json.loads(line) for line in _output([sql_batch.absolute()], requests).splitlines()]
    translator = sql_batch.absolute().with_name("translate_batch")
    for answer, line in zip(
        own, _output([translator, "duckdb", "postgres"], requests).splitlines(), strict=True
    ):
        answer |= json.loads(line)
    python = peers.absolute() / "bin/python"
    others = json.loads(_output([python, "-m", "bench.sql_peers"], json.dumps(cases)))
    rows = []
    for measure in others[0]:
        task, peer = measure.split(": ")
        pairs = [
            (mine[OWN_MEASURE[task]], theirs[measure])
            for mine, theirs in zip(own, others, strict=True)
            if theirs[measure] is not None and OWN_MEASURE[task] in mine
        ]
        if pairs:
            plait, other = (sum(times) / len(pairs) for times in zip(*pairs, strict=True))
            label = f"{task}, {len(pairs)} queries of {folder.resolve().name}"
            rows.append(
                [label, f"{plait:.1f} µs", peer, f"{other:,.0f} µs", f"{other / plait:.0f}x"]
            )
    return rows


def sql_table(rows: list[list[str]]) -> str:
    heading = ["CPU time a query", "plait", "peer", "its time", "against it"]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heading, ["---"] * 5, *rows])
