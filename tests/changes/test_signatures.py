"""After a random edit, whatever plait calls unchanged is unchanged in the engine.

$PLAIT_CHANGE_CHAINS sets the number of chains of models, and $PLAIT_CHANGE_SEED the first seed.
"""

import json
import os
import random
import re
import subprocess
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import psycopg2
import pytest

from tests.changes.model_generator import Generator
from tools.postgres_server import postgres_server
from tools.project_copy import NO_EXTENSION_DOWNLOADS

DRIVER = os.environ.get("PLAIT_CHANGE_BATCH", Path(__file__).parents[2] / "build/dev/change_batch")
CHAINS = int(os.environ.get("PLAIT_CHANGE_CHAINS", 40))
FIRST_SEED = int(os.environ.get("PLAIT_CHANGE_SEED", 0))
MODELS = 4
EDITS = 12
SOURCES = """
create schema w;
create table w.s0 as select * from (values
  (1, 2, 3), (1, 2, 0), (2, 0, 1), (3, 3, null), (0, 1, 2), (null, 3, 3), (2, 0, 1)) t(a, b, c);
create table w.s1 as select * from (values
  (1, 0, 3, 2), (2, 2, 1, 1), (2, 3, 0, null), (4, 1, 1, 0)) t(a, b, c, d)
"""


@contextmanager
def connect(dialect):
    if dialect == "duckdb":
        with duckdb.connect(config=NO_EXTENSION_DOWNLOADS | {"threads": 1}) as connection:
            yield connection
        return
    with postgres_server() as server, server.scratch_database() as database:  # noqa: SIM117
        with closing(server.connect(database)) as connection:
            cursor = connection.cursor()
            cursor.execute("set synchronous_commit = off; set jit = off")
            yield cursor


def build(engine, name, sql):
    """The table's columns and rows, or None if the engine refuses it."""
    engine.execute(f"drop table if exists w.{name} cascade")
    try:
        engine.execute(f"create table w.{name} as {sql}")
    except (duckdb.Error, psycopg2.Error):
        return None
    engine.execute(f"select * from w.{name}")
    # PostgreSQL numbers a table's row type anew each time.
    types = [re.sub(r"^\d{5,}$", "row", str(column[1])) for column in engine.description]
    names = [column[0] for column in engine.description]
    return list(zip(names, types, strict=True)), engine.fetchall()


def projection(table, names):
    columns, rows = table
    places = [[name.lower() for name, _ in columns].index(name.lower()) for name in names]
    values = Counter(repr([row[place] for place in places]) for row in rows)
    return [columns[place] for place in places], values


def with_tables(text, index, other):
    """P is the model before, and Q any earlier table, unless a CTE has taken the name."""
    for letter, table in (("P", f"m{index - 1}" if index else "s0"), ("Q", other)):
        if f"with {letter}" not in text:
            text = re.sub(rf"\b{letter}\b", f"w.{table}", text)
        else:
            text = f"with {letter} as (select * from w.{table}) select * from ({text}) t"
    return text


class Trial:
    def __init__(self, dialect, engine, driver):
        self.dialect, self.engine, self.driver = dialect, engine, driver
        self.counts = Counter()

    def sign(self, texts, edited):
        models = [[f"m{index}", text] for index, text in enumerate(texts)]
        case = {"dialect": self.dialect, "models": models, "edited": edited}
        print(json.dumps(case), file=self.driver.stdin, flush=True)
        return json.loads(self.driver.stdout.readline())

    def run(self, seed):
        chance = random.Random(seed)
        generator = Generator(chance, self.dialect)
        models, texts, tables = [], [], []
        while len(models) < MODELS:
            index = len(models)
            model = generator.make()
            other = chance.choice(["s1", *(f"m{each}" for each in range(index))])
            text = with_tables(model.text(), index, other)
            table = build(self.engine, f"m{index}", text)
            if table and table[0] and 0 < len(table[1]) < 100:
                models.append((model, other))
                texts.append(text)
                tables.append(table)
        before = self.sign(texts, edited=False)
        # From the last model to the first, so that those before the edit are as they were.
        for index in sorted(chance.choices(range(MODELS - 1), k=EDITS), reverse=True):
            model, other = models[index]
            for _ in range(10):
                text = with_tables(generator.edited(model), index, other)
                if text != texts[index] and build(self.engine, f"m{index}", text):
                    self.compare(seed, index, texts, text, before, tables)
                    break

    def compare(self, seed, edited, texts, text, before, tables):
        now = [*texts[:edited], text, *texts[edited + 1 :]]
        after = self.sign(now, edited=True)
        self.counts["edits"] += 1
        for index in range(edited, MODELS):
            story = "\n".join([f"seed {seed}, m{index}", *texts[: index + 1], f"m{edited}: {text}"])
            old, new = before[index], after[index]
            table = build(self.engine, f"m{index}", now[index])
            self.counts["descendants"] += index > edited
            self.counts["reused"] += index > edited and new["reused"]
            if new["reused"]:
                assert table, story
                assert table[0] == tables[index][0], story
                if old["arbitrary"]:
                    return  # The engine may now choose otherwise, and plait keeps its first choice.
                assert Counter(map(repr, table[1])) == Counter(map(repr, tables[index][1])), story
            if not table:
                return
            if old["rows"] == new["rows"]:
                names = Counter(name.lower() for name, _ in [*old["columns"], *new["columns"]])
                same = [each[0] for each in new["columns"] if each in old["columns"]]
                same = [name for name in same if names[name.lower()] == 2]
                self.counts["columns"] += len(same)
                assert projection(table, same) == projection(tables[index], same), story


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
def test_what_is_called_unchanged_is(dialect):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with connect(dialect) as engine, subprocess.Popen([DRIVER], **pipes) as driver:
        engine.execute(SOURCES)
        trial = Trial(dialect, engine, driver)
        for seed in range(FIRST_SEED, FIRST_SEED + CHAINS):
            trial.run(seed)
    print(dialect, dict(trial.counts))
    # Calling everything changed would pass the rest.
    assert trial.counts["reused"] > trial.counts["descendants"] / 10
