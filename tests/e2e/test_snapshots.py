"""Snapshots: every option, and the inputs that would spoil their history."""

from datetime import datetime
from hashlib import md5
from itertools import pairwise

import pytest

from tests.e2e.model_files import values

pytestmark = pytest.mark.engines("duckdb", "postgres")

TIMESTAMP = {"strategy": "timestamp", "updated_at": "stamp"}
CHECK = {"strategy": "check", "check_cols": ["v"]}
FOREVER = "timestamp '9999-12-31'"


def day(n):
    return datetime(2024, 1, n)


def define(project, **config):
    snapshot = {"name": "s", "relation": "ref('src')", "config": {"unique_key": "id"} | config}
    project.write({"snapshots/s.yml": {"snapshots": [snapshot]}})


def take(project, *rows, code=0, flags=""):
    """Each row is the SQL of an id, a value and a day of January."""
    given = values("id, v, n", *rows)
    stamp = "timestamp '2023-12-31' + n::int * interval '1 day'"
    project.write({"models/src.sql": f"select id::int id, v, {stamp} as stamp from ({given}) q"})
    return project.run(f"build {flags}", code=code).output


def history(project, key=1):
    return project.query(
        f"select v, dbt_valid_from, dbt_valid_to from analytics.s where id = {key} order by 2, 3"
    )


def test_timestamp_strategy(project):
    define(project, **TIMESTAMP)
    take(project, "1, 'a', 1", "2, 'a', 1", "3, 'a', 1")
    take(project, "1, 'b', 2", "2, 'unstamped change', 1", "4, 'a', 1")
    assert history(project) == [("a", day(1), day(2)), ("b", day(2), None)]
    for key in [2, 3, 4]:
        assert history(project, key) == [("a", day(1), None)]
    meta = ["dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"]
    assert list(project.columns("s")) == ["id", "v", "stamp", *meta]
    digest = md5(b"1|2024-01-02 00:00:00").hexdigest()
    assert project.query("select dbt_scd_id from analytics.s where v = 'b'") == [(digest,)]
    assert set(project.relations()) == {"src", "s"}


@pytest.mark.parametrize(("columns", "versions"), [(["v"], 3), ("all", 4)])
def test_check_strategy(project, columns, versions):
    define(project, strategy="check", check_cols=columns)
    for row in ["1, 'a', 1", "1, 'a', 2", "1, null::text, 2", "1, null::text, 2", "1, 'b', 2"]:
        take(project, row)
    found = history(project)
    assert len(found) == versions
    assert all(earlier[2] == later[1] for earlier, later in pairwise(found))


def test_new_columns_and_wider_values(project):
    define(project, strategy="check", check_cols="all")
    project.write({"models/src.sql": "select 1 as id, 10 as v"}).run("build")
    project.write({"models/src.sql": "select 1 as id, 10.75 as v, 'x' as more"}).run("build")
    assert project.query("select v, more from analytics.s order by v") == [(10, None), (10.75, "x")]


def test_versions_may_be_numbered(project):
    define(project, strategy="timestamp", updated_at="version")
    for n in [1, 2]:
        project.write({"models/src.sql": f"select 1 id, 'a' as v, {n} as version"}).run("build")
    assert history(project) == [("a", 1, 2), ("a", 2, None)]


def test_column_names_and_an_end_for_current_rows(project):
    names = {"dbt_valid_to": "ends", "dbt_scd_id": "version", "dbt_is_deleted": "gone"}
    options = {"dbt_valid_to_current": FOREVER, "hard_deletes": "new_record"}
    define(project, **TIMESTAMP, **options, snapshot_meta_column_names=names)
    take(project, "1, 'a', 1", "2, 'a', 1")
    for _ in range(2):
        take(project, "1, 'b', 2")
    assert project.query(
        f"select id, v, gone, ends = {FOREVER} from analytics.s order by id, dbt_valid_from"
    ) == [
        (1, "a", "False", False),
        (1, "b", "False", True),
        (2, "a", "False", False),
        (2, "a", "True", True),
    ]
    define(project, **TIMESTAMP)
    assert "missing configured columns" in take(project, "1, 'c', 3", code=1)


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("rows", "sample"),
    [
        (["7, 'x', 2", "7, 'y', 3"], "(7) is a duplicate, on 2 rows"),
        (["null, 'x', 2"], "(NULL) is a NULL key"),
        (["7, 'x', null"], "(7) has a NULL updated_at"),
    ],
)
def test_bad_keys_are_refused_before_writing(project, rows, sample, first):
    define(project, **TIMESTAMP)
    if not first:
        take(project, "1, 'a', 1")
    assert sample in take(project, "1, 'b', 2", *rows, code=1)
    if first:
        assert "s" not in project.relations()
    else:
        assert [row[:2] for row in project.rows("s")] == [(1, "a")]


def test_a_null_part_of_a_composite_key_matches(project):
    define(project, **TIMESTAMP, unique_key=["v", "id"], hard_deletes="invalidate")
    for n in [1, 1, 2]:
        take(project, f"1, null::text, {n}", "2, 'a', 1")
    assert history(project) == [(None, day(1), day(2)), (None, day(2), None)]
    assert history(project, 2) == [("a", day(1), None)]


@pytest.mark.parametrize("deletes", ["invalidate", "new_record"])
@pytest.mark.parametrize("strategy", [TIMESTAMP, CHECK, CHECK | {"updated_at": "stamp"}])
def test_a_row_that_comes_back_never_overlaps_itself(project, deletes, strategy):
    define(project, **strategy, hard_deletes=deletes)
    other = "2, 'a', 1"
    for rows in [["1, 'a', 1"], [], ["1, 'a', 1"], ["1, 'a', 1"], ["1, 'b', 2"]]:
        take(project, other, *rows)
    found = history(project)
    assert [v for v, _, _ in found] == ["a"] * (2 if deletes == "invalidate" else 3) + ["b"]
    assert all(earlier[1] < earlier[2] <= later[1] for earlier, later in pairwise(found))
    assert found[-1][2] is None
    assert project.query("select count(*) - count(distinct dbt_scd_id) from analytics.s") == [(0,)]


@pytest.mark.parametrize(
    "deletes", [{"invalidate_hard_deletes": True}, {"hard_deletes": "new_record"}]
)
@pytest.mark.parametrize("flags", ["--empty", "--sample '1 day'"])
def test_partial_inputs_close_nothing(project, deletes, flags):
    define(project, **TIMESTAMP, **deletes)
    project.configure(models={"+event_time": "stamp"})
    take(project, "1, 'a', 1", "2, 'a', 1")
    before = project.rows("s")
    take(project, "1, 'a', 1", flags=flags)
    assert project.rows("s") == before


def test_keys_with_one_digest_are_kept_apart(project):
    define(project, **CHECK, updated_at="stamp", unique_key=["id", "v"], hard_deletes="invalidate")
    take(project, "1, null::text, 1", "1, '', 1")
    take(project, "1, '', 1")
    assert project.query("select v from analytics.s where dbt_valid_to is null") == [("",)]


@pytest.mark.parametrize("kind", ["date", "timestamptz", "text"])
def test_a_row_comes_back_whatever_the_type_and_names(project, kind):
    names = {"dbt_valid_from": "starts", "dbt_valid_to": "ends", "dbt_updated_at": "changed"}
    forever = f"cast('9999-12-31' as {kind})"
    options = {"snapshot_meta_column_names": names, "dbt_valid_to_current": forever}
    define(project, **TIMESTAMP, **options, unique_key='"Id"', hard_deletes="invalidate")
    for present in [True, False, True, True]:
        sql = f"""select 1 as "Id", cast('2024-01-01' as {kind}) as stamp where {present}"""
        project.write({"models/src.sql": sql}).run("build")
    assert project.query(
        f"select starts < ends, starts >= lag(ends) over (order by starts), ends = {forever} "
        "from analytics.s order by starts"
    ) == [(True, None, False), (True, True, True)]


def test_noise_in_a_checked_decimal_does_not_add_versions(project):
    config = {"unique_key": "id", "strategy": "check", "check_cols": ["V"]}
    snapshot = {"name": "s", "relation": "ref('a')", "config": config}
    project.write({"snapshots/s.yml": {"snapshots": [snapshot]}})
    project.write({"models/a.sql": "select 1 as id, 0.3::numeric(6,2) as v"}).run("build")
    project.write({"models/a.sql": "select 1 as id, 0.1::float8 + 0.2::float8 as v"})
    assert "Cast the column" in project.run("build", code=1).output
    assert len(project.rows("s")) == 1
