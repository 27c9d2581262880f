"""A slice of `scripts/translation-check postgres`, and the comparison that it rests on."""

import re
from decimal import Decimal

import pytest

from tests.translation.differential import check, judge, report, runnable
from tests.translation.engines.duck import DuckDB
from tests.translation.engines.engine import Answer
from tests.translation.engines.postgres import Postgres
from tests.translation.forms import Forms
from tests.translation.held_as_json import restored
from tests.translation.test_documented import CASES as DOCUMENTED
from tests.translation.test_documented import as_query, translations
from tests.translation.values import read

CASES = 500
# Errors at the limits that docs/translation.md states.
STATED_LIMIT = re.compile(r"out of range|Overflow|to DECIMAL\(38|null character|0x00|plait cannot")


@pytest.fixture(scope="module")
def engines():
    with Postgres() as postgres, DuckDB() as duck:
        yield {"postgres": postgres, "duckdb": duck}


@pytest.mark.parametrize(("source", "target"), [("postgres", "duckdb"), ("duckdb", "postgres")])
def test_generated_queries_keep_their_values(engines, source, target):
    outcomes = check(engines[source], engines[target], CASES, seed=1)
    verdicts = [each.verdict for each in outcomes]
    faults = [
        each
        for each in outcomes
        if each.verdict == "different"
        or (each.verdict == "failed" and not STATED_LIMIT.search(each.detail))
    ]
    assert not faults, report(faults, ["different", "failed"])
    assert verdicts.count("same") > 0.8 * CASES, report(outcomes, ["refused"])


@pytest.mark.parametrize("dialect", ["snowflake", "bigquery"])
def test_documented_cases_keep_their_values_on_postgres(engines, dialect):
    queries = [as_query(sql) for sql in DOCUMENTED[dialect] if not sql.startswith("create ")]
    replies = [translations(queries, dialect, target) for target in ("duckdb", "postgres")]
    verdicts = {}
    for sql, on_duckdb, on_postgres in zip(queries, *replies, strict=True):
        if "refused" not in on_duckdb and "refused" not in on_postgres:
            expected = engines["duckdb"].run(runnable(on_duckdb))
            got = restored(engines["postgres"].run(runnable(on_postgres)), expected.types)
            verdicts[sql] = judge(expected, got, "")
    assert {
        sql: detail for sql, (verdict, detail) in verdicts.items() if verdict == "different"
    } == {}
    assert [verdict for verdict, _ in verdicts.values()].count("same") > 40


def test_every_function_is_drawn_or_left_out_with_a_reason(engines):
    assert "UNEXPLAINED" not in Forms(engines["postgres"]).left_out


@pytest.mark.parametrize(
    ("expected", "got", "verdict"),
    [
        (Decimal("2.50"), 2.5, "same"),
        (0.1 + 0.2, 0.3, "same"),
        (
            read("2024-01-01 02:00:00+02", "timestamptz"),
            read("2024-01-01T00:00Z", "timestamp"),
            "same",
        ),
        (Decimal(1) / 3, 1 / 3, "close"),
        (2**53 + 1, float(2**53), "different"),
        (True, 1, "different"),
        ("", None, "different"),
        ([1, 2], [2, 1], "different"),
        (read("2024-01-01", "date"), read("2024-01-01 00:00:00", "timestamp"), "different"),
        (read("1 mon", "interval"), read("30 days", "interval"), "different"),
    ],
)
def test_values_are_compared_strictly(expected, got, verdict):
    assert judge(Answer([(expected,)]), Answer([(got,)]), "")[0] == verdict


def test_an_error_agrees_only_with_an_error_in_a_value():
    error = Answer(error="division by zero")
    assert judge(error, error, "")[0] == "same"
    assert judge(error, Answer([(None,)]), "")[0] == "different"
    assert judge(error, Answer(error="no such function", rejected=True), "")[0] == "failed"
    assert judge(Answer([(1,)]), error, "")[0] == "failed"
