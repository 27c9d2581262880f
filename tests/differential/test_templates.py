"""Generated templates give the same text in plait as in Jinja2, or fail in both.

For a long run: python -m tests.differential.test_templates --seeds 1 50 --count 2000
"""

import argparse
import random
import re
import sys
import warnings

import pytest

from tests.differential.renderers import render_with_jinja, render_with_plait
from tests.differential.template_generator import GENERATORS

ADDRESS = re.compile(r" at 0x[0-9a-f]{6}", re.IGNORECASE)


def compare(kind, seed, count):
    """Gives the differences, shortest first, and how many cases Jinja2 rendered."""
    cases = [GENERATORS[kind](random.Random(f"{kind} {seed} {index}")) for index in range(count)]
    with warnings.catch_warnings(action="ignore"):
        wanted = [render_with_jinja(case) for case in cases]
    differences = [
        (case, want, got)
        for case, want, got in zip(cases, wanted, render_with_plait(cases), strict=True)
        if want.get("text") != got.get("text") and not ADDRESS.search(want.get("text", ""))
    ]
    differences.sort(key=lambda found: len(found[0].template) + len(found[0].macros))
    return differences, sum("text" in want for want in wanted)


def describe(differences):
    return "\n".join(
        f"{case.mode}: {case.template!r} {case.macros!r}\n  Jinja2: {want}\n  plait:  {got}"
        for case, want, got in differences
    )


@pytest.mark.parametrize("kind", GENERATORS)
def test_same_as_jinja(kind):
    count = 400
    differences, rendered = compare(kind, 0, count)
    assert not differences, describe(differences[:5])
    assert rendered > count / 8


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(GENERATORS))
    parser.add_argument("--seeds", nargs=2, type=int, default=[1, 10], metavar=("FIRST", "LAST"))
    parser.add_argument("--count", type=int, default=1000, help="cases of each kind for each seed")
    parser.add_argument("--examples", type=int, default=5)
    options = parser.parse_args()
    seeds = range(options.seeds[0], options.seeds[1] + 1)
    failed = False
    for kind in options.kinds:
        results = [compare(kind, seed, options.count) for seed in seeds]
        differences = [difference for found, _ in results for difference in found]
        rendered = sum(count for _, count in results)
        total = len(seeds) * options.count
        print(f"{kind}: {total} cases, {rendered} rendered, {len(differences)} differ", flush=True)
        if differences:
            print(describe(differences[: options.examples]), flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
