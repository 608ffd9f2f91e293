"""Sudoku puzzles as blocks of input. docs/sudoku-formats.md gives the bytes."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator

from .errors import BadInput

_PER_BLOCK = 32_768
_BLOCK_VERSION = b"\x01"
_PUZZLE = re.compile("[0-9.]{81}")


def _digits(puzzles: Iterable[str]) -> Iterator[str]:
    if isinstance(puzzles, (str, bytes)) or not isinstance(puzzles, Iterable):
        raise BadInput("puzzles must be a list of strings, or an open text file")
    for number, line in enumerate(puzzles, 1):
        text = line.lstrip("\ufeff").strip() if isinstance(line, str) else repr(line)
        if not text or text.startswith("#"):
            continue
        if not _PUZZLE.fullmatch(text):
            raise BadInput(
                f"line {number} is not 81 digits and dots: {text!r:.100}. For other layouts,"
                " `dragnet sudoku check FILE | cut -f1` converts a file"
            )
        yield text.replace(".", "0")


def upload(puzzles: Iterable[str], put_block: Callable[[bytes], str]) -> dict[str, object]:
    """Stores them a block at a time, and returns the fields of a SudokuPuzzles."""
    source = _digits(puzzles)
    blocks, firsts, count = [], [], 0
    clue_counts: set[int] = set()
    while block := list(itertools.islice(source, _PER_BLOCK)):
        # Two cells to a byte is just what hexadecimal is.
        packed = [bytes.fromhex(puzzle + "0") for puzzle in block]
        blocks.append(put_block(_BLOCK_VERSION + b"".join(packed)))
        firsts.append(packed[0])
        count += len(block)
        clue_counts.update(81 - puzzle.count("0") for puzzle in block)
    return {
        "blocks": blocks,
        "count": count,
        "fewest_clues": min(clue_counts, default=0),
        "most_clues": max(clue_counts, default=0),
        "firsts": firsts,
    }
