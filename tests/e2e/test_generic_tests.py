"""The four built-in data tests, and the rows that they store."""

import pytest

from tests.e2e.model_files import values

pytestmark = pytest.mark.engines("duckdb", "postgres")

ROWS = values("id, t", "1, 'a'", "1, 'it''s'", "2, 'other'", "null, null", "null, 'a'")
ID, TEXT = {"column_name": "id"}, {"column_name": "t"}
CASES = {
    "repeats": ("unique", ID, {"unique_field": 1, "n_records": 2}),
    "missing": ("not_null", TEXT, {"id": None, "t": None}),
    "orphans": ("relationships", ID | {"to": "ref('parent')", "field": "id"}, {"from_field": 2}),
}
for number, accepted in enumerate([["a", "it's"], ["a", "it''s"], ["a", "it's", None]]):
    CASES[f"text_{number}"] = (
        "accepted_values",
        TEXT | {"values": accepted},
        {"value_field": "other", "n_records": 1},
    )
for number, accepted in enumerate([[1], [1, None], [1, "null"], [1, "cast(null as int)"]]):
    CASES[f"number_{number}"] = (
        "accepted_values",
        ID | {"values": accepted, "quote": False},
        {"value_field": 2, "n_records": 1},
    )


def test_each_finds_exactly_the_failing_row(project):
    tests = [
        {kind: {"name": name, "arguments": arguments}}
        for name, (kind, arguments, _) in CASES.items()
    ]
    project.write(
        {
            "models/a.sql": ROWS,
            "models/parent.sql": values("id", "1", "1", "null"),
            "models/a.yml": {"models": [{"name": "a", "data_tests": tests}]},
        }
    )
    project.run("run")
    for flags in ["", "--store-failures", "--store-failures"]:
        results = project.run(f"test {flags}", code=1).results
        assert {name: result["failures"] for name, result in results.items()} == dict.fromkeys(
            CASES, 1
        )
    project.schema = "analytics_dbt_test__audit"
    for name, (_, _, row) in CASES.items():
        assert [dict(zip(project.columns(name), r, strict=True)) for r in project.rows(name)] == [
            row
        ]


def test_where_limit_and_the_form_of_stored_failures(project):
    project.write({"models/a.sql": ROWS}).run("run")
    project.schema = "analytics_dbt_test__audit"
    for config, failures in [
        ({"store_failures_as": "view"}, 2),
        ({"store_failures_as": "table", "limit": 1}, 1),
        ({"store_failures_as": "view", "where": "t = 'a'"}, 1),
    ]:
        test = {"not_null": {"name": "filled", "arguments": ID, "config": config}}
        project.write({"models/a.yml": {"models": [{"name": "a", "data_tests": [test]}]}})
        assert project.run("test", code=1).results["filled"]["failures"] == failures
        assert project.relations() == {"filled": config["store_failures_as"]}
