"""Makes events of what a Python model prints, so that secrets are masked and JSON stays whole."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from plait.library import engine_path

_unfinished_lines: dict[int, str] = {}  # By the thread of each running model.
_running = 0
_lock = threading.Lock()
_engine = ctypes.CDLL(engine_path())


class _ModelOutput:
    """Stands for sys.stdout. What other threads write goes where it went before."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        thread = threading.get_ident()
        if thread not in _unfinished_lines:
            return self.stream.write(text)
        # The entry is away while the engine has the text, since a callback may print too.
        lines, ended, rest = (_unfinished_lines.pop(thread) + text).rpartition("\n")
        if ended:
            _engine.plait_print(lines.encode(errors="replace"))
        _unfinished_lines[thread] = rest
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def printing_to_engine() -> Iterator[None]:
    global _running
    thread = threading.get_ident()
    with _lock:
        if not isinstance(sys.stdout, _ModelOutput):
            sys.stdout = _ModelOutput(sys.stdout)
        _running += 1
        _unfinished_lines[thread] = ""
    try:
        yield
    finally:
        if rest := _unfinished_lines.pop(thread, ""):
            _engine.plait_print(rest.encode(errors="replace"))
        with _lock:
            _running -= 1
            if not _running and isinstance(sys.stdout, _ModelOutput):
                sys.stdout = sys.stdout.stream
