"""The sudoku commands, as a user runs them."""

import signal
import tarfile
from pathlib import Path

import pytest
from harness import ROOT, answer, dragnet, json_lines, on_terminal, simd_levels, wait_for

EXAMPLES = ROOT / "examples/sudoku"


def sudoku(*args, **options):
    return dragnet("sudoku", *args, **options).stdout.splitlines()


def write(name, lines):
    Path(name).write_text("".join(line + "\n" for line in lines))
    return name


def examples(clues):
    lines = (EXAMPLES / f"{clues}-clues.txt").read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def disguised(puzzle):
    """An equivalent puzzle: turned half round, with its digits reversed."""
    return puzzle[::-1].translate(str.maketrans("123456789", "987654321"))


def verdicts(puzzles):
    """The distinct (clues, verdict) among them."""
    return {tuple(line.split("\t")[1:]) for line in sudoku("check", write("checked", puzzles))}


def moves(remove, add):
    return ["--remove", remove, "--add", add]


@pytest.fixture
def mixed():
    """A minimal puzzle, its solution, one with several solutions and one with a clash."""
    minimal = examples(17)[0]
    [solution] = sudoku("solve", "-", input=minimal)
    first_clue = minimal.lstrip(".")[0]
    puzzles = [minimal, solution, minimal.replace(first_clue, ".", 1), "55" + "." * 79]
    write("mixed", puzzles)
    return puzzles


def test_one_line_for_each_puzzle(mixed):
    minimal, solution, several, clash = mixed
    assert all(clue in (".", digit) for clue, digit in zip(minimal, solution))
    assert sudoku("solve", "mixed") == [solution, solution, "multiple", "none"]
    assert sudoku("count", "mixed", "--limit", 5) == ["1", "1", "5", "0"]
    assert sudoku("check", "mixed") == [
        f"{minimal}\t17\tminimal",
        f"{solution}\t81\tredundant",
        f"{several}\t16\tmultiple",
        f"{clash}\t2\tnone",
    ]
    forms = sudoku("canon", write("disguised", map(disguised, mixed)))
    assert forms == sudoku("canon", "mixed")
    assert (forms[0], forms[3]) == (minimal, "." * 79 + "11")
    nothing = dragnet("sudoku", "solve", "-", input="")
    assert nothing.stdout == "" and "holds no puzzle" in nothing.stderr


def test_json(mixed):
    solved = json_lines("sudoku", "solve", "mixed")
    assert solved[0] == {"puzzle": mixed[0], "clues": 17, "status": "unique", "solution": mixed[1]}
    assert (solved[3]["status"], solved[3]["solution"]) == ("none", None)
    counted = json_lines("sudoku", "count", "mixed", "--limit", 7)
    assert [line["solutions"] for line in counted] == [1, 1, 7, 0]
    totals = answer("sudoku", "check", "mixed", "--output", "out")
    names = ("count", "unique", "minimal", "multiple", "none")
    assert [totals[name] for name in names] == [4, 2, 1, 1, 1]


def test_a_terminal_gets_a_grid_for_one_puzzle(mixed):
    shown = on_terminal("sudoku", "solve", write("one", mixed[:1]), env={"NO_COLOR": "1"})
    assert "│ {} {} {} │ {} {} {} │ {} {} {} │".format(*mixed[1]) in shown
    assert "│" not in on_terminal("sudoku", "solve", "mixed")


def test_order_is_kept_across_blocks_and_workers():
    puzzles = sudoku("generate", "--count", 101, "--seed", 3)
    solutions = sudoku("solve", write("few", puzzles))
    assert sudoku("solve", write("many", puzzles * 700), "--local-workers", 2) == solutions * 700


def test_generate_is_the_same_anywhere():
    generate = ["generate", "--count", 300, "--seed", 7]
    puzzles = sudoku(*generate)
    assert len(set(puzzles)) == 300
    assert {verdict for _, verdict in verdicts(puzzles)} == {"minimal"}
    assert sudoku(*generate, "--local-workers", 2, "--simd", "plain") == puzzles
    assert sudoku("generate", "--count", 5, "--seed", 7) == puzzles[:5]


@pytest.mark.parametrize(
    "args, message",
    [
        (["solve", "cut"], "cut:2: this puzzle has 80 cells"),
        (["solve", "absent"], "absent"),
        (["count", "good", "--limit", 0], "--limit"),
        (["search", "good", "--remove", 1], "--add"),
        (["search", "good", *moves(9, 1)], "--remove"),
        (["search", "good", *moves(2, 1), "--rounds", 2], "--rounds"),
        (["search", "good", *moves(1, 1), "--known", "cut"], "cut:2:"),
        (["search", "-", *moves(1, 1), "--known", "-"], "standard input"),
        (["hunt", "--clues", 16], "--clues"),
        (["hunt", "--clues", 20, "--finds", "good"], "--finds"),
        (["hunt", "empty-grid", "--clues", 20], "empty-grid:1: this seed has multiple"),
    ],
)
def test_bad_input_names_its_cause(args, message):
    puzzle = examples(18)[0]
    write("good", [puzzle])
    write("cut", [puzzle, puzzle[1:]])
    write("empty-grid", ["." * 81])
    done = dragnet("sudoku", *args, status=2)
    assert message in done.stderr and done.stdout == ""


@pytest.mark.parametrize("clues, remove, add", [(18, 2, 1), (38, 1, 2)])
def test_the_examples_yield_what_they_promise(clues, remove, add):
    search = ["search", EXAMPLES / f"{clues}-clues.txt", *moves(remove, add)]
    found = sudoku(*search)
    assert verdicts(found) == {(str(clues - remove + add), "minimal")}
    assert found == sorted(set(sudoku("canon", write("found", found))))
    result = answer("sudoku", *search, "--local-workers", 2)
    assert (result["puzzles"], result["count"]) == (found, len(found))


def test_known_puzzles_are_left_out_in_any_form():
    search = ["search", EXAMPLES / "18-clues.txt", *moves(1, 1)]
    found = sudoku(*search)
    assert set(examples(18)) < set(found)
    write("a", map(disguised, found[:2]))
    write("b", found[3:])
    assert sudoku(*search, "--known", "a", "--known", "b") == found[2:3]


def test_rounds_are_repeated_searches_through_known_puzzles():
    layers = [examples(18)[1:2]]
    for _ in range(3):
        layers.append(sudoku("search", write("layer", layers[-1]), *moves(1, 1)))
    assert len(layers[3]) > len(layers[2]) > len(layers[1]) > 1
    search = ["search", write("seed", layers[0]), *moves(1, 1), "--rounds", 3]
    assert sudoku(*search, "--local-workers", 2) == layers[3]
    rest = sorted(set(layers[3]) - set(layers[1]))
    assert sudoku(*search, "--known", write("known", layers[1])) == rest


def test_a_seed_without_one_solution_is_reported_and_searched(mixed):
    done = dragnet("sudoku", "search", "mixed", *moves(0, 1))
    assert "mixed:3: this seed has multiple solutions" in done.stderr
    assert "mixed:4: this seed has no solution" in done.stderr
    assert mixed[0] in done.stdout.splitlines()


def test_state_refuses_other_input():
    search = ["search", write("seeds", examples(18)), *moves(1, 1), "--state", "state"]
    assert sudoku(*search) == sudoku(*search) != []
    write("seeds", examples(18)[:1])
    assert "puzzles" in dragnet("sudoku", *search, status=2).stderr


def test_a_single_seed_is_shared_among_workers(cluster):
    cluster.start_worker()
    cluster.start_worker()
    search = ["sudoku", "search", write("seed", examples(17)[:1]), *moves(2, 2)]
    result = answer(*search, *cluster.flags)
    assert result["workers"] == 2 and examples(17)[0] in result["puzzles"]


def test_hunt_goes_on_with_new_limits_and_saves_its_finds():
    hunt = ["hunt", "--clues", 20, "--state", "state", "--finds", "finds"]
    first = sudoku(*hunt, "--count", 2)
    result = answer("sudoku", *hunt, "--count", 60, "--local-workers", 2)
    found = result["puzzles"]
    assert (found[:2], len(set(found)), result["reason"]) == (first, 60, "count")
    assert 20 in [level["clues"] for level in result["pool"]]
    saved = Path("finds/20-clues.txt").read_text().splitlines()
    assert set(found) <= set(saved) and len(set(saved)) == len(saved)
    assert verdicts(saved) == {("20", "minimal")}
    assert "clues" in dragnet("sudoku", "hunt", "--clues", 21, "--state", "state", status=2).stderr


def test_hunt_walks_through_known_puzzles_and_never_reports_them():
    seed = write("seed", examples(18)[:1])
    near = sudoku("search", seed, *moves(1, 1))
    known = ["--known", write("known", map(disguised, near))]
    found = sudoku("hunt", seed, "--clues", 18, "--count", 3, "--finds", "finds", *known)
    assert verdicts(found) == {("18", "minimal")}
    assert not set(Path("finds/18-clues.txt").read_text().split()) & set(near)


def test_all_that_a_hunt_saved_can_be_read_from_its_coordinator(cluster):
    cluster.start_worker()
    found = sudoku("hunt", "--clues", 20, "--count", 1, "--finds", "finds", *cluster.flags)
    results = ["jobs", "results", 1, "--saved", *cluster.flags]
    saved = dragnet(*results).stdout.split()
    files = {line for path in Path("finds").glob("*.txt") for line in path.read_text().split()}
    assert set(found) < set(saved) == files
    assert [row["puzzle"] for row in json_lines(*results)] == saved


def test_a_hunt_on_a_coordinator_is_continued_after_it_ends(cluster):
    cluster.start_worker()
    hunt = ["sudoku", "hunt", "--clues", 20, *cluster.flags]
    first = answer(*hunt, "--count", 2)
    cluster.restart_coordinator()
    second = answer(*hunt, "--count", 50, "--continue", first["job"], "--finds", "finds")
    assert second["job"] == first["job"]
    assert second["puzzles"][:2] == first["puzzles"] and len(set(second["puzzles"])) == 50
    assert set(second["puzzles"]) <= set(Path("finds/20-clues.txt").read_text().split())
    dragnet("jobs", "audit", first["job"], *cluster.flags)


@pytest.mark.parametrize("action", ["show", "pause", "cancel"])
def test_an_unfinished_hunt_on_a_coordinator_is_continued(cluster, action):
    cluster.start_worker()
    hunt = ["sudoku", "hunt", "--clues", 20]
    job = cluster.submit(*hunt)

    def finds():
        return dragnet("jobs", "results", job, "--partial", *cluster.flags).stdout.split()

    wait_for(finds)
    dragnet("jobs", action, job, *cluster.flags)
    before = finds()
    cluster.restart_coordinator()
    after = answer(*hunt, "--time", 0.5, "--continue", job, *cluster.flags)
    assert after["reason"] == "time" and after["puzzles"][: len(before)] == before
    assert len(set(after["puzzles"])) == len(after["puzzles"])


def test_only_a_hunt_for_as_many_clues_continues_a_hunt(cluster):
    hunt = ["sudoku", "hunt", "--clues", 20]
    queens = ["queens", 8]
    hunt_job, queens_job = cluster.submit(*hunt), cluster.submit(*queens)
    for search, job, complaint in [
        (["sudoku", "hunt", "--clues", 21], hunt_job, "clues"),
        (queens, hunt_job, "cannot be continued"),
        (hunt, queens_job, "cannot be continued"),
        (queens, queens_job, "takes no new options"),
        ([*hunt, "--request-id", "again"], hunt_job, "--request-id"),
    ]:
        assert complaint in dragnet(*search, "--continue", job, *cluster.flags, status=2).stderr
    assert "no job 99" in dragnet(*hunt, "--continue", 99, *cluster.flags, status=1).stderr
    assert "--coordinator" in dragnet(*hunt, "--continue", 1, status=2).stderr


def test_a_hunt_that_the_release_left_half_done_goes_on_as_a_climb():
    with tarfile.open(ROOT / "tests/fixtures/hunt-release.tar.xz") as archive:
        archive.extractall()
    saved = Path("finds/37-clues.txt").read_text().split()
    found = sudoku("hunt", "--clues", 37, "--state", "state", "--count", 300, "--threads", 1)
    assert found[: len(saved)] == saved and len(set(found)) == 300
    assert verdicts(found) == {("37", "minimal")}
    assert answer("audit", "state")["passed"]


def test_a_hunt_with_the_second_format_of_pool_goes_on():
    with tarfile.open(ROOT / "tests/fixtures/hunt-2.tar.xz") as archive:
        archive.extractall()
    saved = Path("finds/39-clues.txt").read_text().split()
    result = answer("sudoku", "hunt", "--clues", 39, "--state", "state", "--time", 0.5)
    assert result["puzzles"][:2] == saved and len(set(result["puzzles"])) == result["count"]
    expanded = {level["clues"]: level["expanded"] for level in result["pool"]}
    assert expanded[37] >= 110 and expanded[38] >= 6
    assert answer("audit", "state")["passed"]


def test_the_example_39s_are_distinct_and_minimal():
    assert verdicts(examples(39)) == {("39", "minimal")}
    assert sudoku("canon", EXAMPLES / "39-clues.txt", "--simd", "plain") == examples(39)
    assert len(set(examples(39))) == len(examples(39))


def test_the_published_list_lacks_the_example_39s(shared):
    published = set(sudoku("canon", shared / "data/39-clue-2650.txt"))
    assert len(published) == 2650 and not published & set(examples(39))


def test_hunt_finds_a_39_and_keeps_to_its_time():
    seeds = EXAMPLES / "38-clues.txt"
    assert verdicts(sudoku("hunt", seeds, "--clues", 39, "--count", 1)) == {("39", "minimal")}
    result = answer("sudoku", "hunt", seeds, "--clues", 45, "--time", 0.3)
    assert (result["puzzles"], result["reason"]) == ([], "time")


def test_hunt_shows_what_would_otherwise_go_unseen(mixed):
    beyond = dragnet("sudoku", "hunt", EXAMPLES / "18-clues.txt", "--clues", 18, "--count", 200)
    assert "17 clues, beyond the target" in beyond.stderr
    done = dragnet("sudoku", "hunt", "mixed", "--clues", 18, "--time", 0.05)
    assert "mixed:2: this seed is not minimal; the hunt starts from" in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_hunt_loses_no_find(stopped_cluster, how):
    hunt = ["hunt", EXAMPLES / "18-clues.txt", "--clues", 18, "--state", "s", "--finds", "finds"]
    with open("printed", "w") as output:
        process = stopped_cluster.spawn("sudoku", *hunt, stdout=output)
    finds = Path("finds/18-clues.txt")
    wait_for(lambda: finds.exists() and finds.stat().st_size > 0)
    process.send_signal(how)
    process.wait()
    printed = Path("printed").read_text().split()
    saved = finds.read_text().split()
    if how == signal.SIGINT:
        assert process.returncode == 130 and set(saved) <= set(printed)
    found = sudoku(*hunt, "--count", len(saved) + 10)
    assert found[: len(saved)] == saved and len(set(found)) == len(found)


def test_every_level_finds_the_same():
    search = ["search", EXAMPLES / "18-clues.txt", *moves(1, 1), "--simd"]
    assert len({tuple(sudoku(*search, level)) for level in simd_levels()}) == 1
