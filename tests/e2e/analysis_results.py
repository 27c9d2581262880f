"""Reading the JSON of `check`, `describe` and `lineage`."""

import json


def check(project, options="", code=None):
    """The report. Its exit code must say whether there is an error."""
    outcome = project.run(f"check --output json {options}", code=code)
    report = json.loads(outcome.stdout)
    assert outcome.code == any(each["severity"] == "error" for each in report["diagnostics"])
    return report


def findings(project, options=""):
    """Each diagnostic as "severity code file:line"."""
    return [
        "{severity} {code} {file}:{line}".format(**each)
        for each in check(project, options)["diagnostics"]
    ]


def described(project, name, options=""):
    columns = json.loads(project.run(f"describe {name} --output json {options}").stdout)
    return [(column["name"], column["type"]) for column in columns]


def column_names(project, name, options=""):
    return [column for column, _type in described(project, name, options)]


def lineage(project, arguments):
    """The kind of each "name.column"."""
    entries = json.loads(project.run(f"lineage {arguments} --output json").stdout)
    return {f"{each['node'].split('.', 2)[2]}.{each['column']}": each["kind"] for each in entries}


def built(project, name):
    """The engine's own names and types."""
    relation = f"{project.schema}.{name}"
    if project.engine == "duckdb":
        return [row[:2] for row in project.query(f"describe {relation}")]
    return project.query(
        "select attname, format_type(atttypid, atttypmod) from pg_attribute "
        f"where attrelid = '{relation}'::regclass and attnum > 0 order by attnum"
    )
