"""Reads a recorded step, less what must differ between two runs: paths, times and random ids."""

import json
import re
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path
from typing import Any

TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?")
DAY = 24 * 60 * 60
ZONE_STEP = 15 * 60


class RecordedRun:
    """All the steps of one program."""

    def __init__(self, folder: Path, step_count: int) -> None:
        self.steps = [RecordedStep(self, folder / str(number)) for number in range(step_count)]
        first = self.steps[0].facts
        self._started = first["started"] - 1
        self._duration = self.steps[-1].facts["ended"] - self._started
        self._replacements = {first["root"]: "/<project>"}
        if first["scratch_database"]:
            self._replacements[first["scratch_database"]] = "<database>"
        for number, step in enumerate(self.steps):
            if invocation_id := step.invocation_id():
                self._replacements[invocation_id] = f"<invocation {number}>"

    def _mask_time(self, match: re.Match[str]) -> str:
        try:
            moment = datetime.fromisoformat(f"{match[1]}T{match[2]}")
        except ValueError:
            return match[0]
        elapsed = moment.replace(tzinfo=timezone.utc).timestamp() - self._started
        is_now_in_some_zone = abs(elapsed) < DAY and elapsed % ZONE_STEP <= self._duration
        return "<now>" if is_now_in_some_zone and match[2] != "00:00:00" else match[0]

    def mask_names(self, text: str) -> str:
        for old, new in self._replacements.items():
            text = text.replace(old, new)
        return text

    def mask_times(self, text: str) -> str:
        return TIMESTAMP.sub(self._mask_time, text)


class RecordedStep:
    def __init__(self, run: RecordedRun, folder: Path) -> None:
        self.run = run
        self.folder = folder
        self.facts: dict[str, Any] = json.loads((folder / "step.json").read_text())

    def invocation_id(self) -> str | None:
        for name in ("run_results.json", "manifest.json"):
            if (path := self.folder / name).exists():
                found = re.search(rb'"invocation_id": *"([^"]+)"', path.read_bytes())
                return found[1].decode() if found else None
        return None

    def text(self, name: str, mask_times: bool = True) -> str | None:
        if not (path := self.folder / name).exists():
            return None
        text = self.run.mask_names(path.read_bytes().decode(errors="replace"))
        return self.run.mask_times(text) if mask_times else text

    def json(self, name: str, mask_times: bool = True) -> Any:
        text = self.text(name, mask_times)
        return None if text is None else json.loads(text)

    @cached_property
    def manifest(self) -> Any:
        return self.json("manifest.json")

    def files(self, folder: str) -> set[str]:
        found = (self.folder / folder).rglob("*")
        return {path.relative_to(self.folder).as_posix() for path in found if path.is_file()}
