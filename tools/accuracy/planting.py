"""Plants mistakes in a built project, and asks both the engine and `plait check` about them."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from tools.accuracy.lines import is_right_line, line_at
from tools.accuracy.mistakes import Mistake, possible_mistakes
from tools.accuracy.subject import Judge, Subject


@dataclass
class Planting:
    subject: Subject
    notes: list[str]

    def __post_init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.rebuilt: set[str] = set()
        self.models = self._compile()
        with self.subject.judge() as judge:
            self.sound = [key for key in self.models if not judge(self._query(self.models, key))]
        self.files = {key: self.subject.file_of(self.models[key]) for key in self.sound}
        self.children = defaultdict(list)
        for key in self.sound:
            for parent in self.models[key]["depends_on"]["nodes"]:
                self.children[parent].append(key)

    def _compile(self, keys: list[str] | None = None) -> dict[str, Any]:
        names = [self.models[key]["name"] for key in keys] if keys else ["resource_type:model"]
        self.subject.run("compile", *self.subject.model_options(), "--select", *names)
        return {key: node for key, node in self.subject.models().items() if node.get("compiled")}

    @staticmethod
    def _query(models: dict[str, Any], key: str) -> str:
        return f"explain {models[key]['compiled_code']}"

    def _descendants(self, key: str) -> set[str]:
        return {key}.union(*map(self._descendants, self.children[key]))

    def _choose(self, chance: random.Random) -> dict[str, Mistake]:
        """Mistakes that cannot hide each other: none is upstream of where another may show."""
        chosen: dict[str, Mistake] = {}
        below: set[str] = set()
        watched: set[str] = set()
        for key in chance.sample(self.sound, len(self.sound)):
            mistakes = possible_mistakes(self.files[key].read_text())
            if not mistakes:
                continue
            kind = chance.choice(sorted({mistake.kind for mistake in mistakes}))
            mistake = chance.choice([each for each in mistakes if each.kind == kind])
            own = set(self._watched(key, mistake))
            descendants = self._descendants(key)
            if not own & below and not descendants & watched:
                chosen[key] = mistake
                below |= descendants
                watched |= own
        return chosen

    def _watched(self, key: str, mistake: Mistake) -> list[str]:
        return [key, *self.children[key]] if mistake.name else [key]

    def _complaint(self, judge: Judge, models: dict[str, Any], key: str, reader: str) -> str | None:
        script = self._query(models, reader)
        if reader != key and (relation := models[key]["relation_name"]):
            view = f"create temporary view planted as {models[key]['compiled_code']}\n;"
            script = view + script.replace(relation, "planted")
        return judge(script)

    def _builds(self, key: str, reader: str) -> bool:
        """A reader may have been compiled from the old table's columns, so only a run can tell."""
        self.rebuilt |= {key, reader}
        return self._run({key, reader})

    def _run(self, keys: set[str]) -> bool:
        names = [self.models[key]["name"] for key in keys]
        self.subject.run("run", *self.subject.model_options(), "--full-refresh", "-s", *names)
        return all(result["status"] == "success" for result in self.subject.results())

    def _score(self, key: str, mistake: Mistake, verdict: tuple[str, str], errors: Any) -> None:
        failed, complaint = verdict
        path = self.files[failed]
        own = [error for error in errors if self.subject.copy.folder / error["file"] == path]
        text = path.read_text()
        if not own and failed != key and self._builds(key, failed):
            self.counts["accepted"] += 1
            return
        if any(is_right_line(mistake, complaint, text, error, failed == key) for error in own):
            outcome = "caught"
        else:
            outcome = "on another line" if own else "missed"
            line = line_at(self.files[key].read_text(), mistake.start)
            place = f"{self.files[key].name}:{line}"
            self.notes.append(
                f"{outcome}: {mistake.kind} at {place}: {path.name}: {complaint} {own[:1]}"
            )
        self.counts.update(["rejected", outcome, f"rejected: {mistake.kind}"])

    def _try(self, chosen: dict[str, Mistake]) -> list[str]:
        """Gives those that drew no error: another may have hidden them, through a table that is
        named without a ref()."""
        watched = {key: self._watched(key, mistake) for key, mistake in chosen.items()}
        models = self._compile([reader for readers in watched.values() for reader in readers])
        report = self.subject.ask("check")
        errors = [each for each in report["diagnostics"] if each["severity"] == "error"]
        rejected = {}
        with self.subject.judge() as judge:
            for key, mistake in chosen.items():
                if not all(reader in models for reader in watched[key]):
                    continue
                verdicts = ((one, self._complaint(judge, models, key, one)) for one in watched[key])
                failed, complaint = next((each for each in verdicts if each[1]), (key, None))
                if complaint:
                    rejected[key] = (failed, complaint)
                    continue
                self.counts["accepted"] += 1
                for error in errors:
                    if self.subject.copy.folder / error["file"] == self.files[key]:
                        self.counts["errors in accepted SQL"] += 1
                        self.notes.append(f"accepted by the engine: {mistake.kind}: {error}")
        flagged = {self.subject.copy.folder / error["file"] for error in errors}
        hidden = [key for key, (failed, _) in rejected.items() if self.files[failed] not in flagged]
        hidden = hidden if len(chosen) > 1 else []
        for key, verdict in rejected.items():
            if key not in hidden:
                self._score(key, chosen[key], verdict, errors)
        return hidden

    def play_round(self, seed: int) -> None:
        chosen = self._choose(random.Random(seed))
        for key in self._play(chosen):
            self._play({key: chosen[key]})

    def _play(self, chosen: dict[str, Mistake]) -> list[str]:
        originals = {key: self.files[key].read_text() for key in chosen}
        try:
            for key, mistake in chosen.items():
                self.files[key].write_text(mistake.applied_to(originals[key]))
            return self._try(chosen) if chosen else []
        finally:
            for key, text in originals.items():
                self.files[key].write_text(text)
            if self.rebuilt:
                self._run(self.rebuilt)
                self.rebuilt.clear()
