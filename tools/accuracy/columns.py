"""The columns that plait infers, against those of the built tables."""

from collections import Counter
from typing import Any

from tools.accuracy.subject import Subject


def compare_columns(
    subject: Subject, inferred: dict[str, Any], tables: dict[str, Any], notes: list[str]
) -> Counter[str]:
    """`inferred` is what `describe --select` gives, and `tables` what `dump_tables` does."""
    counts: Counter[str] = Counter()
    for key, model in subject.models().items():
        table = tables.get(f"{model['schema']}.{model['alias']}")
        if table is None or key not in inferred:
            continue
        actual = {name: column["type"] for name, column in table["columns"].items()}
        own = {column["name"]: column["type"] for column in inferred[key]}
        counts["columns"] += len(actual)
        if own and list(own) != list(actual):
            is_part = [name for name in actual if name in own] == list(own)
            counts["partly known models" if is_part else "misordered models"] += 1
            notes.append(f"{model['name']}: {list(own)} against {list(actual)}")
        for name, data_type in actual.items():
            if own.get(name) == data_type:
                counts["typed columns"] += 1
            elif name in own:
                counts["wrong types"] += own[name] is not None
                notes.append(f"{model['name']}.{name}: {own[name]} against {data_type}")
        if not own:
            notes.append(f"{model['name']}: none of {len(actual)} columns is known")
    return counts
