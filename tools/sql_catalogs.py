"""Writes dialects/*_engine.txt from the functions and operators that the live engines list.

Run `python -m tools.sql_catalogs`. What an engine's list does not tell is in dialects/NAME.txt.
"""

import functools
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import duckdb

from tools.postgres_server import postgres_server

FOLDER = Path(__file__).parent.parent / "dialects"

# (section, name, what follows the name)
Line = tuple[str, str, str]

DUCKDB_TYPES = {
    "BOOLEAN": "bool", "TINYINT": "i8", "SMALLINT": "i16", "INTEGER": "i32", "BIGINT": "i64",
    "HUGEINT": "i128", "UTINYINT": "u8", "USMALLINT": "u16", "UINTEGER": "u32", "UBIGINT": "u64",
    "UHUGEINT": "u128", "FLOAT": "f32", "DOUBLE": "f64", "DECIMAL": "decimal", "VARCHAR": "text",
    "BLOB": "binary", "BIT": "bit", "DATE": "date", "TIME": "time", "TIMESTAMP": "timestamp",
    "TIME WITH TIME ZONE": "timetz", "TIMESTAMP WITH TIME ZONE": "timestamptz",
    "TIMESTAMP_S": "timestamp(0)", "TIMESTAMP_MS": "timestamp(3)", "TIMESTAMP_NS": "timestamp(9)",
    "INTERVAL": "interval", "UUID": "uuid", "JSON": "json", "VARIANT": "variant", "T": "T",
    "K": "K", "V": "V", "MAP(K, V)": "map<K,V>", "LAMBDA": "lambda", "LIST": "any[]",
    'STRUCT("key" K, "value" V)': "struct<key:K,value:V>", "BIGNUM": "'BIGNUM'",
    "GEOMETRY": "'GEOMETRY'", "TIME_NS": "'TIME_NS'", "TIMESTAMPTZ_NS": "'TIMESTAMPTZ_NS'",
}  # fmt: skip

# Those that only its own tables have.
DUCKDB_COLUMN_TYPES = {
    '"NULL"': "null",
    "MAP(VARCHAR, VARCHAR)": "map<text,text>",
    'STRUCT("name" VARCHAR, "type" VARCHAR)[]': "struct<name:text,type:text>[]",
}

# DuckDB settles these results as it binds a call.
DUCKDB_DECIMAL_RESULTS = {
    "@add": "+ - add subtract", "@multiply": "* multiply", "@modulo": "% mod", "@sum": "sum",
    "@round": "round round_even roundbankers trunc floor ceil ceiling", "f64": "avg mean",
    "$1": "abs @ first last any_value arbitrary approx_quantile reservoir_quantile mad",
}  # fmt: skip

DUCKDB_PATH_FUNCTIONS = "->>|json_(extract|value|keys|type|array_length|exists)"

POSTGRES_TYPES = {
    "bool": "bool", "int2": "i16", "int4": "i32", "int8": "i64", "numeric": "decimal",
    "float4": "f32", "float8": "f64", "text": "text", "varchar": "varchar", "bpchar": "char",
    "bytea": "binary", "date": "date", "time": "time", "timetz": "timetz", "bit": "bit",
    "timestamp": "timestamp", "timestamptz": "timestamptz", "interval": "interval",
    "uuid": "uuid", "json": "json", "jsonb": "jsonb", "any": "any", "anyelement": "T",
    "anynonarray": "any", "anycompatible": "T", "anyarray": "T[]", "anycompatiblearray": "T[]",
}  # fmt: skip

POSTGRES_FUNCTIONS = """
select p.proname, p.prokind, p.proargtypes::oid[], p.provariadic, p.pronargdefaults, p.prorettype,
       p.proretset, p.provolatile = 'v' or (p.provolatile = 's' and p.pronargs = 0),
       (select array_agg(array[name, type::text] order by place)
        from unnest(p.proargnames, p.proallargtypes, p.proargmodes)
             with ordinality as a(name, type, mode, place) where mode = 'o')
from pg_proc p
where p.pronamespace = 'pg_catalog'::regnamespace and p.prokind <> 'p'
  and coalesce(obj_description(p.oid, 'pg_proc'), '')
      !~ '^(implementation of|I/O|aggregate .* function)'
  and p.proname !~ '^(pg_stat|binary_upgrade|_pg|RI_|bt(?!rim)|hash(?!text))'
order by 1, p.oid
"""


def duckdb_type(name: str | None, otherwise: str) -> str:
    if name is not None and name.endswith("[]"):
        element = duckdb_type(name[:-2], otherwise)
        return element if element == "unknown" else element + "[]"
    return DUCKDB_TYPES.get(name or "", otherwise)


def duckdb_result(name: str, declared: str | None, parameters: list[str]) -> str:
    if declared == "DECIMAL":
        rules = (rule for rule, names in DUCKDB_DECIMAL_RESULTS.items() if name in names.split())
        rule = next(rules, "unknown")
        return "$1" if rule == "@add" and len(parameters) == 1 else rule
    return "unknown" if "DECIMAL" in (declared or "") else duckdb_type(declared, "unknown")


def duckdb_columns(connection: duckdb.DuckDBPyConnection, table: str) -> str:
    try:
        columns = connection.sql(f"describe from {table}").fetchall()
    except duckdb.Error:
        return "unknown"
    fields = (
        f"'{name}':{DUCKDB_COLUMN_TYPES.get(kind) or duckdb_type(kind, 'unknown')}"
        for name, kind, *_ in columns
    )
    return f"struct<{','.join(fields)}>"


def required_count(connection: duckdb.DuckDBPyConnection, name: str, count: int) -> int:
    """The list does not show defaults, so DuckDB is asked about shorter calls."""
    while count > 1:
        try:
            connection.sql(f'describe select "{name}"({", ".join(["null"] * (count - 1))})')
        except duckdb.Error as error:
            if re.search("No function matches|does not support|Parser Error", str(error)):
                break
        count -= 1
    return count


def duckdb_lines(connection: duckdb.DuckDBPyConnection) -> Iterable[Line]:
    rows = connection.sql(
        "select function_name, function_type, parameter_types, varargs, return_type, stability,"
        " len(parameter_types) = min(len(parameter_types)) over (partition by function_name)"
        " from duckdb_functions() where function_type <> 'pragma'"
        " and not starts_with(function_name, '__internal') order by all"
    ).fetchall()
    required = functools.cache(functools.partial(required_count, connection))
    for name, kind, parameters, varargs, result, stability, is_shortest in rows:
        if kind.startswith("table"):
            call = "sniff_csv('')" if name == "sniff_csv" else f"{name}()"
            is_fixed = re.match("duckdb_|pragma_|icu_|pg_|sniff_", name)
            yield (
                "table",
                name,
                f"(any...) {duckdb_columns(connection, call) if is_fixed else 'unknown'}",
            )
            continue
        least = (
            required(name, len(parameters)) if is_shortest and kind != "window" else len(parameters)
        )
        listed = [
            duckdb_type(each, "any") + "?" * (i >= least) for i, each in enumerate(parameters)
        ]
        listed += [duckdb_type(varargs, "any") + "..."] if varargs else []
        flags = " path" if re.match(DUCKDB_PATH_FUNCTIONS, name) and listed[1:] == ["text"] else ""
        # DuckDB gives one mark to what reads the clock, and to what only reads the session's zone.
        reads_zone = name != "age" and re.search("TIME ZONE|TIMESTAMPTZ", str(parameters))
        changes = stability == "VOLATILE" or (
            stability == "CONSISTENT_WITHIN_QUERY" and not reads_zone
        )
        flags += " volatile" if changes else ""
        signature = f"({', '.join(listed)}) {duckdb_result(name, result, parameters)}{flags}"
        yield ("scalar" if kind == "macro" else kind), name, signature
    views = "select distinct schema_name, view_name from duckdb_views() where internal order by all"
    for schema, name in connection.sql(views).fetchall():
        columns = f"() {duckdb_columns(connection, f'{schema}.{name}')}"
        yield "views", f"{schema}.{name}", columns
        if schema != "information_schema":
            yield "views", name, columns


def postgres_lines() -> tuple[str, list[Line]]:
    with postgres_server() as server:
        version = server.query("postgres", "show server_version")[0][0].split(".")[0]
        types = server.query("postgres", "select oid, typname, format_type(oid, null) from pg_type")
        functions = server.query("postgres", POSTGRES_FUNCTIONS)
        operators = server.query(
            "postgres",
            "select oprname, oprleft, oprright, oprresult from pg_operator"
            " where oprname not in ('=', '<>', '<', '>', '<=', '>=') order by 1, oid",
        )
    names = {oid: (name, shown) for oid, name, shown in types}

    def spell(oid: int, is_parameter: bool = False) -> str:
        name, shown = names[oid]
        if name in POSTGRES_TYPES:
            return POSTGRES_TYPES[name]
        if name[1:] in POSTGRES_TYPES:
            return POSTGRES_TYPES[name[1:]] + "[]"
        if is_parameter and re.match("name$|oid$|reg|record|char$|cstring", name):
            return "any"
        return "unknown" if not is_parameter and re.match("any|record", name) else f"'{shown}'"

    lines: list[Line] = []
    for name, kind, parameters, variadic, defaults, result, is_set, changes, outputs in functions:
        oids = [int(oid) for oid in re.findall(r"\d+", str(parameters).split("=")[-1])]
        if any(
            re.search("internal|trigger|handler|^cstring", names[o][0]) for o in [*oids, result]
        ):
            continue
        listed = [spell(oid, kind == "f") for oid in oids]
        for index in range(len(listed) - defaults, len(listed)):
            listed[index] += "?"
        if variadic:
            listed[-1] = spell(variadic, True) + "..."
        fields = ",".join(f"{field}:{spell(int(oid))}" for field, oid in outputs or [])
        shown = f"struct<{fields}>" if len(outputs or []) > 1 else spell(result)
        flags = (" set" if is_set else "") + (" volatile" if changes else "")
        section = {"f": "scalar", "a": "aggregate", "w": "window"}[kind]
        lines.append((section, name, f"({', '.join(listed)}) {shown}{flags}"))
        if len(outputs or []) == 1:
            lines.append(("table", name, f"({', '.join(listed)}) struct<{fields}>"))
    for name, left, right, result in operators:
        listed = [spell(oid) for oid in (left, right) if oid]
        lines.append(("scalar", name, f"({', '.join(listed)}) {spell(result)}"))
    return version, lines


def catalog_text(origin: str, lines: Iterable[Line]) -> str:
    sections: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for section, name, signature in dict.fromkeys(lines):
        sections[section][signature].append(name)
    text = f"-- Written by tools/sql_catalogs.py from {origin}.\n"
    for section, signatures in sorted(sections.items()):
        text += f"\n[{section}]\n"
        for signature, names in sorted(signatures.items()):
            rows = textwrap.wrap(" ".join(names), 100, break_on_hyphens=False)
            text += "".join(f"{row}{signature}\n" for row in rows)
    return text


def main() -> None:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    keywords = connection.sql("select keyword_name from duckdb_keywords() order by 1").fetchall()
    text = catalog_text(f"DuckDB {duckdb.__version__}", duckdb_lines(connection))
    text += "\n[keywords]\n" + textwrap.fill(" ".join(word for (word,) in keywords), 110) + "\n"
    (FOLDER / "duckdb_engine.txt").write_text(text)
    version, lines = postgres_lines()
    (FOLDER / "postgres_engine.txt").write_text(catalog_text(f"PostgreSQL {version}", lines))


if __name__ == "__main__":
    main()
