"""A small project of every materialization, and random changes to its code and its source."""

import copy
from dataclasses import dataclass, field

from tests.e2e.model_files import model

KINDS = [
    "view",
    "view",
    "table",
    "table",
    "ephemeral",
    "append",
    "replace",
    "merge",
    "pair",
    "past",
]
KEYS = {
    "append": {"incremental_strategy": "append"},
    "replace": {"incremental_strategy": "delete+insert", "unique_key": "id"},
    "merge": {"incremental_strategy": "merge", "unique_key": "id"},
    "pair": {"incremental_strategy": "delete+insert", "unique_key": ["id", "b"]},
}
TERMS = ["p.a", "p.b", "p.a + 1", "p.a + p.b", "nullif(p.b, 1)", "p.a * {{ var('k') }}", "7"]
FILTERS = ["true", "true", "p.id != 2", "p.a > 1", "p.b is not null"]
# plait takes a LIMIT for an arbitrary choice.
TERMS.append("p.a + (select 1 limit 1)")
FILTERS.append("p.id != (select 4 limit 1)")


@dataclass
class Model:
    kind: str
    parent: str
    joined: str | None
    terms: dict
    where: str
    star: bool
    schema_change: str
    comment: str = ""

    @property
    def gathers(self):
        return self.kind in KEYS or self.kind == "past"

    def query(self):
        terms = self.terms | ({"b": "q.a"} if self.joined else {})
        grouped = self.kind in ("merge", "past")
        shape = "cast(max({}) as int) as {}" if grouped else "cast({} as int) as {}"
        pairs = ({"seen": "p.seen"} | terms).items()
        columns = "p.id, " + ", ".join(shape.format(term, name) for name, term in pairs)
        sql = f"select {'p.*' if self.star and not self.gathers else columns} "
        sql += f"from {reference(self.parent)} as p "
        if self.joined:
            other = f"select id, max(a) as a from {reference(self.joined)} group by id"
            sql += f"left join ({other}) as q on q.id = p.id "
        sql += f"where {self.where} "
        if self.kind in KEYS:
            newest = "(select coalesce(max(seen), 0) from {{ this }})"
            sql += f"{{% if is_incremental() %}}and p.seen > {newest}{{% endif %}} "
        return f"-- {self.comment}\n{sql}{'group by p.id' * grouped}"

    def file(self, name):
        if self.kind == "past":
            stamp = "timestamp '2024-01-01' + seen * interval '1 day' as moment"
            sql = f"select *, {stamp} from (\n{self.query()}) as rows_now"
            text = model(sql, unique_key="id", strategy="timestamp", updated_at="moment")
            return f"snapshots/{name}.sql", f"{{% snapshot {name} %}}{text}{{% endsnapshot %}}"
        settings = {"materialized": self.kind}
        if self.kind in KEYS:
            settings = {"materialized": "incremental", "on_schema_change": self.schema_change}
        return f"models/{name}.sql", model(self.query(), **settings, **KEYS.get(self.kind, {}))


def reference(name):
    return "{{ source('raw', 'events') }}" if name == "events" else f"{{{{ ref('{name}') }}}}"


@dataclass
class Code:
    models: dict = field(default_factory=dict)
    k: int = 2
    seeded: int = 1
    tested: str = "m0"

    def files(self):
        sources = {"sources": [{"name": "raw", "tables": [{"name": "events"}]}]}
        return dict(each.file(name) for name, each in self.models.items()) | {
            "models/sources.yml": sources,
            "seeds/seeded.csv": f"id,seen,a,b\n1,1,{self.seeded},2\n3,1,4,\n",
            "tests/sane.sql": f"select * from {reference(self.tested)} where a < 0",
        }

    def follows_the_source(self, name):
        """Whether it shows the source's rows of now, whenever it was published."""
        each = self.models.get(name)
        if each is None or each.kind not in ("view", "ephemeral"):
            return name == "events"
        return self.follows_the_source(each.parent) or self.follows_the_source(each.joined)


def random_code(chance):
    code = Code()
    for number in range(6):
        earlier = ["events", *(name for name, each in code.models.items() if each.kind != "past")]
        code.models[f"m{number}"] = Model(
            kind=chance.choice(KINDS),
            parent=chance.choice(earlier[-3:]),
            joined=chance.choice([None, None, "seeded", chance.choice(["events", *code.models])]),
            terms={"a": chance.choice(TERMS), "b": chance.choice(TERMS)},
            where=chance.choice(FILTERS),
            star=chance.random() < 0.25,
            schema_change=chance.choice(["append_new_columns", "sync_all_columns"]),
        )
    code.tested = chance.choice(list(code.models))
    return code


def edited(code, chance):
    code = copy.deepcopy(code)
    each = chance.choice(list(code.models.values()))
    match chance.choice(["term", "term", "column", "filter", "comment", "kind", "var", "seed"]):
        case "term":
            each.terms[chance.choice(list(each.terms))] = chance.choice(TERMS)
        case "column" if not each.terms.pop("c", None):
            each.terms["c"] = chance.choice(TERMS)
        case "filter":
            each.where = chance.choice(FILTERS)
        case "comment":
            each.comment += "!"
        case "kind" if each.kind in ("view", "table"):
            each.kind = "table" if each.kind == "view" else "view"
        case "var":
            code.k += 1
        case "seed":
            code.seeded += 1
    return code


def source_change(chance, seen):
    """SQL that replaces one key's row. Now and then the new one fails the test."""
    key = chance.randint(1, 6)
    a = -50 if chance.random() < 0.15 else chance.randint(0, 5)
    row = f"({key}, {seen}, {a}, {chance.choice(['null', 1, 2])})"
    insertion = f"insert into raw.events values {row}" * (chance.random() < 0.85)
    return f"delete from raw.events where id = {key} or a < 0; {insertion}"
