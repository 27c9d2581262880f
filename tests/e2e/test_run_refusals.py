"""Commands that would destroy data do not start."""

import pytest

both_engines = pytest.mark.engines("duckdb", "postgres")

SOURCE = {"sources": [{"name": "raw", "schema": "analytics", "tables": [{"name": "orders"}]}]}
FROM_SOURCE = "select id from {{ source('raw', 'orders') }} where id > 1"


@both_engines
@pytest.mark.parametrize(
    "models",
    [
        {"models/orders.sql": FROM_SOURCE},
        {
            "models/staged.sql": FROM_SOURCE,
            "models/orders.sql": "select * from {{ ref('staged') }}",
        },
    ],
)
@pytest.mark.parametrize("kind", ["view", "incremental"])
def test_a_model_does_not_overwrite_its_source(project, models, kind):
    project.configure(models={"+materialized": kind})
    project.query("create schema analytics; create table analytics.orders as select 1 as id")
    project.write({"models/raw.yml": SOURCE, **models})
    assert "raw.orders" in project.run("run", code=2).output
    assert project.relations() == {"orders": "table"}
    assert project.rows("orders") == [(1,)]


def test_an_incremental_model_may_be_a_source_of_its_parent(project):
    project.query("create schema analytics; create table analytics.orders as select 1 as id")
    project.write(
        {
            "models/raw.yml": SOURCE,
            "seeds/arrivals.csv": "id\n1\n2\n",
            "models/fresh.sql": "from {{ ref('arrivals') }} "
            "except from {{ source('raw', 'orders') }}",
            "models/orders.sql": "{{ config(materialized='incremental') }} from {{ ref('fresh') }}",
        }
    )
    project.run("build")
    assert project.rows("orders") == [(1,), (2,)]


@both_engines
def test_names_that_differ_only_in_case(project):
    project.write(
        {
            "models/a.sql": "{{ config(alias='Orders') }} select 1 as id",
            "models/b.sql": "{{ config(alias='orders') }} select 2 as id",
        }
    )
    if project.engine == "duckdb":
        assert "letter case" in project.run("run", code=2).output
        assert project.relations() == {}
    else:
        project.run("run")
        project.run("run")
        assert project.relations() == {"Orders": "view", "orders": "view"}


@both_engines
@pytest.mark.parametrize("kind", ["view", "table"])
def test_gathered_rows_are_replaced_only_on_request(project, kind):
    project.configure({"clean-targets": ["target"]})
    project.write({"models/log.sql": "{{ config(materialized='incremental') }} select 1 as id"})
    project.run("run")
    project.run("run")
    project.run("clean")
    project.write({"models/log.sql": f"{{{{ config(materialized='{kind}') }}}} select 1 as id"})
    assert "--full-refresh" in project.run("run", code=2).output
    assert project.rows("log") == [(1,), (1,)]

    project.run("run --full-refresh")
    project.run("run")
    assert project.relations() == {"log": kind}


def test_the_record_of_one_database_does_not_bind_another(project):
    project.write({"models/log.sql": "select 1 as id"}).configure(models={"+materialized": "table"})
    project.run("run")
    project.set_profile(path="copy/warehouse.duckdb").write({"copy/keep": ""})
    project.configure(models={"+materialized": "incremental"}).run("run")
    project.set_profile().configure(models={"+materialized": "table"})
    assert project.run("run").statuses == {"log": "success"}
