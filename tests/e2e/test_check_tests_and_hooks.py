"""`check` on generic tests, unit tests and hooks. A build says which of them are mistakes."""

import pytest

from tests.e2e.analysis_results import findings

on_both = pytest.mark.engines("duckdb", "postgres")

MODELS = {
    "models/users.sql": "select 1 as id, 'ann' as name",
    "models/orders.sql": "select id as user_id, 2 as amount from {{ ref('users') }}",
    "macros/tests.sql": """
        {% test holds(model, rule) %}
          select * from {{ model }} where not ({{ rule }})
        {% endtest %}""",
}
PROPERTIES = """
    models:
      - name: orders
        data_tests:
          - holds: {arguments: {rule: user_id > 0}}
          - holds:
              arguments:
                rule: amount > 0
        columns:
          - name: user_id
            data_tests:
              - not_null:
                  config:
                    where: amount < 5
              - relationships:
                  arguments:
                    to: ref('users')
                    field: id
    unit_tests:
      - name: copies
        model: orders
        given:
          - input: ref('users')
            rows:
              - {id: 1}
              - {id: 2, NAME: bob}
        expect:
          format: csv
          rows: |
            user_id,amount
            1,2
            2,2"""


def assert_found_as_by_a_build(project, expected):
    assert findings(project) == expected
    project.run("build", code=1 if expected else 0)


@on_both
@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        ("", "", []),
        ("amount > 0", "amonut > 0", ["error unknown-column models/p.yml:7"]),
        ("amount < 5", "abs(amount, 2) < 5", ["error argument-count models/p.yml:13"]),
        ("field: id", "field: key_", ["error unknown-column models/p.yml:17"]),
        ("NAME: bob", "title: bob", ["error unknown-column models/p.yml:25"]),
        ("user_id,amount", "user_id,total", ["error unknown-column models/p.yml:28"]),
    ],
)
def test_a_mistake_in_a_test_is_placed_in_its_yaml(project, right, wrong, expected):
    project.write(MODELS | {"models/p.yml": PROPERTIES.replace(right, wrong)})
    assert_found_as_by_a_build(project, expected)


@on_both
@pytest.mark.parametrize(
    ("hooks", "expected"),
    [
        (["update {{ this }} set n = n + 1", "create index i on {{ this }} (n)", "analyze"], []),
        (["alter table {{ this }} add m int", "update {{ this }} set m = 1"], []),
        (["create table log as select 1 as z", "insert into log (z) select n from {{ this }}"], []),
        (
            ["analyze", "delete from {{ this }} where m > 1"],
            ["error unknown-column models/a.sql:3"],
        ),
        (["update {{ this }} set n = where true"], ["error syntax models/a.sql:2"]),
    ],
)
def test_a_models_hooks_are_checked_against_its_columns(project, hooks, expected):
    listed = ",\n".join(f'"{hook}"' for hook in hooks)
    config = f"{{{{ config(materialized='table', post_hook=[\n{listed}]) }}}}"
    project.write({"models/a.sql": f"{config} select 1 as n"})
    assert_found_as_by_a_build(project, expected)


def test_a_hook_of_the_run_is_placed_in_the_project_file(project):
    project.write(MODELS).configure({"on-run-end": "select nam from {{ ref('users') }}"})
    line = project.read("dbt_project.yml").count("\n")
    assert_found_as_by_a_build(project, [f"error unknown-column dbt_project.yml:{line}"])
