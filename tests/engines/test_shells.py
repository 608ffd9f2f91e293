"""Tab, pressed in real shells."""

import os
import shlex

import pytest
from sandbox import DRAGNET, run, wait_for

SHELLS = {
    "bash": ("bash --norc", "source <(dragnet completion bash)"),
    "zsh": ("zsh -f", "autoload compinit; compinit -uD; source <(dragnet completion zsh)"),
    "fish": (
        "fish --no-config",
        "set fish_autosuggestion_enabled 0; dragnet completion fish | source",
    ),
}
COMPLETED = {
    "dragnet sud": "dragnet sudoku",
    "dragnet queens 8 --met": "dragnet queens 8 --method",
    "dragnet queens 8 --method gr": "dragnet queens 8 --method greedy",
    "dragnet queens 8 --simd=po": "dragnet queens 8 --simd=portable",
    "dragnet sudoku solve puz": "dragnet sudoku solve puzzles.txt",
    "dragnet queens 8 --output=puz": "dragnet queens 8 --output=puzzles.txt",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell, tmp_path):
    (tmp_path / "puzzles.txt").touch()
    start, load = SHELLS[shell]
    environment = ["env", f"HOME={tmp_path}", f"PATH={DRAGNET.parent}:{os.defpath}"]

    def tmux(*args):
        return run("tmux", "-S", tmp_path / "socket", *args, cwd=tmp_path).stdout

    def wait_to_see(text):
        wait_for(lambda: text in tmux("capture-pane", "-p"), timeout=30)

    tmux("new-session", "-d", "-x", 200, f"{shlex.join(environment)} {start}")
    try:
        tmux("send-keys", f"{load}; echo is''loaded", "Enter")
        wait_to_see("isloaded")
        for typed, completed in COMPLETED.items():
            tmux("send-keys", "C-u", typed, "Tab")
            wait_to_see(completed)
    finally:
        print(tmux("capture-pane", "-p"))
        tmux("kill-server")
