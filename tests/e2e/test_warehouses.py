"""Projects for the warehouses that plait loads and compiles, but cannot connect to."""

import pytest

from tools.project_copy import default_plait
from tools.warehouse_cases import TYPES, observe, recorded

every_type = pytest.mark.parametrize("warehouse", TYPES)


def use(project, warehouse, /, **keys):
    place = {"schema": "core"} | ({} if warehouse == "spark" else {"database": "sales"})
    output = {"type": warehouse} | place | keys
    return project.write({"profiles.yml": {"shop": {"target": "dev", "outputs": {"dev": output}}}})


def compiled(project, name):
    project.run("compile")
    return project.manifest["nodes"][f"model.shop.{name}"]["compiled_code"].strip()


@every_type
def test_names_configs_and_macros_are_dbts(warehouse):
    assert observe(str(default_plait()), warehouse) == recorded(warehouse)


@every_type
def test_credentials_are_not_needed(project, warehouse):
    unset = "{{ env_var('PLAIT_NOT_SET') }}"
    use(project, warehouse, host=unset, password=unset, token=unset, keyfile_json={"key": unset})
    project.write({"models/a.sql": "select '{{ target.schema }}' as s"})
    assert "shop.a" in project.run("ls").stdout
    assert compiled(project, "a") == "select 'core' as s"


@pytest.mark.parametrize(
    "use_of_it", ["target.role", "target.role == 'x'", "1 if target.role", "target.role.lower()"]
)
def test_a_setting_without_its_variable_cannot_be_used(project, use_of_it):
    use(project, "snowflake", role="{{ env_var('PLAIT_NOT_SET') }}")
    project.write({"models/a.sql": "select {{ " + use_of_it + " }}"})
    assert "not provided: 'PLAIT_NOT_SET'" in project.run("parse", code=2).output


@pytest.mark.parametrize(
    ("warehouse", "keys", "message"),
    [
        ("snowflake", {"database": "{{ env_var('PLAIT_NOT_SET') }}"}, "PLAIT_NOT_SET"),
        ("trino", {"schema": None}, "'schema' is a required property"),
        ("bigquery", {"database": None}, "needs a 'project'"),
        ("bigquery", {"project": "other"}, "'project' and 'database' are one setting"),
        ("spark", {"database": "other"}, "same as 'schema'"),
    ],
)
def test_the_keys_that_name_relations_are_checked(project, warehouse, keys, message):
    output = use(project, warehouse, **keys).run("parse", code=2).output
    assert message in output
    assert "profiles.yml" in output


def test_secrets_are_masked(project):
    use(project, "bigquery", keyfile_json={"private_key": "open-sesame"})
    project.write({"models/a.sql": "{{ log('open-sesame', true) }} select 1"})
    assert "open-sesame" not in project.run("compile").output + project.log


@pytest.mark.parametrize(
    "command",
    ["build", "run", "test", "seed", "snapshot", "show -s a", "docs generate", "source freshness"],
)
def test_commands_that_connect_are_refused_once(project, command):
    use(project, "snowflake").write({"models/a.sql": "select 1", "models/b.sql": "select 2"})
    assert project.run(command, code=2).output.count("cannot connect to Snowflake") == 1


@every_type
@pytest.mark.parametrize(
    "call",
    ["run_query('select 1')", "is_incremental()", "get_columns_in_relation(this)"],
)
def test_a_query_while_compiling_is_refused(project, warehouse, call):
    model = "{{ config(materialized='incremental') }}{% do " + call + " %} select 1"
    use(project, warehouse).write({"models/a.sql": model}).run("parse")
    output = project.run("compile", code=2).output
    assert "This needs a connection" in output
    assert "models/a.sql" in output


def test_aliases_serve_in_sources_and_quoting(project):
    source = {"name": "raw", "project": "lake", "dataset": "landing", "tables": [{"name": "t"}]}
    use(project, "bigquery").configure(quoting={"dataset": False})
    project.write(
        {
            "models/sources.yml": {"sources": [source]},
            "models/a.sql": "{{ source('raw', 't') }} {{ this }}",
        }
    )
    assert compiled(project, "a") == "`lake`.`landing`.`t` `sales`.core.`a`"


def test_adapters_configs_are_not_taken_for_slips(project):
    model = "{{ config(auto_refresh=true, target_dataset='a', dist='id', labels={}) }} select 1"
    use(project, "bigquery").write({"models/a.sql": model})
    assert "WARNING" not in project.run("parse").output


def test_javascript_functions_load_where_the_warehouse_has_them(project):
    function = {"name": "twice", "returns": {"data_type": "float"}}
    project.write({"functions/twice.js": "return 2;", "functions/f.yml": {"functions": [function]}})
    use(project, "snowflake").run("parse")
    assert project.manifest["functions"]["function.shop.twice"]["language"] == "javascript"
    assert "not supported on trino" in use(project, "trino").run("parse", code=2).output
