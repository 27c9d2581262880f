"""Draws seeded cases that the source engine accepts."""

import random
import re
from collections import defaultdict
from typing import NamedTuple

from tests.translation.tables import ROWS, T

HOLE = re.compile(r"\{(=?[A-Za-z_]+(?:\[\])?)(\d?)\}")
OPTIONAL = re.compile(r"<\?((?:(?!<\?).)*?)\?>")
ROUND = 250
QUERY_SHARE = 0.15
SYNTAX_SHARE = 0.15


class Case(NamedTuple):
    name: str
    text: str  # The expression, or the whole query.
    mark: str
    probes: list  # (query, the source's answer)


class Lacking(Exception):
    """The engine has no values of a kind that a form needs."""


class Generator:
    def __init__(self, forms, source, target, seed):
        self.forms = forms
        self.source = source
        self.random = random.Random(seed)
        self.rows_retried = min(source.rows_retried, target.rows_retried)
        self.columns = defaultdict(list)
        self.literals = defaultdict(list)
        self.nested = defaultdict(list)  # Earlier expressions that gave a value on every row.
        for column in T:
            if column.kind in source.types:
                role = column.role or column.kind
                self.literals[role] += [source.literal(each, column.kind) for each in column.values]
                self.columns[role] += [column.name] if column.kind in target.types else []

    def cases(self, count, only=()):
        names = sorted(name for name in self.forms.by_name if not only or name in only)
        assert names, f"Nothing is called {' or '.join(only)}"
        queries = [name for name in names if name.startswith("query:")]
        syntax = [name for name in names if name.startswith("syntax:")]
        functions = [name for name in names if ":" not in name] or names
        turns, seen, found = [], set(), []
        while len(found) < count:
            drawn = []
            for _ in range(ROUND):
                share = self.random.random()
                if queries and share < QUERY_SHARE:
                    name = self.random.choice(queries)
                elif syntax and share < QUERY_SHARE + SYNTAX_SHARE:
                    name = self.random.choice(syntax)
                else:
                    turns = turns or self.random.sample(functions, len(functions))
                    name = turns.pop()
                if (draft := self.draft(name)) and draft[-1] not in seen:
                    seen.add(draft[-1])
                    drawn.append(draft)
            accepted = self.accepted(drawn[: 2 * (count - len(found))])
            if not accepted:
                break
            found += accepted
        return found[:count]

    def draft(self, name):
        form = self.random.choice(self.forms.by_name[name])
        try:
            text = self.fill(form.template, {})
            # What a sum of the largest integers gives depends on the order of the rows.
            if form.sort == "aggregate" or "sum(" in text:
                text = re.sub(r"\bl2\b", "l1", text)
            return name, form, text, self.query(form, text)
        except Lacking:
            return None

    def query(self, form, text):
        if form.sort == "query":
            return text
        if form.sort != "aggregate":
            return f"select id, {text} as v from t"
        shapes = ["select g, @ as v from t group by g"] * 4
        shapes += ["select @ as v from t", "select @ as v from t where id < 0"]
        if not form.mark and "order by" not in text:
            shapes += ["select g, @ filter (where {bool}) as v from t group by g"]
            shapes += ["select id, @ {framed} as v from t"] * 2
        before, after = self.random.choice(shapes).split("@")
        return before + text + self.fill(after, {})

    def accepted(self, drafts):
        answers = self.source.answers([draft[-1] for draft in drafts])
        cases = []
        for (name, form, text, sql), answer in zip(drafts, answers, strict=True):
            if answer.rejected:
                continue
            probes = [(sql, answer)]
            if answer.error and form.sort in ("scalar", "set"):
                rows = sorted(self.random.sample(range(1, ROWS + 1), self.rows_retried))
                alone = [f"{sql} where id = {row}" for row in rows if self.reads_columns(text)]
                tried = zip(alone, self.source.answers(alone), strict=True)
                probes += [probe for probe in tried if not probe[1].rejected]
            elif form.sort == "scalar" and not form.mark:
                self.keep_for_nesting(text, answer)
            cases.append(Case(name, text if form.sort == "scalar" else sql, form.mark, probes))
        return cases

    def reads_columns(self, text):
        return any(re.search(rf"\b{column.name}\b", text) for column in T)

    def keep_for_nesting(self, text, answer):
        values = [row[1] for row in answer.rows if row[1] is not None]
        shape = answer.shapes[1]
        kind = shape if isinstance(shape, str) else f"{shape[1]}[]" if shape[0] == "array" else ""
        # Another function would magnify a difference in a float's last digits.
        if kind in ("real", "double") and any(float(f"{each:.9g}") != each for each in values):
            return
        if kind == "int" and all(abs(each) <= 20 for each in values):
            kind = "small"
        if values and len(text) < 100:
            self.nested[kind].append(text if re.fullmatch(r"\w+\([^()]*\)", text) else f"({text})")

    def fill(self, template, bound):
        while OPTIONAL.search(template):
            template = OPTIONAL.sub(lambda found: self.random.choice(["", found[1]]), template)
        return HOLE.sub(lambda found: self.hole(found[1], found[2], bound), template)

    def hole(self, name, number, bound):
        if number:
            if name + number not in bound:
                bound[name + number] = self.hole(name, "", bound)
            return bound[name + number]
        if name in ("T", "T[]"):
            if "T" not in bound:
                bound["T"] = self.random.choice(
                    self.forms.pools["element" if "[" in name else "kind"]
                )
            return self.hole(bound["T"] + name[1:], "", bound)
        if name.startswith("="):
            if name[1:] not in self.source.types:
                raise Lacking
            return self.source.types[name[1:]]
        return self.operand(name, bound)

    def operand(self, kind, bound):
        share = self.random.random()
        if kind == "int" and self.random.random() < 0.3:
            kind = "small"
        if self.nested[kind] and share < 0.12:
            return self.random.choice(self.nested[kind])
        if self.columns[kind] and share < 0.75:
            return self.random.choice(self.columns[kind])
        pool = self.forms.pools.get(kind)
        if pool and (not self.literals[kind] or self.random.random() < 0.5):
            return self.fill(self.random.choice(pool), bound)
        if self.literals[kind]:
            return self.random.choice(self.literals[kind])
        if kind.endswith("[]"):
            return self.source.array(", ".join(self.operand(kind[:-2], bound) for _ in range(3)))
        raise Lacking
