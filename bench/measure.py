"""What the benchmarks share: running dragnet, and reporting a figure against its target."""

import json
import subprocess
from pathlib import Path
from typing import Any

DEFAULT_DRAGNET = Path(__file__).resolve().parents[1] / "build/release/dragnet"


def run_json(dragnet: Path, *arguments: object) -> dict[str, Any]:
    done = subprocess.run(
        [dragnet, *map(str, arguments), "--json"], stdout=subprocess.PIPE, check=True
    )
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer


def report(what: str, figure: str, target: str, met: bool) -> bool:
    print(f"{what:<52}{figure:>22}   {target:<16}{'met' if met else 'MISSED'}", flush=True)
    return met
