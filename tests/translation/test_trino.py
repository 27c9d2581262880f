"""What is written for Trino, read back by the rules that documented/trino.txt tests.

`scripts/translation-check trino` runs it on Trino itself.
"""

import duckdb
import pytest

from tests.translation.test_documented import result, there_and_back, translations

TABLE = """(values
    (1, [3, null], 'nan'::double, 1.01, timestamp '2024-01-01 10:00:00'),
    (2, null, null, -1.04, null),
    (3, [], -1e0, 7.77, timestamp '2023-12-30 00:00:00.5')) v(n, a, f, d, t)"""


@pytest.mark.parametrize(
    "query",
    [
        "select n, unnest(a) as x, unnest([7, 8, 9]) + n from {} where n < 3 order by all",
        "select n, 3 in a, 4 in a from {} order by n",
        "select list_position(list(n order by n), max(n)), median(d) from {}",
        "select n, rank() over (order by f desc nulls first) from {} order by f nulls first",
        "select distinct f from {} order by f nulls first",
        "select sum(n) filter (where d > 0) over (order by n) from {} order by n",
        "select count(*) from {} where round(random() * 10) between 0 and 10",
        "select day(date '2024-01-03' - t), hour(t - date '2024-01-01') from {} order by n",
    ],
)
def test_there_and_back(query):
    sql = query.format(TABLE)
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as database:
        database.execute("set timezone = 'UTC'")
        assert result(database, there_and_back(sql, "trino")) == result(database, [sql])


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("select unnest(a), count(*) over () from {}", "beside groups or windows"),
        ("select list(n) filter (where d > 0) over () from {}", "FILTER"),
        ("select list_transform([1], lambda x: x + sum(n)) from {}", "in a lambda"),
        ("select count(distinct 1), sum(n) from {}", "DISTINCT before a constant"),
        ("select 1 not in (n, null) from {}", "constant NULL"),
        ("select n <> any (select 1) from {}", "NULL operand"),
    ],
)
def test_what_trino_would_get_wrong_is_refused(query, reason):
    [reply] = translations([query.format(TABLE)], "duckdb", "trino")
    assert reason in reply["refused"]
