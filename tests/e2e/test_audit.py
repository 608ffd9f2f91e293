"""Audits of honest work, of lying workers, and of files that were changed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from harness import ROOT, answer, dragnet, sha256, snapshot, wait_for
from rpc import pack_records, tampering_relay, unpack_records

SEEDS = ROOT / "examples/sudoku"
QUEENS = ["queens", 9, "--queens", 6, "--method", "branch"]
NEIGHBOURS = ["sudoku", "search", SEEDS / "18-clues.txt", "--remove", 1, "--add", 1]


@pytest.mark.parametrize(
    "search",
    [
        ["queens", 8],
        ["queens", 8, "--method", "brute", "--unique"],
        ["queens", 7, "--method", "greedy", "--first"],
        ["queens", 9, "--method", "branch", "--first"],
        ["queens", 11, "--count-only"],
        ["sudoku", "solve", SEEDS / "17-clues.txt"],
        ["sudoku", "generate", "--count", 20, "--seed", 1],
        ["sudoku", "search", SEEDS / "18-clues.txt", "--remove", 1, "--add", 1, "--rounds", 2],
        ["mnk", "count", "4,3,3"],
    ],
    ids=lambda search: " ".join(Path(str(word)).name for word in search),
)
def test_honest_work_passes_a_full_audit_that_changes_no_file(search):
    dragnet(*search, "--state", "state")
    before = snapshot("state")
    (job,) = answer("audit", "state", "--sample", 1)["jobs"]
    checks = job["checks"]
    assert job["passed"] and checks["answer_derived"] and checks["not_checked"] == []
    assert checks["units_recomputed"] == job["units"] > 0
    assert checks["records_checked"] == job["records"]
    assert "plain" in checks["recomputed"]
    assert snapshot("state") == before


def test_a_proof_and_a_hunt_say_what_could_not_be_checked():
    dragnet("mnk", "solve", "5,5,4", "--state", "proof")
    text = dragnet("audit", "proof", "--sample", 1).stdout
    assert "running them again" in text and "Not checked:" in text and "Passed" in text
    dragnet(
        "sudoku", "hunt", SEEDS / "18-clues.txt", "--clues", 18, "--count", 3, "--state", "hunt"
    )
    (job,) = answer("audit", "hunt")["jobs"]
    assert job["checks"]["finds_checked"] >= 3
    assert "keeps no ledger" in job["checks"]["not_checked"][0]


def test_the_report_has_what_a_paper_needs(cluster):
    worker = cluster.start_worker()
    job = answer(*QUEENS, *cluster.flags, "--output", "out")
    text = dragnet("jobs", "audit", job["job"], *cluster.flags, "--report", "report.json").stdout
    assert "Not checked:" in text and "not recomputed" in text and sha256("out") in text
    (report,) = json.loads(Path("report.json").read_text())["jobs"]
    assert report["definition"]["options"]["rows"] == 9
    assert report["definition"]["problem_version"] >= 1
    assert report["release"] in dragnet("--version").stdout
    assert report["answer"]["solutions"] == job["solutions"]
    assert report["output_sha256"] == sha256("out")
    assert report["core_hours"] == pytest.approx(job["core_seconds"] / 3600)
    assert [one["name"] for one in report["workers"]] == [worker.name]
    assert 0 < report["checks"]["units_recomputed"] < report["units"]
    # The same from the files of the running coordinator, in two parts.
    parts = [answer("audit", cluster.state, "--sample", 1, "--shard", f"{i}/2") for i in (0, 1)]
    assert sum(part["jobs"][0]["checks"]["units_recomputed"] for part in parts) == report["units"]


def change_records(result, change):
    records = unpack_records(result.records)
    if records:
        changed = change(records)
        result.records = pack_records(changed)
        result.tally.records = len(changed)


def drop_solutions(result):
    change_records(result, lambda records: records[:-1])


def invent_solutions(result):
    # Last, since the coordinator itself checks a result's first record.
    change_records(result, lambda old: [*old, (old[-1][0], old[-1][1][:-2] + old[-1][1][:2])])


def repeat_solutions(result):
    change_records(result, lambda records: [*records, records[-1]])


def hide_everything(result):
    result.records, result.tally.records, result.tally.example = b"", 0, b""
    result.tally.counts[:] = [0] * len(result.tally.counts)


def miscount(result):
    result.tally.counts[0] += 1


def run_with_a_liar(cluster, search, lie):
    """The liar runs the whole job, and has left by the time that this returns."""
    with tampering_relay(cluster.address, lie) as relay:
        liar = cluster.start_worker("--coordinator", relay)
        job = cluster.submit(*search)
        cluster.watch(job, "--output", "false")
        liar.terminate()
        wait_for(lambda: not cluster.workers())
    return job, liar.name


@pytest.mark.parametrize(
    "search, lie, finding",
    [
        (QUEENS, drop_solutions, "lacks"),
        (QUEENS, invent_solutions, "false record"),
        (QUEENS, repeat_solutions, "should not have"),
        (QUEENS, miscount, "is really"),
        (["sudoku", "check", SEEDS / "17-clues.txt"], drop_solutions, "lacks"),
        (NEIGHBOURS, drop_solutions, "lacks"),
    ],
    ids=["drops", "invents", "repeats", "miscounts", "drops an answer", "drops a neighbour"],
)
def test_a_liar_is_caught_named_and_repaired(cluster, search, lie, finding):
    truth = answer(*search, "--output", "true")
    job, liar = run_with_a_liar(cluster, search, lie)
    audit = ["jobs", "audit", job, *cluster.flags, "--sample", 1]
    text = dragnet(*audit, status=1).stdout
    assert f"To blame: {liar}" in text and finding in text

    honest = cluster.start_worker()
    # Even if the liar is back, it gets no more of the job.
    cluster.spawn("worker", "--coordinator", cluster.address, "--name", liar, "--threads", 1)
    wait_for(lambda: liar in cluster.workers())
    (report,) = answer(*audit, "--repair")["jobs"]
    assert report["repairs"][0]["workers"] == [liar]
    assert [worker["name"] for worker in report["workers"]] == [honest.name]
    repaired = cluster.watch(job, "--output", "repaired")
    assert sha256("repaired") == sha256("true") == report["output_sha256"]
    for field in ("solutions", "count"):
        assert repaired.get(field) == truth.get(field)


def test_a_false_count_of_games_is_blamed_on_its_worker(cluster):
    def falsify(result):
        change_records(result, lambda old: old + [(old[-1][0], old[-1][1][:-1] + b"\x7f")])

    def falsify_once(result):
        if result.tally.records and not done:
            done.append(falsify(result))

    done = []
    with tampering_relay(cluster.address, falsify_once) as relay:
        liar = cluster.start_worker("--coordinator", relay)
        job = cluster.submit("mnk", "count")
        wait_for(lambda: cluster.show(job)["state"] in ("done", "failed"))
    cluster.start_worker()
    audit = ["jobs", "audit", job, *cluster.flags, "--sample", 1]
    assert f"To blame: {liar.name}" in dragnet(*audit, status=1).stdout
    assert answer(*audit, "--repair")["jobs"][0]["answer"]["games"] == 255168


def test_a_repair_plans_again_and_keeps_what_was_sound(cluster):
    """Hiding the placements of 5 queens makes the job go on to 6."""
    search = ["queens", 8, "--method", "branch"]
    hidden = []

    def hide_the_first_finds(result):
        if result.tally.records and hidden in ([], [getattr(result.lease, "pass")]):
            hidden[:] = [getattr(result.lease, "pass")]
            hide_everything(result)

    job, _ = run_with_a_liar(cluster, search, hide_the_first_finds)
    assert cluster.show(job)["answer"]["queens"] == 6
    cluster.coordinator.terminate()
    cluster.coordinator.wait()
    with closing(sqlite3.connect(cluster.state / "dragnet.db")) as database, database:
        honest = "UPDATE ledger SET worker = 'honest' WHERE pass != ?"
        assert database.execute(honest, hidden).rowcount > 0
    (report,) = answer("audit", cluster.state, "--sample", 1, "--repair")["jobs"]
    assert (report["answer"]["queens"], report["answer"]["solutions"]) == (5, 4860)
    assert "honest" in [worker["name"] for worker in report["workers"]]
    assert not any("6 queens" in one["title"] for one in report["passes"])
    dragnet(*search, "--output", "true")
    assert report["output_sha256"] == sha256("true")


LAST = "rowid = (SELECT max(rowid) FROM ledger WHERE length(records) > 0)"


@pytest.mark.parametrize(
    "damage, finding",
    [
        (f"DELETE FROM ledger WHERE {LAST}", "never counted"),
        (f"UPDATE ledger SET records = substr(records, 2) WHERE {LAST}", "damaged"),
        (f"UPDATE ledger SET item_end = item_end + 1 WHERE {LAST}", "damaged"),
        ("UPDATE passes SET wanted = wanted - 1", "left out"),
        ("UPDATE passes SET state = 'closed', reason = 'no need'", "the ledger lacks"),
        ("UPDATE passes SET output = 0", "the ledger lacks"),
        ("DELETE FROM passes WHERE pass = 1", "the ledger lacks"),
        # 4,860 and 4,861 as varints.
        ("UPDATE jobs SET status = CAST(replace(status, x'fc25', x'fd25') AS BLOB)", "4861"),
    ],
)
def test_changed_files_fail_the_audit_and_are_repaired(damage, finding):
    search = ["queens", 8, "--method", "branch", "--state", "state"]
    dragnet(*search, "--output", "true")
    with closing(sqlite3.connect("state/dragnet.db")) as database, database:
        assert database.execute(damage).rowcount > 0
    assert finding in dragnet("audit", "state", "--sample", 0, status=1).stdout
    dragnet("audit", "state", "--sample", 0, "--repair")
    assert answer(*search, "--output", "repaired")["solutions"] == 4860
    assert sha256("repaired") == sha256("true")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE emitted SET output = 0 WHERE number = 0",
        "DELETE FROM emitted WHERE number = 1",
    ],
)
def test_an_output_that_differs_from_the_ledger_fails_the_audit(damage):
    dragnet(*NEIGHBOURS, "--rounds", 2, "--state", "state")
    with closing(sqlite3.connect("state/dragnet.db")) as database:
        database.executescript(damage)
    assert "another output" in dragnet("audit", "state", "--sample", 0, status=1).stdout


def test_records_slipped_in_by_a_pass_of_their_own_fail_the_audit():
    dragnet("sudoku", "solve", SEEDS / "17-clues.txt", "--state", "state")
    with closing(sqlite3.connect("state/dragnet.db")) as database:
        for table, change in (("passes", ", transient = 1"), ("ledger", "")):
            database.executescript(
                f"CREATE TEMP TABLE copy AS SELECT * FROM {table};"
                f"UPDATE copy SET pass = 9 {change};"
                f"INSERT INTO {table} SELECT * FROM copy; DROP TABLE copy"
            )
    assert "another output" in dragnet("audit", "state", "--sample", 0, status=1).stdout


def test_a_directory_with_an_awkward_name_is_read_as_it_is():
    dragnet("queens", 6, "--state", "state")
    shutil.move("state", "50% done? #1")
    assert answer("audit", "50% done? #1")["passed"]
    assert "no such job" in dragnet("audit", "50% done? #1", "--job", 2, status=2).stderr
