"""On PostgreSQL, what rests on a rebuilt relation is still there afterwards."""

import re

import pytest

from tests.e2e.model_files import model

pytestmark = pytest.mark.engines("postgres")

HAND_MADE = """
    create schema "B I";
    create view "B I"."it's" with (security_barrier) as select id, '$$ \\ %' as t from analytics.a;
    create view "B I".top as select id from "B I"."it's";
    grant select on "B I"."it's" to pg_monitor with grant option;
    grant select (id) on "B I".top to pg_monitor;
    comment on view "B I".top is 'the top';
    comment on column "B I".top.id is 'its key';
    alter view "B I".top owner to pg_read_all_data;
    alter default privileges grant select on tables to pg_signal_backend;
"""
MATERIALIZED = """
    create materialized view "B I".stored as select id from analytics.a;
    create unique index stored_id on "B I".stored (id);
"""
DESCRIPTION = """
    select relname, relkind, relowner, reloptions, obj_description(oid), col_description(oid, 1),
      coalesce(relacl, acldefault('r', relowner))::text,
      (select attacl::text from pg_attribute where attrelid = c.oid and attnum = 1)
    from pg_class as c where relnamespace = '"B I"'::regnamespace order by 1
"""


def build(project, sql, kind="table", code=0):
    project.write({"models/a.sql": model(sql, materialized=kind)})
    return project.run("run -s a --full-refresh", code=code).output


@pytest.mark.parametrize("extra", ["", MATERIALIZED], ids=["views", "materialized"])
def test_views_survive_whole(project, extra):
    build(project, "select 0 as id")
    project.query(HAND_MADE + extra)
    before = project.query(DESCRIPTION)
    kinds = ["table", "view", "view", "materialized_view", "incremental", "table"]
    for n, kind in enumerate(kinds, 1):
        build(project, f"select 'new' as more, {n}::{'int' if n < 5 else 'bigint'} as id", kind)
        assert project.query('select * from "B I".top') == [(n,)]
        assert project.query(DESCRIPTION) == before
    assert project.relations() == {"a": "table"}
    assert project.query('select t from "B I"."it\'s"') == [("$$ \\ %",)]


def test_views_survive_a_seed(project):
    project.write({"seeds/a.csv": "id\n1\n"}).run("seed")
    project.query(HAND_MADE + MATERIALIZED)
    before = project.query(DESCRIPTION)
    for value, flags in [(2, "--full-refresh"), (2.5, "")]:
        project.write({"seeds/a.csv": f"id\n{value}\n"}).run(f"seed {flags}")
        assert project.query('select * from "B I".top, "B I".stored') == [(value, value)]
        assert project.query(DESCRIPTION) == before


def test_the_projects_own_view_that_no_longer_fits_is_dropped_and_named(project):
    project.write(
        {
            "models/a.sql": model("select 1 as id, 2 as old", materialized="table"),
            "models/fits.sql": "select id from {{ ref('a') }}",
            "models/misfit.sql": "select * from {{ ref('a') }}",
        }
    )
    project.run("run")
    assert "analytics.misfit" in build(project, "select 3 as id")
    assert project.relations() == {"a": "table", "fits": "view"}
    project.run("run")
    project.write(
        {"models/a.sql": model("select 4 as other, 5 as id2, 6 as id", materialized="table")}
    )
    project.run("run")
    assert project.rows("misfit") == [(4, 5, 6)]


@pytest.mark.parametrize(
    ("theirs", "name"),
    [
        ("create view theirs as select id from analytics.a", "theirs"),
        ("create view theirs as select id from analytics.own", "theirs"),
        ("create table theirs (whole_row analytics.a)", "theirs"),
        ("create table theirs () inherits (analytics.a)", "theirs"),
        (
            "alter table analytics.a add primary key (id);"
            "create table theirs (id int references analytics.a)",
            "theirs_id_fkey",
        ),
    ],
)
def test_anyone_elses_object_that_no_longer_fits_refuses_the_run(project, theirs, name):
    project.write({"models/own.sql": "select id from {{ ref('a') }}"})
    project.write({"models/a.sql": model("select 1 as id", materialized="table")}).run("run")
    project.query(theirs)
    assert name in build(project, "select 2 as renamed", code=1)
    assert project.relations() == {"a": "table", "own": "view"}
    assert project.rows("own") == [(1,)]
    project.query("select * from theirs")


@pytest.mark.parametrize("kind", ["table", "view"])
def test_a_view_of_another_role_keeps_working(project, kind):
    project.query(f'grant all on database "{project.database}" to pg_monitor')
    project.set_profile(role="pg_monitor")
    build(project, "select 1 as id", kind)
    project.query("create view theirs as select id from analytics.a")
    build(project, "select 2 as id, 'x' as more", kind)
    assert "theirs" in build(project, "select 3.5 as id", kind, code=1)
    assert project.query("select * from theirs") == [(2,)]
    assert project.rows("a") == [(2, "x")]


def run_advice(project, output):
    project.query("".join(re.findall(r"^ +(drop .*;)$", output, re.MULTILINE)))


def test_the_refusal_gives_the_statements_that_drop_a_leftover(project):
    project.write({"models/old.sql": "select * from {{ ref('a') }}"})
    project.write({"models/top.sql": "select * from {{ ref('old') }}"})
    project.write({"models/a.sql": model("select 1 as id, 2 as x", materialized="table")})
    project.run("run")
    project.write({"models/old.sql": None, "models/top.sql": "select * from {{ ref('a') }}"})
    run_advice(project, build(project, "select 3 as id", code=1))
    project.run("run")
    assert project.rows("top") == [(3,)]


def test_a_cloned_snapshot_says_how_to_build_it(project):
    config = {"unique_key": "id", "strategy": "check", "check_cols": "all"}
    snapshot = {"name": "s", "relation": "ref('a')", "config": config}
    project.write({"models/a.sql": "select 1 as id", "snapshots/s.yml": {"snapshots": [snapshot]}})
    project.run("build --target-path prod")
    project.set_profile(schema="ci").run("clone --state prod")
    run_advice(project, project.run("snapshot", code=1).output)
    project.run("snapshot")
    assert project.query("select id from ci.s") == [(1,)]


def test_post_hooks_run_again_under_a_view_of_another_role(project):
    project.query(f'grant all on database "{project.database}" to pg_monitor')
    project.set_profile(role="pg_monitor")
    hooks = [
        "alter table {{ this }} add primary key (id), add constraint positive check (id > 0)",
        "alter table {{ this }} enable row level security, force row level security",
        "create policy own on {{ this }} using (id > 100)",
        "create trigger quiet before update on {{ this }} for each row "
        "execute function suppress_redundant_updates_trigger()",
    ]
    sql = model("select {{ var('n') }} as id", materialized="table", post_hook=hooks)
    project.write({"models/a.sql": sql}).run("run --vars 'n: 1'")
    project.query(
        "create view theirs as select id from analytics.a;"
        "create policy \"by hand\" on analytics.a as restrictive for select using (id::text != '7')"
    )
    facts = """
        select policies::text from pg_policies as policies
        union all select conname from pg_constraint where conrelid = 'analytics.a'::regclass
        union all select tgname from pg_trigger where tgrelid = 'analytics.a'::regclass
        union all select relname from pg_class where relforcerowsecurity order by 1
    """
    before = project.query(facts)
    for n, code in [(2, 0), (-1, 1)]:
        project.run("run", "--vars", f"n: {n}", code=code)
        assert project.query("select * from theirs") == [(2,)]
        assert project.query(facts) == before


def test_tables_under_shared_views_are_rebuilt_side_by_side(project):
    project.set_profile(threads=8)
    for n in range(12):
        parents = [f"{{{{ ref('t{(n + step) % 12}') }}}}" for step in (0, 1, 5)]
        project.write(
            {
                f"models/t{n}.sql": model("select {{ var('n') }} as id", materialized="table"),
                f"models/v{n}.sql": " union ".join(f"select id from {p}" for p in parents),
                f"models/w{n}.sql": f"select * from {{{{ ref('v{n}') }}}} "
                f"union select * from {{{{ ref('v{(n + 3) % 12}') }}}}",
            }
        )
    for value in [1, 2, 3000000000, 4]:
        project.run("run", "--vars", f"n: {value}")
        assert project.rows("w0") == [(value,)]
