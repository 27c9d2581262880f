"""Views, tables and their options, and the macros that projects override."""

import pytest

from tests.e2e.model_files import model

both_engines = pytest.mark.engines("duckdb", "postgres")
postgres_only = pytest.mark.engines("postgres")


def indexes(project, table):
    if project.engine == "duckdb":
        return project.query(f"select sql from duckdb_indexes() where table_name = '{table}'")
    return project.query(f"select indexdef from pg_indexes where tablename = '{table}'")


@both_engines
def test_each_kind_replaces_each_other(project):
    for n, kind in enumerate(["view", "view", "table", "table", "view", "incremental"]):
        project.write({"models/a.sql": model(f"select {n} as c{n} -- note", materialized=kind)})
        project.run("run")
        assert project.relations() == {"a": "view" if kind == "view" else "table"}
        assert project.query(f"select c{n} from analytics.a") == [(n,)]


@both_engines
@pytest.mark.parametrize("kind", ["view", "table", "incremental"])
def test_a_failure_at_any_step_leaves_the_old_relation(project, kind):
    project.write({"models/a.sql": model("select 1 as id", materialized=kind)}).run("run")
    broken = "select * from no_such_table"
    for sql in [
        model(broken, materialized=kind),
        model("select 2 as id", materialized=kind, post_hook=broken),
    ]:
        project.write({"models/a.sql": sql}).run("run", code=1)
        assert list(project.relations()) == ["a"]
        assert project.rows("a") == [(1,)]


@both_engines
def test_a_table_may_read_its_old_self(project):
    project.write({"models/a.sql": model("select 1 as id", materialized="table")}).run("run")
    project.write({"models/a.sql": model("select id + 1 id from {{ this }}", materialized="table")})
    project.run("run")
    assert project.rows("a") == [(2,)]


@both_engines
def test_tables_with_working_names_are_left_alone(project):
    theirs = ["a__dbt_tmp", "a__dbt_backup", "a__dbt_tmp1"]
    project.query("create schema analytics")
    for name in theirs:
        project.query(f"create table analytics.{name} as select 'mine' as owner")
    project.write({"models/b.sql": "select * from {{ ref('a') }}"})
    for kind in ["table", "view", "table", "incremental", "incremental"]:
        project.write({"models/a.sql": model("select 1 as id", materialized=kind)})
        project.run("run --full-refresh")
    assert set(project.relations()) == {"a", "b", *theirs}
    assert [project.rows(name) for name in theirs] == [[("mine",)]] * 3


@postgres_only
def test_long_names_that_share_their_start(project):
    names = ["m" * 62 + end for end in "abc"]
    for name in names:
        project.write({f"models/{name}.sql": model(f"select '{name}' n", materialized="table")})
    project.run("run")
    project.run("run")
    assert [project.rows(name) for name in names] == [[(name,)] for name in names]


@both_engines
def test_hooks_run_in_order_around_the_transaction(project):
    def note(text, transaction=True):
        sql = f"insert into trail select count(*), '{text}' from trail"
        return {"sql": sql, "transaction": transaction}

    project.query("create table trail (n integer, step text)")
    hooks = {
        "pre_hook": [note("pre"), note("before", False)],
        "post_hook": [note("after", False), note("post"), {"sql": "vacuum", "transaction": False}],
    }
    project.write({"models/a.sql": model("select 1 as id", materialized="table", **hooks)})
    project.run("run")
    steps = project.query("select step from trail order by n")
    assert steps == [("before",), ("pre",), ("post",), ("after",)]


@both_engines
def test_overridden_inner_macros_are_used(project):
    project.write(
        {
            "macros/own.sql": """
                {% macro create_table_as(temporary, relation, code, language='sql') %}
                  {{ dbt.default__create_table_as(
                       temporary, relation, 'select *, 7 as stamp from (' ~ code ~ ') as q') }}
                {% endmacro %}
                {% macro default__test_not_null(model, column_name) %}select 1{% endmacro %}
                {% materialization test, default %}
                  {{ return(dbt.materialization_test_default()) }}
                {% endmaterialization %}
            """,
            "models/a.sql": model("select 1 as id", materialized="table"),
            "models/a.yml": {
                "models": [{"name": "a", "columns": [{"name": "id", "data_tests": ["not_null"]}]}]
            },
        }
    )
    for _ in range(2):
        assert project.run("build", code=1).statuses == {"a": "success", "not_null_a_id": "fail"}
        assert project.rows("a") == [(1, 7)]


@both_engines
def test_indexes_header_and_comments(project):
    header = {
        "duckdb": "create or replace temp macro seven() as 7;",
        "postgres": "create or replace function seven() returns int as 'select 7' language sql;",
    }[project.engine]
    text = "It's 100% $$ \\ fine"
    settings = {
        "materialized": "table",
        "sql_header": header,
        "indexes": [{"columns": ["id"], "unique": True}],
        "persist_docs": {"relation": True, "columns": True},
    }
    columns = [{"name": "ID", "description": text}, {"name": "absent", "description": "x"}]
    project.write(
        {
            "models/a.sql": model("select seven() as id", **settings),
            "models/a.yml": {"models": [{"name": "a", "description": text, "columns": columns}]},
        }
    )
    project.run("run")
    assert "absent" in project.run("run").output
    assert project.rows("a") == [(7,)]
    [(index,)] = indexes(project, "a")
    assert "UNIQUE" in index
    project.run("docs generate")
    entry = project.artifact("catalog.json")["nodes"]["model.shop.a"]
    assert entry["metadata"]["comment"] == entry["columns"]["id"]["comment"] == text


def contract(name, *columns):
    return {"name": name, "config": {"contract": {"enforced": True}}, "columns": list(columns)}


@both_engines
def test_contracts(project):
    key = {"name": "id", "data_type": "integer", "constraints": [{"type": "primary_key"}]}
    project.write(
        {"models/a.yml": {"models": [contract("a", key, {"name": "t", "data_type": "text"})]}}
    )

    def build(sql, code):
        project.write({"models/a.sql": model(sql, materialized="table")})
        return project.run("run", code=code).output

    build("select 'x' as t, 1 as id", 0)
    build("select t, id + 1 as id from {{ this }}", 0)
    assert "contract" in build("select 'x' as t, 1.5 as id", 1)
    assert "contract" in build("select 1 as id", 1)
    build("select 'x' as t, cast(null as integer) as id", 1)
    assert project.relations() == {"a": "table"}
    assert project.rows("a") == [(2, "x")]


@both_engines
def test_tables_joined_by_foreign_keys_can_be_rebuilt(project):
    def reference(name):
        constraint = {"type": "foreign_key", "to": f"ref('{name}')", "to_columns": ["id"]}
        return {"name": name, "data_type": "integer", "constraints": [constraint]}

    key = {"name": "id", "data_type": "integer", "constraints": [{"type": "primary_key"}]}
    contracts = [contract("p", key), contract("q", key), contract("c", *map(reference, "pq"))]
    child = "select p.id as p, q.id as q from {{ ref('p') }} p, {{ ref('q') }} q"
    project.configure(models={"+materialized": "table"})
    project.write({"models/c.sql": child, "models/all.yml": {"models": contracts}})
    for n in [1, 1, 2]:
        project.write({f"models/{name}.sql": f"select {n} as id" for name in "pq"}).run("run")
        assert project.rows("c") == [(n, n)]
    assert set(project.relations()) == {"p", "q", "c"}
    with pytest.raises(Exception, match="foreign key"):
        project.query("insert into analytics.c values (9, 9)")


@postgres_only
@pytest.mark.parametrize("kind", ["table", "incremental", "materialized_view"])
def test_grants_follow_the_config(project, kind):
    query = "select has_table_privilege('{}', 'analytics.a', 'select')"
    roles = ["pg_monitor", "pg_signal_backend"]
    for role in roles:
        sql = model("select 1 as id", materialized=kind, grants={"select": [role]})
        project.write({"models/a.sql": sql}).run("run")
        assert [other for other in roles if project.query(query.format(other))[0][0]] == [role]


@postgres_only
def test_unlogged(project):
    project.write({"models/a.sql": model("select 1", materialized="table", unlogged=True)})
    project.run("run")
    assert project.query("select relpersistence from pg_class where relname = 'a'") == [("u",)]


@postgres_only
def test_materialized_view(project):
    def build(sql="select id from t", code=0, **config):
        project.write({"models/a.sql": model(sql, materialized="materialized_view", **config)})
        project.run("run", code=code)
        return project.query("select 'analytics.a'::regclass::oid, sum(id) from analytics.a")[0]

    project.query("create table t as select 1 as id")
    identity, _ = build()
    project.query("insert into t values (2)")
    assert build("select id\nfrom t -- the same query") == (identity, 3)
    index = [{"columns": ["id"], "type": "hash"}]
    build(indexes=index, on_configuration_change="fail", code=1)
    build(indexes=index, on_configuration_change="continue")
    assert indexes(project, "a") == []
    assert build(indexes=index) == (identity, 3)
    assert "USING hash" in indexes(project, "a")[0][0]
    assert build("select id * 10 as id from t")[1] == 30


@pytest.mark.parametrize(
    ("config", "file"),
    [
        ({}, "a.parquet"),
        ({"location": "out.csv", "delimiter": "|"}, "out.csv"),
        ({"location": "out.csv.gz", "options": {"header": "false"}}, "out.csv.gz"),
        ({"format": "json"}, "a.json"),
        ({"options": {"partition_by": "t", "overwrite": "true"}}, "a/t=x"),
    ],
)
def test_external(project, config, file):
    for condition, rows in [("true", [(1, "x")]), ("false", [])]:
        sql = f"select 1 as id, 'x' as t where {condition}"
        project.write({"models/a.sql": model(sql, materialized="external", **config)}).run("run")
        assert rows == [] or (project.path / file).exists()
        assert project.relations() == {"a": "view"}
        search = f"set file_search_path = '{project.path}'"
        assert project.query(f"{search}; select id, t from analytics.a") == rows


def test_external_models_are_registered_in_a_new_database(project):
    project.configure({"on-run-start": "{{ register_upstream_external_models() }}"})
    project.write(
        {
            "models/a.sql": model("select 1 as id", materialized="external", format="csv"),
            "models/b.sql": model("select * from {{ ref('a') }}", materialized="table"),
        }
    )
    project.run("run -s a")
    project.write({"warehouse.duckdb": None}).run("run -s b")
    assert project.rows("b") == [(1,)]


def test_table_function(project):
    project.write(
        {
            "models/f.sql": model(
                "select x + y s", materialized="table_function", parameters=["x", "y"]
            ),
            "models/a.sql": "select * from {{ ref('f') }}(1, 2)",
        }
    )
    project.run("run")
    project.run("run")
    assert project.rows("a") == [(3,)]
