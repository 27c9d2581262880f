"""What the key and type checks add to a run, in CPU time: `python -m bench.checks PLAIT`.

Each model is built, then run again with as many rows: half have known keys, and a fifth of those
have changed. The project wraps the checking macros to print a line before and after each, at which
the CPU time of plait and of the server is read, so both figures come from the same run.
"""

import argparse
import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from tools.postgres_server import postgres_server
from tools.project_copy import NO_EXTENSION_DOWNLOADS, OFFLINE_ENVIRONMENT

TIMER = """
{% macro NAME() %}
  {% do print('check begins') %}
  {% set outcome = dbt.NAME(*varargs, **kwargs) %}
  {% do print('check ends') %}
  {{ return(outcome) }}
{% endmacro %}
"""
CHECKS = ["plait_faulty_keys", "plait_make_room", "plait_key_comparisons"]
# `amount` is an integer at first, and later a decimal whose values are all whole.
QUERY = """
select id, id % 1000 as part, md5(cast(id as text)) as name,
  cast(id % 977 as {{ 'numeric(12,2)' if var('run') and RETYPE else 'integer' }}) as amount,
  timestamp '2024-01-01' + cast(id % 5 = 0 as int) * interval '{{ var('run') }} day' as stamp
from generate_series({{ var('first') }}, {{ var('first') + var('rows') - 1 }}) as ids (id)
"""
CASES = {
    "merge": "materialized='incremental', incremental_strategy='merge', unique_key='id'",
    "text": "materialized='incremental', incremental_strategy='merge', unique_key=['name', 'part']",
    "composite": "materialized='incremental', unique_key=['id', 'part']",
    "retyped": "materialized='incremental'",
    "snapshot": "strategy='timestamp', updated_at='stamp', unique_key='id'",
}


def write_project(folder: Path, case: str, output: dict[str, Any]) -> None:
    sql = f"{{{{ config({CASES[case]}) }}}}" + QUERY.replace("RETYPE", str(case == "retyped"))
    profile = {"target": "dev", "outputs": {"dev": output | {"schema": case + "_case"}}}
    files = {
        "dbt_project.yml": "name: checks\nprofile: checks\n",
        "profiles.yml": yaml.safe_dump({"checks": profile}),
        "macros/timers.sql": "".join(TIMER.replace("NAME", name) for name in CHECKS),
    }
    if case == "snapshot":
        files["snapshots/a.sql"] = "{% snapshot a %}" + sql + "{% endsnapshot %}"
    else:
        files["models/a.sql"] = sql
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def cpu_seconds(pid: int) -> float:
    """Of a process and all below it, ended or not."""
    with suppress(FileNotFoundError, ProcessLookupError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        return own + sum(cpu_seconds(int(child)) for child in children)
    return 0


def time_build(command: list[str], folder: Path, servers: list[int]) -> tuple[float, float]:
    """The CPU seconds of the node without its checks, and of the checks."""
    marks = {"START": (-1, 0), " OK ": (1, 0), "check begins": (1, -1), "check ends": (-1, 1)}
    rest = checks = 0.0
    environment = os.environ | OFFLINE_ENVIRONMENT
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        for line in process.stdout or []:
            for mark, (to_rest, to_checks) in marks.items():
                if mark in line:
                    used = sum(map(cpu_seconds, [process.pid, *servers]))
                    rest, checks = rest + to_rest * used, checks + to_checks * used
    if process.returncode:
        raise SystemExit((folder / "logs/dbt.log").read_text()[-2000:])
    return rest, checks


def measure(
    options: argparse.Namespace, case: str, output: dict[str, Any], servers: list[int]
) -> None:
    with TemporaryDirectory() as name:
        write_project(Path(name), case, output)
        for run in range(2):
            given = {"run": run, "rows": options.rows, "first": 1 + run * options.rows // 2}
            command = [str(options.plait.absolute()), "build", "--vars", json.dumps(given)]
            rest, checks = time_build(command, Path(name), servers)
            if run or case == "snapshot":
                label = f"{output['type']} {case}, run {run + 1}"
                print(f"{label}: {rest:.2f} s + {checks:.2f} s ({checks / rest:.0%})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plait", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--engines", nargs="+", default=["duckdb", "postgres"])
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    options = parser.parse_args()
    duckdb = {"type": "duckdb", "path": "checks.duckdb", "config_options": NO_EXTENSION_DOWNLOADS}
    for case in options.cases if "duckdb" in options.engines else []:
        measure(options, case, duckdb, [])
    if "postgres" not in options.engines:
        return
    os.environ.pop("PLAIT_TEST_PG_PORT", None)  # A shared server's CPU time is not ours alone.
    with postgres_server(durable=True) as server:
        [(pid_file,)] = server.query("postgres", "select pg_read_file('postmaster.pid')")
        for case in options.cases:
            with server.scratch_database() as database:
                measure(options, case, server.profile(database), [int(pid_file.split()[0])])


if __name__ == "__main__":
    main()
