"""Writes the text of models for tests."""


def model(sql, **config):
    settings = ", ".join(f"{key}={value!r}" for key, value in config.items())
    return f"{{{{ config({settings}) }}}}\n{sql}"


def values(columns, *rows):
    """A query of the rows, each given as the SQL between its parentheses."""
    return f"select * from (values ({'), ('.join(rows)})) as given ({columns})"
