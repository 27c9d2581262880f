"""The mistakes that can be planted in a model's file. None changes the number of its lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

NOT_SQL = re.compile(r"\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}|--[^\n]*|/\*.*?\*/|'[^']*'", re.DOTALL)
FUNCTIONS = (
    "sum|avg|min|max|count|lower|upper|round|abs|floor|ceil|nullif|length|trim|replace|lag|lead|"
    "date_trunc|md5|left|right|split_part|substr|first_value|last_value|row_number|rank|power"
)
NUMERIC = "sum|avg|abs|floor|ceil|round|sqrt"
ITEM = r"^[ \t]*(?:\w+\.)?([a-z_]\w*)[ \t]*,[ \t]*$"
ALIAS = r"\bas ([a-z_]\w*)[ \t]*(?=,|$)"


@dataclass(frozen=True)
class Mistake:
    kind: str
    start: int
    end: int
    replacement: str
    name: str = ""  # The column that goes missing, if one does. The error is then where it is read.

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]


def only_sql(text: str) -> str:
    """With a filler over Jinja, comments and strings."""
    return NOT_SQL.sub(lambda match: re.sub(r"[^\n]", "\0", match[0]), text)


def _find(pattern: str, sql: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, sql, re.IGNORECASE | re.MULTILINE)


def _misspelt(sql: str) -> Iterator[Mistake]:
    qualified = r"\b[a-z_]\w*\.([a-z_]\w*)\b"
    operand = r"(?:\b(?:where|and|on|when|then|by|select)[ \t]+|\()([a-z]+_\w*)\b(?![.(])"
    for pattern in (ITEM, qualified, operand):
        for match in _find(pattern, sql):
            yield Mistake("misspelt column", match.end(1), match.end(1), "_x")


def _renamed(sql: str) -> Iterator[Mistake]:
    for match in _find(ALIAS, sql):
        yield Mistake("renamed column", match.end(1), match.end(1), "_x", match[1])


def _dropped(sql: str) -> Iterator[Mistake]:
    for pattern in (ITEM, r"^[ \t]*(?!end\b)[\w.]+ as ([a-z_]\w*)[ \t]*,[ \t]*$"):
        for match in _find(pattern, sql):
            yield Mistake("dropped column", match.start(), match.end(), "", match[1])


def _arguments(sql: str) -> Iterator[Mistake]:
    for match in _find(rf"\b(?:{FUNCTIONS})\(", sql):
        yield Mistake("argument count", match.end(), match.end(), "1, 2, 3, 4, ")
    for match in _find(rf"\b(?:{FUNCTIONS})\(([\w.]+(?:,[ \t]*|(?=\))))", sql):
        yield Mistake("argument count", match.start(1), match.end(1), "")
    for match in _find(rf"\b({NUMERIC}|lower|upper|length|trim|md5)\(([\w.]+)(?=[,)])", sql):
        yield Mistake("argument type", match.start(2), match.end(2), "current_date")
    for match in _find(ITEM, sql):
        for function in ("abs", "lower"):
            call = f"{function}({match[0].strip(' ,' + chr(9))}) as {match[1]},"
            yield Mistake("argument type", match.start(), match.end(), call)
    for match in _find(r"\b(min|max|count)\([\w.]+\)", sql):
        yield Mistake("argument type", match.start(1), match.end(1), "bool_and")


def _ungrouped(sql: str) -> Iterator[Mistake]:
    for match in _find(r"\bgroup by\s+([\w.]+[ \t]*,)", sql):
        yield Mistake("missing GROUP BY item", match.start(1), match.end(1), "")
    for match in _find(r"\bgroup by\s+(?:[\w.]+\s*,\s*)*[\w.]+(,[ \t]*[\w.]+)[ \t]*$", sql):
        yield Mistake("missing GROUP BY item", match.start(1), match.end(1), "")
    for match in _find(r"\bgroup by [\w.]+[ \t]*$", sql):
        yield Mistake("missing GROUP BY item", match.start(), match.end(), "")


def _uneven(sql: str) -> Iterator[Mistake]:
    for match in _find(r"\bunion(?: all)?[\s\0]+select\b(?! distinct)", sql):
        yield Mistake("uneven union", match.end(), match.end(), " 1 as extra,")


FINDERS: list[Callable[[str], Iterator[Mistake]]] = [
    _misspelt,
    _renamed,
    _dropped,
    _arguments,
    _ungrouped,
    _uneven,
]


def possible_mistakes(text: str) -> list[Mistake]:
    sql = only_sql(text)
    return [mistake for finder in FINDERS for mistake in finder(sql)]
