"""What holds of every rule file, and of translation whatever the input."""

import random

import pytest

from tests.translation.test_documented import CASES, translations
from tools.function_table import PAGE, TARGETS, page


def test_the_table_of_functions_is_current():
    assert PAGE.read_text() == page(), "run python -m tools.function_table"


@pytest.mark.parametrize("dialect", sorted(CASES))
def test_damaged_queries_get_a_translation_or_a_reason(dialect):
    chance = random.Random(dialect)
    queries = []
    for case in chance.sample(sorted(CASES[dialect]), min(len(CASES[dialect]), 60)):
        words = (
            f"select {case}".replace("select select ", "select ")
            .replace("(", " ( ")
            .replace(")", " ) ")
            .split()
        )
        words[chance.randrange(len(words))] = chance.choice([*words, "null", "*", "''", "-1", ""])
        queries.append(" ".join(words))
    for target in {"duckdb", chance.choice(TARGETS)} - {dialect}:
        replies = translations(queries, dialect, target)
        assert len(replies) == len(queries)
        assert all(reply.get("refused") or reply["statements"] for reply in replies)
