"""Finds the engine and DuckDB. Every command waits for this, so it imports next to nothing."""

import os
import sys


def engine_path() -> str:
    beside = os.path.join(os.path.dirname(__file__), "libplait.so")
    return os.environ.get("PLAIT_LIBRARY") or beside


def locate_duckdb() -> None:
    """Names the duckdb wheel's extension in PLAIT_DUCKDB_LIBRARY, for the engine to load."""
    for finder in sys.meta_path:
        spec = finder.find_spec("_duckdb", None)
        if spec and spec.origin:
            os.environ.setdefault("PLAIT_DUCKDB_LIBRARY", spec.origin)
            return


def pack_arguments(arguments: list[str]) -> bytes:
    return b"".join(os.fsencode(argument) + b"\0" for argument in arguments)
