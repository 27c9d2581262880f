"""Whether an error is on the line where its reader would look for the mistake."""

import re
from typing import Any

from tools.accuracy.mistakes import Mistake, only_sql


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _names(text: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) is not None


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
    return range(line_at(text, start), line_at(text, end) + 1)


def _reads(name: str, error: Any, shown: str) -> bool:
    """The error names the column, and its line has the name or the Jinja that wrote it."""
    is_generated = "In the rendered SQL" in error["message"] or "{{" in shown
    return _names(error["message"], name) and (_names(shown, name) or is_generated)


def is_right_line(mistake: Mistake, complaint: str, text: str, error: Any, is_own: bool) -> bool:
    """`text` is that of the file with the error, and `is_own` says that it has the mistake too.

    A column that is missing or not grouped is reported where it is read. A dropped one may instead
    unbalance a union or shift a GROUP BY's numbers, and is then reported at that. All else is
    reported on the very line that was changed.
    """
    line = error["line"]
    shown = text.splitlines()[line - 1]
    if not mistake.name and mistake.kind != "missing GROUP BY item":
        return is_own and line == line_at(text, mistake.start)
    if mistake.name and _reads(mistake.name, error, shown):
        return True
    if re.search("same number of (result )?columns", complaint):
        return error["code"] == "column-count" and (_names(shown, "select") or "{{" in shown)
    is_near = not is_own or bool(mistake.name) or line in _block_lines(text, mistake.start)
    if ungrouped := re.search(r'column "?([\w.]+)"? must appear in the GROUP BY', complaint):
        return is_near and _reads(ungrouped[1].split(".")[-1], error, shown)
    return is_near and "GROUP BY" in complaint and bool(re.search("group.by", shown.lower()))
