"""Runs each case on its own engine, and its translation on another."""

import json
import os
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from tests.translation.forms import Forms
from tests.translation.generator import Case, Generator
from tests.translation.held_as_json import restored
from tests.translation.tables import TABLES
from tests.translation.values import same, sort_key

DRIVER = os.environ.get(
    "PLAIT_TRANSLATE_BATCH", Path(__file__).parents[2] / "build/dev/translate_batch"
)
VERDICTS = {
    "different": "another value, or a value where the source gives an error",
    "failed": "an error where the source gives a value",
    "refused": "not translated",
    "close": "a decimal that agrees to 14 digits or 16 decimals only",
    "same": "the same values, or an error on both",
}


class Outcome(NamedTuple):
    case: Case
    verdict: str
    detail: str = ""
    translation: str = ""
    mistyped: str = ""


def with_schema(sql, engine):
    words = set(re.findall(r"\w+", sql))
    statements = []
    for table in TABLES:
        # Only `u` is read through a star.
        used = [c for c in engine.columns(table) if table == "u" or c.name in words | {"id"}]
        columns = ", ".join(f"{column.name} {engine.types[column.kind]}" for column in used)
        statements += [f"create table {table} ({columns})"] if table in words else []
    return ";\n".join([*statements, sql])


def translate(queries, source, target):
    lines = [json.dumps({"sql": with_schema(sql, source)}) + "\n" for sql in queries]
    command = [DRIVER, source.dialect, target.dialect]
    done = subprocess.run(command, input="".join(lines), capture_output=True, text=True)
    replies = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
    assert done.returncode == 0, f"{done.stderr} at {lines[len(replies) : len(replies) + 1]}"
    return replies


def runnable(reply):
    statements = reply.get("statements", [])
    return ";\n".join(s for s in statements if not re.match(r"\s*create\s+table", s, re.IGNORECASE))


def arranged(rows, mark):
    if mark == "unordered":
        rows = [
            tuple(sorted(v, key=sort_key) if isinstance(v, list) else v for v in r) for r in rows
        ]
    return rows if mark == "ordered" else sorted(rows, key=sort_key)


def judge(expected, got, mark):
    if got.error:
        agreed = expected.error and not got.rejected
        return ("same", "") if agreed else ("failed", got.error.split("\n")[0][:240])
    if expected.error:
        return "different", f"{got.rows[:3]} for the error {expected.error.splitlines()[0][:160]}"
    wanted, rows = arranged(expected.rows, mark), arranged(got.rows, mark)
    if len(wanted) != len(rows):
        return "different", f"{len(rows)} rows for {len(wanted)}"
    wrong = [(a, b) for a, b in zip(wanted, rows, strict=True) if not same(a, b)]
    far = [(a, b) for a, b in wrong if not same(a, b, slack=1e-14)]
    if not wrong:
        return "same", ""
    detail = "; ".join(f"{b!r:.150} for {a!r:.150}" for a, b in (far or wrong)[:2])
    return "different" if far else "close", detail


def wrong_types(reply, answer, dialect):
    def plain(name):
        name = re.sub(
            r"interval (year|month|day|hour|minute|second)( to \w+)?",
            "interval",
            name.lower().replace("`", "").replace(", ", ","),
        )
        # PostgreSQL's protocol gives no sizes, and plait does not follow a string's length.
        return re.sub(r"\([\d,]+\)" if dialect == "postgres" else r"(?<=char)\(\d+\)", "", name)

    pairs = zip(reply.get("columns", []), answer.types, strict=False)
    wrong = [
        (c["type"], right) for c, right in pairs if c["type"] and plain(c["type"]) != plain(right)
    ]
    return "; ".join(f"{ours} for {right}" for ours, right in wrong)


def compare(cases, source, target):
    queries = [sql for case in cases for sql, _ in case.probes]
    replies = dict(zip(queries, translate(queries, source, target), strict=True))
    translated = [runnable(reply) for reply in replies.values() if "refused" not in reply]
    answers = dict(zip(translated, target.answers(translated), strict=True))

    def outcome(case, sql, expected):
        reply = replies[sql]
        if "refused" in reply:
            return Outcome(case, "refused", reply["refused"])
        got = answers[runnable(reply)]
        got = restored(got, expected.types) if target.dialect == "postgres" else got
        verdict, detail = judge(expected, got, case.mark)
        row = sql.removeprefix(case.probes[0][0]).strip()
        mistyped = wrong_types(reply, expected, source.dialect)
        return Outcome(
            case, verdict, f"{row}: {detail}" if row else detail, runnable(reply), mistyped
        )

    def worst(case):
        outcomes = [outcome(case, *probe) for probe in reversed(case.probes)]
        return min(outcomes, key=lambda each: list(VERDICTS).index(each.verdict))

    return [worst(case) for case in cases]


def check(source, target, count, seed, only=()):
    cases = Generator(Forms(source), source, target, seed).cases(count, only)
    return compare(cases, source, target)


def report(outcomes, shown, examples=1, with_sql=False):
    """The cases of each verdict in `shown` by function, smallest first, and then the totals."""
    lines = []
    for verdict in shown:
        groups = defaultdict(list)
        for each in outcomes:
            if each.mistyped if verdict == "mistyped" else each.verdict == verdict:
                groups[each.case.name].append(each)
        lines += [f"\n== {verdict}"] if groups else []
        for name, group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
            for each in sorted(group, key=lambda each: len(each.case.text))[:examples]:
                detail = each.mistyped if verdict == "mistyped" else each.detail
                lines.append(f"{name} x{len(group)}: {each.case.text}\n    {detail}")
                lines += [f"    {' '.join(each.translation.split())}"] if with_sql else []
    counts = Counter(each.verdict for each in outcomes)
    names = {each.case.name for each in outcomes}
    failing = sum(bool(each.case.probes[0][1].error) for each in outcomes)
    lines.append(
        f"\n{len(outcomes)} cases of {len(names)} functions and constructs,"
        f" {failing} with an error on the source: "
        + ", ".join(f"{counts[verdict]} {verdict}" for verdict in reversed(VERDICTS))
        + f". {1 - counts['refused'] / max(len(outcomes), 1):.1%} translated;"
        f" {sum(bool(each.mistyped) for each in outcomes)} mistyped."
    )
    return "\n".join(lines)
