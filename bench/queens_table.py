#!/usr/bin/env python3
"""Computes rows of the table in docs/queens-results.md.

Each board is solved on a private coordinator with workers, and its output is checked by
`dragnet verify` and against the reported counts.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import DEFAULT_DRAGNET


def table_row(dragnet: str, side: int, workers: int, directory: Path) -> str:
    output = directory / f"queens-{side}.txt"
    search = [dragnet, "queens", str(side), "--local-workers", str(workers)]
    answer = json.loads(subprocess.check_output([*search, "--output", str(output), "--json"]))
    verify = [dragnet, "verify", str(output), "--board", str(side), "--json"]
    verdict = json.loads(subprocess.check_output([*verify, "--queens", str(answer["queens"])]))
    if verdict["classes"] != answer["classes"]:
        sys.exit(f"{output} holds {verdict['classes']} classes, not {answer['classes']}")
    contents = output.read_bytes()
    lines = contents.splitlines()
    if not len(lines) == len(set(lines)) == answer["solutions"]:
        sys.exit(f"{output} does not hold {answer['solutions']} different placements")
    cells = [
        str(side),
        str(answer["queens"]),
        f"{answer['solutions']:,}",
        f"{answer['classes']:,}",
        f"{answer['core_seconds']:.2f}",
        f"`{hashlib.sha256(contents).hexdigest()}`",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dragnet", default=str(DEFAULT_DRAGNET))
    parser.add_argument("first", type=int, help="the side of the smallest board")
    parser.add_argument("last", type=int, help="the side of the largest board")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="an existing directory for the placements")
    arguments = parser.parse_args()

    print("| n | Queens | Placements | Classes | Core-seconds | SHA-256 of `--output` |")
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        directory = arguments.keep or Path(scratch)
        for side in range(arguments.first, arguments.last + 1):
            print(table_row(arguments.dragnet, side, arguments.workers, directory), flush=True)


if __name__ == "__main__":
    main()
