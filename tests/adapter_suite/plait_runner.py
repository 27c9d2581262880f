"""Stands in for `dbtRunner`: runs the plait program, and reads what it wrote into dbt's classes."""

import json
import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.factory import FACTORY
from dbt.artifacts.schemas.catalog import CatalogArtifact
from dbt.artifacts.schemas.manifest import WritableManifest
from dbt.artifacts.schemas.run import RunExecutionResult, RunResult, RunResultsArtifact
from dbt.cli.exceptions import DbtUsageException
from dbt.cli.main import dbtRunnerResult
from dbt.contracts.graph.manifest import Manifest
from dbt.exceptions import ParsingError
from dbt.materializations.incremental.microbatch import MicrobatchBuilder
from dbt_common.clients.agate_helper import table_from_data_flat
from dbt_common.events.functions import get_capture_stream
from dbt_common.exceptions import CompilationError, DbtDatabaseError, DbtRuntimeError
from freezegun.api import freeze_factories

from tools.project_copy import default_plait

EXCEPTIONS = {
    "Compilation Error": CompilationError,
    "Parsing Error": ParsingError,
    "Database Error": DbtDatabaseError,
    "Usage Error": DbtUsageException,
}


class Fields(SimpleNamespace):
    """A part of an event. As in dbt's own events, a field that is not set reads as empty."""

    def __getattr__(self, name):
        if name == "node_info":
            return Fields()
        if name.startswith("__"):
            raise AttributeError(name)
        return ""


def renew_adapters():
    """The suite's adapter must hold no DuckDB file against plait, and remember no relations."""
    for adapter in FACTORY.adapters.values():
        adapter.connections.cleanup_all()
        adapter.cache.clear()
        adapter.connections.set_connection_name("master")  # Opens at its first use.
    if environment := DuckDBConnectionManager._ENV:
        environment.close()
        DuckDBConnectionManager._ENV = None


def clock_environment():
    """Where a case has set Python's clock, libfaketime sets plait's."""
    if isinstance(MicrobatchBuilder.build_end_time, Mock):
        moment = MicrobatchBuilder.build_end_time.return_value
    elif freeze_factories:
        moment = datetime.now(UTC)
    else:
        return {}
    return {
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
        "FAKETIME": f"@{moment:%Y-%m-%d %H:%M:%S}",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "TZ": "UTC",
    }


def read_manifest(target):
    writable = WritableManifest.read_and_check_versions(str(target / "manifest.json"))
    return Manifest.from_writable_manifest(writable)


def read_run_results(target, tables):
    artifact = RunResultsArtifact.read_and_check_versions(str(target / "run_results.json"))
    nodes = {}
    if (target / "manifest.json").exists():
        manifest = read_manifest(target)
        nodes = manifest.nodes | manifest.unit_tests | manifest.functions | manifest.exposures
        nodes |= manifest.macros
    fields = ("status", "timing", "thread_id", "execution_time", "adapter_response", "message")
    results = [
        RunResult(
            node=nodes.get(result.unique_id, result),  # An inline query is in no manifest.
            failures=result.failures,
            batch_results=result.batch_results,
            agate_table=tables.get(result.unique_id),
            **{field: getattr(result, field) for field in fields},
        )
        for result in artifact.results
    ]
    return RunExecutionResult(results, artifact.elapsed_time, args=artifact.args)


def read_events(stdout):
    lines = [line for line in stdout.splitlines() if line.startswith("{")]
    return [json.loads(line, object_hook=lambda fields: Fields(**fields)) for line in lines]


def shown_tables(events):
    tables = {}
    for event in events:
        if event.info.name == "ShowNode":
            rows = json.loads(event.data.preview)
            tables[event.data.unique_id] = table_from_data_flat(rows, list(rows[0] if rows else ()))
    return tables


def written_at(path):
    return path.exists() and path.stat().st_mtime_ns


class PlaitRunner:
    def __init__(self, callbacks=None):
        self.callbacks = callbacks or []

    def invoke(self, args):
        args = list(map(str, args))
        project = args[args.index("--project-dir") + 1] if "--project-dir" in args else "."
        target = Path(project) / "target"
        is_listing = bool({"ls", "list"} & set(args))
        # What a case captures, it reads as text; otherwise rows are wanted as a table.
        wants_rows = "show" in args and not get_capture_stream()
        wants_events = bool(self.callbacks) or wants_rows
        args += ["--output", "json"] if wants_rows else []
        args += ["--log-format", "json"] if wants_events else ["--quiet"] if is_listing else []
        renew_adapters()
        before = written_at(target / "run_results.json")
        process = subprocess.run(
            [default_plait(), *args],
            env=os.environ | clock_environment(),
            capture_output=True,
            text=True,
            check=False,
        )
        events = read_events(process.stdout) if wants_events else []
        output = "\n".join(event.info.msg for event in events) if wants_events else process.stdout
        output += process.stderr
        print(output)
        if stream := get_capture_stream():
            stream.write(output)
        for callback in self.callbacks:
            for event in events:
                callback(event)

        if process.returncode not in (0, 1):
            heading = next((heading for heading in EXCEPTIONS if heading in output), None)
            message = output.split("Encountered an error:\n")[-1].removeprefix(f"{heading}: ")
            return dbtRunnerResult(
                False, exception=EXCEPTIONS.get(heading, DbtRuntimeError)(message)
            )
        result = None
        if is_listing:
            result = process.stdout.splitlines()
        elif "parse" in args:
            result = read_manifest(target)
        elif "generate" in args:
            result = CatalogArtifact.read_and_check_versions(str(target / "catalog.json"))
        elif written_at(target / "run_results.json") != before:
            result = read_run_results(target, shown_tables(events))
        return dbtRunnerResult(process.returncode == 0, result=result)
