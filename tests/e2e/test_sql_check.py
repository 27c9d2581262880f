"""`plait sql check`, which needs no project."""

import json
import subprocess

import pytest

from tools.project_copy import default_plait


@pytest.fixture
def check(tmp_path):
    def run(*arguments, stdin=b""):
        command = [default_plait(), "sql", "check", *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path, timeout=60)

    return run


def test_columns_of_standard_input(check, tmp_path):
    sql = b"create table t (n int); select n / 2 as half, other from t, elsewhere"
    done = check("--dialect", "postgres", "--output", "json", "-", stdin=sql)
    assert done.returncode == 0
    assert json.loads(done.stdout) == {
        "diagnostics": [],
        "columns": [{"name": "half", "type": "integer"}, {"name": "other", "type": None}],
        "open": False,
    }
    assert list(tmp_path.iterdir()) == []


def test_a_mistake_in_a_file_as_windows_saves_it(check, tmp_path):
    sql = "\ufeffwith t as (select 1 as amount)\r\nselect 'é', amuont from t\r\n"
    (tmp_path / "q.sql").write_bytes(sql.encode())
    done = check("--dialect", "duckdb", "q.sql", "--output", "json")
    assert done.returncode == 1
    [found] = json.loads(done.stdout)["diagnostics"]
    assert [found[key] for key in ("severity", "code", "file", "line", "column")] == [
        "error", "unknown-column", "q.sql", 2, 13,
    ]  # fmt: skip
    shown = check("--dialect", "duckdb", "q.sql").stdout.decode()
    assert "Did you mean 'amount'?" in shown
    assert "q.sql:2:13" in shown


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["-"], b"", "--dialect"),
        (["--dialect", "oracle", "-"], b"", "oracle"),
        (["--dialect", "trino"], b"", "Name a file"),
        (["--dialect", "trino", "missing.sql"], b"", "missing.sql"),
        (["--dialect", "trino", "-"], "select 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_request_that_cannot_start(check, arguments, stdin, cause):
    done = check(*arguments, stdin=stdin)
    assert done.returncode == 2
    assert cause in (done.stdout + done.stderr).decode()
