"""SQLMesh's projects and files. scripts/compare-sqlmesh records the expected results."""

import json

import pytest
import yaml

from tools.project_copy import NO_EXTENSION_DOWNLOADS
from tools.sqlmesh_peer.scenario import PROJECT, act_with_plait, differences, new_site, play

CONFIG = {
    "gateways": {
        "local": {
            "connection": {
                "type": "duckdb",
                "database": "warehouse.duckdb",
                "connector_config": dict(NO_EXTENSION_DOWNLOADS),
            }
        }
    },
    "model_defaults": {"dialect": "duckdb", "start": "2024-01-01"},
}
ORDERS = """
    -- All orders.
    MODEL (name shop.orders, kind FULL, grain id);
    SELECT
      id::INT, -- Its number.
      amount
    FROM (VALUES (1, 10), (2, 20)) AS given (id, amount)
"""


@pytest.fixture
def mesh(project):
    files = {"dbt_project.yml": None, "profiles.yml": None, "config.yaml": CONFIG}
    return project.write(files | {"models/orders.sql": ORDERS})


@pytest.mark.engines("duckdb", "postgres")
def test_gives_the_tables_and_audit_results_that_sqlmesh_does(request, engine):
    expected = yaml.safe_load((PROJECT / f"recorded/{engine}.yml").read_text())
    server = request.getfixturevalue("postgres") if engine == "postgres" else None
    with new_site(PROJECT, server) as site:
        assert differences(expected, play(site, act_with_plait)) == []


def test_a_file_whose_lines_end_in_carriage_returns(mesh):
    mesh.write({"models/orders.sql": ORDERS.replace("\n", "\r").encode()})
    assert mesh.run("run").statuses == {"shop.orders": "success"}


def test_files_become_ordinary_nodes(mesh):
    mesh.write(
        {
            "models/a/big.sql": (
                "MODEL (name shop.big); SELECT id FROM shop.orders JOIN raw.flags USING (id) "
                "WHERE amount > 10"
            ),
            "models/b/big.sql": (
                "MODEL (name mart.big); WITH orders AS (SELECT 1 AS id) SELECT * FROM "
                "orders, shop.big"
            ),
        }
    )
    mesh.run("parse")
    nodes = mesh.manifest["nodes"]
    orders = nodes["model.sqlmesh.shop.orders"]
    assert (orders["name"], orders["description"], orders["primary_key"]) == (
        "orders",
        "All orders.",
        ["id"],
    )
    assert orders["columns"]["id"]["description"] == "Its number."
    assert set(nodes["model.sqlmesh.shop.big"]["depends_on"]["nodes"]) == {
        orders["unique_id"],
        "source.sqlmesh.raw.flags",
    }
    assert nodes["model.sqlmesh.mart.big"]["depends_on"]["nodes"] == ["model.sqlmesh.shop.big"]
    assert mesh.run("ls -q -s +shop.big --resource-type model --output name").stdout.split() == [
        "shop.big",
        "orders",
    ]
    found = json.loads(mesh.run("lineage shop.orders.amount --downstream --output json").stdout)
    assert {"node": "model.sqlmesh.shop.big", "column": "id", "kind": "filter"} in found


def test_check_points_into_the_file(mesh):
    mesh.write(
        {
            "models/bad.sql": (
                "MODEL (name shop.bad);\n@DEF(n, 2);\nSELECT @n * amount AS a, amont "
                "FROM shop.orders"
            )
        }
    )
    (error,) = json.loads(mesh.run("check --output json", code=1).stdout)["diagnostics"]
    assert (error["file"], error["line"], error["column"]) == ("models/bad.sql", 3, 26)


@pytest.mark.engines("duckdb", "postgres")
def test_they_stand_beside_dbt_models(project):
    project.write(
        {
            "models/base.sql": (
                "{{ config(audits=['not_null(columns := id)', {'at_most': {'bound': 1}}]) }} "
                "select 1 as id union all select 2"
            ),
            "models/middle.sql": (
                "MODEL (name analytics.middle, kind FULL); SELECT id * @factor AS id FROM "
                "(SELECT id, FROM analytics.base)"
            ),
            "models/top.sql": "select sum(id) as total from {{ ref('middle') }}",
            "audits/at_most.sql": (
                "AUDIT (name at_most, blocking false); SELECT * FROM @this_model WHERE id > @bound"
            ),
        }
    )
    statuses = project.run("build --vars 'factor: 10'").statuses
    assert (statuses["not_null_base"], statuses["at_most_base"]) == ("pass", "warn")
    assert project.rows("top") == [(30,)]


def test_a_blocking_audit_keeps_rows_out_of_production(mesh):
    mesh.write(
        {
            "models/orders.sql": ORDERS.replace(
                "grain id", "audits (accepted_range(column := amount, max_v := 20))"
            )
        }
    )
    mesh.run("apply --yes")
    mesh.write({"models/orders.sql": mesh.read("models/orders.sql").replace("(2, 20)", "(2, 21)")})
    assert mesh.run("apply --yes", code=1).statuses["accepted_range_orders"] == "fail"
    assert mesh.query("select max(amount) from shop.orders") == [(20,)]


def test_kl_divergence(mesh):
    # The spreads are (3/4, 1/4) and (1/2, 1/2), so the divergence is 0.1308.
    audit = "kl_divergence_non_blocking(column := a, target_column := b, threshold := {})"
    mesh.write(
        {
            "models/orders.sql": f"""
        MODEL (name shop.orders, audits ({audit.format(0.130)}, {audit.format(0.131)}));
        SELECT * FROM (VALUES (1, 1), (1, 1), (1, 2), (2, 2)) AS given (a, b)"""
        }
    )
    results = mesh.run("build").run_results["results"]
    assert sorted(result["status"] for result in results) == ["pass", "success", "warn"]


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ([{"id": 2, "half": 10}, {"id": 1, "half": 1.5}], "pass"),
        ([{"id": 1, "half": 1.5}, {"id": 2, "half": 10}], "fail"),
        ([{"id": 2, "half": 10}, {"id": 1, "half": 1.6}], "fail"),
        ([{"id": 2.4, "half": 10}, {"id": 1, "half": 1.5}], "fail"),
        ([{"id": 2}, {"id": 1}], "fail"),
        ([{"id": 2, "whole": 20}], "error"),
    ],
)
def test_unit_tests_need_nothing_built(mesh, rows, status):
    test = {
        "model": "shop.halves",
        "inputs": {"shop.orders": [{"id": 1, "amount": 3}, {"id": 2, "amount": 20}]},
        "outputs": {"query": rows},
    }
    mesh.write(
        {
            "models/halves.sql": (
                "MODEL (name shop.halves); SELECT id, amount / 2 AS half FROM shop.orders "
                "ORDER BY id DESC"
            ),
            "tests/test_halves.yaml": {"test_it": test},
        }
    )
    assert list(mesh.run("test", code=int(status != "pass")).statuses.values()) == [status]


def model(properties="", query="SELECT 1 AS id"):
    return {"models/bad.sql": f"MODEL (\n  name shop.bad,\n  {properties}\n);\n{query}"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"config.py": "config = None"}, "Python config, config.py"),
        (
            {"models/snake.py": "from sqlmesh import model\n@model('a.b')\ndef run(): ..."},
            "Python models, such as snake",
        ),
        (
            {"macros/own.py": "from sqlmesh import macro\n@macro()\ndef add_one(e, x): ..."},
            "Python macros, such as @add_one",
        ),
        (
            {"config.yaml": CONFIG | {"environment_catalog_mapping": {"a": "b"}}},
            "'environment_catalog_mapping'",
        ),
        ({"config.yaml": CONFIG | {"default_gateway": "far"}}, "no gateway named 'far'"),
        ({"models/bad.sql": "SELECT 1"}, "starts with MODEL"),
        (model("signals (ready())"), "property 'signals'|models/bad.sql:3:3"),
        (model("kind MANAGED"), "kind MANAGED"),
        (model("kind INCREMENTAL_BY_TIME_RANGE"), "needs 'time_column'"),
        (
            model("kind INCREMENTAL_BY_TIME_RANGE (time_column id, lookbak 1)"),
            "Did you mean 'lookback'",
        ),
        (model("kind FULL\n cron '@daily'"), "comma missing"),
        (model("cron '61 * * * *'"), "'61' where a number from 0 to 59"),
        (model("kind INCREMENTAL_UNMANAGED, start 'soon'"), "'start' of bad must be a time"),
        (model("dialect tsql"), "dialect 'tsql'"),
        (model("audits (not_nul)"), "Did you mean 'not_null'"),
        (model("audits (not_null)"), "@columns is not defined|models/bad.sql:3"),
        (model("kind SEED (path 'gone.csv')", ""), "no seed file models/gone.csv"),
        (model(query="SELECT @mine(1)"), "macro @mine|models/bad.sql:5:8"),
        (model(query="SELECT @nothing"), "@nothing is not defined"),
        (model(query="SELECT @IF(random() > 1, 1, 2)"), "cannot compute `random()`"),
        (model(query="@DEF(f, x -> @f(x)); SELECT @f(1)"), "nested over 100 deep"),
        (model(query="SELECT 1; SELECT 2"), "one query"),
        (model(query="SELECT (1"), "never closed"),
        (model("kind FULL", "SELECT * FROM shop.bad"), "its own table"),
        (model("kind FULL", "SELECT @start_ds"), "@start_ds belongs to the incremental kinds"),
    ],
)
def test_what_is_wrong_or_unsupported_is_named(mesh, files, words):
    output = mesh.write(files).run("parse", code=2).output
    assert all(part in output for part in words.split("|")), output


@pytest.mark.engines("postgres")
def test_a_translation_knows_the_decimals_of_the_models_that_it_reads(project):
    head = "MODEL (name analytics.{}, kind FULL, dialect duckdb); SELECT "
    project.write(
        {
            "models/a.sql": head.format("a")
            + "sum(x) AS total FROM (VALUES (1.25), (1.75)) AS v (x)",
            "models/b.sql": head.format("b") + "sum(total) / count(*) / 2 AS half FROM analytics.a",
        }
    )
    project.run("build")
    assert project.query("select half from analytics.b") == [(1.5,)]


def test_another_dialect_is_translated(mesh):
    mesh.write(
        {
            "models/halves.sql": (
                "MODEL (name shop.halves, dialect postgres); SELECT id, (amount + 1) / 2 AS "
                "half FROM shop.orders"
            )
        }
    )
    mesh.run("build")
    assert mesh.query("select id, half from shop.halves order by 1") == [(1, 5), (2, 10)]
