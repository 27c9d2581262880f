"""Differences grouped by kind, so that one fault in many nodes takes a few lines."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from tools.compare.difference import Difference


class Report:
    def __init__(self, expected_patterns: list[str]) -> None:
        self._expected_patterns = expected_patterns
        self._expected: set[str] = set()
        # By kind, then by subject: the first step that showed it.
        self.found: dict[str, dict[str, tuple[int, Difference]]] = {}

    def add(self, step: int, differences: Iterable[Difference]) -> None:
        for difference in differences:
            label = f"{difference.kind}: {difference.subject}"
            if any(fnmatchcase(label, pattern) for pattern in self._expected_patterns):
                self._expected.add(label)
            else:
                subjects = self.found.setdefault(difference.kind, {})
                subjects.setdefault(difference.subject, (step, difference))

    def text(self, examples: int, only: str = "") -> str:
        lines = []
        for kind, subjects in self.found.items():
            if only not in kind:
                continue
            lines.append(f"{kind} ({len(subjects)})")
            for step, difference in list(subjects.values())[:examples]:
                lines.append(f"  {difference.subject} (step {step})")
                if difference.dbt or difference.plait:
                    lines += [f"    dbt:   {difference.dbt}", f"    plait: {difference.plait}"]
        total = sum(map(len, self.found.values()))
        summary = f"{total} differences of {len(self.found)} kinds" if total else "No differences"
        if self._expected:
            summary += f" (and {len(self._expected)} expected)"
        return "\n".join([*lines, summary])
