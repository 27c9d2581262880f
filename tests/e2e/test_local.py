"""--local. What a warehouse would do comes from its documentation and from its dbt adapter's."""

import json

import pytest

from tests.e2e.local_projects import OUTPUTS, aim_at, local_query, local_rows

ORDERS = "id,part,amount\n1,1,10\n2,1,20\n3,2,30\n"
LATER_ORDERS = "id,part,amount\n1,1,11\n4,3,40\n"
APPENDED = [(1, 10), (1, 11), (2, 20), (3, 30), (4, 40)]
MERGED = [(1, 11), (2, 20), (3, 30), (4, 40)]
PARTITIONS_REPLACED = [(1, 11), (3, 30), (4, 40)]
ALL_REPLACED = [(1, 11), (4, 40)]
BY_RANGE = "partition_by={'field': 'part', 'data_type': 'int64'}"
OVERWRITE = "incremental_strategy='insert_overwrite'"
STRATEGIES = {
    "duckdb": {"unique_key='id'": MERGED},
    "postgres": {
        "unique_key='id'": MERGED,
        "unique_key='id', incremental_strategy='merge'": MERGED,
    },
    "redshift": {"unique_key=['id', 'part']": MERGED, "tags='plain'": APPENDED},
    "snowflake": {
        "unique_key='id'": MERGED,
        "tags='plain'": APPENDED,
        "unique_key='part', incremental_strategy='delete+insert'": PARTITIONS_REPLACED,
        OVERWRITE: ALL_REPLACED,
    },
    "bigquery": {
        "unique_key='id'": MERGED,
        f"{OVERWRITE}, {BY_RANGE}": PARTITIONS_REPLACED,
        f"{OVERWRITE}, {BY_RANGE}, partitions=[2]": [(1, 10), (1, 11), (2, 20), (4, 40)],
    },
    "spark": {
        "unique_key='id'": APPENDED,
        "unique_key='id', incremental_strategy='merge', file_format='delta'": MERGED,
        f"{OVERWRITE}, partition_by='part'": PARTITIONS_REPLACED,
        OVERWRITE: ALL_REPLACED,
    },
    "databricks": {
        "unique_key='id'": MERGED,
        "unique_key='id', skip_not_matched_step=true": MERGED[:3],
        "unique_key='part', incremental_strategy='delete+insert'": PARTITIONS_REPLACED,
        (
            "incremental_strategy='replace_where', incremental_predicates='part != 2'"
        ): PARTITIONS_REPLACED,
    },
    "trino": {"unique_key='id'": APPENDED, "unique_key='id', incremental_strategy='merge'": MERGED},
}
SNAPSHOT = """
    {% snapshot history %}
    {{ config(unique_key='id', strategy='check', check_cols=['amount'],
      hard_deletes='invalidate') }}
    select * from {{ ref('orders') }}
    {% endsnapshot %}
"""
UNIT_TEST = {
    "name": "doubles",
    "model": "doubled",
    "given": [{"input": "ref('staged')", "rows": [{"id": 1, "amount": 4}, {"id": 2}]}],
    "expect": {"rows": [{"id": 1, "twice": 8}, {"id": 2, "twice": None}]},
}


@pytest.mark.parametrize("warehouse", OUTPUTS)
def test_a_project_builds_twice_with_no_target(project, warehouse):
    cases = STRATEGIES[warehouse]
    select = "select * from {{ ref('orders') }}"
    aim_at(project, warehouse).write(
        {
            f"models/kept_{number}.sql": (
                f"{{{{ config(materialized='incremental', {config}) }}}}{select}"
            )
            for number, config in enumerate(cases)
        }
        | {
            "seeds/orders.csv": ORDERS,
            "snapshots/history.sql": SNAPSHOT,
            "models/staged.sql": (
                "select id, amount, '{{ target.type }}' as kind from {{ ref('orders') }}"
            ),
            "models/doubled.sql": (
                "{{ config(materialized='table') }}select id, "
                "amount * 2 as twice from {{ ref('staged') }}"
            ),
            "models/_.yml": {
                "models": [
                    {
                        "name": "doubled",
                        "columns": [{"name": "id", "data_tests": ["unique", "not_null"]}],
                    }
                ],
                "unit_tests": [UNIT_TEST],
            },
        }
    )
    assert project.run("test --local -s test_type:unit").statuses == {"doubled.doubles": "pass"}
    project.run("build --local")
    project.write({"seeds/orders.csv": LATER_ORDERS}).run("build --local")

    union = " union all ".join(
        f"select {n} as n, id, amount from {{{{ ref('kept_{n}') }}}}" for n in range(len(cases))
    )
    rows = sorted(local_query(project, union))
    assert {
        config: [row[1:] for row in rows if row[0] == n] for n, config in enumerate(cases)
    } == cases
    assert local_rows(project, "staged") == [(1, 11, warehouse), (4, 40, warehouse)]
    assert local_rows(project, "history", "id, amount, dbt_valid_to is null as is_open") == [
        (1, 10, False),
        (1, 11, True),
        (2, 20, False),
        (3, 30, False),
        (4, 40, True),
    ]
    assert not (project.path / "warehouse.duckdb").exists()
    assert project.read(f".plait/local/{warehouse}-dev/.gitignore") == "*\n"


@pytest.mark.parametrize("warehouse", ["snowflake", "bigquery", "databricks", "trino"])
def test_a_microbatch_replaces_its_own_days(project, warehouse):
    partition = ", partition_by={'field': 'seen', 'data_type': 'datetime'}" * (
        warehouse == "bigquery"
    )
    aim_at(project, warehouse).configure(seeds={"+event_time": "seen"}).write(
        {
            "seeds/events.csv": "id,seen\n1,2024-01-01 10:00:00\n2,2024-01-02 10:00:00\n",
            "models/daily.sql": "{{ config(materialized='incremental', "
            "incremental_strategy='microbatch', "
            f"event_time='seen', batch_size='day', begin='2024-01-01'{partition}) }}}}"
            "select * from {{ ref('events') }}",
        }
    )
    project.run("build --local --event-time-start 2024-01-01 --event-time-end 2024-01-03")
    project.write({"seeds/events.csv": "id,seen\n3,2024-01-02 11:00:00\n"})
    project.run("build --local --event-time-start 2024-01-02 --event-time-end 2024-01-03")
    assert local_rows(project, "daily", "id") == [(1,), (3,)]


@pytest.mark.engines("postgres")
def test_a_local_build_gives_what_postgres_does(project):
    project.write(
        {
            "seeds/orders.csv": "id,name,amount\n1,a,7\n2,,9\n",
            "models/grown.sql": """
                {{ config(materialized='incremental', unique_key='id',
                  on_schema_change='sync_all_columns',
                          post_hook="update {{ this }} set half = -half where id = 2") }}
                select id::{{ var('type', 'int') }}, amount / 2 as half, {{ var('more', 'name') }},
                  row_number() over (order by name desc) as place
                from {{ ref('orders') }}
            """,
            "models/described.sql": """
                {{ config(materialized='table') }}
                select column_name::text, data_type::text, character_maximum_length::int,
                  numeric_precision::int, '
                {%- for c in adapter.get_columns_in_relation(ref('grown')) %}{{ c.name }} {{
                  c.data_type }};{% endfor -%}
                ' as by_adapter
                from information_schema.columns where table_name = 'grown'
            """,
        }
    )
    for options in ("", """--vars '{type: bigint, more: "name::varchar(5) as label"}'"""):
        project.run(f"build --local {options}")
        assert options or project.relations() == {}
        project.run(f"build {options}")
        for name in ("grown", "described"):
            assert local_rows(project, name) == sorted(project.rows(name), key=repr)


def test_columns_have_the_warehouses_types(project):
    aim_at(project, "snowflake").write(
        {
            "models/typed.sql": (
                "select 1::int as n, parse_json('1') as v, "
                "array_construct(1) as a, 'x'::text as \"t\""
            ),
            "macros/m.sql": """
                {% macro types() %}{% for c in adapter.get_columns_in_relation(ref('typed')) %}
                {{ print(c.name ~ ' ' ~ c.data_type) }}{% endfor %}{% endmacro %}
            """,
        }
    )
    project.run("run --local")
    assert project.run("run-operation types --local -q").stdout.splitlines() == [
        "N NUMBER(38,0)",
        "V VARIANT",
        "A ARRAY",
        "t character varying(16777216)",
    ]


def test_hooks_run_unless_they_need_the_warehouse(project):
    aim_at(project, "snowflake").configure(
        {
            "on-run-start": [
                "alter warehouse big resume",
                "{% do run_query('show grants to role r') %}",
                "create schema if not exists audit; create transient table if not exists audit.log "
                "(id int primary key, note text default 'none')",
            ],
            "models": {
                "+grants": {"select": ["reader"]},
                "+pre-hook": (
                    "{% do run_query('select * from snowflake.account_usage.tag_references') %}"
                ),
                "+post-hook": [
                    "grant select on {{ this }} to role r",
                    "insert into audit.log (id) values (1), (1)",
                ],
            },
        }
    ).write({"models/a.sql": "select 1 as id"})
    outcome = project.run("run --local --warn-error")
    assert "Not run locally: alter warehouse big resume" in outcome.stdout
    assert "Not run locally: grant select on shop.analytics.a to role r" in outcome.stdout
    assert "SNOWFLAKE.ACCOUNT_USAGE.TAG_REFERENCES needs the warehouse itself" in outcome.stdout
    assert outcome.results["shop-on-run-start-1"]["message"].endswith("was not run locally")
    assert outcome.results["shop-on-run-start-0"]["message"].endswith("was not run locally")
    assert local_query(project, "select * from SHOP.AUDIT.LOG") == [(1, "none")] * 2


@pytest.mark.engines("postgres")
def test_sql_functions_give_what_postgres_does(project):
    hook = (
        "create or replace function public.halve(int, d int default 2) returns float8 strict "
        "language sql as 'select coalesce($1 / d, 0)'"
    )
    function = {
        "name": "twice",
        "arguments": [{"name": "n", "data_type": "int"}],
        "returns": {"data_type": "int"},
    }
    project.configure({"on-run-start": hook}).write(
        {
            "functions/twice.sql": "select n * 2",
            "functions/_.yml": {"functions": [function]},
            "models/a.sql": "select n, halve({{ function('twice') "
            "}}(n + 1) + 1) as x, halve(n, 1) as y "
            "from (values (3), (null)) as t (n)",
        }
    )
    project.run("build")
    project.run("build --local")
    assert local_rows(project, "a") == sorted(project.rows("a"), key=repr)


@pytest.mark.engines("postgres")
def test_a_numeric_without_a_size_keeps_its_digits(project):
    model = "{{ config(materialized='incremental') }}select {{ var('n') }} as n"
    project.write(
        {"models/a.sql": model, "models/b.sql": "select sum(n)::float8 from {{ ref('a') }}"}
    )
    for number in ("1.5", "0.0625"):
        project.run(f"run --local --vars '{{n: {number}}}'")
    assert local_rows(project, "b") == [(1.5625,)]


def test_tables_can_be_altered_as_on_the_warehouse(project):
    aim_at(project, "snowflake").write({"models/a.sql": "select 1 as id"})
    script = """
        create table raw.s.one (a int, b text); insert into raw.s.one values (1, '2');
        create table raw.s.two clone raw.s.one; truncate table raw.s.one;
        alter table raw.s.two add column c int, d int; alter table raw.s.two drop column d;
        alter table raw.s.two rename column a to z; alter table raw.s.two swap with raw.s.one;
        begin; drop table raw.s.one; rollback;
        use schema raw.s; alter table two rename to three
    """
    project.run("run-operation", "--local", "--sql", script)
    assert local_query(project, "select z, b, c from raw.s.one") == [(1, "2", None)]
    names = "select table_name from raw.information_schema.tables order by 1"
    assert local_query(project, names) == [("ONE",), ("THREE",)]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"models/a.sql": "select my_udf(1) as x"}, "my_udf"),
        (
            {"models/a.sql": "{{ config(pre_hook='alter session set week_start = 7') }}select 1 x"},
            "week_start",
        ),
        ({"models/a.sql": "{% do run_query('show tables') %}select 1 x"}, "show tables"),
        (
            {
                "models/a.sql": "{{ config(materialized='called') }}select 1 x",
                "macros/m.sql": "{% materialization called, default %}{% call "
                "statement('main') %}call p(){% endcall %}"
                "{{ return({'relations': []}) }}{% endmaterialization %}",
            },
            "main statement",
        ),
    ],
)
def test_what_cannot_be_faithful_is_refused(project, files, cause):
    message = (
        aim_at(project, "snowflake").write(files).run("run --local", code=1).results["a"]["message"]
    )
    assert "cannot run locally" in message
    assert cause in message.lower()


def test_a_view_is_not_read_over_other_types_than_it_was_translated_for(project):
    aim_at(project, "postgres").write(
        {
            "models/a.sql": (
                "{{ config(materialized='table') }}select 7::{{ var('type', 'int') }} as n"
            ),
            "models/b.sql": "select n / 2 as half from {{ ref('a') }}",
        }
    )
    project.run("run --local")
    assert local_rows(project, "b") == [(3,)]
    project.run("run --local -s a --vars '{type: float8}'")
    outcome = project.run("show", "--local", "--inline", "select * from {{ ref('b') }}", code=2)
    assert "Build it again" in outcome.output
    project.run("run --local -s b")
    assert local_rows(project, "b") == [(3.5,)]


def test_a_duckdb_targets_files_are_left_alone(project):
    project.set_profile(attach=[{"path": "other.duckdb"}])
    project.configure({"on-run-end": "copy (select 1) to 'copied.csv'"}).write(
        {
            "models/a.sql": "{{ config(database='other') }}select 1 as id",
            "models/b.sql": (
                "{{ config(materialized='external', location='b.parquet') }}from {{ ref('a') }}"
            ),
        }
    )
    assert "Not run locally: copy" in project.run("build --local").stdout
    assert local_rows(project, "b") == [(1,)]
    assert not [
        path for path in project.path.iterdir() if path.suffix in (".duckdb", ".csv", ".parquet")
    ]


def test_a_local_run_is_never_taken_for_a_real_one(project):
    model = "{{ config(materialized=var('kind', 'table')) }}select {{ env_var('VALUE') }} as id"
    project.write({"models/a.sql": model})
    broken, sound = {"VALUE": "nonsense"}, {"VALUE": "1"}
    project.run("run", code=1, env=broken)
    project.run("run --local --vars '{kind: incremental}'", code=1, env=broken)
    assert "Running locally" in project.run("retry", env=sound).stdout
    assert project.relations() == {}
    assert (
        "--local run" in project.run("run -s result:error --state target", code=2, env=sound).output
    )

    project.run("retry --state target/before_local", env=sound)
    assert project.relations() == {"a": "table"}
    project.run("run", env=sound)  # The local table's history does not guard this one.


def test_portability_answers_from_seeds_and_knows_no_other_tables(project):
    aim_at(project, "snowflake").write(
        {
            "seeds/kinds.csv": "kind\na\nb\n",
            "models/wide.sql": (
                "{% set query = 'select kind from ' ~ ref('kinds') %}select 0 as id"
                "{% if execute %}{% for row in run_query(query) %}"
                ", 1 as {{ row[0] }}{% endfor %}{% endif %}"
            ),
            "models/after.sql": "select a / b as x from {{ ref('wide') }}",
            "models/probes.sql": (
                "select {{ 'my_udf()' if adapter.get_relation('d', 's', 't') else 1 }} as x"
            ),
        }
    )
    assert json.loads(project.run("portability --output json").stdout)["runs"] == 3


def test_an_offset_lasts_through_views_and_incremental_tables(project):
    aim_at(project, "snowflake").write(
        {
            "models/staged.sql": (
                "select 1 as id,"
                " convert_timezone('Asia/Tokyo', '2024-01-01 20:00'::timestamp_ltz) as t"
            ),
            "models/kept.sql": (
                "{{ config(materialized='incremental', unique_key='id') }}"
                "select * from {{ ref('staged') }}"
            ),
            "models/days.sql": "select day(t) as d, hour(t) as h from {{ ref('kept') }}",
        }
    )
    project.run("run --local")
    project.run("run --local")
    assert local_rows(project, "days") == [(2, 5)]


def test_the_portability_report(project):
    aim_at(project, "snowflake").write(
        {
            "models/plain.sql": "select 1 as id",
            "models/refused.sql": "select\n  my_udf(id) as x from {{ ref('plain') }}",
            "models/after.sql": "select 1 as id from {{ ref('refused') }}",
            "models/later.sql": "{{ config(materialized='incremental') }}"
            "select {{ 'my_udf(1)' if is_incremental() else 1 }} as x",
            "models/unknown.sql": "select a / b as x from {{ source('raw', 't') }}",
            "models/asks.sql": (
                "{% if execute %}{{ run_query('select max(a) from t')[0][0] }}{% endif %}"
            ),
            "models/_.yml": {"sources": [{"name": "raw", "tables": [{"name": "t"}]}]},
        }
    )
    report = json.loads(project.run("portability --output json").stdout)
    nodes = {node["node"].split(".")[-1]: node for node in report["nodes"]}
    assert {name: (node["status"], node["runs"]) for name, node in nodes.items()} == {
        "plain": ("translates", True),
        "refused": ("refused", False),
        "after": ("translates", False),
        "later": ("refused", False),
        "unknown": ("needs_schema", False),
        "asks": ("needs_warehouse", False),
    }
    [obstacle] = nodes["refused"]["obstacles"]
    assert (obstacle["file"], obstacle["line"], obstacle["column"]) == ("models/refused.sql", 2, 3)
    assert report["causes"][0] == {"cause": obstacle["cause"], "models": 2}
    assert "1 of 6 models can run on duckdb" in project.run("portability").stdout


def test_snowflakes_quoted_names_keep_their_case_unless_the_session_ignores_it(project):
    aim_at(project, "snowflake").write({"models/a.sql": 'select "id" as n from (select 1 as id)'})
    assert 'is called "ID"' in project.run("run --local", code=1).stdout
    project.configure({"on-run-start": "alter session set quoted_identifiers_ignore_case = true"})
    project.run("run --local")
