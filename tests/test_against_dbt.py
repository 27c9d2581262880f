"""Our own projects give what dbt-core gives, and plait's artifacts fit dbt's schemas."""

import json
from contextlib import nullcontext
from pathlib import Path

import jsonschema
import pytest

from bench.generate import generate
from tools.compare.comparison import compare_recordings, record_both
from tools.compare.settings import read_settings
from tools.postgres_server import postgres_server
from tools.project_copy import REPOSITORY, default_plait

PROJECTS = [
    file.parent
    for folder in ("tests/projects", "examples")
    for file in sorted(REPOSITORY.glob(f"{folder}/*/dbt_project.yml"))
]
CASES = [
    pytest.param(project, engine, id=f"{project.name}-{engine}")
    for project in PROJECTS
    for engine in read_settings(project).engines
]


def schema_faults(folder: Path):
    # dbt's published schemas are generated from these classes.
    from dbt.artifacts.schemas.catalog import CatalogArtifact
    from dbt.artifacts.schemas.freshness import FreshnessExecutionResultArtifact
    from dbt.artifacts.schemas.manifest import WritableManifest
    from dbt.artifacts.schemas.run import RunResultsArtifact

    for name, artifact in {
        "manifest.json": WritableManifest,
        "run_results.json": RunResultsArtifact,
        "catalog.json": CatalogArtifact,
        "sources.json": FreshnessExecutionResultArtifact,
    }.items():
        validator = jsonschema.Draft202012Validator(artifact.json_schema())
        # Checking a manifest takes seconds, so only those of `parse` and the next step.
        for path in folder.glob(f"[01]/{name}" if name == "manifest.json" else f"*/{name}"):
            for error in validator.iter_errors(json.loads(path.read_text())):
                cause = jsonschema.exceptions.best_match([error])
                yield f"{path.relative_to(folder)} {cause.json_path}: {cause.message[:200]}"


def check(project, engine, scratch):
    settings = read_settings(project)
    folders = scratch / "dbt", scratch / "plait"
    with postgres_server() if engine == "postgres" else nullcontext() as server:
        record_both(project, settings, server, default_plait(), folders)
    proof = "1/run_results.json" if settings.steps[1:] else "0/manifest.json"
    assert (folders[0] / proof).exists(), "dbt-core did not run the project"
    report = compare_recordings(settings, folders)
    assert not report.found, report.text(examples=3)
    assert list(schema_faults(folders[1])) == []


@pytest.mark.parametrize(("project", "engine"), CASES)
def test_project(project, engine, tmp_path):
    check(project, engine, tmp_path)


def test_generated_project(tmp_path):
    generate(tmp_path / "project", 10)
    check(tmp_path / "project", "duckdb", tmp_path)
