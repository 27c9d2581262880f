"""Behaviour that dbt Labs' adapter suite relies on, kept here because that suite is slow."""

import json

import pytest

both = pytest.mark.engines("duckdb", "postgres")


@both
def test_an_empty_seed_has_its_types_and_no_rows(project):
    project.write({"seeds/prices.csv": "price\n1.5\n"}).run("seed")
    types = project.columns("prices")
    project.run("seed --empty")
    assert (project.rows("prices"), project.columns("prices")) == ([], types)


def test_docs_copy_assets_and_write_no_manifest_without_compiling(project):
    project.configure({"asset-paths": ["assets", "absent"]})
    project.write({"assets/maps/north.txt": "N", "models/a.sql": "select 1 as id"})
    project.run("docs generate --no-compile")
    assert project.read("target/assets/maps/north.txt") == "N"
    assert not (project.path / "target/manifest.json").exists()


def test_a_start_hook_that_cannot_be_rendered_stops_the_command(project):
    project.configure({"on-run-start": "{{ run_query('select absent') }}"})
    project.write({"models/a.sql": "select 1 as id"}).run("run", code=2)
    assert project.relations() == {}


def test_an_error_is_headed_by_its_kind_and_node(project):
    output = project.write({"models/a.sql": "select absent"}).run("run", code=1).output
    assert "Database Error in model a (models/a.sql)" in output


def test_show_records_the_query_with_its_limit(project):
    inline = "{{ config(materialized='ephemeral') }} select * from range(9)"
    outcome = project.run("show", "--inline", inline, "--limit", 3, "--output", "json")
    assert len(json.loads(outcome.stdout)["show"]) == 3
    assert "limit 3" in outcome.run_results["results"][0]["compiled_code"]


def test_debug_checks_a_named_profile_beside_a_broken_project(project):
    project.write({"dbt_project.yml": {"invalid-key": 1}})
    assert "Connection test: [OK" in project.run("debug --profile shop", code=1).output
