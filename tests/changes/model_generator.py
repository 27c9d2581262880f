"""Seeded models and edits. They ignore names and types, so an engine refuses many of them.

A model reads `P` and `Q`, which stand for earlier models or sources. Most tables have a, b and c.
"""

import re
from dataclasses import dataclass

# A form that starts with D: or P: is DuckDB's or PostgreSQL's alone.
GRAMMAR = {
    "name": ["a", "b", "c", "a", "b", "c", "d", "e"],
    "new": ["a", "b", "c", "d", "e", "d", "e", "t", "a_1", '"A"', "sum"],
    "column": ["{name}"] * 12 + ["t.{name}"] * 3 + ["a_1", "sum", "t", '"A"', "u.{name}"],
    "table": ["P", "P", "P", "Q"],
    "number": ["0", "1", "2", "3"],
    "place": ["1", "2", "3"],
    "type": ["bigint", "float8", "numeric(9,1)", "int"],
    "value": ["{column}"] * 8
    + [
        "{number}",
        "null::int",
        "{value} + {value}",
        "({value} + {number}) * {value}",
        "{value} % 2",
        "{column}::{type}",
        "coalesce({value}, {value})",
        "case when {test} then {value} else {value} end",
        "length(t::text)",
        "length(md5(t::text) || {column}::text) + ascii(md5(t::text))",
        "(select max({column}) from {table} u where {test})",
        "(select count(*) from {table} u where u.{name} < {column})",
        "(select {column} from (select {new_item}) u)",
        "D:list_sum(list_transform([1, 2], lambda {name}: {value}))",
        "D:{column}.abs()",
        "D:#{place}",
        "D:greatest(*columns(*))",
    ],
    "aggregate": [
        "sum({value})",
        "count(*)",
        "count(distinct {value})",
        "max({value})",
        "min({value}) filter (where {test})",
        "sum({value}) + {column}",
        "P:count(t.*)",
        "(select max(t.{name}))",
    ],
    "window": [
        "{aggregate} over ()",
        "sum({value}) over (partition by {column})",
        "rank() over (order by {value})",
        "sum({value}) over w",
        "row_number() over (order by {column})",
    ],
    "test": [
        "{value} > {number}",
        "{value} = {value}",
        "{value} is not null",
        "({test} or {test}) and {test}",
        "{test} or {test} and {test}",
        "{column} in (select {column} from {table} u)",
        "exists (select * from {table} u where u.{name} = {column})",
    ],
    "new_item": ["{number} as {new}"],
    "item": ["{value} as {new}"] * 8
    + ["{column}", "{value}", "{aggregate} as {new}", "{window} as {new}", "{star}"]
    + ["unnest(array[{value}, {value}]) as {new}", "P:generate_series(1, {number}) as {new}"]
    + ["D:unnest({{'d': {value}, 'e': {value}}})", "D:columns('[a-c]') + {number}", "P:(t).*"],
    "star": [
        "*",
        "*",
        "*",
        "t.*",
        "u.*",
        "D:* exclude ({name})",
        "D:t.* exclude ({name})",
        "D:* replace ({value} as {name})",
        "D:* rename ({name} as {new})",
        "D:columns('a|d')",
    ],
    "more": ["", "", "", ", {item}{more}"],
    "own": ["{name}", "{name}", "{value}"],
    "items": [
        "{own} as a, {own} as b, {own} as c{more}",
        "{own} as a, {own} as b, {own} as c{more}",
        "{own} as c, {own} as a{more}, {own} as b",
        "a, b, c{more}",
        "{item}, {item}{more}",
        "{star}{more}",
        "{star}{more}",
    ],
    "source": ["{table}"] * 6 + ["({select})"],
    "join": ["join", "left join", "full join", "D:semi join", "D:anti join"],
    "from": ["{source} t"] * 8
    + [
        "{source} t({new}, {new})",
        "{source} t {join} (select a as k, {item} from {table} t) u on k = t.{name}",
        "{source} t {join} (select a as k, {item} from {table} t) u on {test}",
        "{source} t {join} (select a, {item} from {table} t) u using (a)",
        "{source} t {join} (select b, {item} from {table} t) u using (b)",
        "{source} t {join} {table} u using ({name})",
        "{source} t natural {join} (select {item}, {item} from {table} t) u",
        "{source} t, lateral (select {item}) u",
        "{source} t, generate_series(1, {column}::int) u({new})",
        "{source} t, (values ({number}), ({number})) u({new})",
        "D:(unpivot {table} on {name} into name k value {new}) t",
        "D:{table} pivot (sum({name}) for {name} in (1 as d, 2 as e)) t",
    ],
    "where": ["", "", "", " where {test}"],
    "distinct": ["", "", "", "", "", "distinct ", "distinct on ({key}) "],
    "key": ["{column}", "{place}", "{column}", "{value}"],
    "keys": ["1", "1", "{key}", "{key}, {key}", "D:all", "D:all", "rollup ({key})", "(1, {key})"],
    "tail": [""] * 6 + ["D: qualify {window} > {number}", " window w as (partition by {column})"],
    "having": ["", "", " having {aggregate} > {number}", " having {test}"],
    "order": [""] * 8 + [" order by {key}", " order by {key} limit 2", "D: order by all limit 2"],
    "select": ["select {distinct}{items} from {from}{where}{tail}"] * 4
    + [
        "select {own} as a, {aggregate} as b, {aggregate} as c{more} from {from}{where}"
        " group by {keys}{having}",
        "select {aggregate} as a, {aggregate} as b, {number} as c{more} from {from}{where}",
        "select {number} as a, {number} as b, {number} as c{more} from {from}{where}",
    ],
    "operator": [
        "union all",
        "union all",
        "union",
        "except",
        "intersect all",
        "D:union all by name",
        "D:union by name",
    ],
    "query": ["{select}{order}"] * 5
    + [
        "{select} {operator} {select}{order}",
        "with P as ({query}) {select}",
        "with Q({new}) as ({query}) {select}",
        "({select}) order by {key}",
        "with recursive r as (select a, b, c, 0 as n from {table} union all"
        " select {own}, {own}, c, n + 1 from r t where n < 1) select {items} from r t",
    ],
}
HOLE = re.compile(r"(?<!\{)\{([a-z_]+)\}")
DEEPEST = 7


@dataclass
class Part:
    kind: str
    form: str
    parts: list

    def text(self):
        parts = iter(self.parts)
        form = HOLE.sub("{}", self.form)
        return form.format(*(part.text() for part in parts))

    def walk(self):
        yield self
        for part in self.parts:
            yield from part.walk()


class Generator:
    def __init__(self, chance, dialect):
        self.chance = chance
        own = dialect[0].upper() + ":"
        self.forms = {
            kind: [each.removeprefix(own) for each in forms if each[1:2] != ":" or each[:2] == own]
            for kind, forms in GRAMMAR.items()
        }

    def make(self, kind="query", depth=0):
        forms = self.forms[kind]
        form = forms[0] if depth > DEEPEST else self.chance.choice(forms)
        return Part(kind, form, [self.make(hole, depth + 1) for hole in HOLE.findall(form)])

    def edited(self, model):
        """Its text with one part written anew, keeping those of its own parts that still fit."""
        parts = list(model.walk())
        part = self.chance.choices(parts, [6 if each.kind == "more" else 1 for each in parts])[0]
        before = part.form, part.parts
        other = self.make(part.kind, 3)
        spare = list(part.parts) if other.form != part.form else []
        for place, new in enumerate(other.parts):
            if kept := next((old for old in spare if old.kind == new.kind), None):
                spare.remove(kept)
                other.parts[place] = kept
        part.form, part.parts = other.form, other.parts
        text = model.text()
        part.form, part.parts = before
        return text
