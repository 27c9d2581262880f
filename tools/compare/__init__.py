"""Runs dbt-core and plait on one project and reports where they differ."""
