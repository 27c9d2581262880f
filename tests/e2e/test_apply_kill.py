"""`kill -9`, and two applies at once, never show a mixed or untested publication.

scripts/apply-check runs this with more rounds.
"""

import os
import random
import threading
import time

import pytest

from tests.e2e.model_files import model

ROUNDS = int(os.environ.get("PLAIT_KILL_ROUNDS", "3"))
ROWS = 2_000
QUERY = f"select id, round, sound from generate_series(1, {ROWS}) as ids (id), "
QUERY += "{{ source('raw', 'clock') }} "
NEW = "{% if is_incremental() %}where round > (select max(round) from {{ this }}){% endif %}"
KEYED = {"materialized": "incremental", "unique_key": "id"}
SNAPSHOT = model(QUERY, unique_key="id", strategy="check", check_cols=["round"])
FILES = {
    "models/sources.yml": {"sources": [{"name": "raw", "tables": [{"name": "clock"}]}]},
    "models/plain.sql": model(QUERY, materialized="table", indexes=[{"columns": ["id"]}]),
    "models/merged.sql": model(QUERY, **KEYED, incremental_strategy="merge"),
    "models/copied.sql": model(QUERY, **KEYED, post_hook="delete from {{ this }} where id < 0"),
    "models/added.sql": model(QUERY + NEW, materialized="incremental"),
    "models/shown.sql": "select * from {{ ref('plain') }}",
    "snapshots/history.sql": "{% snapshot history %}" + SNAPSHOT + "{% endsnapshot %}",
    "tests/sound.sql": "select * from {{ ref('added') }} where not sound",
}
GROWING = {"added", "history"}
SUMMARY = " union all ".join(
    f"select '{name}', round, count(*), count(distinct id) from analytics.{name} group by round"
    for name in ("plain", "merged", "copied", "added", "shown", "history")
)


def published_rounds(found):
    """All that have been published, once it is plain that the relations agree on them."""
    assert {row[2:] for row in found} == {(ROWS, ROWS)}
    rounds = {row[0]: sorted(each[1] for each in found if each[0] == row[0]) for row in found}
    assert len(rounds) == 6
    for name, held in rounds.items():
        assert held == (rounds["added"] if name in GROWING else rounds["added"][-1:]), rounds
    return rounds["added"]


def set_round(project, number, sound=True):
    project.query(f"update raw.clock set round = {number}, sound = {sound}")


@pytest.fixture
def applied(project):
    project.query("create schema raw; create table raw.clock as select 0 as round, true as sound")
    return project.write(FILES)


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("elsewhere", [False, True])
def test_killed_applies(applied, elsewhere):
    project, chance = applied, random.Random(5)
    if elsewhere:
        outputs = {"dev": project.output, "books": {"type": "duckdb", "path": "books.duckdb"}}
        profile = {"target": "dev", "outputs": outputs, "state": {"output": "books"}}
        project.write({"profiles.yml": {"shop": profile}})
    project.run("apply --yes")
    set_round(project, 1)
    began = time.monotonic()
    project.run("apply --yes")
    duration = time.monotonic() - began

    expected, number, kills, late = [0, 1], 1, 0, 0
    while kills < ROUNDS:
        number += 1
        sound = chance.random() < 0.8
        set_round(project, number, sound)
        with project.start("apply --yes") as process:
            time.sleep(chance.uniform(chance.choice([0.2, 0.75]), 1) * duration)
            process.kill()
        kills += process.returncode < 0
        duration *= 1.03 if process.returncode < 0 else 0.9
        held = published_rounds(project.query(SUMMARY))
        assert held == expected or (sound and held == [*expected, number])
        late += process.returncode < 0 and held != expected
        set_round(project, number)
        project.run("apply --yes")
        assert published_rounds(project.query(SUMMARY)) == [*expected, number]
        # The state agrees with the tables, or this would not bring back the earlier rows.
        if chance.random() < 0.5 and held == expected:
            project.run("rollback --yes")
            assert published_rounds(project.query(SUMMARY)) == expected
        else:
            expected.append(number)
    print(f"{project.engine}: {kills} kills, {late} after the commit")


@pytest.mark.engines("duckdb", "postgres")
def test_two_applies_at_once(applied):
    project, seen, done = applied, [], threading.Event()
    project.run("apply --yes")

    def watch():
        while project.server and not done.wait(0.02):
            try:
                seen.append(project.query(SUMMARY))
            except Exception as error:
                seen.append(error)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        for number in range(1, ROUNDS + 1):
            set_round(project, number)
            with project.start("apply --yes") as one, project.start("apply --yes") as other:
                outputs = [process.communicate() for process in (one, other)]
            # Only one process can open a DuckDB file, so there the second is turned away.
            codes = sorted([one.returncode, other.returncode])
            assert codes in ([[0, 0]] if project.server else [[0, 0], [0, 2]]), outputs
            assert published_rounds(project.query(SUMMARY)) == list(range(number + 1))
    finally:
        done.set()
        watcher.join()
    for found in seen:
        assert not isinstance(found, Exception), found
        published_rounds(found)
    print(f"{project.engine}: {ROUNDS} pairs of applies, {len(seen)} readings meanwhile")
