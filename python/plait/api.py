"""plait as a library, in the shape of dbt's `dbtRunner`.

from plait.api import PlaitRunner

outcome = PlaitRunner().invoke(["build", "--select", "orders+"])
"""

import ctypes
import json
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from plait.library import Engine

__all__ = ["PlaitError", "PlaitRunner", "Record", "RunResults", "RunnerResult"]

_Receiver = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p)
_one_command_at_a_time = threading.Lock()
_in_callback: ContextVar[bool] = ContextVar("in_callback", default=False)


class PlaitError(Exception):
    """The command could not start, or was refused or interrupted."""


class Record(Mapping[str, Any]):
    """A part of an artifact or event: `node.config.materialized` or `node["config"]`."""

    __slots__ = ("_fields",)

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        return _wrapped(self._fields[name])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_fields" or name not in self._fields:
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"Record({self._fields!r})"

    def to_dict(self) -> dict[str, Any]:
        return self._fields


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    return [_wrapped(item) for item in value] if isinstance(value, list) else value


@dataclass(frozen=True)
class RunResults(Sequence[Record]):
    """Each result has the fields that it has in run_results.json, and its `node`."""

    results: list[Record]
    elapsed_time: float
    args: Record

    def __getitem__(self, index: Any) -> Any:
        return self.results[index]

    def __len__(self) -> int:
        return len(self.results)


@dataclass(frozen=True)
class RunnerResult:
    success: bool
    # The results of a command that runs nodes, the lines of `ls`, the manifest of `parse`, the
    # catalog of `docs generate`, the verdict of `debug`, or None.
    result: RunResults | list[str] | Record | bool | None = None
    exception: BaseException | None = None


class _Listener:
    """Gathers what one command hands over: see src/cli/embedding.h."""

    def __init__(self, callbacks: Sequence[Callable[[Record], object]]) -> None:
        self.result: RunResults | list[str] | Record | bool | None = None
        self.errors: list[str] = []
        self.callback_error: BaseException | None = None
        self._callbacks = callbacks
        self._one_event_at_a_time = threading.Lock()

    def receive(self, kind: bytes, text: bytes) -> None:
        content = json.loads(text.decode(errors="replace"))
        if kind == b"event":
            self._tell(Record(content))
        elif kind == b"error":
            self.errors.append(content)
        elif kind in (b"lines", b"verdict"):
            self.result = content
        elif kind == b"results":
            self.result = RunResults(**Record(content))
        else:
            self.result = Record(content)

    def _tell(self, event: Record) -> None:
        with self._one_event_at_a_time:
            outside = _in_callback.set(True)
            for callback in self._callbacks:
                try:
                    callback(event)
                except BaseException as error:  # Nothing can be raised through the engine.
                    self.callback_error = self.callback_error or error
            _in_callback.reset(outside)


class PlaitRunner:
    """Runs commands in this process. Each callback gets every event that a JSON log would hold."""

    def __init__(
        self,
        manifest: Record | None = None,
        callbacks: Sequence[Callable[[Record], object]] | None = None,
    ) -> None:
        """dbt takes a `manifest` to save a parse. Here each command reads the project anew."""
        if not isinstance(manifest, Record | None):
            raise TypeError("manifest must be the result of PlaitRunner's own `parse`.")
        self.callbacks = list(callbacks or ())

    def invoke(self, args: Sequence[str], **options: object) -> RunnerResult:
        """Runs a command line, given without `plait`. Flags may be keywords: `fail_fast=True`."""
        if _in_callback.get():
            raise PlaitError("A command cannot be run from within another.")
        words = [*args, *(word for item in options.items() for word in _option_words(*item))]
        listener = _Listener(self.callbacks)
        receiver = _Receiver(listener.receive)
        if sys.stdout:
            sys.stdout.flush()
        with _one_command_at_a_time:
            engine = Engine()
            engine.library.plait_set_embedder(receiver, bool(self.callbacks))
            try:
                code = engine.run(words, process_ends=False)
            except OSError as error:
                return RunnerResult(False, exception=error)
            finally:
                engine.library.plait_set_embedder(None, False)
        if code > 1:
            return RunnerResult(False, exception=PlaitError("\n\n".join(listener.errors)))
        failure = listener.callback_error
        return RunnerResult(code == 0 and failure is None, listener.result, failure)


def _option_words(name: str, value: object) -> list[str]:
    flag = name.replace("_", "-")
    if value is None:
        return []
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    if isinstance(value, Mapping):
        return [f"--{flag}={json.dumps(dict(value), default=str)}"]
    if isinstance(value, list | tuple):
        return [f"--{flag}={item}" for item in value]
    return [f"--{flag}={value}"]
