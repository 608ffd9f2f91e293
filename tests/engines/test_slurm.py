"""The scripts in deploy/slurm, run by a user who is not root."""

import hashlib
import json
import os
import shutil
import signal
import tempfile
import time
from pathlib import Path

import pytest
from sandbox import DRAGNET, ROOT, run, wait_for
from slurm_cluster import NODES, USER, Slurm

# Long enough to interrupt.
SEARCH = ["queens", "22", "--queens", "12"]
# Slurm looks at time limits twice a minute, so this warns within 40 s.
SHORT_LIMIT = ["--time=1", "--signal=B:USR1@20"]


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Login:
    """A home with the scripts installed in it, and a run directory with an awkward name."""

    def __init__(self, slurm, home):
        self.slurm = slurm
        self.home = home
        self.run = home / "my run $(id) 100%j"
        shutil.copytree(ROOT / "deploy/slurm", home / "share/dragnet/slurm")
        (home / "bin").mkdir()
        shutil.copy(DRAGNET, home / "bin/dragnet")
        os.chown(home, USER.pw_uid, USER.pw_gid)

    def submit(self, script, *args, run=None, status=0):
        path = self.home / "share/dragnet/slurm" / script
        done = self.slurm.user(path, run or self.run, *args, cwd=self.home, status=status)
        return done.stderr if status else done.stdout.split()

    def ask(self, *args):
        """What the run's coordinator says, or nothing while it is away."""
        access = self.run / "state/client.access"
        if not access.exists():
            return []
        command = [self.run / "bin/dragnet", *args, "--json", "--access", access]
        shown = self.slurm.user(*command, status=None).stdout
        return [json.loads(line) for line in shown.splitlines()]

    def progress(self):
        return sum(job["progress"] for job in self.ask("jobs", "list"))

    def processes(self, word):
        program = str(self.run / "bin/dragnet")
        found = self.slurm.sandbox.processes().items()
        return [pid for pid, words in found if words[:1] == [program] and word in words]

    def signal(self, word, number):
        for pid in wait_for(lambda: self.processes(word)):
            os.kill(pid, number)

    def logs(self):
        return "".join(log.read_text() for log in sorted(self.run.glob("logs/*")))

    def check_answer(self, expected):
        answer = json.loads((self.run / "answer").read_text())
        assert (answer["solutions"], digest(self.home / "the output")) == expected


@pytest.fixture
def slurm(sandbox, home):
    return Slurm(sandbox, home)


@pytest.fixture
def home():
    """Not tmp_path, which only root may enter."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture
def login(slurm, home):
    login = Login(slurm, home)
    yield login
    print(login.logs())


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    output = tmp_path_factory.mktemp("single") / "output"
    answer = json.loads(run(DRAGNET, *SEARCH, "--json", "--output", output).stdout)
    assert answer["solutions"] > 0
    return answer["solutions"], digest(output)


ANSWERED = ["--", *SEARCH, "--json", "--output", "the output"]


def test_two_runs_share_the_nodes_and_find_4860(slurm, login):
    runs = [login.run, login.home / "other"]
    jobs = [login.submit("coordinator.sh", "-N2", "--", "queens", 8, run=run)[0] for run in runs]
    for job, folder in zip(jobs, runs):
        assert slurm.finish(job) == "COMPLETED"
        assert "4,860" in (folder / "answer").read_text()
        assert folder.stat().st_mode & 0o077 == 0


def test_the_coordinator_outlasts_the_time_limit_on_a_new_node(slurm, login, expected):
    (job,) = login.submit("coordinator.sh", *SHORT_LIMIT, *ANSWERED)
    (login.home / "bin/dragnet").write_text("rebuilt since")
    before = wait_for(login.progress)
    login.signal("worker", signal.SIGSTOP)
    slurm.drain(slurm.field(job, "BatchHost"))
    wait_for(lambda: "requeueing" in login.logs())
    slurm.give_time(job)
    wait_for(lambda: "restarts: 1" in login.logs())
    (resumed,) = wait_for(lambda: login.ask("jobs", "list"))
    assert resumed["progress"] >= before
    assert slurm.finish(job) == "COMPLETED"
    assert all(f"starts on {node}" in login.logs() for node in NODES)
    login.check_answer(expected)


def test_the_coordinator_outlasts_a_crash_a_requeue_and_a_cancel(slurm, login, expected):
    (job,) = login.submit("coordinator.sh", *ANSWERED)
    wait_for(login.progress)
    login.signal("worker", signal.SIGKILL)
    before = login.progress()
    wait_for(lambda: login.progress() > before)
    login.signal("worker", signal.SIGSTOP)
    assert "still working" in login.submit("coordinator.sh", *ANSWERED, status=2)

    slurm.user("scontrol", "requeue", job)
    wait_for(lambda: "restarts: 1" in login.logs())
    login.signal("worker", signal.SIGSTOP)
    slurm.user("scancel", job)
    assert slurm.finish(job) == "CANCELLED"
    assert not (login.run / "answer").exists() and not login.processes("coordinator")

    (job,) = login.submit("coordinator.sh", *ANSWERED)
    assert slurm.finish(job) == "COMPLETED"
    assert json.loads((login.run / "answer").read_text())["job"] == "1"
    login.check_answer(expected)


def test_a_hunt_with_no_seed_outlasts_a_requeue(slurm, login):
    (job,) = login.submit("coordinator.sh", "--", "sudoku", "hunt", "--clues=17", "--count=99999")
    wait_for(lambda: login.ask("jobs", "list"))
    slurm.user("scontrol", "requeue", job)
    wait_for(lambda: "restarts: 1" in login.logs())
    login.signal("worker", signal.SIGSTOP)
    time.sleep(5)  # a client that was refused would have ended the job by now
    assert [each["state"] for each in login.ask("jobs", "list")] == ["running"]
    assert login.processes("hunt")


def test_added_workers_finish_the_job_and_leave(slurm, login, expected):
    (job,) = login.submit("coordinator.sh", "--nodelist=node1", *ANSWERED)
    login.signal("worker", signal.SIGSTOP)
    (added,) = login.submit("workers.sh", "--nodelist=node2", "--ntasks=2", "--idle-exit=40")
    joined = wait_for(lambda: [w for w in login.ask("workers", "list") if "node2" in w["name"]])
    assert [worker["threads"] for worker in joined] == [2]
    wait_for((login.run / "answer").exists)
    login.check_answer(expected)
    assert slurm.finish(added) == "COMPLETED"


def test_an_array_finds_4860(slurm, login):
    _, merge = login.submit(
        "shards.sh", "--shards=5", "--at-once=3", "--", "queens", 8, "--queens=5"
    )
    assert slurm.finish(merge) == "COMPLETED"
    assert "4,860" in (login.run / "answer").read_text()


def test_an_array_outlasts_the_time_limit_a_requeue_and_a_cancel(slurm, login, expected):
    array, merge = login.submit("shards.sh", "--shards=3", *SHORT_LIMIT, *ANSWERED)
    running = {0, 1, 2}

    def stop_those_with_checkpoints():
        for shard in sorted(running):
            if (login.run / f"state/{shard}/dragnet.db").exists():
                login.signal(f"{shard}/3", signal.SIGSTOP)
                running.remove(shard)
        return not running

    wait_for(stop_those_with_checkpoints)
    slurm.user("scontrol", "requeue", f"{array}_0")
    slurm.user("scancel", f"{array}_1")
    slurm.give_time(f"{array}_0")
    # The last task has the array's own id, and must requeue only itself.
    wait_for(lambda: "requeueing" in (login.run / "logs/shard-2.log").read_text())
    for job in (f"{array}_2", merge):
        slurm.give_time(job)
    assert slurm.finish(merge) == "FAILED"
    assert "restarts: 2" not in login.logs()
    assert sorted(path.name for path in login.run.glob("shards/*.shard")) == ["0.shard", "2.shard"]
    assert "Rerun these shards of 3: 1" in login.logs()
    assert not (login.run / "answer").exists()

    finished = (login.run / "logs/shard-0.log").read_text()
    _, merge = login.submit("shards.sh", "--shards=3", *ANSWERED)
    assert slurm.finish(merge) == "COMPLETED"
    assert (login.run / "logs/shard-0.log").read_text() == finished
    login.check_answer(expected)
