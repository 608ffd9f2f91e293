#!/usr/bin/env python3
"""Times one proof in this process on one thread, and on two one-thread workers.

With --restart it instead kills the coordinator part-way through, starts it again, and waits.
"""

import argparse
import contextlib
import socket
import subprocess
import tempfile
import time
from typing import Any, Iterator

from measure import DEFAULT_DRAGNET as DRAGNET
from measure import report, run_json


def run(*args: str) -> str:
    return subprocess.run([DRAGNET, *args], stdout=subprocess.PIPE, text=True, check=True).stdout


def timed(name: str, *args: str) -> dict[str, Any]:
    answer = run_json(DRAGNET, *args)
    work = f"{answer['nodes']:,} nodes, {answer['core_seconds']:.1f} core-seconds"
    print(f"{name}: {answer['value']}, {answer['seconds']:.1f} s, {work}", flush=True)
    return answer


@contextlib.contextmanager
def running(*args: str) -> Iterator[None]:
    """A process that is killed, with no chance to tidy up, when the block ends."""
    with subprocess.Popen([DRAGNET, *args], stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def compare(solve: list[str]) -> bool:
    solve = [*solve, "--threads", "1"]
    shared = timed("two workers", *solve, "--local-workers", "2")
    alone = [
        timed("one thread, never split", *solve, "--item-nodes", "1000000000"),
        timed("one thread", *solve),
    ]
    if any(answer["value"] != shared["value"] for answer in alone):
        raise SystemExit("the values differ")
    gain = min(answer["seconds"] for answer in alone) / shared["seconds"]
    return report("two workers over the fastest one thread", f"{gain:.2f}x", ">= 1.5x", gain >= 1.5)


def restart(solve: list[str], seconds: float) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    reach = ["--coordinator", address]
    worker = ["worker", *reach, "--threads", "1"]
    with tempfile.TemporaryDirectory() as state, running(*worker), running(*worker):
        coordinator = ["coordinator", "--state", state, "--listen", address, "--http", "off"]
        with running(*coordinator):
            time.sleep(1)
            job = run(*solve, *reach, "--detach").strip()
            time.sleep(seconds)
            shown = run_json(DRAGNET, "jobs", "show", job, *reach)
            print(f"killing the coordinator: {shown['state']}, progress {shown['progress']:.2f}")
        with running(*coordinator):
            time.sleep(1)
            timed("after the restart", "jobs", "watch", job, *reach)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="10,6,5")
    parser.add_argument("--position")
    parser.add_argument("--restart", type=float, metavar="SECONDS")
    args = parser.parse_args()
    solve = ["mnk", "solve", args.game, *(["--position", args.position] if args.position else [])]
    if args.restart is None:
        raise SystemExit(0 if compare(solve) else 1)
    else:
        restart(solve, args.restart)


if __name__ == "__main__":
    main()
