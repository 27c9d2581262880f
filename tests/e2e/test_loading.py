"""Mistakes in a project: each is reported with its file, line and cause, and all in one run."""

import jinja2
import pytest

MODEL = {"models/a.sql": "select 1 as id"}

MISTAKES = {
    "missing ref": (
        {"models/orders.sql": "select 1", "models/b.sql": "select 1\nfrom {{ ref('ordres') }}"},
        ["models/b.sql:2:", "'ordres' which was not found", "Did you mean 'orders'?"],
    ),
    "disabled ref": (
        {"models/a.sql": "{{ config(enabled=false) }}", "models/b.sql": "{{ ref('a') }}"},
        ["models/b.sql:1:", "which is disabled"],
    ),
    "missing source": ({"models/b.sql": "\n\n\n{{ source('raw', 'x') }}"}, ["b.sql:3:", "'raw.x'"]),
    "cycle": (
        {"models/a.sql": "{{ ref('b') }}", "models/b.sql": "{{ ref('a') }}"},
        ["Found a cycle", "model.shop.a", "model.shop.b"],
    ),
    "same name": (
        {"models/a.sql": "select 1", "models/x/a.sql": "select 2"},
        ["Two models are named 'a'", "models/a.sql", "models/x/a.sql"],
    ),
    "same relation": (
        MODEL | {"models/b.sql": "{{ config(alias='a') }} select 1"},
        ["would both be built as"],
    ),
    "config of the wrong type": (
        {"models/a.sql": "select 1\n{{ config(enabled='no') }}"},
        ["models/a.sql:2:", "'enabled' must be true or false"],
    ),
    "macro syntax": (
        {"macros/m.sql": "{% macro m() %}\n{{ 1 + }}\n{% endmacro %}"},
        ["macros/m.sql:2:"],
    ),
    "macro twice": (
        {f"macros/{name}.sql": "{% macro m() %}{% endmacro %}" for name in "ab"},
        ["two macros named 'm'", "macros/a.sql:1", "macros/b.sql:1"],
    ),
    "yaml syntax": ({"models/s.yml": "models:\n  - name: a\n bad: [\n"}, ["models/s.yml:3:"]),
    "section is no list": ({"models/s.yml": "models:\n  a: {}\n"}, ["s.yml:1:", "must be a list"]),
    "entry without name": ({"models/s.yml": "models:\n  - nme: a\n"}, ["s.yml:2:", "'name'"]),
    "unknown source key": (
        {"models/s.yml": "sources:\n  - name: raw\n    shema: x\n"},
        ["s.yml:3:", "Did you mean 'schema'?"],
    ),
    "missing doc": (
        MODEL | {"models/s.yml": "models:\n  - name: a\n    description: \"{{ doc('x') }}\"\n"},
        ["s.yml:3:", "'x'"],
    ),
    "test indentation": (
        MODEL
        | {"models/s.yml": "models:\n- name: a\n  tests:\n  - unique:\n    column_name: id\n"},
        ["s.yml:4:", "indentation"],
    ),
    "described twice": (
        MODEL | {"models/s.yml": "models:\n  - name: a\n  - name: a\n"},
        ["s.yml:3:", "described twice"],
    ),
    "private model": (
        {
            "models/s.yml": "groups:\n  - {name: g, owner: {name: x}}\n",
            "models/a.sql": "{{ config(group='g', access='private') }}",
            "models/b.sql": "{{ ref('a') }}",
        },
        ["models/b.sql:1:", "private to the 'g' group"],
    ),
    "unknown group": ({"models/a.sql": "{{ config(group='g') }}"}, ["no group named 'g'"]),
    "snapshot without key": (
        {"snapshots/s.sql": "{% snapshot s %} select 1 {% endsnapshot %}"},
        ["snapshots/s.sql:1:", "'unique_key'"],
    ),
    "python argument": (
        {"models/p.py": "def model(dbt, session):\n    name = 'a'\n    return dbt.ref(name)"},
        ["models/p.py:3:", "literal"],
    ),
    "not utf-8": ({"models/a.sql": b"select 1\n-- caf\xe9\n"}, ["models/a.sql:2:", "UTF-8"]),
    "package not installed": (
        {"packages.yml": "packages:\n  - local: ../elsewhere\n"},
        ["packages.yml", "plait deps"],
    ),
    "required version": (
        {"dbt_project.yml": "name: shop\nprofile: shop\nrequire-dbt-version: '<1.5.0'\n"},
        ["dbt_project.yml:3:", "--no-version-check"],
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake_is_named(project, name):
    files, expected = MISTAKES[name]
    output = project.write(files).run("parse", code=2).output
    assert [part for part in expected if part not in output] == [], output


def test_all_mistakes_are_reported_at_once(project):
    project.write(
        {
            "models/a.sql": "{{ 1 + }}",
            "models/b.sql": "{{ ref('a') }} {{ ref('gone') }}",
            "models/s.yml": "exposures:\n  - name: e\n",
            "macros/m.sql": "{% macro m( %}{% endmacro %}",
        }
    )
    output = project.run("parse", code=2).output
    for place in ("models/a.sql:1", "models/b.sql:1", "models/s.yml:2", "macros/m.sql:1"):
        assert place in output
    assert "named 'a'" not in output


def test_slips_are_warned_of_and_change_nothing(project):
    project.write(
        {
            "models/a.sql": "{{ config(uniquekey='id', partition_by='x') }}select 1 as id",
            "models/s.yml": """
                models:
                  - name: a
                    columns:
                      - name: id
                        data_test: [unique]
                """,
        }
    )
    outcome = project.run("build")
    assert outcome.statuses == {"a": "success"}
    assert "Did you mean 'unique_key'?" in outcome.output
    assert "Did you mean 'data_tests'?" in outcome.output
    assert "models/s.yml:5:" in outcome.output
    assert outcome.output.count("Did you mean") == 2


def test_yaml_error_in_profiles_quotes_no_password(project):
    project.write({"profiles.yml": "shop:\n  outputs:\n    dev:\n      password: 'hunter2: x\n"})
    output = project.run("parse", code=2).output
    assert "profiles.yml:" in output
    assert "hunter2" not in output + project.log


def test_one_core_gives_the_manifest_that_many_do(project):
    for i in range(200):
        parent = f"{{{{ ref('m{i // 2}') }}}}" if i else "t"
        column = {"name": "id", "data_tests": ["unique", {"accepted_values": {"values": [i]}}]}
        project.write(
            {
                f"models/f{i % 7}/m{i}.sql": f"{{{{ config(tags='t{i % 3}') }}}} from {parent}",
                f"models/f{i % 5}/m{i}.yml": {"models": [{"name": f"m{i}", "columns": [column]}]},
            }
        )

    def nodes(cores):
        project.run("parse", env={"PLAIT_CORES": cores})
        return [node | {"created_at": 0} for node in project.manifest["nodes"].values()]

    alone = nodes("1")
    assert len(alone) == 600
    assert nodes("8") == alone


def test_project_settings_see_the_invocation(project):
    stamp = "{{ run_started_at.strftime('%Y') }} {{ invocation_id }}"
    project.configure(models={"+meta": {"stamp": stamp}}).write(MODEL).run("parse")
    metadata, nodes = project.manifest["metadata"], project.manifest["nodes"]
    expected = f"{metadata['run_started_at'][:4]} {metadata['invocation_id']}"
    assert nodes["model.shop.a"]["config"]["meta"]["stamp"] == expected


def test_property_files_are_stripped_as_in_dbt(project):
    text = b"\n  version: 2\nmodels:\n- name: a\n  description: |\n    Last words\n\n"
    project.write(MODEL | {"models/a.yml": text}).run("parse")
    assert project.manifest["nodes"]["model.shop.a"]["description"] == "Last words"


@pytest.mark.parametrize(
    "expression",
    [
        "'a' + var('x', 'b')",
        "['b', 'c'][:1] | join(d='_')",
        "'a' if target.name not in ('x', 'y') and {'k': -1}['k'] is number else 'b' ~ 1",
    ],
)
def test_unrendered_config_is_spelt_as_jinja_prints_it(project, expression):
    project.write({"models/a.sql": "{{ config(alias=" + expression + ") }} select 1"}).run("parse")
    tree = jinja2.Environment().parse("{{ " + expression + " }}").body[0].nodes[0]
    assert project.manifest["nodes"]["model.shop.a"]["unrendered_config"]["alias"] == str(tree)


@pytest.mark.parametrize(
    ("flag", "files", "cause"),
    [
        (
            "require_unique_project_resource_names",
            {"models/a.sql": "{{ config(alias='b') }} select 1", "seeds/a.csv": "id\n1\n"},
            "have the same name",
        ),
        (
            "require_source_and_semantic_model_names_without_spaces",
            {"models/s.yml": {"sources": [{"name": "a b", "tables": [{"name": "t"}]}]}},
            "cannot contain spaces: 'a b'",
        ),
    ],
)
def test_a_flag_makes_names_stricter(project, flag, files, cause):
    project.write(files).run("parse")
    assert cause in project.configure(flags={flag: True}).run("parse", code=2).output


def test_a_repeated_key_is_named(project):
    text = "x: &x {name: b}\nmodels:\n- <<: *x\n  name: a\n  tests: []\n  tests: []\n"
    output = project.write(MODEL | {"models/s.yml": text}).run("parse").output
    assert "'tests' is given twice" in output
    assert "models/s.yml:6:" in output
    assert "'name' is given twice" not in output
