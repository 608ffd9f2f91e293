#!/usr/bin/env python3
"""Measures what SIMD, threads and worker processes give `brute`, and what an idle worker costs.

Needs two free cores and about five minutes. Exits 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import DEFAULT_DRAGNET, report, run_json

BRUTE = ["queens", "12", "--queens", "6", "--method", "brute"]
LONG_BRUTE = ["queens", "9x12", "--queens", "7", "--method", "brute", "--count-only"]
IDLE_SECONDS = 10


def wall_times(dragnet: Path, runs: dict[str, list[str]], rounds: int) -> dict[str, list[float]]:
    """The times of each whole command. They take turns, so that drift hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in runs}
    answers = set()
    for _ in range(rounds):
        for name, arguments in runs.items():
            started = time.monotonic()
            answer = run_json(dragnet, *arguments)
            times[name].append(time.monotonic() - started)
            answers.add((answer["solutions"], answer["iterations"]))
    if len(answers) != 1:
        sys.exit(f"the runs disagree: {answers}")
    return times


def speed_up(what: str, before: list[float], after: list[float], target: float) -> bool:
    """The median ratio within a round. On a machine whose cores speed up and slow down separately,
    the best times of two commands come from unlike moments."""
    ratios = [old / new for old, new in zip(before, after)]
    figure = (
        f"{median(before):.2f} s, {median(after):.2f} s: "
        f"{median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
    )
    return report(what, figure, f"at least {target:.3g}x", median(ratios) >= target)


def measure_kernels(dragnet: Path, rounds: int) -> list[bool]:
    runs = {simd: [*BRUTE, "--threads", "1", "--simd", simd] for simd in ("plain", "sse2", "avx2")}
    times = wall_times(dragnet, runs, rounds)
    return [
        speed_up("12x12, 6 queens: SSE2 against plain", times["plain"], times["sse2"], 2),
        speed_up("12x12, 6 queens: AVX2 against plain", times["plain"], times["avx2"], 4),
    ]


def measure_threads(dragnet: Path, rounds: int) -> list[bool]:
    runs = {threads: [*BRUTE, "--threads", threads] for threads in ("1", "2")}
    times = wall_times(dragnet, runs, 5 * rounds)  # these runs are short
    return [speed_up("12x12, 6 queens: two threads against one", times["1"], times["2"], 1.8)]


def measure_workers(dragnet: Path, rounds: int) -> list[bool]:
    runs = {
        "threads": [*LONG_BRUTE, "--threads", "2"],
        "workers": [*LONG_BRUTE, "--local-workers", "2", "--threads", "1"],
    }
    times = wall_times(dragnet, runs, rounds)
    what = "9x12, 7 queens: two workers against two threads"
    return [speed_up(what, times["threads"], times["workers"], 1 / 1.05)]


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure_idle_worker(dragnet: Path) -> list[bool]:
    """A worker that has run a job and now has nothing to do."""
    with tempfile.TemporaryDirectory() as state:
        commands = [
            ["coordinator", "--state", state, "--listen", "127.0.0.1:0"],
            ["worker", "--access", f"{state}/worker.access"],
        ]
        processes = [
            subprocess.Popen([dragnet, *words], stderr=subprocess.DEVNULL) for words in commands
        ]
        try:
            time.sleep(2)
            run_json(dragnet, *BRUTE, "--access", f"{state}/client.access")
            worker = processes[1].pid
            before = processor_seconds(worker)
            time.sleep(IDLE_SECONDS)
            share = (processor_seconds(worker) - before) / IDLE_SECONDS
            pages = int(Path(f"/proc/{worker}/statm").read_text().split()[1])
        finally:
            for process in processes:
                process.terminate()
                process.wait()
    megabytes = pages * os.sysconf("SC_PAGE_SIZE") / 1e6
    return [
        report("idle worker: share of a core", f"{share:.1%}", "under 0.5%", share < 0.005),
        report(
            "idle worker: resident memory", f"{megabytes:.0f} MB", "under 50 MB", megabytes < 50
        ),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dragnet", type=Path, default=DEFAULT_DRAGNET)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    met = measure_kernels(options.dragnet, options.rounds)
    met += measure_threads(options.dragnet, options.rounds)
    met += measure_workers(options.dragnet, options.rounds)
    met += measure_idle_worker(options.dragnet)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
