"""A second `seed` gives what a first would."""

import pytest

pytestmark = pytest.mark.engines("duckdb", "postgres")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("price\n10\n", "price\n10.75\n"),
        ("price\n10.75\n", "price\n10\n"),
        ("day\n2024-01-01\n", "day\n2024-01-01T10:00:00\n"),
        ("zip\n12345\n", "zip\n00501\n"),
        ("a,b\n1,2\n", "b,a\n3,4\n"),
        ("a,b\n1,2\n", "a,c,d\n1,2,3\n"),
        ("a\n1\n", "a\n"),
    ],
)
def test_a_reload_equals_a_first_load(project, first, second):
    project.write({"seeds/again.csv": first}).run("seed")
    project.write({"seeds/again.csv": second, "seeds/fresh.csv": second}).run("seed")
    assert list(project.columns("again").items()) == list(project.columns("fresh").items())
    assert project.rows("again") == project.rows("fresh")


def test_a_changed_column_type_applies_at_once(project):
    project.write({"seeds/s.csv": "price\n1.5\n"})
    for scale in [1, 3]:
        project.configure(seeds={"+column_types": {"price": f"numeric(9,{scale})"}}).run("seed")
    assert project.query("select cast(price as text) from analytics.s") == [("1.500",)]


def test_an_unchanged_table_is_kept_with_what_was_added_to_it(project):
    project.write({"seeds/s.csv": "id\n1\n"}).run("seed")
    project.query("create unique index by_hand on analytics.s (id)")
    project.write({"seeds/s.csv": "id\n1\n2\n"}).run("seed")
    project.write({"seeds/s.csv": "id\n3\n3\n"}).run("seed", code=1)
    assert project.rows("s") == [(1,), (2,)]


@pytest.mark.parametrize("flags", ["", "--full-refresh"])
def test_a_failed_reload_keeps_the_old_rows(project, flags):
    project.write({"seeds/s.csv": "id\n1\n"}).run("seed")
    project.configure(seeds={"+column_types": {"id": "integer"}})
    project.write({"seeds/s.csv": "id,more\n1.6,x\n"}).run(f"seed {flags}", code=1)
    assert project.rows("s") == [(1,)]
