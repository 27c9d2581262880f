"""`lineage`, `show --cte`, and descriptions that follow copies."""

import json

import pytest

from tests.e2e.analysis_results import lineage

FILES = {
    "seeds/raw.csv": "id,status,cents,note\n1,paid,100,a\n2,void,250,b\n",
    "seeds/raw.yml": {
        "seeds": [
            {
                "name": "raw",
                "columns": [
                    {"name": "id", "description": "The till's number."},
                    {"name": "cents", "description": "Before tax."},
                ],
            }
        ]
    },
    "models/paid.sql": """
        {{ config(materialized='ephemeral') }}
        select id as order_id, cents / 100 as amount from {{ ref('raw') }} where status = 'paid'""",
    "models/orders.sql": """
        with first as (select * from {{ ref('paid') }}),
        -- A comment (with a bracket.
        Second as (select order_id + 1 as next_id from first)
        select * from first""",
    "models/counted.sql": "select count(*) as n from {{ ref('orders') }}",
}


@pytest.fixture
def project(make_project):
    return make_project(FILES)


def test_upstream(project):
    assert lineage(project, "orders.amount") == {
        "paid.amount": "copy",
        "raw.cents": "transform",
        "raw.status": "filter",
    }
    assert lineage(project, "counted.n") == {"raw.status": "filter"}


def test_downstream(project):
    assert lineage(project, "raw.ID --downstream") == {
        "paid.order_id": "copy",
        "orders.order_id": "copy",
    }
    assert lineage(project, "raw.note --downstream") == {}
    reached = ["paid.order_id", "paid.amount", "orders.order_id", "orders.amount", "counted.n"]
    assert lineage(project, "raw.status --downstream") == dict.fromkeys(reached, "filter")


def test_a_column_is_followed_through_a_star_over_an_unknown_source(project):
    project.write(
        {
            "models/sources.yml": {"sources": [{"name": "app", "tables": [{"name": "users"}]}]},
            "models/users.sql": "select * from {{ source('app', 'users') }}",
            "models/names.sql": "select upper(name) as name from {{ ref('users') }}",
        }
    )
    assert lineage(project, "names.name") == dict.fromkeys(
        ["users.name", "app.users.name"], "transform"
    )
    assert lineage(project, "app.users.name --downstream") == {
        "users.name": "copy",
        "names.name": "transform",
    }


def test_other_forms(project):
    def text(form):
        return project.run(f"lineage orders.amount --output {form}").stdout

    assert "├─ paid.amount (copy)\n│  ├─ raw.cents (transform)\n" in text("tree")
    assert text("dot").startswith("digraph lineage {")
    assert 'n1 [label="paid.amount"]' in text("dot")
    assert "n1 -> n0 [label=copy]" in text("dot")
    assert text("mermaid").startswith("flowchart LR\n")
    assert "n1 -->|copy| n0" in text("mermaid")


def test_an_unknown_column_is_refused(project):
    assert "Did you mean 'amount'?" in project.run("lineage orders.amont", code=2).output


def test_the_catalog_inherits_descriptions_along_copies(project):
    project.run("build")
    project.run("docs generate")
    columns = project.artifact("catalog.json")["nodes"]["model.shop.orders"]["columns"]
    assert {name: column["comment"] for name, column in columns.items()} == {
        "order_id": "The till's number.",
        "amount": None,
    }


@pytest.mark.engines("duckdb", "postgres")
def test_show_previews_one_cte(project):
    project.run("seed")
    shown = project.run("show -s orders --cte second --output json").stdout
    assert json.loads(shown)["show"] == [{"next_id": 2}]
    assert "It has: first, " in project.run("show -s orders --cte third", code=2).output
