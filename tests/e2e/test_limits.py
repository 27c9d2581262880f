"""Inputs that would never end are refused quickly, and slips are pointed out."""

import pytest

RECURSION = """
    {% macro down(n) %}{{ down(n - 1) if n else 'select 1 as id' }}{% endmacro %}
    {% macro ping() %}{{ pong() }}{% endmacro %}
    {% macro pong() %}{{ ping() }}{% endmacro %}
"""
LEVELS = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}' if n else 'x'] * 9)}]\n" for n in range(9)]


@pytest.mark.parametrize("name", ["models/s.yml", "dbt_project.yml", "profiles.yml"])
def test_aliases_that_expand_without_measure(project, name):
    start = "" if name.startswith("models") else project.read(name)
    output = project.write({name: start + "".join(LEVELS)}).run("parse", code=2).output
    assert name in output
    assert "alias" in output


def test_loops_that_would_not_end(project):
    loops = "{% for i in range(99999) %}{% for j in range(99999) %}x{% endfor %}{% endfor %}"
    output = project.write({"models/a.sql": loops}).run("parse", code=2).output
    assert "models/a.sql" in output
    assert "PLAIT_JINJA_STEPS" in output


def test_deep_recursion_works_and_endless_recursion_is_traced(project):
    project.write({"macros/m.sql": RECURSION, "models/a.sql": "{{ down(200) }}"}).run("run")
    output = project.write({"models/a.sql": "{{ ping() }}"}).run("run", code=2).output
    assert "in macro ping" in output
    assert "in macro pong" in output
    assert len(output.splitlines()) < 40


def test_an_undefined_name_prints_nothing_and_is_warned_of(project):
    project.write({"models/a.sql": "{% set amount = 2 %}select 1{{ amuont }} as id"})
    assert "'amount'" in project.run("run").output
    assert project.rows("a") == [(1,)]
