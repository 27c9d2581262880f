"""The keys of a target in profiles.yml, and failures to connect."""

import socket

import duckdb
import pytest

on_postgres = pytest.mark.engines("postgres")


def build_table(project, sql):
    project.write({"models/a.sql": "{{ config(materialized='table') }}" + sql}).run("run")
    return project.rows("a")


def test_duckdb_settings_and_options_apply(project):
    options = project.output["config_options"] | {"default_null_order": "nulls_first"}
    project.set_profile(settings={"TimeZone": "Asia/Tokyo"}, config_options=options)
    sql = "select current_setting('TimeZone') a, lower(current_setting('default_null_order')) b"
    assert build_table(project, sql) == [("Asia/Tokyo", "nulls_first")]


def test_duckdb_downloads_no_extension_unasked(project):
    project.set_profile(config_options=None)
    sql = "select current_setting('autoinstall_known_extensions') as downloads"
    assert build_table(project, sql) == [(False,)]


def test_duckdb_attaches_databases(project):
    with duckdb.connect(project.path / "it's.duckdb") as other:
        other.execute("create table people as select 7 as id")
    project.set_profile(attach=[{"path": "it's.duckdb", "alias": "other", "read_only": True}])
    assert build_table(project, "select * from other.people") == [(7,)]


def test_duckdb_secrets_exist_and_are_masked(project):
    project.set_profile(secrets=[{"type": "http", "name": "web", "bearer_token": "t0p-s3cret"}])
    sql = "select name from duckdb_secrets() where name != 't0p-s3cret'"
    assert build_table(project, sql) == [("web",)]
    assert "t0p-s3cret" not in project.log


def test_duckdb_is_closed_cleanly(project):
    project.write({"models/a.sql": "select 1 as id"}).run("run")
    assert not (project.path / "warehouse.duckdb.wal").exists()


def test_a_locked_file_is_one_line_and_stops_only_what_needs_it(project):
    project.write({"models/a.sql": "select 1 as id", "models/b.sql": "select 2 as id"})
    with duckdb.connect(project.path / "warehouse.duckdb"):
        outcome = project.run("run", code=2)
        project.run("compile")
    assert outcome.output.count("is locked by another process") == 1
    assert len(outcome.output.splitlines()) < 8


@pytest.mark.parametrize("key", ["plugins", "filesystems"])
def test_unsupported_keys_are_refused_by_name(project, key):
    project.set_profile(**{key: [{"module": "excel"}]}).write({"models/a.sql": "select 1"})
    project.run("parse")
    assert f"does not support '{key}'" in project.run("run", code=2).output


def test_an_unsupported_capability_is_refused_by_name(project):
    other = {"path": "other.duckdb", "capabilities": {"supports_transactions": False}}
    project.set_profile(attach=[other]).write({"models/a.sql": "select 1"})
    assert "'supports_transactions: false'" in project.run("run", code=2).output


def test_a_catalog_that_cannot_rename_is_built_in_place(project):
    other = {"path": "other.duckdb", "capabilities": {"supports_rename": False}}
    project.set_profile(attach=[other])
    project.write({"models/a.sql": "{{ config(database='other') }} select 1 as id"}).run("run")
    assert "rename to" not in project.log


def test_an_extension_comes_from_the_repository_named(project):
    project.set_profile(extensions=[{"name": "absent", "repo": str(project.path / "shelf")}])
    output = project.write({"models/a.sql": "select 1"}).run("run", code=2).output
    assert str(project.path / "shelf") in output


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"type": "fabric"}, "no adapter of type 'fabric'"),
        ({"database": "other"}, "'database' must be 'warehouse'"),
        ({"attach": "a.duckdb"}, "'attach' must be a list"),
        ({"type": "postgres", "dbname": "a"}, "'host' is a required property"),
    ],
)
def test_a_wrong_target_names_its_key(project, keys, message):
    assert message in project.set_profile(**keys).run("parse", code=2).output


@on_postgres
def test_postgres_session_keys_apply_to_every_node(project):
    project.set_profile(
        role="pg_database_owner", search_path="analytics, public", application_name="etl", threads=1
    )
    project.query("create schema analytics authorization pg_database_owner")
    project.write(
        {"models/before.sql": "{{ config(post_hook='set search_path to public') }} select 1 x"}
    )
    sql = """select current_user::text a, current_setting('search_path') b,
             current_setting('application_name') c from {{ ref('before') }}"""
    assert build_table(project, sql) == [("pg_database_owner", "analytics, public", "etl")]


@on_postgres
def test_postgres_demands_tls_when_asked(project):
    project.set_profile(sslmode="verify-full", sslrootcert="missing.pem", retries=0)
    output = project.write({"models/a.sql": "select 1"}).run("run", code=2).output
    assert "SSL" in output or "missing.pem" in output


@on_postgres
def test_an_unreachable_server_is_named_and_the_password_is_not(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        project.set_profile(port=port, password="t0p-s3cret").write({"models/a.sql": "select 1"})
        outcome = project.run("run", code=2)
    assert f"port {port}" in outcome.output
    assert "t0p-s3cret" not in outcome.output + project.log


@on_postgres
def test_a_lost_connection_fails_only_its_node(project):
    project.set_profile(threads=1).write(
        {
            "models/a.sql": "{{ config(pre_hook='select pg_terminate_backend(pg_backend_pid())') }}"
            "select 1 x",
            "models/b.sql": "select 1 x",
        }
    )
    assert project.run("run", code=1).statuses == {"a": "error", "b": "success"}
