"""The mistakes that can be planted in a model's file. None changes the number of its lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

NOT_SQL = re.compile(r"\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}|--[^\n]*|/\*.*?\*/|'[^']*'", re.DOTALL)
FUNCTIONS = "sum|avg|min|max|lower|upper|round|abs|floor|nullif|length|trim|replace|lag|date_trunc"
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
    for pattern in (ITEM, r"\b[a-z_]\w*\.([a-z_]\w*)\b"):
        for match in _find(pattern, sql):
            yield Mistake("misspelt column", match.end(1), match.end(1), "_x")


def _renamed(sql: str) -> Iterator[Mistake]:
    for match in _find(ALIAS, sql):
        yield Mistake("renamed column", match.end(1), match.end(1), "_x", match[1])


def _dropped(sql: str) -> Iterator[Mistake]:
    for match in _find(ITEM, sql):
        yield Mistake("dropped column", match.start(), match.end(), "", match[1])


def _arguments(sql: str) -> Iterator[Mistake]:
    for match in _find(rf"\b(?:{FUNCTIONS})\(", sql):
        yield Mistake("argument count", match.end(), match.end(), "1, 2, 3, 4, ")
    for match in _find(r"\b(sum|avg|abs|floor|round|lower|upper|length)\(([\w.]+)(?=[,)])", sql):
        yield Mistake("argument type", match.start(2), match.end(2), "current_date")
    for match in _find(r"\b(min|max|count)\([\w.]+\)", sql):
        yield Mistake("argument type", match.start(1), match.end(1), "bool_and")


def _ungrouped(sql: str) -> Iterator[Mistake]:
    for match in _find(r"\bgroup by\s+([\w.]+[ \t]*,)", sql):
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


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _block_lines(text: str, offset: int) -> range:
    """Of the innermost parentheses around the offset."""
    sql = only_sql(text)
    start, end = 0, len(sql)
    opened = []
    for match in re.finditer(r"[()]", sql):
        if match[0] == "(":
            opened.append(match.start())
        elif opened and (first := opened.pop()) < offset <= match.start():
            start, end = first, match.start()
            break
    return range(_line_at(text, start), _line_at(text, end) + 1)


def is_right_line(mistake: Mistake, text: str, line: int, is_own_file: bool) -> bool:
    """`text` is that of the file with the error, after the mistake was planted."""
    shown = text.splitlines()[line - 1].lower()
    if mistake.name and (mistake.name.lower() in shown or "{{" in shown):
        return True
    if mistake.kind in ("missing GROUP BY item", "uneven union") or mistake.name:
        # These concern a whole query; a dropped column may also unbalance a union or a GROUP BY.
        in_block = is_own_file and line in _block_lines(text, mistake.start)
        return in_block or bool(mistake.name and re.search(r"\b(union|select)\b", shown))
    return is_own_file and line == _line_at(text, mistake.start)
