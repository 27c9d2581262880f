"""A fast engine for dbt projects."""
