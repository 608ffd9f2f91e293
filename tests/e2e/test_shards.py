"""--shard and merge."""

import gzip
import json
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness import ROOT, answer, dragnet, wait_for

SEEDS = ROOT / "examples/sudoku/18-clues.txt"
STORED = ROOT / "tests/shards/format-1"
QUEENS = ["queens", 8, "--queens", 5]


def facts(answer):
    return {key: answer[key] for key in answer if key not in ("seconds", "core_seconds", "nodes")}


def run_shards(search, count, prefix="part"):
    files = [f"{prefix}-{index}.shard" for index in range(count)]
    for index, file in enumerate(files):
        dragnet(*search, "--shard", f"{index}/{count}", "--output", file, "--threads", 1)
    return files


def assert_merges_to_a_single_run(search, files):
    merged = answer("merge", *reversed(files), "--output", "merged.txt")
    assert facts(merged) == facts(answer(*search, "--output", "single.txt"))
    assert Path("merged.txt").read_bytes() == Path("single.txt").read_bytes()
    assert dragnet("merge", *files).stdout == dragnet(*search).stdout


@pytest.mark.parametrize(
    "search, count",
    [
        ("8 --queens 5", 1),
        ("8 --queens 5 --method brute", 3),
        ("7 --queens 4 --method greedy", 3),
        ("8x9 --queens 5 --method branch --unique", 4),
        ("13 --queens 7 --method lines", 5),
        ("7 --queens 5 --torus --independent", 2),
        ("8 --queens 4", 2),
        ("2 --queens 1", 6),
        ("8 --queens 5 --first --method brute", 3),
        ("8 --queens 5 --first --method greedy", 4),
        ("12 --queens 6 --first", 5),
        ("8 --queens 4 --first --method brute", 2),
    ],
)
def test_queens(search, count):
    search = ["queens", *search.split()]
    assert_merges_to_a_single_run(search, run_shards(search, count))


def test_64_shards_of_20x20_merge_with_few_descriptors():
    search = ["queens", 20, "--queens", 11]
    files = run_shards(search, 64)
    assert_merges_to_a_single_run(search, files)
    few = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))}
    assert dragnet("merge", *files, "--output", "-", **few).stdout == Path("single.txt").read_text()


@pytest.mark.parametrize(
    "search",
    [
        ["solve", "many.txt"],
        ["count", "some.txt", "--limit", 5],
        ["check", "some.txt"],
        ["canon", "some.txt"],
        ["solve", "none.txt"],
        ["generate", "--count", 700, "--seed", 3],
        ["search", SEEDS, "--remove", 1, "--add", 1, "--known", SEEDS],
    ],
    ids=lambda search: search[0],
)
def test_sudoku(search):
    some = dragnet("sudoku", "generate", "--count", 700).stdout + "." * 81 + "\n"
    Path("some.txt").write_text(some)
    Path("many.txt").write_text(some * 50)  # two blocks, so two passes
    Path("none.txt").touch()
    search = ["sudoku", *search]
    files = run_shards(search, 3)
    assert_merges_to_a_single_run(search, files)
    merged, single = (
        [facts(json.loads(line)) for line in dragnet(*args, "--json").stdout.splitlines()]
        for args in (["merge", *files], search)
    )
    assert merged == single


def test_counting_shards_have_an_answer_and_no_output():
    files = run_shards([*QUEENS, "--count-only"], 2)
    assert answer("merge", *files)["solutions"] == 4860
    assert "--count-only" in dragnet("merge", *files, "--output", "out", status=2).stderr
    assert not Path("out").exists()


def test_a_shard_ignores_the_coordinator_in_the_environment(monkeypatch):
    monkeypatch.setenv("DRAGNET_ACCESS", "nowhere.access")
    part = answer(*QUEENS, "--shard", "0/1", "--output", "all")
    assert (part["shard"], part["shards"], part["records"]) == (0, 1, 4860)
    label = Path("all").read_bytes().split(b"\n")[1]
    assert label.startswith(b"shard 0/1 of queens 8x8, 5 queens; queens version ")


def test_shards_may_run_in_different_ways_and_pass_an_audit():
    dragnet(*QUEENS, "--shard", "0/2", "--output", "0.shard", "--local-workers", 2)
    dragnet(*QUEENS, "--shard", "1/2", "--output", "1.shard", "--simd", "plain")
    assert_merges_to_a_single_run(QUEENS, ["0.shard", "1.shard"])
    dragnet("audit", "0.shard", "1.shard", "--sample", 1)


def test_a_shard_holds_the_input_that_an_audit_needs():
    shutil.copy(SEEDS, "seeds.txt")
    files = run_shards(["sudoku", "search", "seeds.txt", "--remove", 1, "--add", 1], 2)
    Path("seeds.txt").unlink()
    dragnet("audit", *files, "--sample", 1)


def test_estimating_a_shard_writes_nothing():
    assert answer(*QUEENS, "--shard", "1/4", "--estimate")["whole"]
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "args, reason",
    [
        (["queens", 8], "known in advance"),
        (["mnk", "solve"], "known in advance"),
        (["mnk", "count"], "known in advance"),
        (["sudoku", "hunt", "--clues", 20], "known in advance"),
        (["sudoku", "search", SEEDS, "--remove", 1, "--add", 1, "--rounds", 2], "known in advance"),
        ([*QUEENS, "--svg", "board.svg"], "only part of the answer"),
        ([*QUEENS, "--coordinator", "127.0.0.1:1"], "no coordinator"),
        ([*QUEENS, "--priority", 1], "--priority"),
    ],
)
def test_what_cannot_be_sharded_says_why(args, reason):
    assert reason in dragnet(*args, "--shard", "0/2", "--output", "part", status=2).stderr
    assert not list(Path().iterdir())


def test_a_malformed_shard_flag_is_refused():
    for text in ("2/2", "0/0", "1", "/4", "1/", "a/b", "1/2/3", "0/100001", "0/4294967297"):
        assert "I/N" in dragnet(*QUEENS, "--shard", text, "--output", "part", status=2).stderr
    assert "--output" in dragnet(*QUEENS, "--shard", "0/2", status=2).stderr


def test_merge_lists_every_fault_and_what_to_rerun():
    files = run_shards(QUEENS, 7)
    dragnet("queens", 8, "--queens", 4, "--shard", "0/7", "--output", files[0])
    Path(files[2]).write_bytes(Path(files[2]).read_bytes()[:-1])
    Path(files[3]).unlink()
    Path(files[5]).write_bytes(gzip.compress(Path(files[5]).read_bytes()))
    Path("out").write_text("kept")
    refusal = dragnet("merge", *files, files[1], "--output", "out", status=2)
    for fault in (
        "part-0.shard is foreign",
        "queens: 4 -> 5",
        "part-1.shard repeats shard 1/7",
        "part-2.shard is cut short",
        "part-3.shard cannot be read",
        "part-5.shard is compressed",
    ):
        assert fault in refusal.stderr
    assert refusal.stderr.endswith("Rerun these shards of 7: 0,2-3,5\n")
    assert (refusal.stdout, Path("out").read_text()) == ("", "kept")
    for index in (0, 2, 3, 5):
        dragnet(*QUEENS, "--shard", f"{index}/7", "--output", files[index])
    assert answer("merge", *files)["solutions"] == 4860
    assert "of 7: 6\n" in dragnet("merge", *files[:6], status=2).stderr
    assert "No shard needs" in dragnet("merge", *files, files[0], status=2).stderr


@pytest.mark.parametrize(
    "spoil, reason",
    [
        (lambda data: data.replace(b"\n", b"\r\n"), "line ends"),
        (lambda data: data.decode("latin-1").encode(), "damaged"),
        (lambda data: data + data, "after its end"),
        (lambda data: b"", "cut short"),
        (lambda data: b"0 1 2\n", "not a shard file"),
    ],
)
def test_a_file_that_was_spoilt_in_copying_says_how(spoil, reason):
    Path("spoilt").write_bytes(spoil((STORED / "queens-0.shard").read_bytes()))
    refusal = dragnet("merge", "spoilt", STORED / "queens-1.shard", status=2).stderr
    assert reason in refusal and refusal.endswith("of 2: 0\n")


def test_shards_of_another_input_are_foreign():
    Path("a.txt").write_text(SEEDS.read_text())
    files = run_shards(["sudoku", "solve", "a.txt"], 3)
    Path("a.txt").write_text(SEEDS.read_text().translate(str.maketrans("12", "21")))
    dragnet("sudoku", "solve", "a.txt", "--shard", "1/3", "--output", files[1])
    refusal = dragnet("merge", *files, status=2).stderr
    assert "part-1.shard is foreign" in refusal and "puzzles.blocks" in refusal


def test_merge_does_not_overwrite_a_shard():
    files = run_shards(QUEENS, 2)
    assert "one of the shards" in dragnet("merge", *files, "--output", files[0], status=2).stderr
    assert answer("merge", *files)["solutions"] == 4860


def test_a_shard_can_pass_through_pipes(stopped_cluster):
    files = run_shards(QUEENS, 2)
    shard = stopped_cluster.spawn(
        *QUEENS, "--shard", "1/2", "--output", "-", stdout=subprocess.PIPE
    )
    assert answer("merge", files[0], "-", stdin=shard.stdout)["solutions"] == 4860


def has_results(state):
    """Looks at a copy, since the live database is locked."""
    shutil.rmtree("copy", ignore_errors=True)
    try:
        shutil.copytree(state, "copy")
        with closing(sqlite3.connect("copy/dragnet.db")) as copy:
            return copy.execute("SELECT count(*) FROM ledger").fetchone()[0] > 0
    except (OSError, sqlite3.Error):
        return False


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_shard_resumes(stopped_cluster, stop):
    search = ["queens", 14, "--queens", 8, "--threads", 1]
    part = [*search, "--shard", "0/2", "--state", "states/0", "--output", "0.shard"]
    slow = stopped_cluster.spawn(*part, "--simd", "plain")
    wait_for(lambda: has_results("states/0"))
    slow.send_signal(stop)
    assert slow.wait() != 0 and not Path("0.shard").exists()
    dragnet(*part)
    assert b"plain" in Path("0.shard").read_bytes(), "the first run's results were not kept"
    dragnet(*search, "--shard", "1/2", "--output", "1.shard")
    assert_merges_to_a_single_run(search, ["0.shard", "1.shard"])


def test_a_state_directory_belongs_to_one_shard():
    search = [*QUEENS, "--state", "state", "--output", "part"]
    dragnet(*search, "--shard", "1/4")
    written = Path("part").read_bytes()
    assert "(1/4, not 2/4)" in dragnet(*search, "--shard", "2/4", status=2).stderr
    assert "(1/4, not 1/5)" in dragnet(*search, "--shard", "1/5", status=2).stderr
    assert "not the whole search" in dragnet(*search, status=2).stderr
    Path("part").unlink()
    dragnet(*search, "--shard", "1/4")
    assert Path("part").read_bytes() == written


@pytest.mark.parametrize(
    "name, search",
    [("queens", ["queens", 5, "--queens", 3]), ("sudoku", ["sudoku", "solve", SEEDS])],
)
def test_stored_shards_of_format_1_still_merge(name, search):
    assert_merges_to_a_single_run(search, sorted(STORED.glob(f"{name}-*.shard")))
