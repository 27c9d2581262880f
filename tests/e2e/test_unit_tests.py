import pytest

pytestmark = pytest.mark.engines("duckdb", "postgres")

ORDERS = "select 1 as id, 10 as amount, date '2024-01-01' as day"


def define(project, model, given, expect, **more):
    test = {"name": "check", "model": "totals", "given": given, "expect": expect, **more}
    project.write(
        {
            "models/orders.sql": ORDERS,
            "models/totals.sql": model,
            "models/unit.yml": {"unit_tests": [test]},
        }
    )


@pytest.mark.parametrize(
    "fixture",
    [
        {"rows": [{"id": 1, "amount": 2}, {"id": 1, "amount": 3}]},
        {"format": "csv", "rows": "id,amount\n1,2\n1,3"},
        {"format": "csv", "fixture": "two_orders"},
        {"format": "sql", "rows": "select 1 as id, 5 as amount"},
    ],
)
def test_each_fixture_format(project, fixture):
    project.write({"tests/fixtures/two_orders.csv": "id,amount\n1,2\n1,3\n"})
    model = "select id, sum(amount) as total from {{ ref('orders') }} group by id"
    define(project, model, [{"input": "ref('orders')", **fixture}], {"rows": [{"total": 5}]})
    assert project.run("build").statuses["totals.check"] == "pass"


def test_a_failure_shows_the_difference_and_skips_the_model(project):
    given = [{"input": "ref('orders')", "rows": [{"id": 1, "amount": 2}]}]
    define(project, "select * from {{ ref('orders') }}", given, {"rows": [{"id": 1, "amount": 7}]})
    outcome = project.run("build", code=1)
    assert outcome.statuses == {"orders": "success", "totals.check": "fail", "totals": "skipped"}
    assert "7→2" in outcome.output


@pytest.mark.parametrize("row", [{"id": 1.4}, {"id": "1.4"}, {"day": "2024-01-01 10:00:00"}])
def test_an_expected_value_is_not_narrowed_to_the_models_type(project, row):
    given = [{"input": "ref('orders')", "rows": [{"id": 1, "day": "2024-01-01"}]}]
    define(project, "select * from {{ ref('orders') }}", given, {"rows": [row]})
    assert project.run("build", code=1).statuses["totals.check"] in ("fail", "error")


def test_overrides_this_and_sources(project):
    project.query("create schema raw; create table raw.rates (rate int)")
    project.write({"models/raw.yml": {"sources": [{"name": "raw", "tables": [{"name": "rates"}]}]}})
    model = """
        {{ config(materialized='incremental') }}
        select rate * {{ var('factor', 1) }} as rate, '{{ env_var("REGION", "none") }}' as region
        from {{ source('raw', 'rates') }}
        {% if is_incremental() %} where rate > (select max(rate) from {{ this }}) {% endif %}
    """
    define(
        project,
        model,
        [
            {"input": "source('raw', 'rates')", "rows": [{"rate": 1}, {"rate": 3}]},
            {"input": "this", "rows": [{"rate": 2}]},
        ],
        {"rows": [{"rate": 30, "region": "north"}]},
        overrides={
            "macros": {"is_incremental": True},
            "vars": {"factor": 10},
            "env_vars": {"REGION": "north"},
        },
    )
    project.run("run")
    assert project.run("test").statuses == {"totals.check": "pass"}


def test_an_input_that_is_not_given_is_named(project):
    define(project, "select * from {{ ref('orders') }}", [], {"rows": []})
    result = project.run("build", code=1).results["totals.check"]
    assert result["status"] == "error"
    assert "'orders' which was not found" in result["message"]


@pytest.mark.parametrize(
    ("given", "same", "other"),
    [
        ("1.26::numeric(5,2)", "1.260", 1.255),
        ("100", "100", "1.004e2"),
        ("0", 0.0, 0.00001),
        ("array[1]", "{1}", "{1.4}"),
        ("true", True, 2),
        ("'ab'::varchar(2)", "ab", "abc"),
    ],
)
def test_only_the_same_value_passes(project, given, same, other):
    for value, code in [(same, 0), (other, 1)]:
        if given.startswith("array") and project.engine == "duckdb":
            value = f"[{value[1:-1]}]"
        define(project, f"select {given} as v", [], {"rows": [{"v": value}]})
        project.run("build -s totals", code=code)
