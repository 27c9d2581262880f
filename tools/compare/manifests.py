"""Compares two manifests, apart from times, compiled SQL and the built-in macros."""

import json
from collections.abc import Iterator
from typing import Any

from tools.compare.difference import Difference, key_differences, value_differences

BUILT_IN_PACKAGES = ("dbt", "dbt_duckdb", "dbt_postgres")
RESOURCE_SECTIONS = (
    "nodes",
    "sources",
    "macros",
    "docs",
    "exposures",
    "metrics",
    "groups",
    "selectors",
    "saved_queries",
    "semantic_models",
    "unit_tests",
    "functions",
)
EDGE_SECTIONS = ("parent_map", "child_map", "group_map")
METADATA_FIELDS = ("dbt_schema_version", "project_name", "project_id", "adapter_type", "quoting")
UNCOMPARED_FIELDS = ("created_at", "compiled_code")


def _is_built_in(unique_id: str) -> bool:
    kind, _, rest = unique_id.partition(".")
    return kind in ("macro", "doc") and rest.partition(".")[0] in BUILT_IN_PACKAGES


def _as_set(items: list[Any]) -> list[Any]:
    distinct = {json.dumps(item, sort_keys=True): item for item in items}
    return [distinct[key] for key in sorted(distinct)]


def _drop_unset(record: dict[str, Any], *names: str) -> None:
    for name in names:
        if record.get(name) in (None, []) or record[name] is False:
            record.pop(name, None)


def _fit_published_schema(fields: dict[str, Any]) -> None:
    """Drops the fields that dbt writes against its own schema, where they say nothing."""
    if fields.get("resource_type") == "macro":
        fields.pop("config", None)  # Repeats `meta` and `docs`.
    _drop_unset(fields, "overloads")
    _drop_unset(fields.get("type_params", {}), "fill_nulls_with", "join_to_timespine", "is_private")
    for dimension in fields.get("dimensions", []):
        _drop_unset(dimension, "datatype")


def _comparable(resource: dict[str, Any]) -> dict[str, Any]:
    fields = {key: value for key, value in resource.items() if key not in UNCOMPARED_FIELDS}
    _fit_published_schema(fields)
    # dbt's own order and repetition here depend on which of its two parsers read the file.
    for key in ("refs", "sources"):
        if isinstance(fields.get(key), list):
            fields[key] = _as_set(fields[key])
    # dbt puts a column's tags through a set, whose order changes from run to run.
    for column in (fields.get("columns") or {}).values():
        for owner in (column, column.get("config") or {}):
            owner.get("tags", []).sort()
    if depends_on := fields.get("depends_on"):
        fields["depends_on"] = {
            key: sorted({unique_id for unique_id in ids if not _is_built_in(unique_id)})
            for key, ids in depends_on.items()
        }
    if "extra_ctes" in fields:  # Their text is part of the compiled SQL.
        fields["extra_ctes"] = [cte["id"] for cte in fields["extra_ctes"]]
    return fields


def _section(manifest: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: item for key, item in (manifest.get(name) or {}).items() if not _is_built_in(key)}


def _resource_differences(
    kind: str, unique_id: str, dbt: dict[str, Any], plait: dict[str, Any]
) -> Iterator[Difference]:
    return value_differences(kind, unique_id, _comparable(dbt), _comparable(plait))


def _disabled(manifest: dict[str, Any]) -> dict[str, Any]:
    return {
        f"{unique_id} in {resource.get('original_file_path')}": resource
        for unique_id, resources in _section(manifest, "disabled").items()
        for resource in resources
    }


def manifest_differences(dbt: dict[str, Any], plait: dict[str, Any]) -> Iterator[Difference]:
    for field in METADATA_FIELDS:
        sides = dbt["metadata"].get(field), plait["metadata"].get(field)
        yield from value_differences("manifest metadata", field, *sides)
    sections = {name: (_section(dbt, name), _section(plait, name)) for name in RESOURCE_SECTIONS}
    sections["disabled"] = _disabled(dbt), _disabled(plait)
    for name, (of_dbt, of_plait) in sections.items():
        yield from key_differences(f"manifest {name}", of_dbt, of_plait)
        for key in sorted(of_dbt.keys() & of_plait.keys()):
            label = of_dbt[key]["resource_type"] if name == "nodes" else name
            yield from _resource_differences(f"manifest {label}", key, of_dbt[key], of_plait[key])
    for name in EDGE_SECTIONS:
        of_dbt, of_plait = _section(dbt, name), _section(plait, name)
        yield from key_differences(f"manifest {name}", of_dbt, of_plait)
        for key in sorted(of_dbt.keys() & of_plait.keys()):
            sides = " ".join(sorted(of_dbt[key])), " ".join(sorted(of_plait[key]))
            yield from value_differences(f"manifest {name}", key, *sides)
