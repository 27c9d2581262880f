"""Runs Python models for the engine, on the DuckDB database that it is building in.

The engine sends requests as JSON, from any of its threads: see src/engine/python_host.h.
"""

import asyncio
import ctypes
import gc
import json
import os
import sys
import threading
import traceback
import types
from contextlib import closing
from typing import Any

import duckdb

from plait.library import engine_path
from plait.printing import printing_to_engine

Answer = dict[str, Any]


class Host:
    def __init__(self) -> None:
        folder = os.path.dirname(engine_path())
        self._bridge = os.path.join(folder, "plait_bridge.duckdb_extension")
        self._database: duckdb.DuckDBPyConnection | None = None
        self._running: dict[int, duckdb.DuckDBPyConnection] = {}  # By thread.
        self._lock = threading.Lock()

    def answer(self, request: bytes) -> bytes:
        arguments = json.loads(request)
        try:
            answer = getattr(self, arguments.pop("do"))(**arguments)
        except BaseException as error:  # Nothing can be raised through the engine.
            answer = {"error": str(error) or type(error).__name__}
        return json.dumps(answer).encode()

    def open(self, path: str, options: dict[str, Any]) -> Answer:
        """Opens the database, and gives the engine a handle to it: see python/bridge/bridge.cc."""
        unsigned = "allow_unsigned_extensions"
        database = duckdb.connect(path, config=options | {unsigned: "true"})
        try:
            database.load_extension(self._bridge)
            if options.get(unsigned, "").lower() != "true":
                database.execute(f"set {unsigned} = false")
        except duckdb.Error:
            database.close()
            raise
        self._database = database
        handle = ctypes.c_void_p.in_dll(ctypes.CDLL(self._bridge), "plait_bridge_database")
        return {"handle": handle.value}

    def close(self) -> Answer:
        if self._database is not None:
            self._database.close()
            self._database = None
            # A relation that a model left in a reference cycle would keep the file locked.
            gc.collect()
        return {}

    def cancel(self) -> Answer:
        with self._lock:
            while self._running:
                thread, connection = self._running.popitem()
                connection.interrupt()
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt)
                )
        return {}

    def run(
        self, name: str, code: str, path: str, set_up: list[str], module_paths: list[str]
    ) -> Answer:
        """`code` starts with the text of the file at `path`, line for line."""
        sys.path.extend(folder for folder in module_paths if folder not in sys.path)
        with self._connect(set_up) as connection:
            with self._lock:
                self._running[threading.get_ident()] = connection
            try:
                with printing_to_engine(), closing(asyncio.new_event_loop()) as loop:
                    asyncio.set_event_loop(loop)
                    self._build(name, compile(code, path, "exec"), connection, set_up)
            except (Exception, SystemExit) as error:
                return describe_failure(error, path)
            finally:
                with self._lock:
                    self._running.pop(threading.get_ident(), None)
        return {}

    def _connect(self, set_up: list[str]) -> duckdb.DuckDBPyConnection:
        if self._database is None:
            raise RuntimeError("The database was not opened for Python models.")
        with self._lock:
            connection = self._database.cursor()
        for statement in set_up:
            connection.execute(statement)
        return connection

    def _build(
        self,
        name: str,
        code: types.CodeType,
        connection: duckdb.DuckDBPyConnection,
        set_up: list[str],
    ) -> None:
        module = types.ModuleType(f"plait_model_{name}_{threading.get_ident()}")
        module.__file__ = code.co_filename
        sys.modules[module.__name__] = module  # Where dataclasses and pickle look for it.
        try:
            exec(code, vars(module))
            dbt = module.dbtObj(lambda relation: connection.sql(f"select * from {relation}"))
            frame = module.model(dbt, connection)
            if frame is None:
                raise TypeError("model() returned None, where a relation or data frame is needed")
            if isinstance(frame, duckdb.DuckDBPyRelation):
                module.materialize(frame, connection)
            else:
                # A stream of batches may still be reading from the model's own connection.
                with self._connect(set_up) as writer:
                    module.materialize(frame, writer)
        finally:
            del sys.modules[module.__name__]


def describe_failure(error: BaseException, path: str) -> Answer:
    """The traceback from the model inwards, and the last line of the model that it passed."""
    with open(path, encoding="utf-8") as file:
        own_lines = sum(1 for _ in file)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if frame.filename != __file__
        and (frame.filename != path or (frame.lineno or 0) <= own_lines)
    ]
    lines = [frame.lineno for frame in report.stack if frame.filename == path]
    if isinstance(error, SyntaxError) and error.filename == path:
        lines.append(min(error.lineno or 1, own_lines))
    return {"error": "".join(report.format()).rstrip(), "line": lines[-1] if lines else None}


HOST = Host()
