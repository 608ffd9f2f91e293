#!/usr/bin/env python3
"""Times one proof in this process on one thread, and on two one-thread workers.

With --restart it instead kills the coordinator part-way through, starts it again, and waits.
"""

import argparse
import contextlib
import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator

DRAGNET = str(Path(__file__).resolve().parents[1] / "build/release/dragnet")


def run(*args: str) -> str:
    return subprocess.run([DRAGNET, *args], stdout=subprocess.PIPE, text=True, check=True).stdout


def report(name: str, *args: str) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(run(*args, "--json"))
    print(f"{name}: {answer['value']}, {answer['nodes']:,} nodes, {answer['seconds']:.1f} s")
    return answer


@contextlib.contextmanager
def running(*args: str) -> Iterator[None]:
    """A process that is killed, with no chance to tidy up, when the block ends."""
    with subprocess.Popen([DRAGNET, *args], stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def compare(solve: list[str]) -> None:
    alone = report("one thread", *solve, "--threads", "1")
    shared = report("two workers", *solve, "--local-workers", "2", "--threads", "1")
    if alone["value"] != shared["value"]:
        raise SystemExit("the values differ")
    print(f"speed-up: {alone['seconds'] / shared['seconds']:.2f}")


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
            shown = json.loads(run("jobs", "show", job, *reach, "--json"))
            print(f"killing the coordinator: {shown['state']}, progress {shown['progress']:.2f}")
        with running(*coordinator):
            time.sleep(1)
            report("after the restart", "jobs", "watch", job, *reach)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="8,8,5")
    parser.add_argument("--position")
    parser.add_argument("--restart", type=float, metavar="SECONDS")
    args = parser.parse_args()
    solve = ["mnk", "solve", args.game, *(["--position", args.position] if args.position else [])]
    if args.restart is None:
        compare(solve)
    else:
        restart(solve, args.restart)


if __name__ == "__main__":
    main()
