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

from measure import DEFAULT_DRAGNET, report, run_json

BRUTE = ["queens", "12", "--queens", "6", "--method", "brute"]
LONG_BRUTE = ["queens", "9x12", "--queens", "7", "--method", "brute", "--count-only"]
IDLE_SECONDS = 10


def best_times(dragnet: Path, runs: dict[str, list[str]], rounds: int) -> dict[str, float]:
    """The least wall time of each whole command. They take turns, so that drift hits all alike."""
    best = dict.fromkeys(runs, float("inf"))
    answers = set()
    for _ in range(rounds):
        for name, arguments in runs.items():
            started = time.monotonic()
            answer = run_json(dragnet, *arguments)
            best[name] = min(best[name], time.monotonic() - started)
            answers.add((answer["solutions"], answer["iterations"]))
    if len(answers) != 1:
        sys.exit(f"the runs disagree: {answers}")
    return best


def speed_up(what: str, before: float, after: float, target: float) -> bool:
    figure = f"{before:.2f} / {after:.2f} s = {before / after:.2f}x"
    return report(what, figure, f"at least {target}x", before / after >= target)


def measure_kernels(dragnet: Path, rounds: int) -> list[bool]:
    runs = {simd: [*BRUTE, "--threads", "1", "--simd", simd] for simd in ("plain", "sse2", "avx2")}
    best = best_times(dragnet, runs, rounds)
    return [
        speed_up("12x12, 6 queens: SSE2 against plain", best["plain"], best["sse2"], 2),
        speed_up("12x12, 6 queens: AVX2 against plain", best["plain"], best["avx2"], 4),
    ]


def measure_threads(dragnet: Path, rounds: int) -> list[bool]:
    # These runs are short, and need both cores undisturbed at once, so they get more tries.
    runs = {threads: [*BRUTE, "--threads", threads] for threads in ("1", "2")}
    best = best_times(dragnet, runs, 5 * rounds)
    return [speed_up("12x12, 6 queens: two threads against one", best["1"], best["2"], 1.8)]


def measure_workers(dragnet: Path, rounds: int) -> list[bool]:
    runs = {
        "threads": [*LONG_BRUTE, "--threads", "2"],
        "workers": [*LONG_BRUTE, "--local-workers", "2", "--threads", "1"],
    }
    best = best_times(dragnet, runs, rounds)
    extra = best["workers"] / best["threads"] - 1
    figure = f"{best['workers']:.1f} / {best['threads']:.1f} s = {extra:+.1%}"
    return [
        report(
            "9x12, 7 queens: two workers against two threads", figure, "within 5%", extra <= 0.05
        )
    ]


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
