"""Profiles whose targets cannot be reached, and a way to read what --local built."""

import json

UNSET = "{{ env_var('PLAIT_TEST_UNSET') }}"
OUTPUTS = {
    "duckdb": {
        "path": "warehouse.duckdb",
        "secrets": [{"type": "s3", "key_id": UNSET, "secret": UNSET}],
    },
    "postgres": {"host": UNSET, "port": UNSET, "user": "u", "password": UNSET, "dbname": "shop"},
    "redshift": {"host": UNSET, "user": "u", "password": UNSET, "dbname": "shop"},
    "snowflake": {"account": UNSET, "user": "u", "password": UNSET, "database": "shop"},
    "bigquery": {"method": "service-account", "keyfile": UNSET, "project": "shop-1"},
    "spark": {"method": "http", "host": UNSET, "token": UNSET},
    "databricks": {"host": UNSET, "token": UNSET, "catalog": "main"},
    "trino": {"host": UNSET, "user": "u", "password": UNSET, "catalog": "shop"},
}


def aim_at(project, warehouse):
    output = {"type": warehouse, "schema": "analytics", "threads": 2} | OUTPUTS[warehouse]
    return project.write({"profiles.yml": {"shop": {"target": "dev", "outputs": {"dev": output}}}})


def local_query(project, sql):
    outcome = project.run(
        "show", "--local", "--inline", sql, "--output", "json", "--limit", "-1", "-q"
    )
    return [tuple(row.values()) for row in json.loads(outcome.stdout)["show"]]


def local_rows(project, model, columns="*"):
    return sorted(local_query(project, f"select {columns} from {{{{ ref('{model}') }}}}"), key=repr)
