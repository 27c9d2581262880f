"""A statement costs Trino twenty times what an expression does, so like queries are joined."""

import re
from collections import defaultdict
from typing import NamedTuple

from tests.translation.engines.engine import Answer

ONE_EXPRESSION = re.compile(
    r"select\s+(id,|g,)?\s*(.*)\s+as v\s+from t"
    r"\s*(group by g|where id < 0|)(?:where id = (\d+))?",
    re.IGNORECASE | re.DOTALL,
)
BATCH = 24
FAILING_BATCH = 3
ROW_ERROR = "An error that TRY caught. Run the query alone for its message."


class Part(NamedTuple):
    key: str
    expression: str
    clauses: str

    @property
    def is_tried(self):
        """Whether it is computed row by row, so that TRY can tell in which rows it fails."""
        return self.key == "id," and not re.search(r"\b(over|select)\b", self.expression, re.I)

    @property
    def item(self):
        text = self.expression
        if not self.is_tried:
            return text
        # TRY catches `fail` only with the code of an invalid argument.
        return f"try(row({text if 'try(' in text else text.replace('fail(', 'fail(7, ')}))"


class Batches:
    def __init__(self, run):
        self.run = run
        self.found = {}  # The answer for each part that was joined to others.

    def answers(self, queries):
        matches = [ONE_EXPRESSION.fullmatch(sql) for sql in queries]
        parts = [m and Part(m[1] or "", m[2].strip(), m[3].lower()) for m in matches]
        # A row is asked for alone after a failure, and one that TRY misses spoils a whole batch.
        failing = {part for part, m in zip(parts, matches, strict=True) if m and m[4]}
        alike = defaultdict(list)
        for part in dict.fromkeys(parts):
            if part and part not in self.found:
                size = FAILING_BATCH if part in failing else BATCH
                alike[size, part.key, part.clauses, part.is_tried].append(part)
        for (size, *_), group in alike.items():
            for start in range(0, len(group), size):
                self.run_joined(group[start : start + size])
        return [
            (part in self.found and self.answer(part, match[4])) or self.run(sql)
            for sql, match, part in zip(queries, matches, parts, strict=True)
        ]

    def answer(self, part, only_row):
        whole = self.found[part]
        if not part.is_tried:
            return None if only_row else whole
        rows = [row for row in whole.rows if not only_row or row[0] == int(only_row)]
        if any(tried is None for _, tried in rows):
            return Answer(error=ROW_ERROR)
        return Answer(
            [(key, tried[0]) for key, tried in rows],
            (whole.types[0], whole.types[1].removeprefix("row(")[:-1]),
            (whole.shapes[0], whole.shapes[1][1]),
        )

    def run_joined(self, parts):
        if len(parts) < 2:
            return
        key, _, clauses = parts[0]
        items = ",\n".join(part.item for part in parts)
        joined = self.run(f"select {key}\n{items}\nfrom t {clauses}")
        keys = int(bool(key))
        if not joined.error and len(joined.types) == keys + len(parts):
            for place, part in enumerate(parts, keys):
                rows = [(*row[:keys], row[place]) for row in [*joined.rows, *joined[1:3]]]
                self.found[part] = Answer(rows[:-2], *rows[-2:])
            return
        by_line = [part for part in parts for _ in part.item.split("\n")]
        line = re.match(r"\w+: line (\d+):", joined.error)
        if line and 0 <= int(line[1]) - 2 < len(by_line):
            self.run_joined([part for part in parts if part != by_line[int(line[1]) - 2]])
        else:
            self.run_joined(parts[: len(parts) // 2])
            self.run_joined(parts[len(parts) // 2 :])
