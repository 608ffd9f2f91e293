#!/usr/bin/env python3
"""Compares --estimate with the processor time that each search then really takes.

Give each search as one quoted argument, such as "queens 14 --queens 8 --method branch".
Exits 1 if an estimate takes 3 s or more, or is out by a factor of two.
"""

import argparse
import shlex
import sys
import time
from pathlib import Path

from measure import DEFAULT_DRAGNET, report, run_json

SEARCHES = [
    "queens 9x12 --queens 7 --method brute",
    "queens 17 --queens 9 --torus",
    "queens 28 --queens 15",
    "queens 32 --queens 17",
]


def compare(dragnet: Path, search: str) -> bool:
    started = time.monotonic()
    estimate = run_json(dragnet, *shlex.split(search), "--estimate")
    took = time.monotonic() - started
    guess, low, high = (estimate[f"core_seconds{end}"] for end in ("", "_low", "_high"))
    real = run_json(dragnet, *shlex.split(search))["core_seconds"]
    figure = (
        f"{guess:.1f} ({low:.1f} to {high or float('inf'):.1f}) in {took:.1f} s; real {real:.1f}"
    )
    return report(search, figure, "within 2x, 3 s", took < 3 and real / 2 <= guess <= real * 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("searches", nargs="*", default=SEARCHES)
    parser.add_argument("--dragnet", type=Path, default=DEFAULT_DRAGNET)
    options = parser.parse_args()
    met = [compare(options.dragnet, search) for search in options.searches]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
