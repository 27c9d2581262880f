"""`kill -9` at any moment leaves each relation wholly old or wholly new, and `retry` ends the job.

scripts/kill-check runs this with more rounds.
"""

import os
import random
import time

import pytest

from tests.e2e.model_files import model

ROUNDS = int(os.environ.get("PLAIT_KILL_ROUNDS", "4"))
ROWS = 20_000
QUERY = f"select id, round from generate_series(1, {ROWS}) as ids (id), clock"
KEYED = {"materialized": "incremental", "unique_key": "id"}
SNAPSHOT = {"unique_key": "id", "strategy": "check", "check_cols": ["round"]}
FILES = {
    "models/plain.sql": model(QUERY, materialized="table"),
    "models/indexed.sql": model(QUERY, materialized="table", indexes=[{"columns": ["id"]}]),
    "models/replaced.sql": model(QUERY, **KEYED),
    "models/merged.sql": model(QUERY, **KEYED, incremental_strategy="merge"),
    "models/refreshed.sql": model(QUERY, **KEYED, full_refresh=True),
    "models/over_table.sql": "select id, round from {{ ref('plain') }}",
    "models/over_seed.sql": "select id, round from {{ ref('seeded') }}",
    "snapshots/history.sql": f"{{% snapshot history %}}{model(QUERY, **SNAPSHOT)}{{% endsnapshot %}}",
}
RELATIONS = {name.split("/")[1].removesuffix(".sql") for name in FILES} | {"seeded"}


def set_inputs(project, number):
    project.query(f"update clock set round = {number}")
    # The last column changes every other round, so the seed is refilled and rebuilt in turn.
    lines = "".join(f"{key},{number},x\n" for key in range(ROWS))
    project.write({"seeds/seeded.csv": f"id,round,c{number // 2}\n{lines}"})


def rounds_held(project):
    """The one round whose rows each relation holds, all of them."""
    assert set(project.relations()) == RELATIONS
    parts = [
        f"select '{name}', min(round), max(round), count(*) from analytics.{name}"
        + (" where dbt_valid_to is null" if name == "history" else "")
        for name in RELATIONS
    ]
    *found, (_, _, newest, versions) = project.query(
        f"select * from ({' union all '.join(parts)} union all "
        "select 'zz', 0, max(round), count(*) from analytics.history) as parts order by 1"
    )
    assert [row for row in found if row[1] != row[2] or row[3] != ROWS] == []
    assert versions == ROWS * (newest + 1)
    return {row[1] for row in found}


def start_building(project):
    process = project.start("build")
    next(line for line in process.stdout if "START" in line)
    return process


@pytest.mark.engines("duckdb", "postgres")
def test_killed_builds(project):
    chance = random.Random(3)
    project.write(FILES).query("create table clock as select 0 as round")
    set_inputs(project, 0)
    project.run("build")
    set_inputs(project, 1)
    with start_building(project) as process:
        began = time.monotonic()
        process.communicate()
        duration = time.monotonic() - began

    number, kills, mixed = 1, 0, 0
    while kills < ROUNDS:
        number += 1
        set_inputs(project, number)
        with start_building(project) as process:
            time.sleep(chance.uniform(0, duration))
            process.kill()
        if process.returncode == 0:
            duration *= 0.8
        else:
            kills += 1
            held = rounds_held(project)
            assert held <= {number - 1, number}
            mixed += len(held) > 1
            project.run("retry")
        assert rounds_held(project) == {number}
    print(f"{project.engine}: {kills} kills, {mixed} with some relations old and some new")
