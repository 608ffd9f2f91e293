"""Runs each command of docs/classroom.md, and checks the lines shown under it."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import DRAGNET, ROOT, simd_levels

BLOCKS = re.findall(r"```console\n(.*?)```", (ROOT / "docs/classroom.md").read_text(), re.S)
STEPS = [step.splitlines() for step in re.split(r"^\$ ", "".join(BLOCKS), flags=re.M)[1:]]


def test_every_experiment_has_a_command():
    sections = (ROOT / "docs/classroom.md").read_text().split("\n## ")[1:]
    assert len(sections) == 5 and all("```console\n$ dragnet" in text for text in sections)


@pytest.mark.parametrize("step", STEPS, ids=[step[0] for step in STEPS])
def test_command(step):
    command, *shown = step
    if "sse2" not in simd_levels():
        command = command.replace("sse2", "portable")
    printed = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=ROOT,
        env={**os.environ, "PATH": f"{Path(DRAGNET).parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.splitlines()
    assert shown
    for line in shown:
        # A puzzle's dots are its own.
        parts = [line] if re.match(r"[.1-9]{81}", line) else line.split("...")
        pattern = ".*".join(map(re.escape, parts))
        assert any(re.fullmatch(pattern, each.lstrip(" ")) for each in printed), (line, printed)
