#!/usr/bin/env python3
"""Measures how evenly shards are loaded, and checks their merge against a single run.

Each shard runs alone on one thread. Its figure is the median of its rounds, in processor seconds:
for the search alone, as the shard reports it, and for the whole process.
"""

import argparse
import filecmp
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from measure import DEFAULT_DRAGNET, report, run_json

TARGET = 1.5


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def report_balance(what: str, rounds_by_shard: list[list[float]]) -> bool:
    seconds = [statistics.median(rounds) for rounds in rounds_by_shard]
    mean = statistics.mean(seconds)
    ratio = max(seconds) / mean
    what = f"slowest / mean, {what} (mean {mean:.3g} s)"
    return report(what, f"{ratio:.2f}", f"at most {TARGET}", ratio <= TARGET)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dragnet", type=Path, default=DEFAULT_DRAGNET)
    parser.add_argument("--search", default="queens 20 --queens 11")
    parser.add_argument("--shards", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    dragnet, count = arguments.dragnet, arguments.shards
    search = [*arguments.search.split(), "--threads", 1]

    searching: list[list[float]] = [[] for _ in range(count)]
    process: list[list[float]] = [[] for _ in range(count)]
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{index}.shard") for index in range(count)]
        for _ in range(arguments.rounds):
            for index, file in enumerate(files):
                before = children_seconds()
                part = run_json(dragnet, *search, "--shard", f"{index}/{count}", "--output", file)
                process[index].append(children_seconds() - before)
                searching[index].append(part["core_seconds"])
        merged_file, single_file = Path(scratch, "merged"), Path(scratch, "single")
        merged = run_json(dragnet, "merge", *files, "--output", merged_file)
        single = run_json(dragnet, *search, "--output", single_file)
        same = filecmp.cmp(merged_file, single_file, shallow=False)

    print(f"{count} shards of {arguments.search}")
    print(
        f"core seconds: {merged['core_seconds']:.3g} in shards, {single['core_seconds']:.3g} whole"
    )
    met = [
        report_balance("search", searching),
        report_balance("whole process", process),
        report("merged output", "identical" if same else "different", "identical", same),
    ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
