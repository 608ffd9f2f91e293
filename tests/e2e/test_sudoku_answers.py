"""The reference answers in ../shared, at each SIMD level, in this process and on a cluster.

DRAGNET_SLOW=1 adds the searches that take minutes in all.
"""

import os

import pytest
from harness import dragnet, simd_levels

SLOW = bool(os.environ.get("DRAGNET_SLOW"))
BEST = simd_levels()[-1]
PLACES = {"here": [], "cluster": ["--local-workers", 2]}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("level", simd_levels())
def test_answers(shared, level, place):
    def run(*args):
        return dragnet("sudoku", *args, "--simd", level, *PLACES[place], timeout=900).stdout

    cases = {"check": ["check"], "canon": ["canon"]}
    searches = [(1, 1), (2, 1), (1, 2), (2, 2)]
    if not SLOW and (level, place) != (BEST, "cluster"):
        searches = [(1, 1), (1, 2)] if level != "plain" and place == "here" else []
    for remove, add in searches:
        cases[f"minus{remove}plus{add}"] = ["search", "--remove", remove, "--add", add]
    for name, args in cases.items():
        seeds = shared / f"answers/sudoku/{name}.seeds"
        assert run(*args, seeds) == seeds.with_suffix(".expected").read_text(), name

    puzzles = shared / "data/test_puzzles"
    counts = [line.split(":")[1] for line in puzzles.read_text().splitlines()]
    assert run("count", puzzles).split() == counts


@pytest.mark.parametrize("place", PLACES if SLOW else ["here"])
@pytest.mark.parametrize("level", simd_levels() if SLOW else [BEST])
def test_files_as_people_save_them(shared, level, place):
    rows = (shared / "answers/sudoku-files.tsv").read_text().splitlines()[1:]
    assert rows
    for name, expected in (row.split("\t") for row in rows):
        path = shared / "answers/sudoku-files" / name
        solve = ["sudoku", "solve", path, "--simd", level, *PLACES[place]]
        if expected.startswith("exit 2"):
            assert f"{name}:{expected.split()[-1]}:" in dragnet(*solve, status=2).stderr
        else:
            assert dragnet(*solve).stdout.split() == expected.split(","), name
