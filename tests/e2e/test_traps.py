"""Where gRPC's defaults, the clock or the system's limits would stop a long search."""

import glob
import os
import resource
import signal
import socket
import subprocess
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import grpc
import pytest
from harness import ROOT, answer, json_lines, sanitized, wait_for
from rpc import NO_PROXY, protocol, tampering_relay

api = protocol()
ENDLESS = ["queens", 16, "--queens", 8, "--method", "brute", "--count-only"]


def test_a_quiet_stream_outlasts_its_pings_and_still_finds_a_frozen_peer(stopped_cluster):
    """By default a server hangs up at the third ping, and a client sends no more than two."""
    cluster = stopped_cluster
    cluster.start_coordinator("--lease", 1000)
    log = Path("worker.log")
    cluster.start_worker(stderr=log.open("w"))
    time.sleep(45)
    assert "lost" not in log.read_text()
    cluster.coordinator.send_signal(signal.SIGSTOP)
    wait_for(lambda: "lost the coordinator" in log.read_text(), timeout=120)


def test_a_worker_that_has_waited_long_is_not_slow_to_join(stopped_cluster):
    """gRPC's own back-off would make five attempts in this time, and ever fewer after it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        stopped_cluster.spawn("worker", "--coordinator", f"127.0.0.1:{listener.getsockname()[1]}")
        for _ in range(14):  # the fourteenth would come after two minutes of silence
            listener.accept()[0].close()


def test_a_clock_change_neither_stalls_work_nor_expires_leases(stopped_cluster):
    libraries = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    if not libraries or sanitized():
        pytest.skip("libfaketime is absent, or would clash with a sanitizer")
    cluster, clock = stopped_cluster, Path("clock").absolute()
    clock.write_text("+0")
    environment = {
        **os.environ,
        "LD_PRELOAD": libraries[0],
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    cluster.start_coordinator("--lease", 5, env=environment, stderr=Path("log").open("w"))
    worker = cluster.start_worker()
    job = cluster.submit(*ENDLESS)
    for offset in ("+400d", "-400d"):
        Path("next").write_text(offset)
        Path("next").rename(clock)
        units = cluster.show(job)["units"]
        wait_for(lambda: cluster.show(job)["units"] > units + 2)
    assert cluster.show(cluster.submit("queens", 4))["submitted"] < cluster.show(job)["submitted"]
    assert "dropping" not in Path("log").read_text() and cluster.show(job)["seconds"] < 86400
    # A lease still runs out, with the clock a year behind.
    worker.send_signal(signal.SIGSTOP)
    wait_for(lambda: not cluster.workers())


def test_many_watchers_failing_jobs_and_few_descriptors_bring_nothing_down(stopped_cluster):
    cluster = stopped_cluster
    cluster.start_coordinator(
        "--max-results-mib",
        1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (96, 96)),
    )
    doomed = [int(cluster.submit("queens", 8, "--queens", 6)) for _ in range(3)]
    worker = cluster.start_worker()
    worker.send_signal(signal.SIGSTOP)
    with ExitStack() as crowd:
        channel = crowd.enter_context(grpc.insecure_channel(cluster.address, NO_PROXY))
        watch = channel.unary_stream(
            "/dragnet.v1.Jobs/WatchJob",
            api.WatchJobRequest.SerializeToString,
            api.JobStatus.FromString,
        )
        watchers = [watch(api.WatchJobRequest(id=job), timeout=300) for job in doomed * 100]
        next(watchers[0])
        host, port = cluster.address.split(":")
        for _ in range(200):
            crowd.enter_context(socket.create_connection((host, int(port)), timeout=60))
        worker.send_signal(signal.SIGCONT)
        for watcher in watchers[::2]:
            watcher.cancel()
        for watcher in watchers[1::2]:
            assert "limit" in list(watcher)[-1].error
    assert [job["state"] for job in json_lines("jobs", "list", *cluster.flags)] == ["failed"] * 3
    assert answer("queens", 8, *cluster.flags)["solutions"] == 4860


def test_sigterm_does_not_wait_for_a_block_that_never_comes(cluster):
    asked, never = threading.Event(), threading.Event()

    def hold_up(_):
        asked.set()
        never.wait()

    with tampering_relay(cluster.address, lambda _: None, hold_up) as relay:
        worker = cluster.start_worker("--coordinator", relay)
        Path("input").write_text((ROOT / "examples/sudoku/17-clues.txt").read_text() * 20000)
        cluster.submit("sudoku", "solve", "input")
        try:
            assert asked.wait(60)
            worker.terminate()
            assert worker.wait(30) == 0  # the call's own deadline is a minute
        finally:
            never.set()


def test_a_malformed_worker_is_refused_and_harms_nothing(cluster):
    job = cluster.submit("queens", 8)
    hello = api.Hello(protocol_version=1, name="broken", threads=1)
    garbage = api.WorkerMessage(result_part=api.ResultPart(data=b"\xff" * 9, last=True))
    with grpc.insecure_channel(cluster.address, NO_PROXY) as channel:
        work = channel.stream_stream(
            "/dragnet.v1.Workers/Work",
            api.WorkerMessage.SerializeToString,
            api.CoordinatorMessage.FromString,
        )
        replies = work(iter([api.WorkerMessage(hello=hello), garbage]), timeout=60)
        assert any("malformed" in reply.refusal for reply in replies)
        with pytest.raises(grpc.RpcError, match="must begin with Hello"):
            list(work(iter([garbage]), timeout=60))
        with pytest.raises(grpc.RpcError) as refusal:
            channel.unary_unary("/dragnet.v1.Jobs/PutBlock")(bytes(5 << 20), timeout=60)
        assert refusal.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    cluster.start_worker()
    assert cluster.watch(job)["solutions"] == 4860


def test_local_workers_are_new_programs_since_a_fork_would_hang_in_openmp(stopped_cluster):
    search = stopped_cluster.spawn(*ENDLESS, "--local-workers", 1, stdout=subprocess.DEVNULL)
    children = Path(f"/proc/{search.pid}/task/{search.pid}/children")
    (child,) = wait_for(lambda: children.read_text().split())
    wait_for(lambda: Path(f"/proc/{child}/cmdline").read_text().split("\0")[1:2] == ["worker"])
    search.terminate()
    search.wait(30)


def test_a_worker_takes_no_more_threads_than_slurm_gave_it(cluster):
    access = ["--access", cluster.state / "worker.access"]
    cluster.spawn("worker", *access, env={**os.environ, "SLURM_CPUS_PER_TASK": "1"})
    assert [worker["threads"] for worker in wait_for(cluster.workers).values()] == [1]
