"""What a program makes of tests/warehouses with each type of profile that plait cannot connect to.

Run as a program, it records dbt-core's answers: see scripts/record-warehouses.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from tools.project_copy import OFFLINE_ENVIRONMENT, REPOSITORY, read_yaml

FOLDER = REPOSITORY / "tests/warehouses"
TYPES = ("snowflake", "bigquery", "spark", "databricks", "trino", "redshift")
NODE_FIELDS = ("database", "schema", "alias", "relation_name")
CONFIG_FIELDS = ("database", "schema", "target_schema", "databricks_tags")
SEPARATOR = "<case>"
SET_UP = """
{{ config(file_format='delta', partition_by='day', clustered_by=['a', 'b'], buckets=4,
    location_root='/lake', tblproperties={'a': 1}, properties={'sorted_by': "array['a']"}) }}
{% set r = api.Relation.create(database, 'S', 'T', type='table') %}
{% set C = api.Column %}
{% set constrained = {'a': {'name': 'a', 'data_type': 'int', 'constraints': [
    {'type': 'not_null'}, {'type': 'unique'}, {'type': 'primary_key'}]}} %}
"""


def _expressions(kind: str, warehouse: str) -> list[str]:
    groups = read_yaml(FOLDER / "expressions.yml")[kind]
    return [
        expression
        for types, expressions in groups.items()
        if types == "all" or warehouse in types.split()
        for expression in expressions
    ]


def _compile(program: str, warehouse: str, expressions: list[str]) -> dict[str, Any]:
    with TemporaryDirectory(prefix="plait-warehouse-") as scratch:
        project = Path(shutil.copytree(FOLDER / "project", Path(scratch) / "shop"))
        prints = "".join(f"{SEPARATOR}{{{{ ({expression}) }}}}\n" for expression in expressions)
        (project / "models/probe.sql").write_text(
            f"{SET_UP}{{% if execute %}}{prints}{{% endif %}}"
        )
        subprocess.run(
            [program, "-q", "compile", "-t", warehouse, "--no-introspect", "--no-populate-cache"],
            cwd=project,
            env=os.environ | OFFLINE_ENVIRONMENT | {"DBT_PROFILES_DIR": str(project)},
            check=True,
        )
        manifest: dict[str, Any] = json.loads((project / "target/manifest.json").read_text())
    return manifest


def _bare(sql: str) -> str:
    return "".join(sql.lower().split())


def observe(program: str, warehouse: str) -> dict[str, str]:
    exact, sql = _expressions("exact", warehouse), _expressions("sql", warehouse)
    manifest = _compile(program, warehouse, exact + sql)
    printed = manifest["nodes"].pop("model.shop.probe")["compiled_code"].split(SEPARATOR)[1:]
    seen = {
        expression: _bare(text) if expression in sql else text.strip()
        for expression, text in zip(exact + sql, printed, strict=True)
    }
    seen["quoting"] = json.dumps(manifest["metadata"]["quoting"])
    for unique_id, node in sorted((manifest["nodes"] | manifest["sources"]).items()):
        seen[unique_id] = json.dumps([node.get(field) for field in NODE_FIELDS])
        seen[f"{unique_id} config"] = json.dumps([node["config"].get(key) for key in CONFIG_FIELDS])
        if node["resource_type"] in ("model", "snapshot"):
            seen[f"{unique_id} code"] = " ".join(node["compiled_code"].split())
    seen["tested column"] = next(
        node["column_name"] for node in manifest["nodes"].values() if "column_name" in node
    )
    return seen


def recorded(warehouse: str) -> dict[str, str]:
    return {
        case: text
        for case, answers in read_yaml(FOLDER / "recorded.yml").items()
        for types, text in answers.items()
        if warehouse in types.split()
    }


def record() -> None:
    types_by_text: dict[str, dict[str, list[str]]] = {}
    for warehouse in TYPES:
        for case, text in observe("dbt", warehouse).items():
            types_by_text.setdefault(case, {}).setdefault(text, []).append(warehouse)
    answers = {
        case: {" ".join(types): text for text, types in texts.items()}
        for case, texts in types_by_text.items()
    }
    heading = (
        "# What dbt-core 1.12 gives with each adapter. Written by scripts/record-warehouses.\n"
    )
    body = yaml.safe_dump(answers, sort_keys=False, width=10_000)
    (FOLDER / "recorded.yml").write_text(heading + body)


if __name__ == "__main__":
    record()
