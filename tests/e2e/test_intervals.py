"""Ledgers, cron and restatement."""

import json

import pytest

pytestmark = pytest.mark.engines("duckdb", "postgres")

SOURCES = {
    "sources": [{"name": "raw", "tables": [{"name": "events", "config": {"event_time": "day"}}]}]
}
MICROBATCH = """
    {{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day',
              begin='2024-01-01', batch_size='day',
              unique_key='id' if target.type == 'postgres' else none) }}
    select id, day, amount from {{ source('raw', 'events') }}
"""
TIME_RANGE = """
    MODEL (name analytics.daily, kind INCREMENTAL_BY_TIME_RANGE (time_column day),
           start '2024-01-01');
    SELECT id, day, amount FROM raw.events WHERE day BETWEEN @start_date AND @end_date
"""
TOTAL = "{{ config(materialized='table') }} select sum(amount) as total from {{ ref('daily') }}"


@pytest.fixture
def shop(project):
    project.query(
        "create schema raw; create table raw.events as select i as id, "
        "date '2023-12-31' + cast(i as int) as day, 1 as amount from "
        "generate_series(1, 9) as days(i)"
    )
    return project.write(
        {"models/sources.yml": SOURCES, "models/daily.sql": TIME_RANGE, "models/total.sql": TOTAL}
    )


def apply(project, time, *more, command="apply"):
    """The names of what it built."""
    done = project.run(
        command, *more, "--yes", "--execution-time", f"2024-01-{time}", "--output", "json"
    )
    return sorted(name.split(".")[-1] for name in json.loads(done.stdout)["build"])


def amounts(project, name="daily", schema="analytics"):
    return [
        amount for (amount,) in project.query(f"select amount from {schema}.{name} order by id")
    ]


def test_a_time_range_loads_each_whole_interval_once(shop):
    assert apply(shop, "04 12:00") == ["daily", "total"]
    shop.query("update raw.events set amount = 2")
    assert apply(shop, "04 23:00") == []
    assert apply(shop, "07 00:00") == ["daily", "total"]
    assert amounts(shop) == [1, 1, 1, 2, 2, 2]


def test_a_microbatch_fills_gaps_and_reloads_its_open_batches(shop):
    shop.write({"models/daily.sql": MICROBATCH})
    apply(shop, "03 12:00")
    assert apply(shop, "03 13:00") == []
    shop.query("update raw.events set amount = 2")
    apply(shop, "03 14:00")
    assert amounts(shop) == [1, 2, 2]
    shop.query("update raw.events set amount = 3")
    apply(shop, "08 01:00")
    assert amounts(shop) == [1, 2, 3, 3, 3, 3, 3, 3]


@pytest.mark.parametrize("code", [TIME_RANGE, MICROBATCH], ids=["time range", "microbatch"])
def test_restate_recomputes_a_range_there_and_downstream(shop, code):
    below = TIME_RANGE.replace("daily", "below").replace("raw.events", "analytics.daily")
    shop.write({"models/daily.sql": code, "models/below.sql": below})
    apply(shop, "06 00:00")
    shop.query("update raw.events set amount = 2")
    built = apply(
        shop,
        "06 00:00",
        "-s",
        "daily",
        "--start",
        "2024-01-02",
        "--end",
        "2024-01-04",
        command="restate",
    )
    assert built == ["below", "daily", "total"]
    assert amounts(shop) == amounts(shop, "below") == [1, 2, 2, 1, 1]
    assert shop.rows("total") == [(7,)]
    shop.run("rollback --yes")
    assert amounts(shop, "below") == [1] * 5


def test_restate_leaves_what_it_cannot_recompute(shop):
    shop.write(
        {
            "models/kept.sql": (
                "{{ config(materialized='incremental', unique_key='id') }} select * from {{ "
                "ref('daily') }}"
            )
        }
    )
    apply(shop, "03 00:00")
    refused = shop.run("restate -s kept --start 2024-01-01 --end 2024-01-02 --yes", code=2)
    assert "'kept' cannot be restated" in refused.output
    assert (
        "must come after"
        in shop.run("restate -s daily --start 2024-01-02 --end 2024-01-02 --yes", code=2).output
    )


def test_the_ledger_rolls_back_and_is_promoted_with_its_rows(shop):
    apply(shop, "03 00:00")
    apply(shop, "05 00:00")
    shop.run("rollback --yes")
    shop.query("update raw.events set amount = 2")
    assert apply(shop, "05 00:00", "dev") == ["daily", "total"]
    assert amounts(shop) == [1, 1]
    assert apply(shop, "05 01:00") == []
    assert amounts(shop) == amounts(shop, schema="analytics__dev") == [1, 1, 2, 2]


def test_a_failed_audit_records_no_interval(shop):
    shop.write(
        {
            "models/daily.sql": TIME_RANGE.replace(
                "start '", "audits (forall(criteria := amount > 0)), start '"
            )
        }
    )
    apply(shop, "03 00:00")
    shop.query("update raw.events set amount = 0 where id = 4")
    shop.run("apply --yes --execution-time 2024-01-05", code=1)
    assert amounts(shop) == [1, 1]
    shop.query("update raw.events set amount = 5 where id = 4")
    apply(shop, "05 00:00")
    assert amounts(shop) == [1, 1, 1, 5]


def test_only_a_change_of_what_it_reads_loads_a_time_range_anew(shop):
    staged = (
        "MODEL (name analytics.staged, kind VIEW); SELECT id, day, amount, 1 AS unread "
        "FROM raw.events"
    )
    shop.write(
        {
            "models/staged.sql": staged,
            "models/daily.sql": TIME_RANGE.replace("raw.events", "analytics.staged"),
        }
    )
    apply(shop, "03 00:00")
    shop.query("update raw.events set amount = 2")
    shop.write({"models/staged.sql": staged.replace("1 AS", "2 AS")})
    assert apply(shop, "03 01:00") == ["staged"]
    shop.write({"models/staged.sql": staged.replace("amount,", "amount * 10 AS amount,")})
    apply(shop, "03 02:00")
    assert amounts(shop) == [20, 20]


def test_forward_only_keeps_rows_and_gains_columns(shop):
    code = TIME_RANGE.replace("time_column day", "time_column day, forward_only true")
    apply(shop.write({"models/daily.sql": code}), "02 00:00")
    apply(
        shop.write(
            {
                "models/daily.sql": code.replace(
                    "amount FROM", "amount * 2 AS amount, 7 AS more FROM"
                )
            }
        ),
        "02 01:00",
    )
    assert "more" in shop.columns("daily")
    apply(shop, "03 00:00")
    assert shop.query("select amount, more from analytics.daily order by id") == [(1, None), (2, 7)]
    shop.write({"models/daily.sql": code})
    assert (
        "no longer gives more" in shop.run("apply --yes --execution-time 2024-01-04", code=1).output
    )


def test_cron_holds_back_new_data_but_not_new_code(shop):
    code = (
        "{{ config(materialized='table', cron='0 6 * * *') }} select sum(amount) as "
        "total from {{ source('raw', 'events') }}"
    )
    apply(shop.write({"models/daily.sql": None, "models/total.sql": code}), "03 07:00")
    shop.query("update raw.events set amount = 2")
    assert apply(shop, "04 05:59") == []
    assert apply(shop, "04 06:00") == ["total"]
    apply(shop.write({"models/total.sql": code.replace("sum", "max")}), "04 06:01")
    assert shop.rows("total") == [(2,)]


@pytest.mark.parametrize("forgets", [False, True])
def test_build_loads_intervals_and_apply_goes_on_from_them(shop, forgets):
    shop.run("build --event-time-start 2024-01-01 --event-time-end 2024-01-04")
    for record in (shop.path / ".plait/history").glob("*.json") if forgets else []:
        record.unlink()
    shop.query("delete from raw.events where id = 1; update raw.events set amount = 2")
    apply(shop, "06 00:00")
    assert amounts(shop) == [1, 1, 2 if forgets else 1, 2, 2]
    shop.run("build")
    assert amounts(shop)[:2] == [1, 1]
    assert len(amounts(shop)) == 9


def test_a_dbt_model_may_name_the_time_range_strategy(shop):
    shop.write(
        {
            "models/daily.sql": """
        {{ config(materialized='incremental', incremental_strategy='incremental_by_time_range',
                  time_column='ds', lookback=0) }}
        select id, cast(day as text) as ds, amount from {{ source('raw', 'events') }}
        {% if is_incremental() %} where false {% endif %}
        {% if sqlmesh_incremental is defined %}
        where day between '{{ start_ds }}' and '{{ end_ds }}' {% endif %}
    """
        }
    )
    apply(shop, "03 00:00")
    shop.query("update raw.events set amount = 2")
    apply(shop, "05 00:00")
    assert amounts(shop) == [1, 1, 2, 2]


@pytest.mark.parametrize("command", ["apply --yes", "build"])
def test_the_rows_that_sqlmesh_gathered_are_kept(shop, command):
    shop.query(
        "create schema analytics; create schema sqlmesh__analytics; "
        "create table sqlmesh__analytics.daily__1 as select id, day, 7 as amount from "
        "raw.events where id < 4; "
        "create view analytics.daily as select * from sqlmesh__analytics.daily__1"
    )
    shop.run(command)
    assert amounts(shop) == [7, 7] + [1] * 7
    assert shop.relations()["daily"] == "table"


def test_a_stored_batch_outlives_its_inputs(shop):
    apply(shop.write({"models/daily.sql": MICROBATCH}), "02 12:00")
    shop.query("delete from raw.events where id < 4")
    apply(shop, "06 12:00")
    assert shop.query("select id from analytics.daily order by 1") == [(1,), (2,), (4,), (5,), (6,)]


def test_plan_gives_ranges_not_intervals(shop):
    shop.write(
        {"models/daily.sql": TIME_RANGE.replace("'2024-01-01'", "'2014-01-01', cron '*/5 * * * *'")}
    )
    plan = shop.run("plan --execution-time '2024-01-01 00:07' --output json").stdout
    daily = json.loads(plan)["nodes"]["model.shop.analytics.daily"]
    ((start, end),) = (interval.values() for interval in daily["intervals"])
    assert (start[:16], end[:16]) == ("2014-01-01T00:00", "2024-01-01T00:05")
