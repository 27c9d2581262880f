"""Flags, exit codes and the commands that run no nodes."""

import json
import subprocess

import pytest

from tools.project_copy import default_plait

MODEL = {"models/a.sql": "select 1 as id"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("biuld", "Did you mean 'build'?"),
        ("source", "Did you mean 'source freshness'?"),
        ("run --full-refesh", "Did you mean '--full-refresh'?"),
        ("run a", "Did you mean '--select a'?"),
        ("test --full-refresh", "build, run"),
        ("run --select", "needs a value"),
        ("run --threads many", "whole number"),
        ("run --threads 0", "--threads"),
        ("run --vars 'a:1'", "YAML dictionary"),
        ("run --vars '{a: '", "valid YAML"),
        ("run --log-format jsno", "Did you mean 'json'?"),
        ("run --event-time-start 2024-01-01", "together"),
        ("run --warn-error-options '{error: [NothingTodo]}'", "Did you mean 'NothingToDo'?"),
        ("run --record-timing-info out", "--record-timing-info is not supported"),
        ("docs serve", "'docs serve' is not supported"),
        ("show", "--select or --inline"),
        ("run-operation", "name of a macro"),
    ],
)
def test_a_mistaken_command_line_is_refused_with_its_cause(project, line, cause):
    assert cause in project.write(MODEL).run(line, code=2).output
    assert not (project.path / "warehouse.duckdb").exists()


def test_every_command_has_help(project):
    rows = project.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0].splitlines()
    names = [row[:20].split(",")[0].strip() for row in rows]
    assert {"build", "list", "source freshness"} <= set(names)
    for name in names:
        assert project.run(f"{name} --help").stdout.startswith(f"Usage: plait {name}")


def test_the_command_line_beats_the_environment_which_beats_the_project(project):
    def chosen(line, **env):
        return project.run(line, env=env).run_results["args"]["printer_width"]

    assert chosen("compile") == 80
    project.configure(flags={"printer_width": 1})
    assert chosen("compile") == 1
    assert chosen("compile", DBT_PRINTER_WIDTH="2") == 2
    assert chosen("compile", DBT_PRINTER_WIDTH="2", DBT_ENGINE_PRINTER_WIDTH="3") == 3
    assert chosen("compile --printer-width=4", DBT_ENGINE_PRINTER_WIDTH="3") == 4
    assert chosen("--printer-width 5 compile", DBT_ENGINE_PRINTER_WIDTH="3") == 5


def test_templates_see_the_flags(project):
    project.write(
        {
            "models/a.sql": "{{ flags.WHICH }} {{ flags.FULL_REFRESH }} "
            "{{ invocation_args_dict.select | list }}"
        }
    )
    line = "--no-partial-parse compile -qf --no-send-anonymous-usage-stats -s a 'b c'"
    assert project.run(line).stdout == "compile True ['a', 'b', 'c']\n"


def test_a_project_is_found_from_below_and_from_elsewhere(project, tmp_path):
    project.write(MODEL)
    assert project.run("ls -q", cwd=project.path / "models").stdout == "shop.a\n"
    assert project.run("ls", "-q", "--project-dir", project.path, cwd=tmp_path).stdout == "shop.a\n"
    assert "dbt_project.yml" in project.run("ls", cwd=tmp_path, code=2).output
    assert list(tmp_path.iterdir()) == []


def test_all_load_errors_are_printed_at_once(project):
    project.write({"models/a.sql": "{{ ref('nobody') }}", "models/b.sql": "{% if %}"})
    output = project.run("parse", code=2).output
    assert "models/a.sql:1" in output
    assert "models/b.sql:1" in output


@pytest.mark.parametrize(
    ("flags", "code", "shown"),
    [
        ("", 0, True),
        ("--warn-error", 2, True),
        ("--warn-error-options '{error: [NoNodesForSelectionCriteria]}'", 2, True),
        ("--warn-error-options '{include: all, exclude: [NoNodesForSelectionCriteria]}'", 0, True),
        ("--warn-error-options '{error: all, silence: [NoNodesForSelectionCriteria]}'", 0, False),
    ],
)
def test_a_warning_is_shown_silenced_or_an_error(project, flags, code, shown):
    output = project.write(MODEL).run(f"ls -s a nobody {flags}", code=code).output
    assert ("'nobody' does not match" in output) == shown


def test_an_empty_selection_succeeds(project):
    outcome = project.write(MODEL).run("run -s ''")
    assert outcome.statuses == {}
    assert "Nothing to do" in outcome.output


def test_clean_deletes_its_targets(project):
    project.configure({"clean-targets": ["target", "scratch"]}).write(MODEL | {"scratch/x": ""})
    project.run("compile")
    project.run("clean")
    assert {path.name for path in project.path.iterdir()} & {"target", "scratch", "models"} == {
        "models"
    }


@pytest.mark.parametrize(
    "target", [".", "..", "models", "models/inner", "sql", "link", "target/../models"]
)
def test_clean_keeps_sources_and_whatever_is_outside(project, tmp_path, target):
    kept = ["models/inner/a.sql", "sql/macros/m.sql", "target/x"]
    project.configure({"clean-targets": ["target", target], "macro-paths": ["sql/macros"]})
    project.write(dict.fromkeys(kept, ""))
    (project.path / "link").symlink_to(tmp_path)
    line = "clean" if target == "link" else "clean --no-clean-project-files-only"
    assert "Nothing was cleaned" in project.run(line, code=2).output
    assert all((project.path / name).exists() for name in [*kept, "link/."])


def test_clean_goes_outside_the_project_when_asked(project, tmp_path):
    project.run("parse", "--target-path", tmp_path / "out")
    project.run("clean", "--target-path", tmp_path / "out", "--no-clean-project-files-only")
    assert list(tmp_path.iterdir()) == []


def test_the_nearest_env_file_adds_to_the_environment(project):
    lines = "export SIZE=3 # A note\r\nLABEL='size ${SIZE}'\r\nTAKEN=file\r\nDBT_QUIET=true\r\n"
    project.write({".env": lines, "models/a.sql": "select 1"})
    inline = "{{ env_var('LABEL') }}, {{ env_var('TAKEN') }}, {{ env_var('DBT_ENV_PRIVATE_A', 0) }}"
    shell = {"TAKEN": "shell", "DBT_ENV_PRIVATE_A": "hidden"}
    outcome = project.run("compile", "--inline", inline, env=shell, cwd=project.path / "models")
    assert outcome.stdout == "size 3, shell, 0\n"


def test_the_users_settings_yield_to_the_project(project):
    project.write({"home/.dbt/user_settings.yml": "flags: {warn_error: true}"})
    project.env = {"HOME": str(project.path / "home")}
    project.run("run -s nobody", code=2)
    project.configure(flags={"warn_error": False}).run("run -s nobody")


def test_every_flag_of_dbt_is_known(project):
    from dbt.cli.main import cli

    commands = {(name,): command for name, command in cli.commands.items()}
    for group in ["docs", "source"]:
        commands |= {(group, name): each for name, each in commands.pop((group,)).commands.items()}
    del commands["docs", "serve"]
    for words, command in commands.items():
        line = []
        for option in command.params:
            if option.param_type_name != "option" or option.name.startswith("deprecated"):
                continue
            kind = option.type
            samples = {"integer": "1", "datetime": "2024-01-01"}
            value = kind.choices[0] if hasattr(kind, "choices") else samples.get(kind.name, "{}")
            for spelling in option.opts + option.secondary_opts:
                line += [spelling] if option.is_flag else [spelling, value]
        project.run(*words, *line, "--help")


def test_init_makes_a_project_that_builds(project, tmp_path):
    project.run("init my_shop", cwd=tmp_path)
    assert "ERROR=0 SKIP=0" in project.run("build", cwd=tmp_path / "my_shop").output
    assert "All checks passed" in project.run("debug", cwd=tmp_path / "my_shop").output
    assert "already exists" in project.run("init my_shop", cwd=tmp_path, code=2).output
    assert "cannot name a project" in project.run("init ../up", cwd=tmp_path, code=2).output


@pytest.mark.engines("postgres")
def test_debug_names_the_check_that_fails(project):
    output = project.set_profile(dbname="absent", password="hunter22").run("debug", code=1).output
    assert "Connection test: [ERROR]" in output
    assert "hunter22" not in output + project.log


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("plait s", ["seed", "snapshot", "show", "sample", "source", "sql"]),
        ("plait -t dev source ", ["freshness"]),
        ("plait run --fu", ["--full-refresh"]),
        ("plait ls --output p", ["path"]),
        ("plait run -s other +or", ["+orders"]),
    ],
)
def test_bash_completes(project, line, expected):
    project.write({"models/orders.sql": "select 1", "models/other.sql": "select 1"})
    script = """
        eval "$("$0" completion bash)"
        COMP_LINE=$1 COMP_POINT=${#1} _plait "$0"
        echo "${COMPREPLY[@]}"
    """
    output = subprocess.check_output(
        ["bash", "-c", script, default_plait(), line], cwd=project.path, text=True
    )
    assert output.split() == expected


def test_docs_generate_writes_the_catalog(project):
    project.write(MODEL).run("run")
    project.run("docs generate")
    assert list(project.artifact("catalog.json")["nodes"]["model.shop.a"]["columns"]) == ["id"]


def test_run_operation_passes_arguments_and_reports_failure(project):
    project.write(
        {"macros/m.sql": "{% macro greet(name) %}{{ print(name.upper()) }}{% endmacro %}"}
    )
    assert project.run("run-operation greet --args '{name: ada}' -q").stdout == "ADA\n"
    assert "macros/m.sql:1" in project.run("run-operation greet", code=1).output


def test_show_and_compile_print_one_json_document(project):
    project.write(
        {
            "models/a.sql": "{{ log('noise', true) }}select range as id, 2.50 as price, "
            "date '2024-01-31' as day, null as gap from range(9)",
            "models/b.sql": "select 1 as id from {{ ref('a') }}",
        }
    )
    row = {"id": 0, "price": 2.5, "day": "2024-01-31", "gap": None}
    assert json.loads(project.run("show -s a --limit 1 --output json").stdout) == {
        "node": "a",
        "show": [row],
    }
    for flag in ["--inline", "--inline-direct"]:
        assert json.loads(
            project.run("show", flag, "select 'é' as e", "--output", "json").stdout
        ) == {"show": [{"e": "é"}]}
    assert json.loads(project.run("compile --inline '{{ 1 + 1 }}' --output json").stdout) == {
        "compiled": "2"
    }
    assert [
        each["node"] for each in json.loads(project.run("compile -s a b --output json").stdout)
    ] == ["a", "b"]
