#!/usr/bin/env python3
"""Measures how soon each view of the dashboard opens with over a million results and 1,000 workers,
and what an open page costs a running job.

Needs the build with its tests, Chromium, two free cores and a few minutes. Run it with the
Python that has Selenium. Exits 1 if a target is missed.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from measure import DEFAULT_DRAGNET, report

WORKERS = 1000
MANY_RESULTS = ["queens", 8, "--queens", 6]
STEADY = ["queens", 10, "--queens", 6, "--method", "brute", "--simd", "sse2", "--count-only"]
# In seconds since the navigation began.
WHEN_DRAWN = """
const [selector, done] = arguments;
const look = () => document.querySelector(selector)
  ? requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)))
  : setTimeout(look, 5);
look();
"""


def open_view(page: Any, url: str, view: str, selector: str) -> float:
    """From an empty tab, so that the page's own files are loaded too."""
    page.open("about:blank")
    page.open(url, view)
    return float(page.driver.execute_async_script(WHEN_DRAWN, selector))


def measure_views(page: Any, site: Any, cluster: Any) -> list[bool]:
    queens = site.finished(cluster.submit(*MANY_RESULTS))
    print(f"{queens['answer']['solutions']:,} placements")
    sudoku = site.finished(cluster.submit("sudoku", "generate", "--count", 100))
    open_view(page, site.url, "new", "form")  # Chromium's own first start is not the page's
    job = f"jobs/{queens['id']}"
    met = []
    for name, view, selector in [
        ("jobs", "jobs", "td"),
        ("workers", "workers", "td"),
        ("placements, sorted for the first time", job, "figure"),
        ("placements, a page in the middle", f"{job}?page=30000", "figure"),
        ("classes, sorted for the first time", f"{job}?list=Classes", "figure"),
        ("the map", job, "#map .legend"),
        ("Sudoku grids", f"jobs/{sudoku['id']}", "figure"),
        ("new job", "new", "form"),
        ("play", "play", ".mnk"),
    ]:
        seconds = open_view(page, site.url, view, selector)
        met.append(report(name, f"{seconds:.2f} s", "under 1 s", seconds < 1))
    return met


def measure_slowing(page: Any, site: Any, cluster: Any, rounds: int) -> list[bool]:
    def run(view: str) -> float:
        job = cluster.submit(*STEADY)
        if view:
            page.open(site.url, view.format(job))
        seconds = float(cluster.watch(job)["seconds"])
        page.open("about:blank")
        print(f"{seconds:.2f} s with {view.format(job) or 'no page'}", file=sys.stderr)
        return seconds

    # They take turns, so that drift hits all alike. The second closed run shows the noise.
    views = {"no page again": "", "the job's page": "jobs/{}", "the workers' page": "workers"}
    ratios: dict[str, list[float]] = {name: [] for name in views}
    for _ in range(rounds):
        alone = run("")
        for name, view in views.items():
            ratios[name].append(run(view) / alone)
    noise = max(abs(ratio - 1) for ratio in ratios["no page again"])
    return [
        report(
            f"a job's time with {name}",
            f"{median(each):.2f}x ({min(each):.2f} to {max(each):.2f})",
            f"under {1 + noise:.2f}x",
            median(each) <= 1 + noise,
        )
        for name, each in ratios.items()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dragnet", type=Path, default=DEFAULT_DRAGNET)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    os.environ["DRAGNET"] = str(options.dragnet)
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/e2e"))
    browser, harness, web = map(importlib.import_module, ("browser", "harness", "web_harness"))

    with tempfile.TemporaryDirectory() as place, harness.Cluster(Path(place, "state")) as cluster:
        site = web.start_site(cluster)
        cluster.start_worker()
        idle = [options.dragnet.parent / "bench/idle_workers", cluster.state / "worker.access"]
        cluster.processes.append(subprocess.Popen([*idle, str(WORKERS)]))
        harness.wait_for(lambda: site.get("/api/cluster")["workers"] > WORKERS)
        page = browser.Browser()
        try:
            met = measure_views(page, site, cluster)
            met += measure_slowing(page, site, cluster, options.rounds)
        finally:
            page.driver.quit()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
