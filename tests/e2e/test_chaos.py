"""Kills, freezes and a partition change no byte of any answer."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import Cluster, dragnet, json_lines, sha256, wait_for

FAULTS = 100
STATISTICS = ("seconds", "core_seconds", "nodes", "job", "units", "workers", "move")


def facts(stdout):
    return {key: value for key, value in json.loads(stdout).items() if key not in STATISTICS}


class Search:
    """A search with its undisturbed answer, kept running on the cluster by one client at a time."""

    def __init__(self, name, *arguments, output=True):
        self.name, self.arguments, self.output = name, [*arguments, "--json"], output
        self.expected = self.outcome(dragnet(*self.arguments, *self.output_flags()).stdout)
        self.client, self.runs = None, 0

    def output_flags(self):
        return ["--output", self.name] if self.output else []

    def outcome(self, stdout):
        return facts(stdout), self.output and sha256(self.name)

    def start(self, cluster):
        Path(self.name).unlink(missing_ok=True)
        flags = [*self.output_flags(), *cluster.flags]
        self.client = cluster.spawn(*self.arguments, *flags, stdout=subprocess.PIPE)
        self.runs += 1

    def finish(self):
        stdout, _ = self.client.communicate(timeout=600)
        assert self.client.returncode == 0, self.name
        assert self.outcome(stdout) == self.expected, self.name


def searches():
    dragnet("sudoku", "generate", "--count", 1500, "--seed", 1, "--output", "seeds")
    return [
        Search("queens", "queens", "8x11", "--queens", 6, "--method", "brute"),
        Search("first", "queens", 12, "--first", "--method", "branch"),
        Search("sudoku", "sudoku", "search", "seeds", "--remove", 1, "--add", 1),
        Search("proof", "mnk", "solve", "6,5,4", "--all-moves", output=False),
        Search("count", "mnk", "count", "4,3,3", output=False),
    ]


def test_a_hundred_kills_and_freezes(stopped_cluster):
    cluster, chance = stopped_cluster, random.Random(6)
    running = searches()
    cluster.start_coordinator("--lease", 1)
    workers = [cluster.start_worker() for _ in range(3)]
    frozen = {}
    for fault in range(FAULTS):
        for search in running:
            if search.client and search.client.poll() is not None:
                search.finish()
                search.client = None
            if not search.client:
                search.start(cluster)
                # A client that has never reached its coordinator gives up, as it should.
                cluster.coordinator.send_signal(signal.SIGCONT)
                jobs = sum(one.runs for one in running)
                wait_for(lambda: len(json_lines("jobs", "list", *cluster.flags)) == jobs)
        time.sleep(chance.uniform(0.05, 0.35))
        for process in [one for one, until in frozen.items() if until <= fault]:
            process.send_signal(signal.SIGCONT)
            del frozen[process]
        number = chance.randrange(len(workers) + 1)
        victim = workers[number] if number < len(workers) else cluster.coordinator
        if chance.random() < 0.4:
            victim.send_signal(signal.SIGSTOP)
            frozen[victim] = fault + chance.randint(1, 8)  # sometimes past its lease
        elif victim is cluster.coordinator:
            cluster.restart_coordinator(signal.SIGKILL, "--lease", 1)
        else:
            victim.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
            workers[number] = cluster.start_worker(wait=False)
    for process in frozen:
        process.send_signal(signal.SIGCONT)
    for search in running:
        search.finish()
    assert len(json_lines("jobs", "list", *cluster.flags)) == sum(one.runs for one in running)
    dragnet("audit", cluster.state, "--job", 1, "--sample", 0)


def partition():
    """Runs in a network namespace of its own, with a second one for a worker and a client."""

    def ip(words, *prefix):
        subprocess.run([*prefix, "ip", *words.split()], check=True)

    search = Search("out", "queens", "8x11", "--queens", 6, "--method", "brute")
    far = subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE)
    wait_for(lambda: os.readlink(f"/proc/{far.pid}/ns/net") != os.readlink("/proc/self/ns/net"))
    there = ["nsenter", f"--net=/proc/{far.pid}/ns/net"]
    ip("link set lo up")
    ip(f"link add near type veth peer name far netns {far.pid}")
    ip("address add 10.0.0.1/24 dev near")
    ip("address add 10.0.0.2/24 dev far", *there)
    ip("link set near up")
    ip("link set far up", *there)

    with far, Cluster(Path("state")) as cluster:
        cluster.address = "10.0.0.1:7411"
        cluster.start_coordinator("--lease", 2)
        assert "certificate" in json.loads(Path("state/worker.access").read_text())
        dragnet("jobs", "list", "--coordinator", cluster.address, status=1)

        cut_off = cluster.start_worker("--simd", "plain", prefix=there)
        flags = [*search.output_flags(), *cluster.flags]
        search.client = cluster.spawn(
            *search.arguments, *flags, prefix=there, stdout=subprocess.PIPE
        )
        wait_for(lambda: cluster.workers()[cut_off.name]["units_done"])
        ip("link set near down")
        wait_for(lambda: not cluster.workers())
        assert cluster.show(1)["state"] == "running"
        other = cluster.start_worker("--simd", "plain")
        wait_for(lambda: cluster.workers()[other.name]["units_done"])
        other.terminate()
        ip("link set near up")
        wait_for(lambda: cut_off.name in cluster.workers(), timeout=120)
        cluster.start_worker()
        search.finish()

    # Off loopback, only --insecure does without keys.
    with Cluster(Path("open")) as cluster:
        cluster.address = "10.0.0.3:7411"
        ip("address add 10.0.0.3/32 dev lo")
        cluster.start_coordinator("--insecure")
        dragnet("jobs", "list", "--coordinator", cluster.address)


def test_a_partition_between_network_namespaces_over_tls():
    own_network = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*own_network, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user cannot make network namespaces")
    environment = {**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin"}
    subprocess.run([*own_network, sys.executable, __file__], check=True, env=environment)


if __name__ == "__main__":
    partition()
