"""What `ls` selects, beside dbt-core's answer to the same question."""

import json
import random
import shlex
import shutil

import pytest

from tools.dbt_session import run_dbt_commands

FILES = {
    "dbt_project.yml": """
        name: shop
        profile: shop
        models: {shop: {marts: {+materialized: table, +tags: [mart]}}}
    """,
    "packages.yml": "packages: [{local: extra}]",
    "dbt_packages/extra/dbt_project.yml": "name: extra",
    "dbt_packages/extra/models/staging/rates.sql": "select 1 as id",
    "dbt_packages/extra/models/only_here/fees.sql": "select * from {{ ref('rates') }}",
    "seeds/countries.csv": "id\n1\n",
    "analyses/churn.sql": "select * from {{ ref('orders') }}",
    "models/blank.sql": "",
    "models/calendar.sql": "select date '2024-01-01' as date_day",
    "models/retired.sql": "{{ config(enabled=false) }} select 1 as id",
    "models/staging/stg_orders.sql": "select * from {{ source('raw', 'orders') }}",
    "models/staging/stg_people.sql": """
        {{ config(tags=['nightly', 'pii'], meta={'owner': 'ada', 'gold': true, 'rank': 1}) }}
        select * from {{ source('raw', 'people') }}
    """,
    "models/staging/deep/stg.dotted.sql": "{{ config(materialized='ephemeral') }} select 1 as id",
    "models/marts/orders.sql": "select * from {{ ref('stg_orders') }}, {{ ref('rates') }}",
    "models/marts/people_v1.sql": "select * from {{ ref('stg_people') }}",
    "models/marts/people_v2.sql": "select * from {{ ref('stg_people') }}, {{ ref('countries') }}",
    "models/marts/people_v10.sql": "select * from {{ ref('stg_people') }}",
    "models/marts/report.sql": """
        {{ config(materialized='incremental', unique_key=['id', 'day']) }}
        select * from {{ ref('orders') }}, {{ ref('people') }}
    """,
    "snapshots/history.sql": """
        {% snapshot history %}
        {{ config(unique_key='id', strategy='check', check_cols='all') }}
        select * from {{ ref('stg_people') }}
        {% endsnapshot %}
    """,
    "tests/orders_match.sql": "select * from {{ ref('orders') }}, {{ ref('stg_orders') }}",
    "tests/nothing_lost.sql": "select * from {{ ref('report') }}, {{ source('web', 'visits') }}",
    "tests/of_retired.sql": "select * from {{ ref('retired') }}, {{ ref('orders') }}",
    "models/sources.yml": """
        sources:
          - name: raw
            config: {tags: [landing]}
            tables:
              - {name: orders, columns: [{name: id, data_tests: [not_null]}]}
              - {name: people}
          - {name: web, tables: [{name: visits}]}
    """,
    "models/properties.yml": """
        groups: [{name: finance, owner: {name: Ada}}]
        models:
          - name: calendar
            time_spine: {standard_granularity_column: date_day}
            columns: [{name: date_day, granularity: day}]
          - name: orders
            config: {group: finance, access: public}
            columns:
              - name: id
                data_tests:
                  - unique: {config: {severity: warn, tags: [nightly]}}
                  - relationships: {arguments: {to: ref('stg_people'), field: id}}
          - name: people
            latest_version: 2
            columns: [{name: id, data_tests: [not_null]}]
            versions: [{v: 1}, {v: 2}, {v: 10}]
        exposures:
          - {name: board, type: dashboard, owner: {name: Ada}, depends_on: [ref('report')]}
        unit_tests:
          - name: keeps_rows
            model: stg_orders
            given: [{input: "source('raw', 'orders')", rows: []}]
            expect: {rows: []}
        semantic_models:
          - name: sales
            model: ref('orders')
            defaults: {agg_time_dimension: sold_on}
            entities: [{name: sale, type: primary, expr: id}]
            dimensions: [{name: sold_on, type: time, type_params: {time_granularity: day}}]
            measures: [{name: sold, agg: sum, expr: "1"}]
        metrics: [{name: sold, label: Sold, type: simple, type_params: {measure: sold}}]
        saved_queries: [{name: daily, query_params: {metrics: [sold]}}]
    """,
    "selectors.yml": """
        selectors:
          - {name: words, definition: "1+tag:mart+1"}
          - {name: short, definition: {tag: nightly}}
          - name: long
            definition: {method: fqn, value: report, parents: true, parents_depth: 2}
          - name: careful
            definition: {method: fqn, value: orders, indirect_selection: cautious}
          - name: but
            definition: {method: path, value: models/marts, exclude: [report, {version: old}]}
          - name: nested
            definition:
              union:
                - intersection: [tag:mart, {method: config.materialized, value: table}]
                - {method: source, value: raw, children: true, children_depth: 1}
                - exclude: [{test_type: generic}]
          - {name: inherits, definition: {method: selector, value: short, children: true}}
          - {name: typed, definition: {method: config.meta.rank, value: 1}}
          - {name: around, definition: {method: fqn, value: countries, childrens_parents: true}}
    """,
}

WORDS = """
    orders +orders orders+ 1+report 0+report stg_people+1 2+orders+2 @stg_orders @countries people
    people.v1 people_v10 marts.people.v2 shop shop.marts staging staging.* stg_* *orders
    shop.*.rates extra.staging stg.dotted staging.deep.stg dotted stg_[op]* ?rders nobody retired
    history daily
    models/marts ./models/staging/ models/marts/orders.sql path:models/properties.yml path:tests
    models/**/stg_*.sql models/* models/only_here path:models/sources.yml orders.sql file:countries
    tag:nightly tag:m* tag:landing+ source:raw source:raw.people+ source:shop.*.visits source:*
    group:finance access:public access:protected package:extra package:this package:e*+
    config.materialized:ephemeral config.unique_key:day config.meta.owner:ada config.meta.gold:TRUE
    config.meta.rank:1 config.severity:WARN config.enabled:true resource_type:seed
    resource_type:unit_test test_name:not_null test_name:keeps* test_type:generic test_type:singular
    test_type:unit test_type:data +exposure:board exposure:shop.* +metric:sold semantic_model:sales+
    saved_query:daily unit_test:shop.keeps_rows version:latest version:old version:prerelease
    version:none selector:short selector:*er*+
""".split()  # noqa: SIM905
MODES = ["eager", "cautious", "buildable", "empty"]


def mixed_questions(count):
    chance = random.Random(7)
    for _ in range(count):
        terms = [",".join(chance.sample(WORDS, chance.choice([1, 1, 2]))) for _ in range(6)]
        question = f"-s {' '.join(terms[: chance.randint(1, 4)])}"
        if chance.random() < 0.5:
            question += f" --exclude {terms[-1]}"
        yield f"{question} --indirect-selection {chance.choice(MODES)}"


QUESTIONS = [
    "",
    *(f"-s {word}" for word in WORDS),
    *(
        f"-s {nodes} --indirect-selection {mode}"
        for mode in MODES[1:]
        for nodes in ["orders", "report", "orders stg_orders"]
    ),
    *(
        f"--selector {name}"
        for name in [
            "words",
            "short",
            "long",
            "careful",
            "but",
            "nested",
            "inherits",
            "typed",
            "around",
            "absent",
        ]
    ),
    *mixed_questions(25),
    "-s 'orders report' -s countries",
    "-s orders report countries history people.v1 people_v2 shop.staging stg.dotted extra",
    "-s ''",
    "--exclude staging tag:mart",
    "-m +report",
    "--resource-type all --output name",
    "--resource-type analysis default --exclude-resource-type test --output path",
    "--output json --output-keys name config.materialized config.meta.owner tags absent",
    "-s staging --output json --output-keys name direct_parents",
    "-s @orders+",
    "-s colour:red",
    "-s source:a.b.c.d",
    "-s test_type:other",
    "-s state:new",
]


def listed(project, question):
    outcome = project.run("ls", "-q", *shlex.split(question), code=None)
    success = outcome.code == 0
    return {"success": success, "lines": outcome.stdout.splitlines() if success else None}


def assert_same_answers(project, questions):
    expected = run_dbt_commands(project.path, [["ls", *shlex.split(each)] for each in questions])
    actual = {question: listed(project, question) for question in questions}
    assert actual == dict(zip(questions, expected, strict=True))
    return actual


def test_selectors_choose_what_dbt_chooses(project):
    project.write(FILES)
    answers = assert_same_answers(project, QUESTIONS)
    assert sum(bool(answer["lines"]) for answer in answers.values()) > len(QUESTIONS) * 0.8


def test_selectors_reach_the_manifest_as_in_dbt(project):
    project.write({"selectors.yml": FILES["selectors.yml"]})
    run_dbt_commands(project.path, [])
    expected = project.manifest["selectors"]
    project.run("parse")
    assert project.manifest["selectors"] == expected


def edited(name, old, new):
    assert old in FILES[name]
    return FILES[name].replace(old, new)


def test_state_selectors_choose_what_dbt_chooses(project):
    project.write(
        FILES
        | {
            "macros/outer.sql": "{% macro outer() %}{{ inner() }}{% endmacro %}",
            "macros/inner.sql": "{% macro inner() %}1{% endmacro %}",
            "models/uses_macro.sql": "select {{ outer() }} as id",
            "models/by_target.sql": "{{ config(alias='a_' ~ target.name, tags=[target.name]) }}"
            " select 1",
        }
    )
    run_dbt_commands(project.path, [])
    shutil.copytree(project.path / "target", project.path / "before")
    assert listed(project, "-s state:modified state:new --state before")["lines"] == []

    properties = edited("models/properties.yml", "severity: warn", "severity: error")
    project.write(
        {
            "macros/inner.sql": "{% macro inner() %}2{% endmacro %}",
            "models/added.sql": "select 1 as id",
            "models/staging/stg_orders.sql": FILES["models/staging/stg_orders.sql"] + " limit 1",
            "seeds/countries.csv": "id\n1\n2\n",
            "models/sources.yml": edited(
                "models/sources.yml",
                "{name: people}",
                "{name: people, identifier: folk}\n              - {name: pets}",
            ),
            "models/properties.yml": properties.replace("label: Sold", "label: Sales")
            .replace("type: dashboard", "type: ml")
            .replace("expect: {rows: []}", "expect: {rows: [{id: 1}]}")
            .replace("- name: calendar", "- name: calendar\n            config: {alias: days}")
            .replace("latest_version: 2", "latest_version: 1"),
        }
    )
    kinds = [
        "new",
        "old",
        "modified",
        "unmodified",
        "modified+",
        "modified.body",
        "modified.configs",
        "modified.relation",
        "modified.macros",
        "modified.contract",
        "modified.persisted_descriptions",
        "changed",
    ]
    assert_same_answers(
        project, [f"-s state:{kind} --state before --indirect-selection empty" for kind in kinds]
    )


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("{union: [a], intersection: [b]}", "must be the only key"),
        ("{union: a}", "must be a list"),
        ("tags:nightly", "Did you mean 'tag'?"),
        ("{method: fqn, parents: true}", "'method' and 'value'"),
    ],
)
def test_a_mistake_in_selectors_yml_names_its_line(project, definition, cause):
    project.write({"selectors.yml": f"selectors:\n  - name: s\n    definition: {definition}\n"})
    output = project.run("ls", code=2).output
    assert cause in output
    assert "selectors.yml:2" in output


def test_selectors_in_a_circle_are_refused(project):
    selectors = [{"name": a, "definition": f"selector:{b}"} for a, b in ["xy", "yx"]]
    project.write({"selectors.yml": {"selectors": selectors}})
    assert "x -> y -> x" in project.run("ls --selector x", code=2).output


def test_the_default_selector_yields_to_select(project):
    project.write(
        {
            "models/a.sql": "select 1 as id",
            "models/b.sql": "select 1 as id",
            "selectors.yml": {"selectors": [{"name": "s", "default": True, "definition": "a"}]},
        }
    )
    assert project.run("run").statuses == {"a": "success"}
    assert project.run("run -s b").statuses == {"b": "success"}


def test_ls_as_json_prints_a_line_for_each_node_and_nothing_else(project):
    project.write({"models/a.sql": "{{ print('noise') }} select 1", "models/b.sql": "select 1"})
    lines = project.run("ls --output json").stdout.splitlines()
    assert [json.loads(line)["unique_id"] for line in lines] == ["model.shop.a", "model.shop.b"]
