"""Every macro and adapter method that dbt offers to templates is there, with dbt's parameters."""

import re
from pathlib import Path

import dbt.include
import pytest
from dbt.adapters.factory import FACTORY

pytestmark = pytest.mark.engines("duckdb", "postgres")

OPENING_TAG = re.compile(r"\{%-?\s*(macro|test|materialization)\s+(.*?)-?%\}", re.DOTALL)


def signatures(texts):
    """Without layout, quotes' style, or the case of None, True and False."""
    code = re.sub(r"\{#.*?#\}", "", "\n".join(texts), flags=re.DOTALL)
    tags = [f"{kind}:{rest}".lower().replace('"', "'") for kind, rest in OPENING_TAG.findall(code)]
    return {"".join(tag.split()).replace(",)", ")") for tag in tags}


def test_macros_have_the_names_and_parameters_of_dbt(project):
    project.run("parse")
    macros = project.manifest["macros"].values()
    for package, folder in {
        "dbt": "global_project",
        f"dbt_{project.engine}": project.engine,
    }.items():
        files = [
            path for root in dbt.include.__path__ for path in Path(root, folder).rglob("*.sql")
        ]
        expected = signatures(path.read_text() for path in files)
        ours = signatures(
            macro["macro_sql"] for macro in macros if macro["package_name"] == package
        )
        assert len(expected) > 50
        assert expected - ours == set()


def test_the_adapter_has_the_methods_of_dbt(project):
    FACTORY.load_plugin(project.engine)
    names = sorted(FACTORY.get_adapter_class_by_name(project.engine)._available_)
    body = "".join(f"{{{{ print('{name}') if adapter.{name} is defined }}}}" for name in names)
    project.write({"macros/probe.sql": "{% macro probe() %}" + body + "{% endmacro %}"})
    assert project.run("--quiet run-operation probe").stdout.split() == names
