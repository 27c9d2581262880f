"""Incremental models: strategies, schema changes, keys, and values that must not change."""

from datetime import datetime
from decimal import Decimal

import pytest

from tests.e2e.model_files import model, values

pytestmark = pytest.mark.engines("duckdb", "postgres")


def load(project, sql, code=0, flags="", **config):
    project.write({"models/a.sql": model(sql, materialized="incremental", **config)})
    return project.run(f"run {flags}", code=code).output


def only_on(engine, project):
    if project.engine != engine:
        pytest.skip(f"{engine} only")


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, "1a 2a 2b 3b"),
        ({"incremental_strategy": "append", "unique_key": "id"}, "1a 2a 2b 3b"),
        ({"unique_key": "id"}, "1a 2b 3b"),
        ({"unique_key": "id + 0"}, "1a 2b 3b"),
        ({"unique_key": ["id"], "incremental_predicates": ["id < 0 or id = 1"]}, "1a 2a 2b 3b"),
        ({"incremental_strategy": "merge"}, "1a 2a 2b 3b"),
        ({"incremental_strategy": "merge", "unique_key": "id"}, "1a 2b 3b"),
        (
            {"incremental_strategy": "merge", "unique_key": "id", "merge_exclude_columns": ["V"]},
            "1a 2a 3b",
        ),
        (
            {
                "incremental_strategy": "merge",
                "unique_key": "id",
                "predicates": ["DBT_INTERNAL_DEST.id != 2"],
            },
            "1a 2a 2b 3b",
        ),
        ({"incremental_strategy": "own"}, "1a 2a 3b"),
    ],
)
def test_strategies(project, config, expected):
    own = """
        {% macro get_incremental_own_sql(given) %}
          insert into {{ given.target_relation }}
          select {{ get_quoted_csv(given.dest_columns | map(attribute='name')) }}
          from {{ given.temp_relation }} where id > 2
        {% endmacro %}
    """
    project.write({"macros/own.sql": own})
    load(project, values("id, v", "1, 'a'", "2, 'a'"), **config)
    load(project, values("extra, v, id", "0, 'b', 2", "0, 'b', 3"), **config)
    assert " ".join(f"{key}{value}" for key, value in project.rows("a")) == expected


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"merge_update_condition": "false", "merge_insert_condition": "false"}, "1a 2a"),
        ({"merge_update_set_expressions": {"v": "DBT_INTERNAL_DEST.v || '!'"}}, "1a 2a! 3b"),
        ({"merge_on_using_columns": ["id"], "merge_returning_columns": ["id"]}, "1a 2b 3b"),
        ({"merge_clauses": {"when_matched": [{"action": "delete"}]}}, "1a 3b"),
        ({"merge_clauses": {"when_not_matched": [{"by": "source", "action": "delete"}]}}, "2b"),
        (
            {
                "merge_clauses": {
                    "when_matched": [{"action": "update", "mode": "star", "condition": ["true"]}],
                    "when_not_matched": [
                        {
                            "action": "insert",
                            "mode": "explicit",
                            "insert": {"columns": ["id", "v"], "values": ["9", "'z'"]},
                        }
                    ],
                }
            },
            "1a 2b 9z",
        ),
    ],
)
def test_duckdb_merge_options(project, config, expected):
    only_on("duckdb", project)
    config = config | {"incremental_strategy": "merge", "unique_key": "id"}
    load(project, values("id, v", "1, 'a'", "2, 'a'"), **config)
    load(project, values("id, v", "2, 'b'", "3, 'b'"), **config)
    assert " ".join(f"{key}{value}" for key, value in project.rows("a")) == expected


def test_an_unknown_strategy_builds_nothing(project):
    assert "upsert" in load(project, "select 1 as id", 1, incremental_strategy="upsert")
    assert project.relations() == {}


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("append_new_columns", [(1, "old", None), (2, None, "new")]),
        ("sync_all_columns", [(1, None), (2, "new")]),
        ("fail", [(1, "old")]),
    ],
)
def test_on_schema_change(project, policy, expected):
    config = {"on_schema_change": policy, "indexes": [{"columns": ["id"]}]}
    load(project, "select 1 as id, 'old' as a", **config)
    load(project, "select 2 as id, 'new' as b", int(policy == "fail"), **config)
    assert project.rows("a") == expected


@pytest.mark.parametrize("policy", ["ignore", "append_new_columns", "sync_all_columns"])
def test_a_column_is_widened_for_a_value_that_would_change(project, policy):
    cases = {
        "whole": ("10", "10.75", Decimal(10), Decimal("10.75")),
        "big": ("1", "3000000000", 1, 3000000000),
        "scale": ("1.5::numeric(3,1)", "1.25::numeric(3,2)", Decimal("1.5"), Decimal("1.25")),
        "digits": ("1.5::numeric(2,1)", "100.5::numeric(4,1)", Decimal("1.5"), Decimal("100.5")),
        "floating": ("0.5::real", "0.1::double precision", 0.5, 0.1),
        "moment": (
            "date '2024-01-01'",
            "timestamp '2024-01-02 03:04:05'",
            datetime(2024, 1, 1),
            datetime(2024, 1, 2, 3, 4, 5),
        ),
        "list": ("array[1]", "array[1.5]", [1], [Decimal("1.5")]),
        "words": ("'ab'::varchar(2)", "repeat('x', 300)", "ab", "x" * 300),
    }
    if policy != "ignore":
        del cases["list"]
    project.write({"models/b.sql": "select id, whole from {{ ref('a') }}"})
    for run in range(2):
        columns = ", ".join(f"{case[run]} as {name}" for name, case in cases.items())
        config = {"on_schema_change": policy, "indexes": [{"columns": ["id"]}]}
        load(project, f"select {run} as id, {columns}", flags="-s a" * run, **config)
    assert project.rows("a") == [
        (run, *(case[2 + run] for case in cases.values())) for run in range(2)
    ]
    assert project.rows("b") == [(0, 10), (1, Decimal("10.75"))]


def test_a_decimal_ignores_noise_and_never_becomes_a_float(project):
    project.write({"models/b.sql": "select round(sum(v), 2) as total from {{ ref('a') }}"})
    load(project, "select 0.10::numeric(6,2) as v, 1 as n")
    before = project.columns("a")
    load(project, "select 0.1::float8 + 0.2::float8 as v, (0.1::float8 + 0.2::float8) * 10 as n")
    assert project.columns("a") == before
    for endless in ["10 / 3::float8", "0.300000000000001::float8", "1e300::float8"]:
        assert "Cast the column" in load(project, f"select {endless} as v, 0 as n", 1)
    for value in ["9999.999", "1.23456", "1234567.89"]:
        load(project, f"select {value}::float8 as v, 0 as n")
    stored = [("0.1", 1), ("0.3", 3), ("1.23456", 0), ("9999.999", 0), ("1234567.89", 0)]
    assert project.rows("a") == [(Decimal(v), n) for v, n in stored]


def test_an_unknown_on_schema_change_is_named_and_ignored(project):
    load(project, "select 1 as id")
    output = load(project, "select 2 as id, 3 as x", on_schema_change="append_new_column")
    assert "Did you mean 'append_new_columns'?" in output
    assert project.rows("a") == [(1,), (2,)]


def test_a_differing_type_alone_changes_nothing(project):
    load(project, "select 1 as n, date '2024-01-01' as d")
    load(project, "select 2.00 as n, timestamp '2024-01-02 00:00:00' as d")
    assert project.columns("a") == {"n": "integer", "d": "date"}
    assert [n for n, _ in project.rows("a")] == [1, 2]


@pytest.mark.parametrize(
    ("stored", "incoming"),
    [
        ("9007199254740993", "1e300::double precision"),
        ("time '10:00'", "timestamp '2024-01-01 10:00'"),
        ("1", "'10.75'::text"),
        ("1", "'007'::text"),
        ("array[1]", "'[1.5]'::text"),
        ("array[1]", "array['1.5']"),
        ("time '10:00'", "'2024-01-01 10:00:00'::text"),
        ("date '2024-01-01'", "'2024-01-02 10:00:00'::text"),
    ],
)
def test_a_value_that_no_type_can_join_is_refused(project, stored, incoming):
    load(project, f"select {stored} as v")
    before = project.rows("a"), project.columns("a")
    load(project, f"select {incoming} as v", 1)
    assert (project.rows("a"), project.columns("a")) == before


def test_money_takes_only_whole_cents(project):
    only_on("postgres", project)
    for amount, code in [("1::money", 0), ("1.25", 0), ("1.255", 1)]:
        load(project, f"select {amount} as v", code)
    assert len(project.rows("a")) == 2


def test_text_that_means_the_same_is_stored(project):
    only_on("duckdb", project)
    load(project, "select 1 as n, [1] as l, time '09:00' as t, 0.5::real as r")
    load(project, "select '2.0' as n, '[2]' as l, '10:00:00' as t, '0.1' as r")
    assert [row[:2] for row in project.rows("a")] == [(1, [1]), (2, [2])]


def test_sync_all_columns_narrows_only_what_loses_nothing(project):
    load(project, "select 10.75 as lossy, 10.00 as exact", on_schema_change="sync_all_columns")
    load(project, "select 1000 as lossy, 1000 as exact", on_schema_change="sync_all_columns")
    assert project.rows("a") == [(Decimal("10.75"), 10), (1000, 1000)]
    assert project.columns("a")["exact"] == "integer"


@pytest.mark.parametrize("key", ["id", ["id", "part"]])
@pytest.mark.parametrize("repeated", [1, 2])
def test_merge_refuses_a_batch_with_one_key_twice(project, key, repeated):
    config = {"incremental_strategy": "merge", "unique_key": key}
    load(project, "select 1 as id, null::text as part, 'a' as v", **config)
    batch = values("id, part, v", f"{repeated}, null::text, 'x'", f"{repeated}, null, 'y'")
    sample = f"({repeated})" if key == "id" else f"({repeated}, NULL)"
    assert f"{sample} is a duplicate, on 2 rows" in load(project, batch, 1, **config)
    assert project.rows("a") == [(1, None, "a")]
    load(project, batch, incremental_strategy="delete+insert", unique_key=key)
    assert project.rows("a")[-2:] == [(repeated, None, "x"), (repeated, None, "y")]


@pytest.mark.parametrize("strategy", ["merge", "delete+insert"])
@pytest.mark.parametrize("key", [["j", "k"], "j, k"])
def test_null_parts_of_a_composite_key_match(project, strategy, key):
    keys = ["1, null", "null, 'x'", "null, null", "1, 'x'", "1, ''"]
    config = {"incremental_strategy": strategy, "unique_key": key}
    load(project, values("j, k, v", "2, null, 0", *(f"{k}, 1" for k in keys)), **config)
    batch = values("j, k, v", *(f"{k}, 2" for k in keys))
    load(project, f"select j::bigint as j, k, v from ({batch}) as batch", **config)
    assert sorted(v for _, _, v in project.rows("a")) == [0, 2, 2, 2, 2, 2]


@pytest.mark.parametrize("strategy", ["merge", "delete+insert"])
def test_rows_without_their_single_key_are_all_kept(project, strategy):
    batch = values("id, v", "null::int, 1", "null, 2")
    for _ in range(2):
        load(project, batch, incremental_strategy=strategy, unique_key="id")
    assert len(project.rows("a")) == 4


@pytest.mark.parametrize(
    ("first", "second"),
    [("'a'", "'a'"), ("1.0", "1.00"), ("interval '1 day'", "interval '24 hours'")],
)
@pytest.mark.parametrize("key", ['"Key"', ['"Key"', "part"]])
def test_keys_are_equal_as_the_engine_compares_them(project, key, first, second):
    config = {"incremental_strategy": "merge", "unique_key": key}
    load(project, f'select {first} as "Key", 1 as part', **config)
    batch = values('"Key", part', f"{first}, 1", f"{second}, 1")
    assert "is a duplicate" in load(project, batch, 1, **config)


def test_distinct_keys_that_print_alike_are_merged(project):
    batch = values("j, k", "'a|b', 'c'", "'a', 'b|c'", "'x', null", "null, 'x'")
    for _ in range(2):
        load(project, batch, incremental_strategy="merge", unique_key=["j", "k"])
    assert len(project.rows("a")) == 4


def test_the_time_range_strategy_needs_a_time_column(project):
    config = {"incremental_strategy": "incremental_by_time_range"}
    assert "'time_column' of a must be" in load(project, "select 1 as id", code=2, **config)
