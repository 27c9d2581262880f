"""`check`, `describe` and --static-analysis, on projects of which nothing is built."""

import pytest

from tests.e2e.analysis_results import built, check, column_names, described, findings

on_both = pytest.mark.engines("duckdb", "postgres")

ORDERS = {
    "seeds/raw_orders.csv": "id,status,amount,day\n1,paid,10.50,2024-01-01\n2,sent,3.25,2024-01-02",
    "models/orders.sql": "select id as order_id, status, amount, day from {{ ref('raw_orders') }}",
}
STAR = """
    {% macro star(relation, except=[]) %}
      {% for column in adapter.get_columns_in_relation(relation) if column.name not in except %}
        {{ column.quoted }}{{ ',' if not loop.last }}
      {% endfor %}
    {% endmacro %}"""
PIVOT = """
    {% set rows = run_query('select distinct status from ' ~ ref('orders')) if execute else [] %}
    select {% for row in rows %}sum((status = '{{ row[0] }}')::int) as {{ row[0] }}, {% endfor %}
      count(*) as total
    from {{ ref('orders') }}"""


def contract(*columns, **config):
    entry = {
        "name": "a",
        "config": {"materialized": "table", "contract": {"enforced": True}} | config,
        "columns": [{"name": name, "data_type": data_type} for name, data_type in columns],
    }
    return {"models/a.yml": {"models": [entry]}}


@on_both
def test_inferred_columns_are_those_that_a_build_gives(project):
    project.configure(seeds={"shop": {"raw_orders": {"+column_types": {"amount": "numeric(9,2)"}}}})
    project.write(ORDERS | contract(("total", "numeric(9,2)"), ("order_id", "int")))
    project.write(
        {
            "macros/star.sql": STAR,
            "models/a.sql": "select order_id, amount as total from {{ ref('orders') }}",
            "models/paid.sql": """
                {{ config(materialized='ephemeral') }}
                select *, null as nothing from {{ ref('orders') }} where status = 'paid'""",
            "models/totals.sql": """
                {{ config(materialized='table') }}
                select day, nothing, sum(amount) as amount, count(*) as n
                from {{ ref('paid') }} group by 1, 2""",
            "models/long.sql": f"select {'n' * 70} from (select 1 as {'N' * 70}) as t",
            "models/starred.sql": """
                select {{ star(ref('orders'), ['status']) }} from {{ ref('orders') }}""",
            "models/recast.sql": """
                select {% for column in adapter.get_columns_in_relation(ref('orders')) %}
                  cast(null as {{ column.data_type }}) as {{ column.name }},
                {% endfor %} {{ get_columns_in_query('select * from ' ~ ref('totals')) | length }} n
                """,
            "snapshots/history.sql": """
                {% snapshot history %}
                {{ config(unique_key='order_id', strategy='check', check_cols='all',
                          hard_deletes='new_record') }}
                select * from {{ ref('orders') }}
                {% endsnapshot %}""",
        }
    )
    names = ["raw_orders", "orders", "a", "totals", "long", "starred", "recast", "history"]
    inferred = {name: described(project, name) for name in names}
    report = check(project)
    assert (report["diagnostics"], report["models"], report["analyzed"]) == ([], 7, 7)
    assert not (project.path / "warehouse.duckdb").exists()
    project.run("build")
    assert inferred == {name: built(project, name) for name in names}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_error_points_through_jinja_at_the_users_own_text(project, newline):
    lines = [
        "",
        "{{ config(",
        "    materialized='table') }}",
        "{# é #}select {% for i in range(3) %}",
        "  {{ i }} as n{{ i }},{% endfor %}",
        "  'é' as e, amonut,",
        "  {{ double(",
        "       'ordr_id') }} as twice",
        "from {{ ref('orders') }}",
    ]
    project.write(ORDERS | {"models/a.sql": newline.join(lines).encode()})
    project.write({"macros/m.sql": "{% macro double(x) %}\n2 *\n{{ x }}{% endmacro %}"})
    plain, generated = check(project, code=1)["diagnostics"]
    assert (plain["file"], plain["line"], plain["column"]) == ("models/a.sql", 6, 13)
    assert plain["code"] == "unknown-column"
    assert "Did you mean 'amount'?" in plain["message"]
    assert (generated["line"], generated["column"]) == (8, 9)
    assert "6 |   'é' as e, amonut," in project.run("check", code=1).stdout


def test_one_mistake_is_reported_once(project):
    project.write(ORDERS)
    project.write(
        {
            "models/a.sql": "select\n  statsu\nfrom {{ ref('orders') }}",
            "models/b.sql": "select status from {{ ref('a') }}",
            "models/c.sql": "select 1 +* from t",
            "models/d.sql": "select x from {{ ref('c') }}",
            "tests/t.sql": "select * from {{ ref('orders') }}\nwhere price < 0",
        }
    )
    assert [finding.split()[-1] for finding in findings(project)] == [
        "models/a.sql:2",
        "models/c.sql:1",
        "tests/t.sql:2",
    ]
    assert findings(project, "--select b") == []


def test_mistakes_of_loading_are_diagnostics_beside_the_others(project):
    project.write(
        {
            "models/a.sql": "select 1\nfrom {{ ref('nowhere') }}",
            "models/b.sql": "select 1\n\n{% if %}",
            "models/c.sql": "select x from (select 1 as y)",
        }
    )
    places = {finding.split()[-1] for finding in findings(project)}
    assert places == {"models/a.sql:2", "models/b.sql:3", "models/c.sql:1"}


def test_an_error_that_a_template_raises_when_it_runs_is_found(project):
    sql = "select 1 as x\n{{ exceptions.raise_compiler_error('No') if execute }}"
    assert findings(project.write({"models/a.sql": sql})) == ["error template models/a.sql:2"]


@pytest.mark.parametrize(
    ("first", "later", "lines"),
    [("day", "day", []), ("dya", "day", [6]), ("day", "status", [4])],
)
def test_both_branches_of_an_incremental_model_are_checked(project, first, later, lines):
    sql = f"""
        {{{{ config(materialized='incremental') }}}}
        select order_id, day from {{{{ ref('orders') }}}} o
        {{% if is_incremental() %}}
        where day > (select max(t.{later}) from {{{{ this }}}} t)
        {{% else %}}
        where {first} is not null
        {{% endif %}}"""
    report = check(project.write(ORDERS | {"models/a.sql": sql}))
    assert [each["line"] for each in report["diagnostics"]] == lines


@on_both
@pytest.mark.parametrize(
    "columns",
    [
        [("order_id", "integer"), ("status", "string")],
        [("order_id", "integer"), ("status", "varchar(20)")],
        [("order_id", "bigint"), ("status", "text")],
        [("order_id", "integer"), ("status", "date")],
        [("order_id", "integer")],
        [("order_id", "integer"), ("status", "text"), ("day", "date")],
    ],
)
def test_a_contract_is_broken_when_a_build_says_so(project, columns):
    project.write(ORDERS | contract(*columns))
    project.write({"models/a.sql": "select order_id, status from {{ ref('orders') }}"})
    codes = {each["code"] for each in check(project)["diagnostics"]}
    assert codes == ({"contract"} if project.run("build", code=None).code else set())


def test_a_documented_column_that_the_model_lacks_is_a_warning(project):
    properties = """
        models:
          - name: orders
            columns:
              - name: ORDER_ID
              - name: state
                data_tests: [not_null]"""
    project.write(ORDERS | {"models/orders.yml": properties})
    places = ["documented-column models/orders.yml:5", "documented-column models/orders.yml:6"]
    assert findings(project) == [f"warning {place}" for place in places]
    assert findings(project, "--warn-error") == [f"error {place}" for place in places]
    assert findings(project, "--warn-error-options '{silence: [documented-column]}'") == []


@on_both
def test_a_model_that_needs_data_is_open_until_there_is_some(project):
    project.write(ORDERS | {"models/a.sql": PIVOT, "models/b.sql": "select paid from {{ref('a')}}"})
    report = check(project, "--no-introspect")
    assert report["diagnostics"] == []
    assert (report["models"], report["analyzed"], report["need_warehouse"]) == (3, 2, 1)
    project.run("build")
    assert sorted(described(project, "a")) == sorted(built(project, "a"))
    # The next build may well find this status.
    project.write({"models/b.sql": "select returned from {{ ref('a') }}"})
    assert findings(project) == ["warning unknown-column models/b.sql:1"]


@pytest.mark.parametrize(
    ("item", "severity"),
    [
        ("totals", "error"),
        ("order_idd", "error"),
        ("abs(total, 2)", "error"),
        ("unpaid", "warning"),
    ],
)
def test_data_excuses_only_what_it_could_explain(project, item, severity):
    pivot = PIVOT.replace("count(*) as total", "count(*) as n, max(order_id) as order_id")
    reader = """
        {% set columns = adapter.get_columns_in_relation(ref('a')) %}
        select ITEM as x from (select *, n as total from {{ ref('a') }})"""
    project.write(ORDERS | {"models/a.sql": pivot, "models/b.sql": reader.replace("ITEM", item)})
    assert [each.split()[::2] for each in findings(project)] == [[severity, "models/b.sql:2"]]


def test_a_result_without_rows_hides_only_what_rows_might_add(project):
    filtered = """
        select statsu from {{ ref('orders') }} where true
        {% for row in run_query('from ' ~ ref('orders')) or [] %} and {{ row[1] }} {% endfor %}"""
    project.write(ORDERS).run("build --empty")
    project.write({"models/a.sql": f"select paid from ({PIVOT})", "models/b.sql": filtered})
    assert findings(project) == [
        "warning unknown-column models/a.sql:1",
        "error unknown-column models/b.sql:1",
    ]


@on_both
def test_what_a_build_accepts_gets_no_error(project):
    materialization = """
        {% materialization fragment, default %}
          {% call statement('main') %}create table {{ this }} as select {{ sql }}{% endcall %}
          {% do adapter.commit() %}
          {{ return({'relations': [this]}) }}
        {% endmaterialization %}"""
    project.write(
        {
            "macros/fragment.sql": materialization,
            "macros/widen.sql": """
                {% macro widen(table) %}{{ add_y(table) }}{% endmacro %}
                {% macro add_y(table) %}alter table {{ table }} add y int{% endmacro %}""",
            "models/fragment.sql": "{{ config(materialized='fragment') }} 1 as x",
            "models/hooked.sql": """
                {{ config(materialized='table', post_hook='{{ widen(this) }}') }}
                select 1 as x""",
            "models/passed.sql": "select * from {{ ref('hooked') }}",
            "models/for_runs.sql": "select 1 as {{ 'z' if flags.WHICH in 'run build' else 'q' }}",
            "models/a.sql": """
                select f.x, p.y, r.z
                from {{ ref('fragment') }} f, {{ ref('passed') }} p, {{ ref('for_runs') }} r""",
            "models/unread.sql": "{{ config(materialized='ephemeral') }} {{ ref('a') }}",
            "analyses/note.sql": "{{ ref('a') }}, some day",
        }
    )
    check(project, code=0)
    project.run("build")


@on_both
def test_templates_write_nothing(project):
    project.query("create table kept (id int); insert into kept values (1); create sequence ids")
    attempts = [
        "delete from kept",
        "select 1; delete from kept",
        "commit; delete from kept",
        "with gone as (delete from kept returning id) select * from gone",
        "with x as (select 1) delete from kept",
        "select nextval('ids')",
    ]
    for number, sql in enumerate(attempts):
        project.write({f"models/m{number}.sql": f'{{% do run_query("{sql}") %}} select 1 as x'})
    project.write({"models/raw.sql": "{% do adapter.add_query('delete from kept') %} select 1 x"})
    project.configure({"on-run-start": "delete from kept"})
    assert findings(project) == []
    assert project.query("select id, nextval('ids') from kept") == [(1, 1)]


def test_a_projects_function_is_checked_and_typed(make_project):
    declared = {
        "name": "twice",
        "arguments": [{"name": "n", "data_type": "integer"}],
        "returns": {"data_type": "bigint"},
    }
    files = {
        "functions/twice.sql": "select 2::bigint * n",
        "functions/twice.yml": {"functions": [declared]},
        "models/a.sql": "select {{ function('twice') }}(1) as x",
    }
    project = make_project(files, "postgres")
    project.run("build")
    assert described(project, "a") == built(project, "a")
    project.write({"models/a.sql": "select {{ function('twice') }}(1, 2) as x"})
    assert findings(project) == ["error argument-count models/a.sql:1"]


def test_only_strict_analysis_blocks_a_build(project):
    project.write(ORDERS | {"models/a.sql": "select nope from {{ ref('orders') }}"})
    assert "models/a.sql:1:8" in project.run("build --static-analysis strict", code=2).output
    assert not (project.path / "warehouse.duckdb").exists()
    project.run("build --static-analysis strict --exclude a")
    assert project.run("build", code=1).statuses["orders"] == "success"


def test_describe_names_what_it_cannot_find(project):
    project.write(ORDERS)
    assert "Did you mean 'orders'?" in project.run("describe ordres", code=2).output
    assert column_names(project, "model.shop.orders") == ["order_id", "status", "amount", "day"]
