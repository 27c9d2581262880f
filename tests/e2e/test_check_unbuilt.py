"""Templates that ask for data, or for the catalog, before anything is built."""

import pytest

from tests.e2e.analysis_results import built, check, described, findings

on_both = pytest.mark.engines("duckdb", "postgres")

ORDERS = {
    "seeds/raw.csv": "id,status,day\n1,paid,2024-01-01\n2,it's,2024-03-02\n3,,2024-01-03",
    "models/kept.sql": "{{ config(materialized='ephemeral') }} select raw.* from {{ ref('raw') }}",
    "models/orders.sql": """
        with raw as (select * from {{ ref('kept') }}) select * from raw where id < 3""",
}


def asking(query, item):
    """A model with an item for each row of the query, in which REF is the model `orders`."""
    return (
        f"{{% set query %}}{query}{{% endset %}} select "
        f"{{% for row in run_query(query) or [] %}}{item}, {{% endfor %}} id from REF"
    ).replace("REF", "{{ ref('orders') }}")


@on_both
def test_the_columns_are_those_that_a_build_gives(project):
    models = {
        "pivoted": asking("select status from REF order by day desc;", '1 as "{{ row[0] }}"'),
        "dated": asking("select max(orders.day) from REF", "2 as m{{ row[0].month }}"),
        "copied": asking(
            "select column_name, data_type from information_schema.columns "
            "where table_name = 'orders' order by ordinal_position",
            "null::{{ row[1] }} as no_{{ row[0] }}",
        ),
        "listed": asking(
            "select table_name from information_schema.tables where table_name like 'ord%'",
            "true as has_{{ row[0] }}",
        ),
    }
    project.write(ORDERS | {f"models/{name}.sql": text for name, text in models.items()})
    inferred = {name: described(project, name) for name in models}
    assert findings(project) == []
    assert not (project.relations() if project.server else [*project.path.glob("*.duckdb")])
    project.run("build")
    assert inferred == {name: built(project, name) for name in models}
    assert all(len(columns) > 1 for columns in inferred.values())


def test_a_source_without_rows_leaves_a_pivot_open(project):
    columns = [{"name": "id", "data_type": "int"}, {"name": "status", "data_type": "text"}]
    project.write(
        {
            "models/s.yml": {
                "sources": [{"name": "s", "tables": [{"name": "t", "columns": columns}]}]
            },
            "models/orders.sql": "select * from {{ source('s', 't') }}",
            "models/a.sql": asking("select status from REF", "1 as {{ row[0] }}"),
            "models/b.sql": "select paid from {{ ref('a') }}",
        }
    )
    report = check(project)
    assert (report["diagnostics"], report["need_warehouse"]) == ([], 1)


@pytest.mark.parametrize("table", ["raw", "orders"])
def test_a_table_that_is_named_without_a_ref_is_known(project, table):
    project.write(ORDERS | {"models/a.sql": f"select day from {{{{ target.schema }}}}.{table}"})
    assert described(project, "a") == [("day", "DATE")]
    report = check(project)
    assert report["typed_columns"] == report["columns"]


@pytest.mark.engines("postgres")
def test_a_question_about_seeds_needs_no_warehouse(project):
    query = "select status, id / 2 from REF order by day desc"
    project.write(ORDERS | {"models/a.sql": asking(query, '1 as "{{ row[0] }}_{{ row[1] }}"')})
    project.run("build")
    project.set_profile(user="nobody", retries=0)
    assert described(project, "a") == built(project, "a")


@pytest.mark.parametrize("file_format", ["csv", "parquet"])
def test_an_external_model_has_the_types_of_its_file(project, file_format, monkeypatch):
    monkeypatch.chdir(project.path)
    config = f"{{{{ config(materialized='external', format='{file_format}') }}}}"
    project.write({"models/a.sql": f"{config} select 1 as one, sum(2) as total"})
    before = described(project, "a")
    project.run("build")
    assert described(project, "a") == built(project, "a")
    assert before in (built(project, "a"), [("one", None), ("total", None)])


def test_a_slip_is_an_error_even_where_a_source_is_not_there_yet(project):
    project.write(
        {
            "models/s.yml": {"sources": [{"name": "s", "tables": [{"name": "t"}]}]},
            "models/a.sql": """
                {% set table = load_relation(source('s', 't')) %}
                {{ 'select * from ' ~ table if table else 'select 1 as amount' }}""",
            "models/b.sql": "select amonut,\n currency from {{ ref('a') }}",
        }
    )
    assert sorted(each for each in findings(project) if "b.sql" in each) == [
        "error unknown-column models/b.sql:1",
        "warning unknown-column models/b.sql:2",
    ]


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("select id from {{ ref('a') }}\n; -- done", "error syntax models/b.sql:2"),
        (
            "select id from {{ ref('a') }} {% if is_incremental() %}\n"
            "where seen > (select max(seen) from {{ this }}) {% endif %}",
            "error misplaced-aggregate models/b.sql:2",
        ),
        (
            "{{ config(unique_key='di') }} select id from {{ ref('a') }}",
            "warning unknown-column models/b.sql:1",
        ),
    ],
)
def test_what_stops_a_first_or_second_build(project, body, finding):
    model = "{{ config(materialized='incremental') }} " + body
    project.write({"models/a.sql": "select 1 as id, 2 as seen", "models/b.sql": model})
    assert findings(project) == [finding]
