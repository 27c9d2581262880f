"""The comparison tool notices what it should, since every claim of matching dbt rests on it."""

import pytest

from tools.compare.compiled_sql import own_text_mismatch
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
