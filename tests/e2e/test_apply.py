"""`apply` builds out of sight, tests, and then publishes; `rollback` and environments."""

import json
import re
import uuid
from pathlib import Path

import pytest

from tests.e2e.model_files import model, values

both = pytest.mark.engines("duckdb", "postgres")
on_postgres = pytest.mark.engines("postgres")
NEW = "{% if is_incremental() %}where seen > (select max(seen) from {{ this }}){% endif %}"
EVENTS = "select id, amount, seen from {{ source('raw', 'events') }} "
SOURCES = {"sources": [{"name": "raw", "tables": [{"name": "events"}]}]}
FILES = {
    "models/sources.yml": SOURCES,
    "models/orders.sql": model(EVENTS, materialized="table"),
    "models/shown.sql": "select orders.id, amount from {{ ref('orders') }}",
    "models/kept.sql": model(EVENTS + NEW, materialized="incremental", unique_key="id"),
    "models/added.sql": model(EVENTS + NEW, materialized="incremental"),
    "models/total.sql": model(
        "select sum(amount) as n from {{ ref('kept') }}", materialized="table"
    ),
    "snapshots/past.sql": "{% snapshot past %}"
    + model(EVENTS, unique_key="id", strategy="check", check_cols=["amount"])
    + "{% endsnapshot %}",
    "tests/positive.sql": "select * from {{ ref('kept') }} where amount < 0",
}


@pytest.fixture
def shop(project):
    project.query(
        "create schema raw; create table raw.events (id int, amount int, seen int);"
        "insert into raw.events values (1, 10, 1), (2, 20, 1)"
    )
    return project.write(FILES)


def load(project, amount=21, seen=2):
    project.query(
        "delete from raw.events;"
        f"insert into raw.events values (2, {amount}, {seen}), ({seen + 1}, 30, {seen})"
    )


def apply(project, words="", code=0):
    return project.run(f"apply --yes {words}", code=code)


def built(outcome):
    return {name for name, status in outcome.statuses.items() if status == "success"}


def everything(project, schema="analytics"):
    names = project.query(
        f"select table_name from information_schema.tables where table_schema = '{schema}'"
    )
    return {
        name: sorted(project.query(f"select * from {schema}.{name}"), key=repr) for (name,) in names
    }


def tables(project):
    return set(
        project.query(
            "select table_schema, table_name from information_schema.tables "
            "where table_type = 'BASE TABLE' "
            "and (table_schema like '%plait%' or table_schema = 'analytics')"
        )
    )


@both
def test_publishes_real_tables_and_rolls_back(shop):
    apply(shop)
    first = everything(shop)
    assert shop.relations() == dict.fromkeys(first, "table") | {"shown": "view"}
    load(shop)
    apply(shop)
    second = everything(shop)
    assert second["kept"] == [(1, 10, 1), (2, 21, 2), (3, 30, 2)]
    assert second["added"] == [(1, 10, 1), (2, 20, 1), (2, 21, 2), (3, 30, 2)]
    assert (second["total"], second["shown"], len(second["past"])) == (
        [(61,)],
        [(2, 21), (3, 30)],
        4,
    )
    shop.run("rollback", code=2)
    assert everything(shop) == second
    assert "lose the rows" in shop.run("rollback --yes").output
    assert everything(shop) == first
    assert "nothing to roll back to" in shop.run("rollback --yes", code=2).output


@both
def test_a_failing_test_leaves_production_as_it_was(shop):
    apply(shop)
    before = everything(shop)
    load(shop, amount=-1)
    assert apply(shop, code=1).statuses["positive"] == "fail"
    assert everything(shop) == before
    load(shop)
    apply(shop)
    assert shop.rows("added") == [(1, 10, 1), (2, 20, 1), (2, 21, 2), (3, 30, 2)]


@both
def test_adopts_what_build_made_and_copies_only_the_touched_rows(shop):
    shop.query("insert into raw.events select n, 1, 1 from generate_series(10, 999) as s (n)")
    shop.run("build")
    before = everything(shop)
    load(shop)
    apply(shop)
    assert [len(shop.rows(name)) for name in ("kept", "added", "past")] == [993, 994, 994]
    for schema, name in tables(shop):
        if schema != "analytics" and name not in ("orders", "state"):
            assert shop.query(f"select count(*) < 5 from {schema}.{name}") == [(True,)]
    shop.run("rollback --yes")
    assert everything(shop) == before


@both
def test_an_environment_shares_tables_and_keeps_its_rows_when_production_moves(shop):
    apply(shop)
    first, stored = everything(shop), tables(shop)
    shared = apply(shop, "dev")
    assert (built(shared), tables(shop)) == (set(), stored)
    assert [phase["name"] for phase in shared.results["kept"]["timing"]] == ["compile", "execute"]
    load(shop)
    apply(shop)
    assert everything(shop, "analytics__dev") == first
    assert built(apply(shop, "dev")) == set()
    assert everything(shop, "analytics__dev") == everything(shop)


@both
def test_promotion_recomputes_nothing(shop):
    apply(shop)
    first = everything(shop)
    load(shop)
    shop.write({"models/shown.sql": "select id from {{ ref('orders') }}"})
    apply(shop, "dev")
    tried = everything(shop, "analytics__dev")
    assert everything(shop) == first
    assert built(apply(shop)) == set()
    assert everything(shop) == tried == everything(shop, "analytics__dev")
    listed = json.loads(shop.run("env list --output json").stdout)["environments"]
    assert [(each["name"], each["shared"]) for each in listed] == [(None, 6), ("dev", 6)]
    shop.run("env drop dev")
    assert (everything(shop, "analytics__dev"), everything(shop)) == ({}, tried)


@both
def test_what_a_plain_run_wrote_is_noticed(shop):
    shop.write({"models/one.sql": model("select {{ var('n', 1) }} as n", materialized="table")})
    apply(shop)
    load(shop)
    apply(shop)
    load(shop, seen=3)
    shop.run("run --vars 'n: 2'")
    rows = shop.rows("added")
    assert "cannot be restored" in shop.run("rollback", code=2).output
    apply(shop)
    assert (shop.rows("one"), shop.rows("added")) == ([(1,)], rows)


@both
def test_history_is_rebuilt_only_when_asked(shop):
    apply(shop)
    load(shop)
    apply(shop)
    rows = shop.rows("added")
    shop.write({"models/added.sql": EVENTS})
    assert "would discard" in apply(shop, code=2).output
    apply(shop, "--full-refresh")
    assert len(shop.rows("added")) == len(shop.rows("kept")) == 2
    shop.run("rollback --yes")
    assert shop.rows("added") == rows


@both
def test_hooks_and_names_made_by_hand_reach_the_new_version(shop):
    hooks = {
        "pre_hook": "{% if is_incremental() %}delete from analytics.added where id = 1{% endif %}",
        "post_hook": "insert into {{ this.schema }}.log values ('{{ this.name }}')",
    }
    shop.query("create schema analytics; create table analytics.log (name text)")
    by_hand = "select count(*) as n, '{{ ref('added') }}' as name from {{ target.schema }}.added"
    shop.write(
        {
            "models/added.sql": model(EVENTS + NEW, materialized="incremental", **hooks),
            "models/counted.sql": model(by_hand, materialized="table"),
        }
    )
    apply(shop)
    load(shop, amount=-1)
    apply(shop, code=1)
    assert shop.rows("added") == [(1, 10, 1), (2, 20, 1)]
    load(shop)
    apply(shop)
    assert shop.rows("counted") == [(3, f'"{shop.database}"."analytics"."added"')]
    assert shop.rows("log") == [("added",)] * 3


@both
def test_a_hook_that_writes_to_another_model_is_staged_too(shop):
    apply(shop)
    before = everything(shop)
    hook = "delete from {{ ref('kept') }} where id = 1"
    shop.write({"models/tidy.sql": model("select 1 as a", post_hook=hook)})
    load(shop, amount=-1)
    apply(shop, code=1)
    assert everything(shop) == before
    load(shop)
    apply(shop)
    assert [row[0] for row in shop.rows("kept")] == [2, 3]
    shop.run("rollback --yes")
    assert everything(shop) == before

    shop.write({"models/tidy.sql": model("select 1 as a", post_hook="drop view analytics.shown")})
    assert "belongs to 'shown'" in apply(shop, code=1).output


@both
def test_a_search_of_the_catalog_finds_the_new_versions_once(project):
    search = """
        {% do [ref('part_1'), ref('part_2')] %}
        select table_name, count(*) as width from information_schema.columns
        join information_schema.tables t using (table_schema, table_name)
        where table_schema like 'analytics%' and table_name like 'part%' group by 1"""
    part = model("select 1 as a {{ var('more', '') }}", materialized="table")
    project.write(
        {
            "models/part_1.sql": part,
            "models/part_2.sql": part,
            "models/found.sql": model(search, materialized="table"),
        }
    )
    apply(project)
    assert project.rows("found") == [("part_1", 1), ("part_2", 1)]
    apply(project, """--vars 'more: ", 2 as b"'""")
    assert project.rows("found") == [("part_1", 2), ("part_2", 2)]


@both
def test_an_environment_left_far_behind(shop):
    shop.write(
        dict.fromkeys(
            ["snapshots/past.sql", "models/total.sql", "models/shown.sql", "models/orders.sql"]
        )
    )
    apply(shop)
    apply(shop, "dev")
    first = everything(shop)
    for seen in range(2, 20):
        load(shop, seen=seen)
        apply(shop)
    assert everything(shop, "analytics__dev") == first
    assert len(tables(shop)) < 25


@both
def test_grants_indexes_and_comments_of_a_table_that_gathers_rows(shop):
    hook = "create index if not exists by_seen on {{ this }} (seen)"
    settings = {
        "unique_key": "id",
        "post_hook": hook,
        "persist_docs": {"relation": True},
        "on_schema_change": "sync_all_columns",
    }
    comment = (
        "select obj_description('analytics.kept'::regclass)"
        if shop.server
        else "select comment from duckdb_tables() "
        "where (schema_name, table_name) = ('analytics', 'kept')"
    )
    indexes = "pg_indexes where schemaname" if shop.server else "duckdb_indexes() where schema_name"
    for seen, text, more in [(2, "a", ""), (3, "b", ""), (3, "c", ""), (4, "d", "1 as more, ")]:
        query = EVENTS.replace("select ", f"select {more}")
        properties = {"models": [{"name": "kept", "description": text}]}
        shop.write(
            {
                "models/kept.sql": model(query, materialized="incremental", **settings),
                "models/p.yml": properties,
            }
        )
        if text != "c":
            load(shop, seen=seen)
        apply(shop)
        assert shop.query(comment) == [(text,)]
        assert shop.query(f"select count(*) from {indexes} = 'analytics'") == [(1,)]
    assert [row[0] for row in shop.rows("kept")] == [2, 3, 4, 5]
    shop.run("rollback --yes")
    assert shop.rows("kept") == [(2, 21, 3), (3, 30, 2), (4, 30, 3)]


def test_python_models(shop):
    code = """
        def model(dbt, session):
            dbt.config(materialized="incremental")
            rows = dbt.ref("orders")
            if dbt.is_incremental:
                return rows.filter(f"seen > (select max(seen) from {dbt.this})")
            return rows
        """
    shop.write({"models/snake.py": code})
    apply(shop)
    load(shop)
    apply(shop)
    assert shop.rows("snake") == shop.rows("added")


@both
def test_names_without_a_schema(project):
    project.schema = "public" if project.server else "main"
    project.set_profile()
    after = "{% do ref('a') %}"
    hook = "update a set n = n * 10"
    project.write(
        {
            "models/a.sql": model(
                "select {{ var('n') }} as n", materialized="table", post_hook=hook
            ),
            "models/b.sql": model(after + "select n from a", materialized="table"),
            "models/c.sql": after
            + "with a as (select date '2024-01-01' as b) "
            + "select cast(extract(year from b) as int) as n from a",
            "tests/small.sql": "select * from {{ ref('b') }} where n > 20",
        }
    )
    for n in (1, 2, 3):
        apply(project, f"--vars 'n: {n}'", code=int(n == 3))
    assert everything(project, project.schema) == {"a": [(20,)], "b": [(20,)], "c": [(2024,)]}


@both
def test_a_materialization_of_the_projects_own(project):
    macro = """
        {% materialization piled, default %}
          {% set old = load_cached_relation(this) %}
          {% set fresh = make_intermediate_relation(this).incorporate(type='table') %}
          {% call statement('main') %}
            create table {{ fresh }} as {{ sql }}
            {% if old %}union select * from {{ old }}{% endif %}
          {% endcall %}
          {% if old %}{% do adapter.drop_relation(old) %}{% endif %}
          {% do adapter.rename_relation(fresh, this.incorporate(type='table')) %}
          {% do adapter.commit() %}
          {{ return({'relations': [this.incorporate(type='table')]}) }}
        {% endmaterialization %}"""
    query = model("select {{ var('n') }} as n", materialized="piled")
    project.write({"macros/piled.sql": macro, "models/a.sql": query})
    for words in ("--vars 'n: 1'", "dev --vars 'n: 5'", "--vars 'n: 2'"):
        apply(project, words)
    assert everything(project) == {"a": [(1,), (2,)]}
    assert everything(project, "analytics__dev") == {"a": [(1,), (5,)]}


@both
def test_keys_with_nulls_and_rows_that_are_alike(project):
    rows = values("a, b, n", "1, cast(null as int), {{ var('n') }}", "2, 2, 0", "2, 2, 0")
    project.write(
        {
            "models/keyed.sql": model(rows, materialized="incremental", unique_key=["a", "b"]),
            "models/piled.sql": model(rows, materialized="incremental"),
        }
    )
    apply(project, "--vars 'n: 1'")
    apply(project, "dev --vars 'n: 1'")
    first = everything(project)
    apply(project, "--vars 'n: 2'")
    assert project.rows("keyed") == [(1, None, 2), (2, 2, 0), (2, 2, 0)]
    assert (len(project.rows("piled")), everything(project, "analytics__dev")) == (6, first)
    project.run("rollback --yes --vars 'n: 1'")
    assert everything(project) == first


@on_postgres
def test_a_role_that_is_no_superuser_and_a_table_with_row_security(shop):
    role = f"role_{uuid.uuid4().hex}"
    shop.query(
        f"create role {role} login; grant create on database {shop.database} to {role};"
        f"grant usage on schema raw to {role}; grant select on raw.events to {role}"
    )
    shop.set_profile(user=role)
    apply(shop)
    shop.query(
        "alter table analytics.kept enable row level security;"
        "grant select on analytics.kept to public;"
        "create policy few on analytics.kept using (id = 1)"
    )
    settings = {"unique_key": "id", "on_schema_change": "append_new_columns"}
    shop.write(
        {
            "models/kept.sql": model(
                EVENTS.replace("id,", "id, 1 as more,"), materialized="incremental", **settings
            )
        }
    )
    load(shop)
    apply(shop)
    assert shop.query(
        "select relrowsecurity, has_table_privilege('public', c.oid, 'select'), polname "
        "from pg_class as c join pg_policy on polrelid = c.oid "
        "where c.oid = 'analytics.kept'::regclass"
    ) == [(True, True, "few")]

    shop.query("create view public.theirs as select * from analytics.orders")
    load(shop, seen=3)
    assert "public.theirs, which only plait may alter" in apply(shop, code=2).output
    shop.query(f"drop owned by {role} cascade; drop role {role}")


def test_state_of_format_1_opens(shop):
    """The file is a database after two applies and one to `dev`. It must never be changed."""
    shop.query((Path(__file__).parent / "state_format_1.sql").read_text())
    assert len(json.loads(shop.run("env list --output json").stdout)["environments"]) == 2
    assert "cannot be restored" not in shop.run("rollback --yes").output
    assert shop.rows("kept") == shop.rows("added") == [(1, 10, 1), (2, 20, 1)]
    apply(shop)
    assert shop.rows("kept") == [(1, 10, 1), (2, 20, 1)]


@both
def test_a_selection_reads_through_unselected_views(project):
    project.write(
        {
            "models/a.sql": model("select {{ var('n', 1) }} as n", materialized="table"),
            "models/b.sql": "select n from {{ ref('a') }}",
            "models/c.sql": model("select n from {{ ref('b') }}", materialized="table"),
        }
    )
    apply(project)
    apply(project, "-s a c --vars 'n: 2'")
    assert everything(project) == {"a": [(2,)], "b": [(2,)], "c": [(2,)]}


@both
def test_a_selection_under_a_view_appends_no_row_twice(shop):
    log = model("select id from {{ ref('seen') }}", materialized="incremental")
    shop.write({"models/seen.sql": EVENTS, "models/log.sql": log})
    for words in ("", "-s log", ""):
        apply(shop, words)
    assert shop.rows("log") == [(1,), (2,)]
    load(shop)
    for words in ("-s log", "-s log", ""):
        apply(shop, words)
    assert shop.rows("log") == [(1,), (2,), (2,), (3,)]


@both
def test_an_unselected_view_that_would_break_stops_the_publication(shop):
    apply(shop)
    shop.write({"models/orders.sql": model("select 1 as id", materialized="table")})
    assert '"shown" does not fit' in apply(shop, "-s orders", code=2).output
    assert shop.rows("shown") == [(1, 10), (2, 20)]


@both
@pytest.mark.parametrize("command", ["run", "apply --yes"])
def test_a_first_builds_hooks_are_not_incremental(shop, command):
    hook = "update {{ this }} set amount = {{ 2 if is_incremental() else 1 }}"
    sql = model(EVENTS + NEW, materialized="incremental", post_hook=hook)
    shop.write({"models/added.sql": sql}).run(command)
    assert shop.rows("added") == [(1, 1, 1), (2, 1, 1)]
    assert command == "run" or built(apply(shop)) == set()
    load(shop)
    shop.run(command)
    assert {row[1] for row in shop.rows("added")} == {2}


def test_a_failure_says_where_its_rows_are_and_what_it_holds_back(shop):
    apply(shop)
    load(shop, amount=-1)
    output = apply(shop, code=1).output
    table = re.search(r"rejected rows of kept are in (.*)\.", output)[1]
    assert shop.query(f"select amount from {table} where id = 2") == [(-1,)]
    assert "`plait apply --select past`" in output


def test_a_rollback_can_spare_snapshots(shop):
    apply(shop)
    load(shop)
    apply(shop)
    history = shop.rows("past")
    shop.run("rollback --yes --keep-snapshots")
    assert (shop.rows("past"), shop.rows("total")) == (history, [(30,)])


@on_postgres
def test_a_rollback_does_not_give_back_a_grant_that_was_revoked_since(shop):
    shop.configure(models={"+grants": {"select": ["pg_monitor"]}})
    apply(shop)
    load(shop)
    apply(shop)
    shop.configure(models={"+grants": {"select": []}})
    assert "grants or comments are brought up to date" in shop.run("plan").stdout
    assert "grants and comments of 5 relations" in apply(shop).stdout
    shop.run("rollback --yes")
    granted = "select table_name from information_schema.table_privileges "
    granted += "where grantee = 'pg_monitor' and table_schema = 'analytics'"
    assert shop.query(granted) == []


def test_clean_keeps_the_table_of_a_disabled_model(project):
    sql = "{{ config(materialized='table', enabled=var('wanted', false)) }} select 1 as n"
    apply(project.write({"models/a.sql": sql}), "--vars 'wanted: true'")
    assert "only disabled" in project.run("env clean").stdout
    assert project.rows("a") == [(1,)]


@both
def test_a_table_may_read_itself(project):
    sql = "select {{ var('n') }} as n "
    sql += "{% if load_relation(this) %}union select n from {{ this }}{% endif %}"
    project.write({"models/a.sql": model(sql, materialized="table")})
    for n in (1, 2):
        apply(project, f"--vars 'n: {n}'")
    assert project.rows("a") == [(1,), (2,)]


@both
def test_clean_drops_only_what_plait_made_and_nothing_uses(shop):
    shop.write({"models/gone.sql": model("select 1 as a", materialized="table")})
    apply(shop)
    shop.query("create view analytics.mine as select * from analytics.total")
    shop.write(dict.fromkeys(["models/gone.sql", "models/total.sql", "models/added.sql"]))
    apply(shop)
    shop.run("env clean")
    assert set(shop.relations()) == {"orders", "shown", "kept", "added", "total", "past", "mine"}


@both
def test_old_versions_expire(project):
    project.write({"models/a.sql": model("select {{ var('n') }} as n", materialized="table")})
    counts = []
    for n in range(6):
        apply(project, f"--vars 'n: {n}'")
        counts.append(len(tables(project)))
    assert counts[3] == counts[5]


@both
def test_state_in_another_output(shop):
    outputs = {"dev": shop.output, "books": {"type": "duckdb", "path": "books.duckdb"}}
    profile = {"target": "dev", "outputs": outputs, "state": {"output": "books"}}
    shop.write({"profiles.yml": {"shop": profile}})
    apply(shop)
    first = everything(shop)
    load(shop)
    apply(shop)
    assert "state" not in {name for _, name in tables(shop)}
    shop.run("rollback --yes")
    assert everything(shop) == first


def test_a_later_format_is_refused(shop):
    apply(shop)
    shop.query("update analytics__plait.state set body = '2' where kind = 'format'")
    assert "Upgrade plait" in apply(shop, code=2).output


@on_postgres
def test_grants_and_other_peoples_views_survive(shop):
    reader, other = (f"role_{uuid.uuid4().hex}" for _ in range(2))
    shop.query(
        f"create role {reader}; create role {other}; create schema analytics;"
        f"alter default privileges in schema analytics grant select on tables to {other}"
    )
    shop.configure(models={"+grants": {"select": [reader]}})
    apply(shop)
    shop.query(
        "create view public.mine as select amount from analytics.shown;"
        f"grant select on public.mine to {reader}"
    )
    load(shop)
    apply(shop)
    allowed = "select has_table_privilege('{}', '{}', 'select')"
    for name in ("analytics.orders", "analytics.shown", "analytics.kept", "public.mine"):
        assert shop.query(allowed.format(reader, name)) == [(True,)]
    assert shop.query(allowed.format(other, "analytics.orders")) == [(True,)]
    assert shop.query("select sum(amount) from public.mine") == [(51,)]

    before = everything(shop)
    shop.write({"models/shown.sql": "select id from {{ ref('orders') }}"})
    assert '"public"."mine" does not fit' in apply(shop, code=2).output
    assert everything(shop) == before
    shop.query(f"drop owned by {reader}, {other}; drop role {reader}, {other}")


@on_postgres
def test_foreign_keys_follow_the_tables(project):
    def properties(name, constraint):
        column = {"name": "id", "data_type": "int", "constraints": [constraint]}
        return {"name": name, "config": {"contract": {"enforced": True}}, "columns": [column]}

    key = {"type": "foreign_key", "to": "ref('a')", "to_columns": ["id"]}
    project.write(
        {
            "models/a.sql": model("select {{ var('n', 1) }} as id", materialized="table"),
            "models/b.sql": model("select id from {{ ref('a') }}", materialized="table"),
            "models/p.yml": {
                "models": [properties("a", {"type": "primary_key"}), properties("b", key)]
            },
        }
    )
    keys = "select conrelid::regclass::text, confrelid::regclass::text "
    keys += "from pg_constraint where contype = 'f'"
    for command in ("apply --yes", "apply --yes --vars 'n: 2'", "rollback --yes"):
        project.run(command)
        assert project.query(keys) == [("analytics.b", "analytics.a")]


@both
def test_functions_and_unit_tests(project):
    body = "select x * {{ var('n', 2) }}" if project.server else "x * {{ var('n', 2) }}"
    function = {
        "name": "times",
        "arguments": [{"name": "x", "data_type": "int"}],
        "returns": {"data_type": "int"},
    }
    given = [{"input": "ref('a')", "rows": [{"n": 5}]}]
    unit = {"name": "passes_on", "model": "b", "given": given, "expect": {"rows": [{"n": 5}]}}
    project.write(
        {
            "functions/times.sql": body,
            "functions/p.yml": {"functions": [function]},
            "models/a.sql": "select {{ function('times') }}(3) as n",
            "models/b.sql": model("select n from {{ ref('a') }}", materialized="table"),
            "models/p.yml": {"unit_tests": [unit]},
        }
    )
    assert apply(project).statuses["b.passes_on"] == "pass"
    apply(project, "dev --vars 'n: 3'")
    assert everything(project) == {"a": [(6,)], "b": [(6,)]}
    assert everything(project, "analytics__dev") == {"a": [(9,)], "b": [(9,)]}
