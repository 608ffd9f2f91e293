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
from pathlib import Path
from typing import Any, Iterator

from measure import DEFAULT_DRAGNET, report, run_json


def run(dragnet: Path, *args: str) -> str:
    return subprocess.run([dragnet, *args], stdout=subprocess.PIPE, text=True, check=True).stdout


def timed(dragnet: Path, name: str, *args: str) -> dict[str, Any]:
    answer = run_json(dragnet, *args)
    work = f"{answer['nodes']:,} nodes, {answer['core_seconds']:.1f} core-seconds"
    print(f"{name}: {answer['value']}, {answer['seconds']:.1f} s, {work}", flush=True)
    return answer


@contextlib.contextmanager
def running(dragnet: Path, *args: str) -> Iterator[None]:
    """A process that is killed, with no chance to tidy up, when the block ends."""
    with subprocess.Popen([dragnet, *args], stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def compare(dragnet: Path, solve: list[str]) -> bool:
    solve = [*solve, "--threads", "1"]
    shared = timed(dragnet, "two workers", *solve, "--local-workers", "2")
    alone = [
        timed(dragnet, "one thread, never split", *solve, "--item-nodes", "1000000000"),
        timed(dragnet, "one thread", *solve),
    ]
    if any(answer["value"] != shared["value"] for answer in alone):
        raise SystemExit("the values differ")
    gain = min(answer["seconds"] for answer in alone) / shared["seconds"]
    return report("two workers over the fastest one thread", f"{gain:.2f}x", ">= 1.5x", gain >= 1.5)


def restart(dragnet: Path, solve: list[str], seconds: float) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    reach = ["--coordinator", address]
    worker = ["worker", *reach, "--threads", "1"]
    with tempfile.TemporaryDirectory() as state, running(dragnet, *worker), running(
        dragnet, *worker
    ):
        coordinator = ["coordinator", "--state", state, "--listen", address, "--http", "off"]
        with running(dragnet, *coordinator):
            time.sleep(1)
            job = run(dragnet, *solve, *reach, "--detach").strip()
            time.sleep(seconds)
            shown = run_json(dragnet, "jobs", "show", job, *reach)
            print(f"killing the coordinator: {shown['state']}, progress {shown['progress']:.2f}")
        with running(dragnet, *coordinator):
            time.sleep(1)
            timed(dragnet, "after the restart", "jobs", "watch", job, *reach)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="10,6,5")
    parser.add_argument("--position")
    parser.add_argument("--restart", type=float, metavar="SECONDS")
    parser.add_argument("--dragnet", type=Path, default=DEFAULT_DRAGNET)
    args = parser.parse_args()
    solve = ["mnk", "solve", args.game, *(["--position", args.position] if args.position else [])]
    if args.restart is None:
        raise SystemExit(0 if compare(args.dragnet, solve) else 1)
    restart(args.dragnet, solve, args.restart)


if __name__ == "__main__":
    main()
