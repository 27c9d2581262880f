"""Timings as a Markdown table."""

from bench.timing import Timing

PROGRAMS = ("plait", "dbt-core", "dbt-v2")


def _cell(timing: Timing | None) -> str:
    if not timing:
        return "-"
    if timing.failure:
        return "fails"
    digits = 3 if timing.seconds < 1 else 2 if timing.seconds < 10 else 1
    return (
        f"{timing.seconds:.{digits}f} s "
        f"({timing.cpu_seconds:.2f} s, {timing.peak_megabytes:.0f} MB)"
    )


def _speed_up(plait: Timing | None, peer: Timing | None) -> str:
    if not plait or not peer or plait.failure or peer.failure:
        return "-"
    return f"{peer.seconds / plait.seconds:.1f}x"


def markdown_table(rows: dict[str, dict[str, Timing]]) -> str:
    heading = ["", *PROGRAMS, *(f"against {peer}" for peer in PROGRAMS[1:])]
    table = [heading, ["---"] * len(heading)]
    failures = []
    for label, timings in rows.items():
        plait, *peers = map(timings.get, PROGRAMS)
        cells = [_cell(timing) for timing in (plait, *peers)]
        table.append([label, *cells, *(_speed_up(plait, peer) for peer in peers)])
        failures += [
            f"- {label}, {program}, after {timing.seconds:.2f} s: {timing.failure}"
            for program, timing in timings.items()
            if timing.failure
        ]
    lines = [f"| {' | '.join(cells)} |" for cells in table]
    return "\n".join([*lines, "", "Each cell: wall time (CPU time, peak memory).", *failures])
