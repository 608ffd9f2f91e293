"""Runs commands, on this machine or in namespaces that end with all that they hold."""

import os
import shutil
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DRAGNET = Path(os.environ.get("DRAGNET", ROOT / "build/release/dragnet")).resolve()
# Base trees, tools and compiler caches, which make a second run quick. It is safe to delete.
CACHE = Path(os.environ.get("DRAGNET_ENGINES_CACHE", "/var/cache/dragnet-engines"))
CACHE.mkdir(parents=True, exist_ok=True)


def run(*args, status=0, **options):
    """Runs a command to its end, and checks its exit status unless that is None."""
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    done = subprocess.run(list(map(str, args)), capture_output=True, text=True, **options)
    said = done.stdout[-6000:] + done.stderr[-6000:]
    assert status in (None, done.returncode), f"{args} exited {done.returncode}:\n{said}"
    return done


def wait_for(condition, timeout=300):
    """Polls until `condition` returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.3)
    return value


def cached(name, make):
    """CACHE/name, which `make(path)` fills the first time."""
    path, done = CACHE / name, CACHE / f"{name}.done"
    if not done.exists():
        shutil.rmtree(path, ignore_errors=True)
        make(path)
        done.touch()
    return path


def committed_sources(folder):
    run("git", "-C", ROOT, "archive", f"--output={folder}/sources.tar", "HEAD")
    run("tar", "-C", folder, "-xf", folder / "sources.tar")
    (folder / "sources.tar").unlink()
    return folder


def conda_tools(*packages):
    """The folder of programs from these conda-forge packages."""
    create = ["micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge"]
    return cached(packages[0], lambda path: run(*create, "-p", path, *packages)) / "bin"


def descendants(pid):
    """The command line of each process below `pid`, by its id."""
    found = {}
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            for child in map(int, listing.read_text().split()):
                found[child] = Path(f"/proc/{child}/cmdline").read_text().split("\0")[:-1]
                found.update(descendants(child))
        except OSError:  # it has just ended
            pass
    return found


class Sandbox:
    """Processes, mounts and a network of its own, with no route out."""

    def __init__(self):
        # The shell is process 1 there, and reaps the daemons' orphans.
        script = """mount -t tmpfs tmpfs /run; ip link set lo up; hostname localhost
            echo; while :; do sleep 60; done"""
        spaces = ["--pid", "--mount-proc", "--net", "--uts", "--kill-child"]
        self.holder = subprocess.Popen(
            ["unshare", *spaces, "bash", "-ec", script], stdout=subprocess.PIPE
        )
        assert self.holder.stdout.readline()
        self.init = next(iter(descendants(self.holder.pid)))
        self.enter = ["nsenter", f"--target={self.init}", "--pid", "--mount", "--net", "--uts"]
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.holder.kill()
        for process in [self.holder, *self.started]:
            process.communicate()

    def run(self, *args, cwd="/", **options):
        return run(*self.enter, f"--wdns={cwd}", *args, **options)

    def spawn(self, *args, log, **options):
        with open(log, "a") as file:
            streams = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            command = [*self.enter, *map(str, args)]
            self.started.append(subprocess.Popen(command, **streams, **options))
        return self.started[-1]

    def processes(self):
        found = descendants(self.init)
        for process in self.started:
            found.update(descendants(process.pid))
        return found
