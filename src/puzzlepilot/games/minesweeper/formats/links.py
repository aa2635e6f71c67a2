"""JSMinesweeper's analysis links: `?board=30x16x99&analysis=DATA`.

DATA is the width, height and mine total in base 62, then the cells as runs. Each kind of cell
has its own digits, in which a run's length is written. Numbers leave out the mines beside them
that are flagged or known.
"""

from __future__ import annotations

import re
import string
from itertools import groupby

from puzzlepilot.errors import BoardError
from puzzlepilot.games.minesweeper.rules import MOST_SIDE, MinesweeperBoard, neighbours

LINK = re.compile(r"(?:^|[?&;])analysis=([^\s&#\"'<>]*)", re.IGNORECASE | re.MULTILINE)

_DIGITS = string.ascii_letters + string.digits
# How many of the 62 digits each kind of cell has, which is the base of its run lengths.
# I is a covered cell known to be a mine, and O a flag that its numbers do not leave out.
_BASES = dict(zip("012345678IHFO", (10, 7, 5, 5, 4, 3, 3, 1, 1, 4, 10, 8, 1), strict=True))
_MEANINGS = dict(
    zip(_DIGITS, [(kind, n) for kind, base in _BASES.items() for n in range(base)], strict=True)
)
"""For each character, its kind of cell and its value as a digit."""
_SYMBOLS = str.maketrans("IHO", "##F")


def from_link(data: str) -> MinesweeperBoard:
    """The position in the value of a link's `analysis` parameter."""
    data = data.rstrip(".,;)]")  # The sentence that the link was copied from.
    if len(data) < 9 or not set(data) <= set(_DIGITS):
        raise BoardError("the link's analysis= part is damaged; copy the whole link again")
    width, height, mines = (_base_62(part) for part in (data[:2], data[2:4], data[4:8]))
    if not (1 <= width <= MOST_SIDE and 1 <= height <= MOST_SIDE):
        raise BoardError(
            f"the link's board is {width}x{height}; a side is 1 to {MOST_SIDE:,} cells"
        )
    kinds = _expand(data[8:], width * height)
    cells = list(kinds.translate(_SYMBOLS))
    for mine in re.finditer("[FI]", kinds):
        for row, column in neighbours(divmod(mine.start(), width), height, width):
            symbol = cells[row * width + column]
            if symbol.isdigit():
                cells[row * width + column] = str(min(int(symbol) + 1, 9))
    rows = ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]
    return MinesweeperBoard(rows, mines)


def _base_62(digits: str) -> int:
    return sum(_DIGITS.index(digit) * 62**power for power, digit in enumerate(reversed(digits)))


def _expand(runs: str, cells: int) -> str:
    """The kind of each cell, row by row. Raises `BoardError` unless there are exactly `cells`."""
    parts, left = [], cells
    for kind, digits in groupby(map(_MEANINGS.__getitem__, runs), lambda meaning: meaning[0]):
        length, base = 0, _BASES[kind]
        for _, digit in digits:
            length = length * base + digit if base > 1 else length + 1
            if length > left:
                raise BoardError(f"the link holds more than the {cells:,} cells of its board")
        parts.append(kind * length)
        left -= length
    if left:
        raise BoardError(f"the link is cut short: it holds {cells - left:,} of {cells:,} cells")
    return "".join(parts)
