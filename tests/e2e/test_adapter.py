"""What templates can do with `adapter`, relations, columns and result tables."""

import re
from pathlib import Path

import pytest

both = pytest.mark.engines("duckdb", "postgres")

SET_UP = """
{% set r = api.Relation.create(target.database, 'analytics', 't', type='table') %}
{% set bare = api.Relation.create(identifier='A"b') %}
{% do run_query("create schema analytics; create table analytics.t as select * from (values
  (1, 1.50, 'a,b'::varchar(5)), (2, null, 'c'), (2, 1234.5678, null)) v(id, amount, name)") %}
{% set t = run_query('select * from analytics.t order by id, amount') %}
{% set columns = adapter.get_columns_in_relation(r) %}
"""


def operate(project, body, code=0):
    project.write({"macros/probe.sql": "{% macro probe() %}" + body + "{% endmacro %}"})
    return project.run("--quiet run-operation probe", code=code)


def recorded_cases(engine):
    cases = {}
    for case in (Path(__file__).parent / "adapter_cases.txt").read_text().split("\n>>> ")[1:]:
        expression, printed = case.split("\n", 1)
        shared, *parts = re.split(r"^\[(duckdb|postgres)\]\n", printed, flags=re.MULTILINE)
        if expected := shared or dict(zip(parts[::2], parts[1::2], strict=True)).get(engine):
            cases[expression] = expected.strip()
    return cases


@both
def test_expressions_print_as_in_dbt(project):
    expected = recorded_cases(project.engine)
    prints = [f"{{{{ print('<case>') }}}}{{{{ print(({case}) | string) }}}}" for case in expected]
    printed = operate(project, SET_UP + "\n".join(prints)).stdout.split("<case>\n")[1:]
    assert dict(zip(expected, map(str.strip, printed), strict=True)) == expected


@both
def test_the_cache_follows_changes_with_one_listing(project):
    outcome = operate(
        project,
        SET_UP
        + """
        {% set u = r.incorporate(path={'identifier': 'u'}) %}
        {{ print(load_relation(r).type) }}
        {% do adapter.rename_relation(r, u) %}
        {{ print([load_relation(r), load_relation(u).type]) }}
        {% do adapter.drop_relation(u) %}
        {{ print(load_relation(u)) }}
        """,
    )
    assert outcome.stdout.splitlines() == ["table", "[None, 'table']", "None"]


@pytest.mark.engines("postgres")
def test_views_dropped_by_a_cascade_leave_the_cache(project):
    outcome = operate(
        project,
        SET_UP
        + """
        {% do run_query('create view analytics.v as select * from analytics.t') %}
        {{ print(adapter.get_relation(target.database, 'analytics', 'v').type) }}
        {% do adapter.drop_relation(r) %}
        {{ print(adapter.get_relation(target.database, 'analytics', 'v')) }}
        """,
    )
    assert outcome.stdout.split() == ["view", "None"]


@both
def test_a_name_that_differs_in_case_is_not_guessed(project):
    body = SET_UP + "{{ adapter.get_relation(target.database, 'analytics', 'T') }}"
    assert "approximate match" in operate(project, body, code=1).output


@both
def test_a_project_overrides_the_macro_behind_a_method(project):
    override = "{% macro get_columns_in_relation(relation) %}{{ return(['own']) }}{% endmacro %}"
    project.write({"macros/override.sql": override})
    assert operate(project, SET_UP + "{{ print(columns) }}").stdout == "['own']\n"


@both
def test_asking_about_a_missing_relation_keeps_the_transaction(project):
    operate(
        project,
        SET_UP
        + """
        {% do adapter.execute('delete from analytics.t where id = 2', auto_begin=true) %}
        {% do adapter.get_columns_in_relation(r.incorporate(path={'identifier': 'nope'})) %}
        {% do adapter.commit() %}
        """,
    )
    assert project.query("select count(*) from analytics.t") == [(1,)]


@both
def test_what_is_not_committed_is_rolled_back(project):
    operate(project, SET_UP + "{% do adapter.execute('delete from analytics.t', true) %}")
    assert project.query("select count(*) from analytics.t") == [(3,)]


@both
def test_a_node_does_not_inherit_the_session_of_another(project):
    hook = "{{ config(materialized='table', pre_hook='create temp table scratch as select 1 x') }}"
    project.set_profile(threads=1).write(
        {"models/a.sql": hook + "select * from scratch", "models/b.sql": hook + "select 2 as x"}
    )
    assert project.run("run").statuses == {"a": "success", "b": "success"}


@pytest.mark.parametrize(
    ("pattern", "formatter"),
    [("{folder}/{name}.csv", "newstyle"), ("%(folder)s/%(name)s.csv", "oldstyle"),
     ("${folder}/$name.csv", "template")],
)
def test_a_source_is_read_from_its_external_location(project, pattern, formatter):
    meta = {"external_location": pattern, "formatter": formatter, "folder": "it's"}
    source = {"name": "raw", "meta": meta, "tables": [{"name": "people"}]}
    project.write(
        {
            "it's/people.csv": "id\n7\n",
            "models/sources.yml": {"sources": [source]},
            "models/a.sql": "{{ config(materialized='table') }} from {{ source('raw', 'people') }}",
        }
    )
    project.run("run")
    assert project.rows("a") == [(7,)]
