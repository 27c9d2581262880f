"""What the key and type checks add to a run: `python -m bench.checks PLAIT [ROWS]`.

Each model is built, then run again with as many rows, all of known keys; a tenth have changed.
The project wraps the checking macros to time them, so both figures come from the same run.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from tools.postgres_server import postgres_server
from tools.project_copy import NO_EXTENSION_DOWNLOADS, OFFLINE_ENVIRONMENT

TIMER = """
{% macro NAME() %}
  {% set began = modules.datetime.datetime.now() %}
  {% set outcome = dbt.NAME(*varargs, **kwargs) %}
  {% do print('checked in ' ~ (modules.datetime.datetime.now() - began).total_seconds()) %}
  {{ return(outcome) }}
{% endmacro %}
"""
CHECKS = ["plait_faulty_keys", "plait_make_room", "plait_key_comparisons"]
# `amount` is an integer at first, and later a decimal whose values are all whole.
QUERY = """
select id, id % 1000 as part, md5(cast(id as text)) as name,
  cast(id % 977 as {{ 'numeric(12,2)' if var('run') and RETYPE else 'integer' }}) as amount,
  timestamp '2024-01-01' + (case id % 10 when 0 then {{ var('run') }} else 0 end) * interval '1 day' as stamp
from generate_series(1, {{ var('rows') }}) as ids (id)
"""
CASES = {
    "merge": "materialized='incremental', incremental_strategy='merge', unique_key='id'",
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


def measure(plait: Path, rows: int, case: str, output: dict[str, Any]) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_project(folder, case, output)
        for run in range(2):
            printed = subprocess.check_output(
                [plait, "build", "--vars", json.dumps({"run": run, "rows": rows})],
                cwd=folder,
                env=os.environ | OFFLINE_ENVIRONMENT,
                text=True,
            )
            checks = sum(map(float, re.findall(r"checked in (\S+)", printed)))
            [result] = json.loads((folder / "target/run_results.json").read_text())["results"]
            rest = result["execution_time"] - checks
            if checks:
                label = f"{output['type']} {case}, run {run + 1}"
                print(f"{label}: {rest:.2f} s + {checks:.2f} s ({checks / rest:.0%})", flush=True)


def main(plait: str, rows: str = "10000000") -> None:
    program = Path(plait).absolute()
    duckdb = {"type": "duckdb", "path": "checks.duckdb", "config_options": NO_EXTENSION_DOWNLOADS}
    for case in CASES:
        measure(program, int(rows), case, duckdb)
    with postgres_server(durable=True) as server:
        for case in CASES:
            with server.scratch_database() as database:
                measure(program, int(rows), case, server.profile(database))


if __name__ == "__main__":
    main(*sys.argv[1:])
