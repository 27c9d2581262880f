"""Each row gives a line of text."""

from pathlib import Path

from bench.plans.edits import count_rebuilds
from bench.plans.programs import Programs
from bench.timing import Timing
from tools.postgres_server import PostgresServer
from tools.project_copy import project_copy

COMMANDS = ("edits", "plan", "reapply", "intervals")
INTERVAL_MODEL = """
MODEL (
  name analytics.readings_{number},
  kind INCREMENTAL_BY_TIME_RANGE (time_column taken_at),
  start '{start}',
  cron '*/5 * * * *'
);
SELECT taken_at FROM (SELECT TIMESTAMP '2024-12-30' AS taken_at) t
WHERE taken_at BETWEEN @start_ts AND @end_ts
"""
INTERVAL_STARTS = {"ten days": "2024-12-22", "ten years": "2015-01-01"}


def _compare(first: str, a: Timing, second: str, b: Timing) -> str:
    def shown(timing: Timing) -> str:
        return f"{timing.seconds:.3f} s ({timing.cpu_seconds:.2f} s of CPU)"

    ratios = f"{b.seconds / a.seconds:.1f}x ({b.cpu_seconds / a.cpu_seconds:.1f}x)"
    return f"{first} {shown(a)}, {second} {shown(b)}: {ratios}"


def _edits(programs: Programs, project: Path, server: PostgresServer | None) -> str:
    counts = count_rebuilds(programs, project, server)

    def shown(name: str) -> str:
        share = f" ({counts[name] / counts['sqlmesh']:.2f})" if counts["sqlmesh"] else ""
        return f"{counts[name]}{share}"

    peer = f"SQLMesh builds {counts['sqlmesh']}, " if programs.sqlmesh else ""
    return (
        f"{counts['edits']} edits reach {counts['descendants']} models. Of them {peer}plait builds "
        f"{shown('plait')}, or {shown('stopped')} with the clock stopped. With all that every "
        f"apply builds, {shown('whole')}"
    )


def _plan(programs: Programs, project: Path, server: PostgresServer | None) -> str:
    with project_copy(project, server) as copy:
        ours = programs.time_plait(copy, "plan")
    if not programs.sqlmesh:
        return f"plait {ours.seconds:.3f} s ({ours.cpu_seconds:.2f} s of CPU)"
    with project_copy(project, server) as copy:
        return _compare("plait", ours, "SQLMesh", programs.time_sqlmesh_plan(copy))


def _reapply(programs: Programs, project: Path, server: PostgresServer | None) -> str:
    with project_copy(project, server) as copy:
        programs.run_plait(copy, "apply --yes")
        parse = programs.time_plait(copy, "parse")
        return _compare("parse", parse, "apply", programs.time_plait(copy, "apply --yes"))


def _intervals(programs: Programs, project: Path, server: PostgresServer | None) -> str:
    timings = []
    for start in INTERVAL_STARTS.values():
        with project_copy(project, server) as copy:
            for number in range(80):
                text = INTERVAL_MODEL.format(number=number, start=start)
                (copy.folder / f"models/readings_{number}.sql").write_text(text)
            timings.append(programs.time_plait(copy, "plan --execution-time 2025-01-01"))
    days, years = INTERVAL_STARTS
    return _compare(days, timings[0], years, timings[1])


def measure(command: str, programs: Programs, project: Path, server: PostgresServer | None) -> str:
    rows = dict(zip(COMMANDS, (_edits, _plan, _reapply, _intervals), strict=True))
    return rows[command](programs, project, server)
