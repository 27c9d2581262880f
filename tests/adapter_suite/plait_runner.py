"""Stands in for `dbtRunner`: runs the plait program, and reads its artifacts into dbt's classes."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.artifacts.schemas.catalog import CatalogArtifact
from dbt.artifacts.schemas.manifest import WritableManifest
from dbt.artifacts.schemas.run import RunExecutionResult, RunResult, RunResultsArtifact
from dbt.cli.exceptions import DbtUsageException
from dbt.cli.main import dbtRunnerResult
from dbt.contracts.graph.manifest import Manifest
from dbt.exceptions import ParsingError
from dbt_common.events.functions import get_capture_stream
from dbt_common.exceptions import CompilationError, DbtDatabaseError, DbtRuntimeError

from tools.project_copy import default_plait

EXCEPTIONS = {
    "Compilation Error": CompilationError,
    "Parsing Error": ParsingError,
    "Database Error": DbtDatabaseError,
    "--help": DbtUsageException,
}


def release_duckdb():
    """The suite's own connection would keep the file locked against another process."""
    if environment := DuckDBConnectionManager._ENV:
        environment.close()
        DuckDBConnectionManager._ENV = None


def read_manifest(target):
    writable = WritableManifest.read_and_check_versions(str(target / "manifest.json"))
    return Manifest.from_writable_manifest(writable)


def read_run_results(target):
    artifact = RunResultsArtifact.read_and_check_versions(str(target / "run_results.json"))
    manifest = read_manifest(target)
    nodes = manifest.nodes | manifest.unit_tests | manifest.macros | manifest.exposures
    fields = ("status", "timing", "thread_id", "execution_time", "adapter_response", "message")
    results = [
        RunResult(
            node=nodes.get(result.unique_id),
            failures=result.failures,
            batch_results=result.batch_results,
            **{field: getattr(result, field) for field in fields},
        )
        for result in artifact.results
    ]
    return RunExecutionResult(results, artifact.elapsed_time, args=artifact.args)


def events(stdout):
    for line in stdout.splitlines():
        if line.startswith("{"):
            yield json.loads(line, object_hook=lambda fields: SimpleNamespace(**fields))


def written_at(path):
    return path.exists() and path.stat().st_mtime_ns


class PlaitRunner:
    def __init__(self, callbacks=None):
        self.callbacks = callbacks or []

    def invoke(self, args):
        args = list(map(str, args))
        target = Path(args[args.index("--project-dir") + 1]) / "target"
        is_listing = bool({"ls", "list"} & set(args))
        args += ["--log-format", "json"] if self.callbacks else ["--quiet"] if is_listing else []
        release_duckdb()
        before = written_at(target / "run_results.json")
        process = subprocess.run(
            [default_plait(), *args], capture_output=True, text=True, timeout=300, check=False
        )
        output = process.stdout + process.stderr
        print(output)
        if stream := get_capture_stream():
            stream.write(output)
        for callback in self.callbacks:
            for event in events(process.stdout):
                callback(event)

        if process.returncode not in (0, 1):
            kind = next((kind for text, kind in EXCEPTIONS.items() if text in output), None)
            return dbtRunnerResult(False, exception=(kind or DbtRuntimeError)(output))
        result = None
        if is_listing:
            result = process.stdout.splitlines()
        elif "parse" in args:
            result = read_manifest(target)
        elif "generate" in args:
            result = CatalogArtifact.read_and_check_versions(str(target / "catalog.json"))
        elif written_at(target / "run_results.json") != before:
            result = read_run_results(target)
        return dbtRunnerResult(process.returncode == 0, result=result)
