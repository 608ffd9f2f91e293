#!/usr/bin/env python3
"""Times `dragnet queens --method lines` on one thread, against unidom in the same run.

Prints the speed table of docs/queens-lines.md, and exits 1 if a count is wrong or a target missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass

from measure import DEFAULT_DRAGNET

PEER_ARGUMENTS = "-I queen -n 13 -S MDD_all -l 7 -u 7".split()
MOST_MEGABYTES = 200


@dataclass(frozen=True)
class Case:
    side: int
    queens: int
    solutions: int
    divisor: int  # the target is the peer's time over this


CASES = [
    Case(13, 7, 288, 1000),
    Case(14, 8, 4632, 40),
    Case(19, 10, 84, 40),
    Case(20, 11, 5272, 2),
    Case(26, 13, 0, 5),
]


@dataclass(frozen=True)
class Run:
    seconds: float  # of processor time, start-up included
    megabytes: float
    output: str


def run(command: list[str]) -> Run:
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dragnet", default=str(DEFAULT_DRAGNET))
    parser.add_argument("unidom", help="the path of the unidom program")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each case, for a median")
    parser.add_argument("--simd", nargs="+", default=[], help="other levels to time as well")
    arguments = parser.parse_args()

    peer = run([arguments.unidom, *PEER_ARGUMENTS]).seconds
    print(f"U = {peer:.1f} s\n")
    headings = ["Search", "Seconds", "Ratio", "Target", "Memory", *arguments.simd]
    print("| " + " | ".join(headings) + " |\n" + "| --- " * len(headings) + "|")

    passed = True
    for case in CASES:
        command = [arguments.dragnet, "queens", str(case.side), "--queens", str(case.queens)]
        command += ["--method", "lines", "--threads", "1", "--json"]
        levels = [
            [run(command + flags) for _ in range(arguments.repeats)]
            for flags in [[], *(["--simd", level] for level in arguments.simd)]
        ]
        seconds, *others = (statistics.median(each.seconds for each in runs) for runs in levels)
        megabytes = max(each.megabytes for each in levels[0])
        counts = {json.loads(each.output)["solutions"] for runs in levels for each in runs}
        cells = [
            f"{case.side}x{case.side}, {case.queens} queens",
            f"{seconds:.3f}",
            f"U/{peer / seconds:,.0f}",
            f"U/{case.divisor:,}",
            f"{megabytes:.0f} MB",
            *(f"{other:.3f}" for other in others),
        ]
        print("| " + " | ".join(cells) + " |", flush=True)
        if counts != {case.solutions}:
            sys.exit(f"expected {case.solutions} placements, not {sorted(counts)}")
        passed &= seconds <= peer / case.divisor and megabytes < MOST_MEGABYTES
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
