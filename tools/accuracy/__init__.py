"""Holds `plait check` against the engine, on a project that builds."""
