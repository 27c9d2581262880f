"""The calls, operators and queries that cases are drawn from. forms/common.txt gives the format."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "forms"
SIZED = {"text", "binary", "T[]", "text[]", "int[]", "json", "jsonb"}


class Form(NamedTuple):
    sort: str  # scalar, aggregate, window, set or query
    template: str
    mark: str = ""  # ordered: the rows' order counts. unordered: the order within a list does not.


def read_sections(name):
    """Yields (section, words before the colon, text after it). An indented line continues one."""
    section = ""
    for line in re.sub(r"\n +", " ", (FOLDER / name).read_text()).splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("--"):
            head, text = line.split(": ", 1)
            yield section, head, text


class Forms:
    def __init__(self, engine):
        self.pools = {}
        self.by_name = defaultdict(list)
        self.as_syntax = set()
        self.left_out = defaultdict(set)  # The names, by reason.
        for file in ("common.txt", f"{engine.dialect}.txt"):
            for section, head, text in read_sections(file):
                self.add_written(section, head, engine.template(text))
        self.add_listed(engine)

    def add_written(self, section, head, text):
        choices = text.split(" ; ")
        if section == "pools":
            self.pools[head] = self.pools.get(head, []) + choices
            return
        if section == "syntax":
            self.as_syntax.update(text.split())
            return
        sort, _, mark = section.partition(" ")
        for name in head.split():
            self.by_name[name] += [Form(sort, re.sub("@(?![>@?])", name, c), mark) for c in choices]

    def add_listed(self, engine):
        reasons = [
            (reason, text.split())
            for section, reason, text in read_sections("left_out.txt")
            if section == engine.dialect
        ]
        written = set(self.by_name)
        undrawn = {}
        for signature in engine.signatures():
            name = signature.name
            if name in written or name in self.as_syntax:
                continue
            types = [*(signature.arguments or ()), signature.result]
            words = [name, *(f"type:{each.replace(' ', '_')}" for each in types)]
            reason = next(
                (r for r, globs in reasons if any(fnmatchcase(w, g) for g in globs for w in words)),
                None,
            )
            form = None if reason else listed_form(signature, engine)
            if form and form not in self.by_name[name]:
                self.by_name[name].append(form)
            elif not form:
                undrawn[name] = undrawn.get(name) or reason
        for name, reason in undrawn.items():
            if name not in self.by_name:
                self.left_out[reason or "UNEXPLAINED"].add(name)


def listed_form(signature, engine):
    if signature.arguments is None or not re.fullmatch(r"\w+", signature.name):
        return None
    kinds = [engine.kinds.get(each) for each in signature.arguments]
    if None in kinds:
        return None
    # Beside a string or a list, an integer is a length or a place.
    if SIZED & set(kinds):
        kinds = ["small" if kind in ("int", "big") else kind for kind in kinds]
    call = f"{signature.name}({', '.join(f'{{{kind}}}' for kind in kinds)})"
    return Form(signature.sort, f"{call} {{over}}" if signature.sort == "window" else call)
