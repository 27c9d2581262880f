"""Random edits, source changes, applies, promotions and rollbacks give what `build` gives.

Before each apply, `build` runs the same code in an empty schema that has been given only the rows
that `build` had gathered so far. scripts/apply-check runs this with more sequences.
"""

import json
import os
import random
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass

import duckdb
import pytest

from tests.e2e.random_project import edited, random_code, source_change
from tools.project_copy import NO_EXTENSION_DOWNLOADS

FIRST = int(os.environ.get("PLAIT_FIRST_SEQUENCE", "0"))
COUNT = int(os.environ.get("PLAIT_SEQUENCES", "2"))
COMMANDS = 6
KEPT = 3


@dataclass
class Published:
    number: int
    contents: dict
    saved: dict  # Where `build`'s copy of each table that gathers rows is.
    moving: set  # The views that follow the source.
    seen: int


def contents(project, schemas):
    """By schema and name: the kind, the columns and the rows."""
    found = defaultdict(dict)
    for schema, name, kind, column in project.query(
        "select table_schema, table_name, table_type, column_name || ' ' || data_type "
        "from information_schema.columns join information_schema.tables "
        f"using (table_schema, table_name) where table_schema in {tuple(schemas)} "
        "order by ordinal_position"
    ):
        found[schema].setdefault(name, (kind, [], []))[1].append(column)
    parts = [
        f"select '{schema}', '{name}', cast(t as text) from {schema}.{name} as t"
        for schema, relations in found.items()
        for name in relations
    ]
    for schema, name, row in sorted(project.query(" union all ".join(parts)) if parts else []):
        found[schema][name][2].append(row)
    return found


def schema_of(environment):
    return f"analytics__{environment}" if environment else "analytics"


class Sequence:
    def __init__(self, project, seed):
        self.project = project
        self.chance = random.Random(seed)
        self.codes = [random_code(self.chance)]
        self.histories = {"": [], "dev": [], "qa": []}
        self.ever_published = []
        self.seen = 1
        self.builds = 0
        project.query(
            "create schema saved; create schema raw;"
            "create table raw.events (id int, seen int, a int, b int);"
            "insert into raw.events values (1, 1, 1, 1), (2, 1, 2, null), (3, 1, 3, 2)"
        )
        outputs = {"dev": project.output, "plain": project.output | {"schema": "plain"}}
        project.write({"profiles.yml": {"shop": {"target": "dev", "outputs": outputs}}})

    def change(self):
        for _ in range(self.chance.choice([0, 1, 1, 2])):
            self.codes.append(edited(self.codes[-1], self.chance))
        if self.chance.random() < 0.1:
            self.codes.append(self.chance.choice(self.codes))
        if self.chance.random() < 0.6:
            self.seen += 1
            self.project.query(source_change(self.chance, self.seen))

    def gathered(self, environment):
        """An environment goes on from production's rows until it has gathered its own."""
        production, own = self.histories[""][-1:], self.histories[environment][-1:]
        saved = dict((own or production)[0].saved) if own or production else {}
        if not (environment and own and production):
            return saved
        rows = self.project.query("select name, body from analytics__plait.state")
        state = {name: json.loads(body) for name, body in rows}
        entries = state[environment]["history"][-1]["entries"]
        for name in saved:
            if state[entries[f'"analytics"."{name}"']].get("was_live"):
                assert own[0].contents[name][1:] in [each[name][1:] for each in self.ever_published]
                saved[name] = production[0].saved[name]
        return saved

    def build(self, environment, flags):
        restored = [
            f"create table plain.{name} as select * from {table}"
            for name, table in self.gathered(environment).items()
        ]
        self.project.query(
            ";".join(["drop schema if exists plain cascade", "create schema plain", *restored])
        )
        if self.project.run(f"build -t plain --no-write-json {flags}", code=None).code != 0:
            return None
        self.builds += 1
        names = [name for name, each in self.codes[-1].models.items() if each.gathers]
        saved = {name: f"saved.{name}_{self.builds}" for name in names}
        copies = [f"create table {saved[name]} as select * from plain.{name}" for name in names]
        self.project.query(";".join([*copies, "select 1"]))
        return saved

    def apply(self, environment):
        code, history = self.codes[-1], self.histories[environment]
        self.project.write(code.files())
        flags = f"--vars 'k: {code.k}'" + " --full-refresh" * (self.chance.random() < 0.08)
        print("apply", environment, flags, self.seen, code)
        saved = self.build(environment, flags)
        outcome = self.project.run(
            f"apply {environment} --yes --output json {flags}", code=1 if saved is None else 0
        )
        if saved is None:
            return self.check()
        answer, found = json.loads(outcome.stdout), self.read("plain")
        moving = {name for name in code.models if code.follows_the_source(name)}
        if history and history[-1].number == answer["publication"]:
            self.compare(history.pop(), found["plain"], "")
        history.append(Published(answer["publication"], found["plain"], saved, moving, self.seen))
        del history[: -KEPT - 1]
        if not environment:
            self.ever_published.append(found["plain"])
        return self.check(found)

    def roll_back(self, environment):
        print("rollback", environment)
        history = self.histories[environment]
        self.project.run(f"rollback {environment} --yes", code=0 if len(history) > 1 else 2)
        if len(history) > 1:
            history.pop()
        self.check()

    def read(self, *more):
        return contents(self.project, [*map(schema_of, self.histories), *more])

    def compare(self, published, found, environment):
        assert found.keys() == published.contents.keys()
        for name, expected in published.contents.items():
            part = slice(1 if environment else 0, None)
            if name in published.moving and published.seen != self.seen:
                part = slice(part.start, 2)
            assert found[name][part] == expected[part], f"{schema_of(environment)}.{name}"

    def check(self, found=None):
        found = found or self.read()
        for environment, history in self.histories.items():
            if history:
                self.compare(history[-1], found[schema_of(environment)], environment)
            else:
                assert found[schema_of(environment)] == {}

    def run(self):
        last = ""
        self.apply(self.chance.choice(["", "", "dev"]))
        for _ in range(COMMANDS - 1):
            step = self.chance.choice(
                ["apply"] * 5 + ["promote"] * 2 + ["rollback"] * 3 + ["clean"]
            )
            undoable = [name for name, history in self.histories.items() if len(history) > 1]
            if step == "rollback" and undoable:
                self.roll_back(self.chance.choice(undoable))
            elif step == "clean":
                self.project.run("env clean")
                self.check()
            elif step == "promote" and last:
                self.apply(last := "")
            else:
                self.change()
                self.apply(last := self.chance.choice(["", "", "", "dev", "dev", "qa"]))


@pytest.fixture(scope="module")
def duckdb_engine():
    with duckdb.connect(config=NO_EXTENSION_DOWNLOADS | {"threads": 1}) as engine:
        yield engine


@pytest.fixture
def quick_project(project, duckdb_engine):
    """One whose queries start no engine or session, which would cost more than they do."""

    def on_duckdb(sql):
        path = project.path / project.output["path"]
        duckdb_engine.execute(f"attach '{path}' (block_size 16384); use warehouse")
        try:
            return duckdb_engine.execute(sql).fetchall()
        finally:
            duckdb_engine.execute("use memory; detach warehouse")

    def on_postgres(sql):
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []

    if not project.server:
        project.query = on_duckdb
        yield project
        return
    with closing(project.server.connect(project.database)) as connection:
        cursor, project.query = connection.cursor(), on_postgres
        yield project


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("seed", range(FIRST, FIRST + COUNT))
def test_sequence(quick_project, seed):
    Sequence(quick_project, f"{quick_project.engine} {seed}").run()
