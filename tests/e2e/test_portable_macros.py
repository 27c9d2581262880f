"""The cross-database macros give dbt's values and types."""

from pathlib import Path

import pytest
import yaml

from tests.e2e.model_files import model

CASES = yaml.safe_load(Path(__file__).with_name("portable_macros.yml").read_text(encoding="utf-8"))


@pytest.mark.engines("duckdb", "postgres")
def test_values_and_types(project):
    selected = ",\n".join(f"({case['sql']}) as c{n}" for n, case in enumerate(CASES))
    project.write({"models/a.sql": model(f"select {selected}", materialized="table")}).run("run")
    types = project.columns("a")
    as_text = ", ".join(f"cast({name} as text)" for name in types)
    [texts] = project.query(f"select {as_text} from analytics.a")
    found = zip(CASES, types.values(), texts, strict=True)
    assert {case["sql"]: [kind, text] for case, kind, text in found} == {
        case["sql"]: case[project.engine] for case in CASES
    }
