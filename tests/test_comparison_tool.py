"""The comparison tool notices what it should, since every claim of matching dbt rests on it."""

import pytest

from tools.compare.compiled_sql import node_mismatch, own_text_mismatch
from tools.compare.difference import Difference
from tools.compare.manifests import manifest_differences
from tools.compare.report import Report
from tools.compare.tables import table_differences

BUILT_IN = ["\n  now(\n  )\n"]


@pytest.mark.parametrize(
    ("plait", "matches"),
    [
        ("select \n  now(\n  )\n as a,  1\n", True),
        ("select current_timestamp as a,  1\n", True),
        ("select current_timestamp as a, 1\n", False),
        ("select current_timestamp as a,  1", False),
        (" select current_timestamp as a,  1\n", False),
    ],
)
def test_only_what_built_in_macros_wrote_may_differ(plait, matches):
    dbt = "select \n  now(\n  )\n as a,  1\n"
    assert (own_text_mismatch(dbt, plait, BUILT_IN) is None) == matches


@pytest.mark.parametrize(("parent", "matches"), [("select 1", True), ("select  1", False)])
def test_ephemeral_models_are_compared_wherever_a_built_in_query_puts_them(parent, matches):
    def node(code, parent_sql):
        cte = f" e as ({parent_sql})"
        ctes = [{"id": "model.p.e", "sql": cte}]
        return {"unique_id": "test.p.t", "compiled_code": code.format(cte), "extra_ctes": ctes}

    dbt = node("with {}, v as (from e) from v", "select 1")
    written = {"test.p.t": ["with v as (from e) from v"]}
    assert (node_mismatch(dbt, node("with{} from e", parent), written) is None) == matches


def table(rows, first_type="INTEGER"):
    return {"s.t": {"columns": {"a": {"type": first_type}, "b": {"type": "TEXT"}}, "rows": rows}}


@pytest.mark.parametrize(
    ("plait", "found"),
    [
        (table([["2", None], ["1", "x"]]), []),
        (table([["1", "x"]]), ["table row count: s.t"]),
        (table([["1", "x"], ["2", ""]]), ["table values: s.t.b"]),
        (table([["1", None], ["2", "x"]]), ["table values: s.t"]),
        (table([["1", "x"], ["2", None]], "BIGINT"), ["table.columns.*.type: s.t a"]),
        ({}, ["table only in dbt: s.t"]),
    ],
)
def test_tables(plait, found):
    differences = table_differences(table([["1", "x"], ["2", None]]), plait, [])
    assert [f"{one.kind}: {one.subject}" for one in differences] == found


@pytest.mark.parametrize(
    ("dbt", "plait", "matches"),
    [("10:00", "11:00", True), ("10:00", "10:00", True), ("09:00", "11:00", False)],
)
def test_times_match_if_they_are_equal_or_each_is_of_its_own_run(dbt, plait, matches):
    masks = (lambda text: text.replace("10:00", "now"), lambda text: text.replace("11:00", "now"))
    differences = table_differences(table([["1", dbt]]), table([["1", plait]]), [], masks)
    assert (list(differences) == []) == matches


def test_manifests_differ_in_configs_and_edges_but_not_in_built_in_macros():
    def manifest(enabled, parents, macros):
        depends_on = {"nodes": parents, "macros": macros}
        node = {"resource_type": "model", "config": {"enabled": enabled}, "depends_on": depends_on}
        return {"metadata": {}, "nodes": {"model.p.a": node}}

    dbt = manifest(True, ["model.p.b"], ["macro.dbt.concat"])
    assert list(manifest_differences(dbt, manifest(True, ["model.p.b"], []))) == []
    assert [one.kind for one in manifest_differences(dbt, manifest(1, [], []))] == [
        "manifest model.config.enabled",
        "manifest model.depends_on.nodes",
    ]


def test_one_fault_in_many_nodes_is_a_short_report():
    report = Report(["intended: *"])
    report.add(0, [Difference("fault", f"node {number}") for number in range(10_000)])
    report.add(1, [Difference("fault", "node 0"), Difference("intended", "node 0")])
    assert report.text(examples=1).splitlines() == [
        "fault (10000)",
        "  node 0 (step 0)",
        "10000 differences of 1 kinds (and 1 expected)",
    ]
