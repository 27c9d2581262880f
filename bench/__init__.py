"""Times plait, dbt-core and dbt v2 side by side."""
