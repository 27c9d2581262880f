"""Reading and loading seeds. No value may change on its way into a table."""

import csv
import io
import random
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

pytestmark = pytest.mark.engines("duckdb", "postgres")

TEXT = ("text", "varchar")
DOUBLE = ("double", "double precision")
TIMESTAMP = ("timestamp", "timestamp without time zone")
LONG = "12345678901234567890123"

# Each column: its cells, the start of its type on either engine, and its values if not as typed.
INFERRED = {
    "integers": (["1", " -2 ", "NULL"], "integer", [1, -2, None]),
    "round": (["1.00", "2e3", "0"], "integer", [1, 2000, 0]),
    "empty": (["", "null", ""], "integer", [None] * 3),
    "fractions": (["1", ".5", "0.10000000000000001"], DOUBLE, [1, 0.5, 0.1]),
    "infinite": (["1", "inf", "-Infinity"], DOUBLE, [1, float("inf"), float("-inf")]),
    "big": (["3000000000", "12345678901234567", "1"], "bigint", [3 * 10**9, 12345678901234567, 1]),
    "huge": ([LONG, "1", "2"], ("numeric", "decimal"), [int(LONG), 1, 2]),
    "precise": (["0." + LONG, "1", "2"], ("numeric", "decimal"), [Decimal("0." + LONG), 1, 2]),
    "zeros": (["00501", "07030", "1"], TEXT, None),
    "underscores": (["12_34", "56_78", "1"], TEXT, None),
    "commas": (["1,5", "1,234", "1"], TEXT, None),
    "percents": (["10%", "1", "2"], TEXT, None),
    "money": (["$5", "1", "2"], TEXT, None),
    "phones": (["+4420", "+4730", "1"], TEXT, None),
    "apostrophes": (["'tis", "ol'", "x"], TEXT, None),
    "escapes": (["a\\b\\N", "tab\there", ' "q" \nnext'], TEXT, None),
    "booleans": (["true", "FALSE", ""], "boolean", [True, False, None]),
    "yes_no": (["yes", "no", "NA"], TEXT, None),
    "dates": (["2024-02-29", "2024-1-5", ""], "date", [date(2024, 2, 29), date(2024, 1, 5), None]),
    "no_date": (["2023-02-29", "2024-01-01", "2024-01-02"], TEXT, None),
    "spaced": (["2016-09-01 15:01:00"] * 3, TIMESTAMP, [datetime(2016, 9, 1, 15, 1)] * 3),
    "iso": (
        ["2016-09-01T15:01:00", "2016-09-01T15:01Z", "20160901T150100.000"],
        TIMESTAMP,
        [datetime(2016, 9, 1, 15, 1)] * 3,
    ),
    "spaced_fraction": (["2016-09-01 15:01:00.000"] * 3, TEXT, None),
    "offsets": (
        ["2024-03-01T23:30:00-05:00", "2024-03-02T04:30:00Z", "2024-03-02T10:00:00+0530"],
        "timestamp with time zone",
        [datetime(2024, 3, 2, 4, 30, tzinfo=UTC)] * 3,
    ),
}

SAVED_FORMS = {
    "clean": b'id,note\n1,"two\nlines"\n2,"say ""hi"""\n',
    "bom_mixed_ends": b'\xef\xbb\xbfid,note\r\n1,"two\r\nlines"\n\r\n2,"say ""hi"""\r\n\n',
    "old_mac": b'id,note\r1,"two\rlines"\r2,"say ""hi"""',
    "spaces": b'\nid, note \n 1 , "two\nlines" \n  \n2,"say ""hi""",\n',
    "all_quoted": b'"id","note"\n"1","two\nlines"\n"2","say ""hi"""\n',
}

# The file, the line to blame and part of the cause.
UNREADABLE = {
    "semicolons": (b"id;city\n1;Oslo\n", 1, 'delimiter: ";"'),
    "quoted_tabs": (b'"id"\t"city"\n1\tOslo\n', 1, 'delimiter: "\\t"'),
    "latin1": (b"id,city\n1,Z\xfcrich\n", 2, "UTF-8"),
    "utf16": ("id\n1\n".encode("utf-16-le"), 1, "UTF-8"),
    "title": (b"Monthly export\n\nid,city\n1,Oslo\n", 3, "title"),
    "padded_title": (b"Monthly export,\n,\nid,city\n1,Oslo\n", 1, "title"),
    "long_row": (b"id,city\n1,Oslo\n2,Paris, Texas\n", 3, "3 cells"),
    "open_quote": (b'id,city\n1,"Oslo\n2,Lyon\n', 2, "never closed"),
    "inner_quote": (b'id,city\n1,"The "Big" Apple"\n', 2, "written twice"),
    "nothing": (b"", 1, "empty"),
}

# The declared type, a cell that it keeps, and one that it would change or cannot hold.
NARROWED = {
    "rounded": ("integer", "1.0", "1.6"),
    "respelt": ("integer", "007", "1_000"),
    "decimal_comma": ("numeric(10,2)", '"1,500"', '"1,5"'),
    "zero_comma": ("numeric(10,3)", "$1", '"0,500"'),
    "two_units": ("integer", "5%", "$5%"),
    "priced": ("integer", "$5.00", "$5.50"),
    "two_orders": ("date", "1/31/2026", "31/1/2026"),
    "local_time": ("date", "1/31/2026 12:00 AM", "1/31/2026 12:00 PM"),
    "no_hour": ("timestamp", "1/31/2026 1:00", "1/31/2026 25:00"),
    "overflowing": ("smallint", "1", "70000"),
    "cents": ("numeric(10,2)", "1.250", "1.255"),
    "day": ("date", "2024-01-01 00:00:00", "2024-01-01 10:30:00"),
    "unusual_day": ("date", "2024/01/01 00:00:00", "2024/01/01 10:30:00"),
    "named_zone": ("timestamp", "2024/01/01 10:30:00", "2024-01-01 10:30:00 EST"),
    "no_day": ("date", "2024-01-01", "soon"),
    "seconds": ("timestamp(0)", "2024-01-01 10:30:00", "2024-01-01 10:30:00.5"),
}


def to_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue().encode()


def test_each_column_gets_a_type_that_keeps_its_values(project):
    rows = zip(range(3), *(cells for cells, _, _ in INFERRED.values()), strict=True)
    project.write({"seeds/s.csv": to_csv([["place", *INFERRED], *rows])}).run("seed")
    types = project.columns("s")
    loaded = dict(zip(types, map(list, zip(*project.rows("s"), strict=True)), strict=True))
    for name, (cells, type_name, values) in INFERRED.items():
        assert types[name].startswith(type_name), name
        assert loaded[name] == (values or cells), name


def test_a_file_loads_the_same_however_it_was_saved(project):
    project.write({f"seeds/{name}.csv": text for name, text in SAVED_FORMS.items()}).run("seed")
    for name in SAVED_FORMS:
        assert list(project.columns(name)) == ["id", "note"], name
        assert project.rows(name) == [(1, "two\nlines"), (2, 'say "hi"')], name


def test_an_unreadable_seed_fails_alone_with_its_line_and_cause(project):
    project.write({f"seeds/{name}.csv": text for name, (text, _, _) in UNREADABLE.items()})
    results = project.write({"seeds/good.csv": "id\n1\n"}).run("seed", code=1).results
    assert list(project.relations()) == ["good"]
    for name, (_, line, cause) in UNREADABLE.items():
        assert f"seeds/{name}.csv:{line}:" in results[name]["message"]
        assert cause in results[name]["message"]


def test_a_cell_that_its_declared_type_would_change_is_refused(project):
    types = {name: {"+column_types": {"v": case[0]}} for name, case in NARROWED.items()}
    project.configure(seeds={"shop": types})
    project.write({f"seeds/{name}.csv": f"v\n{case[1]}\n" for name, case in NARROWED.items()})
    project.run("seed")
    before = {name: project.rows(name) for name in NARROWED}
    for name, (_, kept, changed) in NARROWED.items():
        project.write({f"seeds/{name}.csv": f"v\n{kept}\n{changed}\n"})
    results = project.run("seed", code=1).results
    for name, (_, _, changed) in NARROWED.items():
        cell = changed.strip('"')
        assert f"'{cell}' into column 'v'" in results[name]["message"]
        assert f"seeds/{name}.csv:3:" in results[name]["message"]
        assert project.rows(name) == before[name]


def test_declared_types_and_delimiter_apply(project):
    types = {"zip": "integer", "code": "text", "seen": "timestamp"}
    project.configure(seeds={"+delimiter": ";", "+column_types": types})
    project.write({"seeds/s.csv": "zip;code;seen\n00501;1.50;2024-03-01T23:30:00-05:00\n"})
    project.run("seed")
    assert project.rows("s") == [(501, "1.50", datetime(2024, 3, 2, 4, 30))]


@pytest.mark.parametrize("declared", ["numeric(12,2)", "float8"])
def test_a_declared_number_may_have_separators_and_a_unit(project, declared):
    cells = ["-$1,234,567", "$-2", "5 €", "£7.25", "10%", "1,200.50"]
    project.configure(seeds={"+column_types": {"v": declared}})
    project.write({"seeds/s.csv": to_csv([[cell] for cell in ["v", *cells]])}).run("seed")
    assert [v for (v,) in project.rows("s")] == [-1234567, -2, 5, 7.25, 10, 1200.5]


def test_declared_dates_are_read_in_the_one_order_that_fits(project):
    types = dict.fromkeys(["us", "eu", "short", "same"], "date") | {"seen": "timestamp"}
    project.configure(seeds={"+column_types": types})
    text = """
        us,eu,short,same,seen
        2/1/2026,01.02.2026,2/1/26,1/1/2026,2-1-2026 12:05 AM
        1/31/2026,31.01.2026,1/31/26,2026-01-31,1-31-2026 9:30:15 pm
    """
    project.write({"seeds/s.csv": text}).run("seed")
    assert project.rows("s") == [
        (*[date(2026, 1, 31)] * 4, datetime(2026, 1, 31, 21, 30, 15)),
        (*[date(2026, 2, 1)] * 3, date(2026, 1, 1), datetime(2026, 2, 1, 0, 5)),
    ]


@pytest.mark.parametrize("cell", ["1/2/2026", "1/2/26"])
def test_the_order_of_day_and_month_is_never_guessed(project, cell):
    project.configure(seeds={"+column_types": {"v": "date"}})
    project.write({"seeds/s.csv": f"v\n{cell}\n"})
    if project.engine == "postgres":
        project.run("seed")
        assert project.rows("s") == project.query(f"select date '{cell}'")
    else:
        message = project.run("seed", code=1).results["s"]["message"]
        assert "seeds/s.csv:2:" in message
        assert "which the month" in message


def test_a_declared_column_that_the_file_lacks_is_named(project):
    project.configure(seeds={"+column_types": {"zip": "text"}})
    output = project.write({"seeds/s.csv": "Zip\n501\n"}).run("seed").output
    assert "Did you mean 'Zip'?" in output
    assert project.rows("s") == [(501,)]


def test_a_second_seed_equals_a_first(project):
    project.write({"seeds/s.csv": "price\n10\n"}).run("seed")
    project.write({"seeds/s.csv": "price\n10.75\n"}).run("seed")
    assert project.rows("s") == [(10.75,)]


def test_blank_and_repeated_names_and_short_rows_are_as_in_dbt(project):
    project.write({"seeds/s.csv": ",x,x\n1,2,3\n4\n", "seeds/header_only.csv": "id\n"}).run("seed")
    assert list(project.columns("s")) == ["a", "x", "x_2"]
    assert project.rows("s") == [(1, 2, 3), (4, None, None)]
    assert project.rows("header_only") == []


def test_a_project_may_load_rows_with_bindings(project):
    macro = """
        {% macro load_csv_rows(model, agate_table) %}
          {% for row in agate_table.rows %}
            {% do adapter.add_query('insert into ' ~ this ~ ' values (' ~
                 ([get_binding_char()] * row | length) | join(', ') ~ ')', bindings=row | list) %}
          {% endfor %}
        {% endmacro %}"""
    project.write({"macros/m.sql": macro, "seeds/s.csv": "a,b,c,d\n-1.5,it's 5%?\\,2024-01-31,\n"})
    project.run("seed")
    assert project.rows("s") == [(-1.5, "it's 5%?\\", date(2024, 1, 31), None)]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_text_that_a_csv_writer_saves_comes_back(project, quoting):
    choose = random.Random(quoting)
    pieces = [*"ab,;'\"\\\t\n %?é字", '""', "\\N", "\\."]

    def cell():
        return "".join(choose.choices(pieces, k=choose.randrange(12))) + "x"

    rows = [(place, cell(), cell()) for place in range(3000)]
    project.write({"seeds/s.csv": to_csv([("place", "a", "b"), *rows], quoting=quoting)})
    project.run("seed")
    assert project.rows("s") == rows
