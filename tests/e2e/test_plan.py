"""What `plan` predicts and `apply` then builds, after each kind of change."""

import json
import os
import time
from contextlib import closing

import pytest

both_engines = pytest.mark.engines("duckdb", "postgres")
TABLES = {"models": {"shop": {"+materialized": "table"}}}
SESSIONS = "select 1 from pg_stat_activity where datname = '{}'"
SHOP = {
    "seeds/raw.csv": "id,price,note\n1,10,a\n2,20,b\n",
    "models/orders.sql": "select id, price * 2 as amount, note from {{ ref('raw') }}",
    "models/wide.sql": "select * from {{ ref('orders') }}",
    "models/totals.sql": "select sum(amount) as total from {{ ref('wide') }}",
    "models/notes.sql": "select id, upper(note) as note from {{ ref('wide') }}",
}


def names(ids):
    return {each.split(".")[2] for each in ids}


def plan(project, arguments="", **options):
    return json.loads(project.run(f"plan {arguments} --output json", **options).stdout)


def applies(project, arguments="", **options):
    """The reason for each node that is built, once `apply` has done as `plan` said."""
    planned = plan(project, arguments, **options)
    applied = project.run(f"apply {arguments} --yes --output json", **options)
    assert names(json.loads(applied.stdout)["build"]) == names(planned["build"])
    return {each.split(".")[2]: planned["nodes"][each]["reason"] for each in planned["build"]}


def start(project, files, **settings):
    project.configure(TABLES, **settings).write(files).run("apply --yes")
    return project


def edit(project, name, old, new):
    text = project.read(name)
    assert old in text
    return project.write({name: text.replace(old, new)})


def wait_for_sessions_to_end(project):
    while project.server and project.server.query("postgres", SESSIONS.format(project.database)):
        time.sleep(0.01)


def add_source(project, **table):
    project.query("create schema raw; create table raw.events (id int, name text, at_time date)")
    project.query("insert into raw.events values (1, 'a', '2024-01-01'), (2, 'b', '2024-01-02')")
    return {
        "models/sources.yml": {
            "sources": [{"name": "raw", "tables": [{"name": "events"} | table]}]
        },
        "models/copy.sql": "select * from {{ source('raw', 'events') }}",
    }


@both_engines
def test_a_column_reaches_only_its_readers(project):
    other_engine = "{% macro spark__create_table_as() %}{% endmacro %}"
    start(project, SHOP | {"macros/spark.sql": other_engine})
    project.write(
        {
            "models/orders.sql": "-- Why.\nSELECT id,\n  price*2 AS amount, /* x */ note "
            "FROM {{ ref('raw') }}",
            "models/docs.yml": {"models": [{"name": "orders", "description": "One each."}]},
        }
    )
    assert applies(project) == {}

    edit(project, "models/orders.sql", "price*2", "price*3")
    assert applies(project) == {
        "orders": "its SQL changed",
        "wide": "orders.amount changed",
        "totals": "wide.amount changed",
    }
    assert project.rows("totals") == [(90,)]
    edit(project, "models/orders.sql", "SELECT id,", "SELECT id, 1 as one,")
    assert applies(project).keys() == {"orders", "wide"}
    edit(project, "seeds/raw.csv", "20,b", "20,c")
    assert applies(project).keys() == {"raw", "orders", "wide", "notes"}
    edit(project, "models/orders.sql", "}}", "}} where id > 1")
    assert applies(project)["notes"] == "the rows of wide changed"
    assert (project.rows("notes"), project.rows("totals")) == ([(2, "C")], [(60,)])


def test_the_plan_shows_sql_and_columns_and_writes_nothing(project):
    project.configure(TABLES).write(SHOP)
    assert len(plan(project)["build"]) == 5
    assert project.query("select count(*) from information_schema.tables") == [(0,)]
    project.run("apply --yes")
    project.write(
        {
            "models/orders.sql": "select id,\nprice as amount,\n1 as one\nfrom {{ ref('raw') }}",
            "models/notes.sql": None,
        }
    )
    text = project.run("plan").stdout
    assert "adds one; removes note; changes amount" in text
    assert "+ price as amount," in text
    assert "kept until `plait env clean`:\n  analytics.notes" in text
    assert "3 to build, 0 to reuse, 1 unchanged" in text
    assert plan(project)["nodes"]["model.shop.wide"]["columns"] == {
        "added": ["one"],
        "removed": ["note"],
        "changed": ["amount"],
        "others": False,
        "rows": False,
    }


def test_vars_macros_configs_and_settings_are_inputs(project):
    files = {
        "macros/m.sql": "{% macro rate() %}2{% endmacro %}",
        "models/by_var.sql": "select {{ var('n', 1) }} as n",
        "models/by_env.sql": "select {{ env_var('N', 1) }} as n",
        "models/by_macro.sql": "{{ config(materialized='ephemeral') }} select {{ rate() }} "
        "as n, 1 as m",
        "models/inner.sql": "select * from {{ ref('by_macro') }}",
        "models/outer.sql": "select m from {{ ref('inner') }}",
    }
    start(project, files)
    assert names(plan(project, "--vars '{n: 2, other: 1}'")["build"]) == {"by_var"}
    assert names(plan(project, env={"N": "2"})["build"]) == {"by_env"}
    assert len(plan(project, env={"TZ": "Asia/Tokyo"})["build"]) == 4
    edit(project, "macros/m.sql", "2", "3")
    assert applies(project).keys() == {"inner"}
    edit(
        project,
        "models/inner.sql",
        "select",
        "{{ config(tags=['a'], materialized='view') }} select",
    )
    assert applies(project) == {"inner": "`materialized` changed"}

    override = """{% macro create_table_as(temporary, relation, code, language='sql') %}
      create table {{ relation }} as select * from ({{ code }})
      limit {{ var('most', 1) }}{% endmacro %}"""
    project.write({"macros/override.sql": override})
    assert applies(project)["by_var"] == "the macros that build it changed"
    assert applies(project, "--vars '{most: 0}'").keys() >= {"by_var", "by_env", "outer"}
    assert project.rows("by_var") == []


def test_introspection_sees_the_new_parent(project):
    listed = """
        select {% for c in adapter.get_columns_in_relation(ref('a')) %}{{ c.name }}, {% endfor %}
        0 as z from {{ ref('a') }}"""
    asked = """
        {% set top = run_query('select max(x) from ' ~ ref('a')).rows[0][0] if execute else 0 %}
        select {{ top }} as top -- {{ ref('a') }}"""
    files = {
        "models/a.sql": "select 1 as x",
        "models/listed.sql": listed,
        "models/asked.sql": asked,
    }
    start(project, files | {"models/after.sql": "select * from {{ ref('listed') }}"})
    assert applies(project) == {}
    project.write({"models/a.sql": "select 5 as x, 6 as y"})
    assert applies(project).keys() == {"a", "listed", "asked", "after"}
    assert (project.rows("after"), project.rows("asked")) == ([(5, 6, 0)], [(5,)])


@both_engines
def test_the_clock_reaches_only_its_readers(project):
    start(
        project,
        {
            "models/a.sql": "select 1 as id, now() as seen, "
            "date_trunc('day', date '2024-01-02') as d",
            "models/v.sql": "{{ config(materialized='view') }} select *, random() as r "
            "from {{ ref('a') }}",
            "models/calm.sql": "select id, d from {{ ref('v') }}",
            "models/restless.sql": "select r from {{ ref('v') }}",
            "models/sampled.sql": "select * from {{ ref('calm') }} tablesample bernoulli ("
            + ("50 percent)" if project.engine == "duckdb" else "50)"),
        },
    )
    reasons = applies(project)
    assert reasons.keys() == {"a", "v", "restless", "sampled"}
    assert (reasons["a"], reasons["sampled"]) == ("calls now()", "samples without a seed")


def test_an_arbitrary_choice_reaches_readers_if_it_comes_out_otherwise(project):
    numbered = "select row_number() over () as place, name, 1 as n from raw.events"
    add_source(project)
    start(
        project,
        {
            "models/a.sql": numbered,
            "models/places.sql": "select place, name from {{ ref('a') }}",
            "models/names.sql": "select name from {{ ref('a') }}",
        },
    )
    edit(project, "models/a.sql", "1 as n", "2 as n")
    assert applies(project).keys() == {"a"}
    project.query("create or replace table raw.events as from raw.events order by id desc")
    assert applies(project) == {}
    edit(project, "models/a.sql", "2 as n", "3 as n")
    assert names(json.loads(project.run("apply --yes --output json").stdout)["build"]) == {
        "a",
        "places",
    }
    assert project.rows("places") == [(1, "b"), (2, "a")]


@both_engines
def test_the_clock_beside_an_arbitrary_choice_reaches_only_its_readers(project):
    newest = "select distinct on (id) id, name, now() as loaded from raw.events"
    add_source(project)
    start(
        project,
        {
            "models/a.sql": newest,
            "models/names.sql": "select name from {{ ref('a') }}",
            "models/times.sql": "select loaded from {{ ref('a') }}",
        },
    )
    assert applies(project).keys() == applies(project).keys() == {"a", "times"}


def test_a_template_that_asks_about_a_parent_follows_its_answer(project):
    asking = """
        {% set found = run_query('select max(price) from ' ~ ref('a')) if execute %}
        select {{ found[0][0] if execute }} as most -- {{ ref('a') }}"""
    counting = "select {{ adapter.get_columns_in_relation(ref('a')) | length }} as n"
    files = {"models/asking.sql": asking, "models/counting.sql": counting}
    files["models/a.sql"] = "select price, 1 as n from {{ ref('raw') }}"
    start(project, files | {"seeds/raw.csv": SHOP["seeds/raw.csv"]})
    edit(project, "models/a.sql", "1 as n", "2 as n")
    assert applies(project).keys() == {"a"}
    edit(project, "models/a.sql", "2 as n", "2 as n, 3 as m")
    assert applies(project).keys() == {"a", "counting"}
    edit(project, "models/a.sql", "price,", "-price as price,")
    assert applies(project).keys() == {"a", "asking"}
    assert project.rows("asking") + project.rows("counting") == [(-10,), (3,)]


@both_engines
def test_every_write_to_a_source_is_seen(project):
    files = add_source(project)
    project.query("create view raw.named as select name from raw.events")
    start(project, files | {"models/by_hand.sql": "select * from raw.named"})
    assert applies(project) == {}
    for write in (
        "update raw.events set name = case id when 1 then 'b' else 'a' end",
        "delete from raw.events where id = 1; insert into raw.events values (3, 'b', null)",
        "alter table raw.events add column more int",
    ):
        project.query(write)
        assert applies(project) == {"copy": "raw.events changed", "by_hand": "raw.named changed"}
        assert project.rows("copy") == project.query("select * from raw.events order by 1")
    assert applies(project) == {}


def test_a_duckdb_file_is_scanned_once_for_each_write(project):
    start(project, add_source(project))
    time.sleep(0.1)  # Until then the file's times prove nothing.

    def scans():
        project.write({"logs/dbt.log": ""})
        node = plan(project)["nodes"]["model.shop.copy"]
        return (
            node["reason"] == "unchanged",
            "md5_number" in project.log,
            "sum(hash(*" in project.log,
        )

    assert scans() == (True, True, False)
    assert scans() == (True, False, False)
    project.query("update analytics.copy set name = 'by hand'")
    time.sleep(0.1)
    assert scans() == (False, True, True)
    project.run("apply --yes")
    assert project.rows("copy") == project.query("select * from raw.events order by 1")


@both_engines
def test_a_large_table_is_not_read_to_see_that_it_is_unchanged(project):
    def reads_it():
        wait_for_sessions_to_end(project)
        project.write({"logs/dbt.log": "", "target/freshness_cache/published.json": ""})
        assert applies(project) == {}
        return "concat(count(*)" in project.log

    rows = "select i, i % 7 as n from generate_series(1, 300000) as t (i)"
    start(project, {"models/a.sql": rows})
    reads_it()
    for writes in (
        ["update analytics.a set n = 3 where i = 1", "update analytics.a set n = 4 where i = 1"],
        ["delete from analytics.a where i = 5"],
        ["alter table analytics.a rename n to m"],
    ):
        for write in writes:
            project.query(write)
        applies(project)
        assert project.query("select count(*), sum(n) from analytics.a") == [(300000, 899998)]
        reads_it()
        assert not reads_it()


@pytest.mark.engines("postgres")
def test_a_source_too_large_to_read_goes_by_the_engines_counters(project):
    files = add_source(project)
    project.query("update pg_class set reltuples = 1e9 where oid = 'raw.events'::regclass")

    def builds():
        wait_for_sessions_to_end(project)
        return json.loads(project.run("apply --yes --output json").stdout)["build"]

    project.configure(TABLES).write(files)
    assert (builds(), builds()) == (["model.shop.copy"], [])
    project.query("update raw.events set name = 'c'")
    assert (builds(), builds()) == (["model.shop.copy"], [])


@pytest.mark.engines("postgres")
def test_a_write_that_the_counters_do_not_show_yet_is_seen(project):
    start(project, {"models/a.sql": "select 1 as n"})
    assert applies(project) == {}
    with closing(project.server.connect(project.database)) as connection:
        connection.cursor().execute("select 1")
        connection.cursor().execute("update analytics.a set n = 2")
        assert applies(project).keys() == {"a"}


@both_engines
def test_loaded_at_field_is_trusted_only_when_asked(project):
    config = {"loaded_at_field": "at_time", "meta": {"change_detection": "loaded_at_field"}}
    start(project, add_source(project, config=config))
    project.query("update raw.events set name = 'unseen'")
    assert applies(project) == {}
    project.query("update raw.events set at_time = '2024-02-01' where id = 1")
    assert applies(project).keys() == {"copy"}
    edit(project, "models/sources.yml", "detection: loaded_at_field", "detection: never")
    assert "change_detection: never" in applies(project)["copy"]


def test_files_count_by_their_contents(project):
    table = {"name": "days", "meta": {"external_location": "read_csv('data/*.csv')"}}
    start(
        project,
        {
            "data/1.csv": "n\n1\n",
            "models/sources.yml": {"sources": [{"name": "raw", "tables": [table]}]},
            "models/all_days.sql": "select * from {{ source('raw', 'days') }}",
            "models/first_day.sql": "select * from 'data/1.csv'",
        },
    )
    path = project.path / "data/1.csv"
    before = path.stat()
    path.touch()
    assert applies(project) == {}
    path.write_text("n\n2\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert applies(project).keys() == {"all_days", "first_day"}
    project.write({"data/2.csv": "n\n3\n"})
    assert applies(project) == {"all_days": "'data/*.csv' changed"}

    def cached(action):
        return json.loads(project.run(f"cache {action} --output json").stdout)["freshness"]

    assert [cached(action) for action in ("status", "clear", "refresh")] == [2, 0, 2]
    assert applies(project) == {}


@both_engines
def test_incremental_models_rest_until_they_can_add_rows(project):
    def incremental(condition):
        return (
            "{{ config(materialized='incremental') }} select id from {{ ref('copy') }} "
            f"{{% if is_incremental() %}} where {condition}"
        )

    newer = "id > (select max(id) from {{ this }})"
    start(
        project,
        add_source(project)
        | {
            "models/usual.sql": incremental(newer + "{% endif %}"),
            "models/counted.sql": "select count(*) as n from {{ ref('usual') }}",
            "models/stepwise.sql": incremental(newer + "{% endif %} order by id limit 1"),
        },
    )
    assert applies(project) == {"stepwise": "reads its own rows, so another run may add more"}
    project.query("update raw.events set name = 'c'; insert into raw.events values (3, 'c', null)")
    assert applies(project).keys() == {"copy", "usual", "counted", "stepwise"}
    assert project.rows("counted") == [(3,)]
    assert project.rows("stepwise") == [(1,), (2,), (3,)]
    assert applies(project).keys() == {"stepwise"}
    assert "without the rows" in plan(project, "--full-refresh")["destructive"][0]["message"]


def test_hooks(project):
    project.query("create schema logs; create table logs.runs (name text, at_time timestamptz)")
    logged = "insert into logs.runs values ('a', now())"
    start(
        project,
        {
            "models/logged.sql": f'{{{{ config(post_hook="{logged}") }}}} select 1 as x',
            "models/a.sql": "{{ config(post_hook='update {{ this }} set y = x') }} "
            "select 1 as x, 0 as y",
            "models/b.sql": "select y from {{ ref('a') }}",
        },
    )
    assert applies(project) == {}
    edit(project, "models/a.sql", "1 as x", "2 as x")
    assert applies(project).keys() == {"a", "b"}
    edit(project, "models/a.sql", "y = x", "y = -x")
    assert applies(project)["a"] == "its hooks changed"
    assert project.rows("b") == [(-2,)]
    assert project.query("select count(*) from logs.runs") == [(1,)]


def test_statements_that_a_hook_sends_while_it_renders(project):
    fill = """{% macro fill() %}
        {% do run_query('insert into ' ~ this ~ ' values (' ~ var('n', 1) ~ ')') if execute %}
        {% endmacro %}"""
    empty = "{{ config(post_hook='{{ fill() }}') }} select 0 as n where false"
    files = {"models/a.sql": empty, "models/b.sql": "select * from {{ ref('a') }}"}
    start(project, files | {"macros/fill.sql": fill})
    assert applies(project) == {}
    assert applies(project, "--vars 'n: 2'").keys() == {"a", "b"}
    assert project.rows("b") == [(2,)]


@both_engines
def test_what_plait_cannot_see_is_built_again(project):
    project.query(
        "create macro twice(x) as 2 * x"
        if project.engine == "duckdb"
        else "create function twice(x int) returns int return 2 * x"
    )
    project.query("create schema logs; create table logs.runs (n int)")
    writes = """
        {% do run_query('insert into logs.runs values (1)') if execute %}
        {% do adapter.commit() %} select 1 as x"""
    start(project, {"models/a.sql": "select twice(1) as x", "models/writes.sql": writes})
    assert applies(project) == {
        "a": "calls twice(), which plait does not know",
        "writes": "runs statements of its own while it renders",
    }
    assert project.query("select count(*) from logs.runs") == [(2,)]


def test_a_test_runs_again_only_for_what_it_reads(project):
    columns = [{"name": name, "data_tests": ["not_null"]} for name in ("amount", "note")]
    unit = {
        "name": "doubles",
        "model": "orders",
        "given": [{"input": "ref('raw')", "rows": [{"id": 1}]}],
        "expect": {"rows": [{"id": 1}]},
    }
    properties = {"models": [{"name": "wide", "columns": columns}], "unit_tests": [unit]}
    start(project, SHOP | {"models/tests.yml": properties})
    assert plan(project)["test"] == []
    edit(project, "models/orders.sql", "price * 2", "null::int")
    assert names(plan(project)["test"]) == {"not_null_wide_amount", "orders"}
    outcome = project.run("apply --yes", code=1)
    assert outcome.statuses["not_null_wide_amount"] == "fail"
    assert "not_null_wide_amount" in names(plan(project)["test"])


@both_engines
def test_promotion_and_diff(project):
    keyed = {"name": "orders", "columns": [{"name": "id", "data_tests": ["unique"]}]}
    start(project, SHOP | {"models/keys.yml": {"models": [keyed]}})
    assert applies(project, "same") == {}
    project.write(
        {
            "seeds/raw.csv": "id,price,note\n2,20,\n3,30,c\n,40,d\n",
            "models/orders.sql": "select id, price * 2.0 as amount, note, 1 as one "
            "from {{ ref('raw') }}",
            "models/fresh.sql": "select 1 as x",
        }
    )
    applies(project, "dev")

    def diff(arguments):
        found = json.loads(project.run(f"diff {arguments} --output json").stdout)["relations"]
        return {each["node"].split(".")[2]: each for each in found}

    assert {each["status"] for each in diff("same").values()} == {"same"}
    found = diff("dev")
    assert (found["fresh"]["status"], diff("dev same")["fresh"]["status"]) == ("added", "removed")
    orders = found["orders"]
    assert orders["key"] == ["id"]
    assert orders["rows"] == {"left": 2, "right": 3, "added": 2, "removed": 1, "changed": 1}
    assert orders["changed_values"] == {"note": 1}
    assert orders["columns"]["added"] == ["one"]
    assert [each["name"] for each in orders["columns"]["retyped"]] == ["amount"]
    assert found["wide"]["rows"] == {"left": 2, "right": 3, "added": 3, "removed": 2, "changed": 0}
    assert diff("dev -s wide --key id")["wide"]["rows"] == orders["rows"]
    assert "~ id=2: note 'b' -> NULL" in project.run("diff dev -s orders").stdout
    assert "Did you mean 'dev'?" in project.run("diff deb", code=2).output

    assert plan(project)["nodes"]["model.shop.orders"]["from"] == "the environment 'dev'"
    assert applies(project) == {}
