#!/usr/bin/env python3
"""Fails on an #include that points against the order of the folders in docs/architecture.md.

Usage: check_includes.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# What each part may include, along with whatever those parts may. A file belongs to the longest
# of these paths that it lies under.
BELOW: dict[str, list[str]] = {
    "cmake": [],
    "common/util": [],
    "common/simd": ["common/util"],
    "common/records": ["common/util"],
    "common/problem": ["common/records", "common/simd"],
    "common/certificate": ["common/problem"],
    "common/net": ["common/problem"],
    "common/programs": ["common/problem"],
    "coordinator/scheduler": ["common/problem"],
    "coordinator/store": ["common/net"],
    "coordinator/core": ["coordinator/scheduler", "coordinator/store"],
    "coordinator/rpc": ["coordinator/core"],
    "worker": ["common/net"],
    "shards": ["common/net"],
    "audit": ["coordinator/store", "worker"],
    "web": ["audit", "coordinator/rpc"],
    "client": ["common/certificate", "common/programs", "shards", "web"],
    "include": [],
    "sdk": ["client", "include"],
}
# Each problem is a part, and so are its web routes. Only these files may name a problem.
PROBLEM_LISTS = ["client/main.cc"]
# A problem that is a special case of another may include it too.
SPECIAL_CASES = {"problems/queens": "problems/graphs"}
UNCHECKED = ["bench", "build", "examples", "tests"]

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def parts_of(root: Path) -> dict[str, list[str]]:
    parts = dict(BELOW)
    problems = [f"problems/{path.name}" for path in root.glob("problems/*") if path.is_dir()]
    for problem in problems:
        parts[problem] = ["common/certificate", "common/programs"]
        parts[f"{problem}/web"] = [problem, "web"]
    for special, general in SPECIAL_CASES.items():
        if special in parts and general in parts:
            parts[special].append(general)
    for name in PROBLEM_LISTS:
        parts[name] = ["sdk", *(f"{problem}/web" for problem in problems)]
    return parts


def part_of(path: str, parts: dict[str, list[str]]) -> str | None:
    places = [PurePosixPath(path), *PurePosixPath(path).parents]
    return next((str(place) for place in places if str(place) in parts), None)


def may_include(part: str, other: str | None, parts: dict[str, list[str]]) -> bool:
    return part == other or any(may_include(below, other, parts) for below in parts[part])


def faults(root: Path) -> Iterator[str]:
    parts = parts_of(root)
    for folder in sorted(root.iterdir()):
        if folder.name in UNCHECKED or folder.name.startswith("."):
            continue
        for source in sorted([*folder.rglob("*.h"), *folder.rglob("*.cc")]):
            name = source.relative_to(root).as_posix()
            part = part_of(name, parts)
            if "node_modules" in source.parts:
                continue
            if part is None:
                yield f"{name}: its folder has no place in scripts/check_includes.py"
                continue
            for number, line in enumerate(source.read_text().splitlines(), 1):
                match = INCLUDE.match(line)
                if match and ".." in match[1]:
                    yield f"{name}:{number}: name {match[1]} from the top of the tree"
                elif match and (root / match[1]).is_file():
                    if not may_include(part, part_of(match[1], parts), parts):
                        yield f"{name}:{number}: {part} may not include {match[1]}"


if __name__ == "__main__":
    found = list(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent))
    sys.exit("\n".join(found) or None)
