"""Every dialect, without its engine."""

import random
import re

import pytest

from tests.sql.sql_driver import FOLDER, analyze, analyze_each, errors, read_lines

ARRAYS = {
    "duckdb": "text[]",
    "postgres": "text[]",
    "snowflake": "array",
    "bigquery": "array<string>",
    "spark": "array<string>",
    "databricks": "array<string>",
    "trino": "array(varchar)",
    "redshift": "super",
}
CASES = [line.split(" | ") for line in read_lines("dialect_cases.txt")]


def tables_of(dialect):
    text = "text" if dialect == "postgres" else "string"
    types = ["int", text, "date", "decimal(10,2)", ARRAYS[dialect]]
    names = ["id", "name", "d", "amount", "tags"]
    names = [name.upper() for name in names] if dialect == "snowflake" else names
    return {"t": list(zip(names, types, strict=True)), "src": [("*", "")]}


def answer_to(sql, dialect="duckdb"):
    return analyze_each(dialect, tables_of(dialect), [sql])[0]


@pytest.mark.parametrize(("dialect", "sql", "expected"), CASES)
def test_case(dialect, sql, expected):
    answer = answer_to(sql, dialect)
    found = [f"!{problem['code']}" for problem in answer["problems"]] or [
        f"{column['name']} {column['type'] or '?'}" for column in answer["columns"]
    ] + ["*"] * answer["open"]
    assert ", ".join(found) == expected


def test_lineage_tells_copies_transforms_and_filters_apart():
    answer = answer_to(
        "with a as (select *, amount * 2 as twice from t where d > '2024-01-01'),"
        " b as (select * from src)"
        " select a.name, twice, b.extra, (select max(x) from src where y = 1) as most"
        " from a join b on b.key = a.id"
    )
    assert [sorted(map(tuple, column["lineage"])) for column in answer["columns"]] == [
        [("t.name", "copy")],
        [("t.amount", "transform")],
        [("src.extra", "copy")],
        [("src.x", "transform"), ("src.y", "filter")],
    ]
    assert sorted(answer["filters"]) == ["src.key", "t.d", "t.id"]
    assert [name for name, _ in answer["ctes"]] == ["a", "b"]
    assert answer["ctes"][1][1] == "select * from src"


def test_lineage_through_the_unknown_is_incomplete():
    answer = answer_to("select id, either from t, src, src as again")
    assert [column["complete"] for column in answer["columns"]] == [True, False]


def test_the_clock_and_chance_are_volatile():
    queries = ["select now()", "select current_date", "select random()", "select id from t"]
    assert [answer_to(sql)["volatile"] for sql in queries] == [True, True, True, False]


def test_a_slip_gets_a_suggestion():
    assert errors(answer_to("select amuont from t"))[0]["message"].endswith("mean 'amount'?")


def test_an_error_hides_no_other():
    answer = answer_to(
        "with a as (select 1 + from t), b as (select nope from t) select * from a, b; select ) ;"
        " select nmae from t"
    )
    assert [error["text"] for error in errors(answer)] == ["from", "nope", ")", "nmae"]


def test_duckdb_only_warns_of_a_cte_that_nothing_reads():
    answer = answer_to("with a as (select nope from t), b as (from a) select 1")
    assert [problem["error"] for problem in answer["problems"]] == [False]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("(", ")"),
        ("(select ", ")"),
        ("f(", ")"),
        ("not ", ""),
        ("[", "]"),
        ("case when ", " then 1 end"),
    ],
)
def test_deep_nesting_is_refused(opening, closing):
    answer = answer_to(f"select {opening * 20_000}1{closing * 20_000}")
    assert "too-large" in [error["code"] for error in errors(answer)]


@pytest.mark.parametrize(
    "sql",
    [
        "select id" + " + 1" * 50_000 + " from t group by id",
        "select id" + "::int" * 50_000 + " from t",
        "select 1" + " union all select 1" * 20_000,
        "select 1" + " union select 1 except select 1" * 10_000,
        "select 1 from t where id = 0" + " or id = 1" * 50_000,
        "with c0 as (from t)"
        + "".join(f", c{i + 1} as (select *, * from c{i})" for i in range(40))
        + " from c40",
        "with c0 as (select 1 as s)"
        + "".join(f", c{i + 1} as (select {{'a': s, 'b': s}} as s from c{i})" for i in range(40))
        + " from c40",
    ],
    ids=range(7),
)
def test_long_queries_are_no_error(sql):
    assert answer_to(sql)["problems"] == []


@pytest.mark.parametrize("dialect", ARRAYS)
def test_any_input_finishes(dialect):
    chance = random.Random(dialect)
    samples = [sql for _, sql, _ in CASES]
    samples += [
        sql for path in sorted(FOLDER.glob("queries*.txt")) for sql in read_lines(path.name)
    ]
    samples = [re.findall(r"\w+|\S", sql) for sql in samples]
    cases = []
    for _ in range(1500):
        words = list(chance.choice(samples))
        for _ in range(chance.randint(1, 3)):
            other = chance.choice(samples)
            start, at = chance.randrange(len(other)), chance.randrange(len(words) + 1)
            words[at : at + chance.randint(0, 3)] = other[start : start + chance.randint(0, 4)]
        cases.append({"dialect": dialect, "sql": " ".join(words)})
    cases[0]["tables"] = tables_of(dialect) | {"orders": [("id", "int")], "customers": []}
    answers = analyze(cases)
    assert len(answers) == len(cases)
    assert all(answer["parsed"] or errors(answer) for answer in answers)


def test_every_code_is_documented_and_has_a_case():
    root = FOLDER.parents[1]
    source = "".join(path.read_text() for path in (root / "src/sql").rglob("*.cc"))
    codes = set(re.findall(r'(?:error|stop)\(\s*"([a-z-]+)"|kError,\s*"([a-z-]+)"', source))
    cases = "".join(
        path.read_text() for path in [*FOLDER.glob("*.txt"), FOLDER / "test_dialects.py"]
    )
    manual = (root / "docs/sql.md").read_text()
    assert len(codes) > 10
    assert [
        code for code in map("".join, codes) if f"`{code}`" not in manual or code not in cases
    ] == []
