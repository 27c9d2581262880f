"""Reads DuckDB's structs and maps out of the jsonb in which PostgreSQL holds them."""

import re

import duckdb

from tests.translation.engines.duck import DuckDB
from tests.translation.values import Tagged, read, sort_key

NESTED = re.compile(r"(STRUCT|TUPLE|MAP)\(")


def restored(answer, duckdb_types):
    if answer.error or not any(NESTED.match(name) for name in duckdb_types):
        return answer
    types = [duckdb.sqltype(name) if NESTED.match(name) else None for name in duckdb_types]
    rows = [
        tuple(value_of(each, of) if of else each for each, of in zip(row, types, strict=True))
        for row in answer.rows
    ]
    return answer._replace(rows=rows)


def value_of(raw, of):
    raw = raw.value if isinstance(raw, Tagged) else raw
    if raw is None:
        return None
    if of.id == "list":
        return [value_of(each, of.children[0][1]) for each in raw]
    if of.id == "map":
        entries = [fields_of(each.value, of.children) for each in raw]
        return Tagged("map", sorted(entries, key=sort_key))
    if of.id in ("struct", "tuple"):
        return fields_of(
            raw, of.children if of.id == "struct" else [("", t) for _, t in of.children]
        )
    return read(raw, DuckDB.shape(of), lambda text: bytes.fromhex(text[2:]))


def fields_of(raw, fields):
    assert len(raw) == len(fields), raw
    return tuple(value_of(raw[name or f"f{at}"], of) for at, (name, of) in enumerate(fields, 1))
