from datetime import datetime, timedelta, timezone

import pytest

pytestmark = pytest.mark.engines("duckdb", "postgres")

SOURCES = {
    "sources": [{"name": "raw", "tables": [{"name": "events", "config": {"event_time": "seen"}}]}]
}
COPY = "select seen from {{ source('raw', 'events') }}"


def day(offset):
    return (datetime.now(timezone.utc) + timedelta(days=offset)).date().isoformat()


def define(project, sql=COPY, begin="2024-01-01", kind="timestamp"):
    project.query(f"create schema raw; create table raw.events (seen {kind})")
    config = (
        "materialized='incremental', incremental_strategy='microbatch', unique_key='seen', "
        f"event_time='seen', batch_size='day', begin='{begin}'"
    )
    if project.engine == "duckdb":
        config = config.replace("unique_key='seen', ", "")
    project.write({"models/raw.yml": SOURCES, "models/m.sql": f"{{{{ config({config}) }}}} {sql}"})


def add_events(project, *times):
    project.query("insert into raw.events values " + ", ".join(f"('{time}')" for time in times))


def batch_starts(outcome, kind="successful"):
    return [start[:10] for start, _end in outcome.results["m"]["batch_results"][kind]]


def test_a_backfill_loads_just_its_window(project):
    define(project)
    add_events(project, "2024-01-01 10:00", "2024-01-02 00:00", "2024-01-03 00:00")
    outcome = project.run("run --event-time-start 2024-01-01 --event-time-end 2024-01-03")
    assert outcome.results["m"]["batch_results"]["successful"][0] == [
        "2024-01-01T00:00:00+00:00",
        "2024-01-02T00:00:00+00:00",
    ]
    assert len(project.rows("m")) == 2
    assert "2024-01-03 00:00" in project.read("target/compiled/shop/models/m/m_2024-01-02.sql")


def test_days_without_a_run_are_loaded(project):
    define(project, begin=day(-7))
    add_events(project, *(day(offset) for offset in range(-7, 1)))
    project.run(f"run --event-time-start {day(-7)} --event-time-end {day(-4)}")
    project.run("run")
    assert len(project.rows("m")) == 8
    assert batch_starts(project.run("run")) == [day(-1), day(0)]


def test_quiet_days_are_asked_for_once_and_purged_days_never(project):
    define(project, begin=day(-6))
    add_events(project, day(-6))
    project.run("run")
    project.query("delete from raw.events")
    assert batch_starts(project.run("run"))[0] == day(-5)
    assert batch_starts(project.run("run")) == [day(-1), day(0)]
    assert len(project.rows("m")) == 1


def test_batches_are_whole_days_in_any_session_zone(project):
    sql = """
        select date_trunc('day', seen) as seen, count(*) as n
        from {{ source('raw', 'events') }} group by 1
    """
    define(project, sql, kind="timestamptz")
    add_events(project, *(f"2024-01-0{d} {h}:00:00+00" for d in (1, 2) for h in range(24)))
    if project.engine == "duckdb":
        project.set_profile(settings={"TimeZone": "America/New_York"})
    else:
        project.query(f"alter database \"{project.database}\" set timezone = 'America/New_York'")
    project.write(
        {
            "models/z.sql": "{{ config(materialized='table') }} -- {{ ref('m') }}\n"
            "select current_setting('TimeZone') as name"
        }
    )
    project.run("run --threads 1 --event-time-start 2024-01-01 --event-time-end 2024-01-03")
    assert project.query("select n from analytics.m") == [(24,), (24,)]
    assert project.rows("z") == [("America/New_York",)]


def test_retry_runs_only_failed_batches_and_keeps_the_rest(project):
    broken = "{% if model.batch and model.batch.id == '20240102' %} where no_column {% endif %}"
    define(project, COPY + broken)
    add_events(project, "2024-01-01", "2024-01-02", "2024-01-03")
    window = "--event-time-start 2024-01-01 --event-time-end 2024-01-04"
    outcome = project.run(f"run --full-refresh {window}", code=1)
    assert outcome.statuses == {"m": "partial success"}
    assert batch_starts(outcome, "failed") == ["2024-01-02"]

    project.write({"models/m.sql": project.read("models/m.sql").replace(broken, "")})
    project.query("delete from raw.events where seen <> '2024-01-02'")
    assert project.run("retry").statuses == {"m": "success"}
    assert len(project.rows("m")) == 3


def test_a_row_from_the_future_hides_no_gap(project):
    define(project, begin=day(-5))
    add_events(project, *(day(offset) for offset in range(-5, 1)))
    project.run(f"run --event-time-start {day(-5)} --event-time-end {day(-4)}")
    project.query("insert into analytics.m values ('2999-01-01')")
    project.run("run")
    assert len(project.rows("m")) == 7
