"""dbt-core's command line, which also notes the text that built-in macros give each node.

Usage: python traced_dbt.py TRACE_FILE DBT_ARGUMENT...
"""

import json
import sys
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any

from dbt.cli.main import cli
from dbt.clients.jinja import MacroGenerator

BUILT_IN_PACKAGES = ("dbt", "dbt_duckdb", "dbt_postgres")


def trace_built_in_macros(written: dict[str, set[str]]) -> None:
    call = MacroGenerator.__call__
    thread = threading.local()

    def traced(generator: Any, /, *arguments: Any, **keywords: Any) -> Any:
        was_inside = getattr(thread, "inside", False)
        built_in = generator.macro.package_name in BUILT_IN_PACKAGES
        thread.inside = built_in
        try:
            result = call(generator, *arguments, **keywords)
        finally:
            thread.inside = was_inside
        if built_in and not was_inside and generator.node and isinstance(result, str):
            written[generator.node.unique_id].add(str(result))
        return result

    MacroGenerator.__call__ = traced


def main() -> None:
    written: dict[str, set[str]] = defaultdict(set)
    trace_built_in_macros(written)
    try:
        cli(sys.argv[2:], prog_name="dbt")
    finally:
        trace = {node: sorted(texts) for node, texts in written.items()}
        Path(sys.argv[1]).write_text(json.dumps(trace))


if __name__ == "__main__":
    main()
