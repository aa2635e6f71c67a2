"""Which numbers are to blame: for a contradiction, or for a cell being certain.

Both are one question. A cell is safe by certain numbers if they contradict a mine there.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from puzzlepilot._words import counted, listed, place
from puzzlepilot.games.minesweeper.rules import (
    COVERED,
    MINE,
    NUMBERS,
    WRONG_FLAG,
    MinesweeperBoard,
    neighbours,
)
from puzzlepilot.games.minesweeper.solve.count_layouts import Misfit, contradicts
from puzzlepilot.geometry import Cell

_REACHES = (1, 2, 3, 5, 8, 16, 32)
_LOCAL_BUDGET = 20_000
_HIDE_NUMBERS = str.maketrans(NUMBERS, WRONG_FLAG * len(NUMBERS))
"""A crossed-out flag is a cell that is known to be clear, and says no more."""


class Conflict(NamedTuple):
    cells: tuple[Cell, ...]
    """Numbers that cannot all be right. Empty if it is the mine total that does not fit."""
    message: str


def conflict_of(board: MinesweeperBoard, misfit: Misfit) -> Conflict:
    rows = board.rows
    if misfit.number is None:
        total = board.mines or 0
        if total < misfit.fewest:
            problem = f"the board needs at least {counted(misfit.fewest, 'mine')}"
        elif total > misfit.most:
            problem = f"the board has room for at most {counted(misfit.most, 'mine')}"
        else:
            problem = f"the numbers cannot be met with exactly {counted(total, 'mine')}"
        return Conflict((), f"{problem}, but the total is {total:,}")
    cells = _blame(rows, misfit.number, None, _REACHES)
    if cells is None:
        where = place(misfit.number)
        return Conflict((misfit.number,), f"the numbers linked to {where} cannot all be right")
    if len(cells) > 1:
        return Conflict(cells, f"{name_numbers(rows, cells)} cannot all be right")
    around = [rows[r][c] for r, c in neighbours(cells[0], board.height, board.width)]
    if around.count(MINE) > int(rows[cells[0][0]][cells[0][1]]):
        return Conflict(cells, f"{name_numbers(rows, cells)} touches too many shown mines")
    room = counted(sum(symbol not in NUMBERS + WRONG_FLAG for symbol in around), "cell")
    hint = "" if any(COVERED in row for row in rows) else f"; write a covered cell as {COVERED}"
    problem = f"{name_numbers(rows, cells)} touches {room} that could hold a mine"
    return Conflict(cells, problem + hint)


def prove(
    rows: Sequence[str], cell: Cell, *, mine: bool, reaches: Sequence[int] = _REACHES
) -> tuple[Cell, ...] | None:
    """Numbers that by themselves prove the cell a mine, or safe. None of them can be spared.

    None if those within reach do not prove it.
    """
    return _blame(rows, cell, WRONG_FLAG if mine else MINE, reaches)


def name_numbers(rows: Sequence[str], cells: Sequence[Cell], most: int = 8) -> str:
    """`the 1 at (0,2) and the 2 at (1,2)`."""
    names = [f"the {rows[r][c]} at {place((r, c))}" for r, c in cells[:most]]
    if len(cells) > most:
        names.append(counted(len(cells) - most, "more number"))
    return listed(names)


def _blame(
    rows: Sequence[str], centre: Cell, supposed: str | None, reaches: Sequence[int]
) -> tuple[Cell, ...] | None:
    """The nearest numbers that conflict, once `centre` is taken to hold the `supposed` symbol."""
    for reach in reaches:
        numbers, conflict = _window(rows, centre, supposed, reach)
        if conflict(numbers):
            return tuple(sorted(_needed([], numbers, conflict)))
        if reach >= max(len(rows), len(rows[0])):
            break
    return None


def _window(
    rows: Sequence[str], centre: Cell, supposed: str | None, reach: int
) -> tuple[list[Cell], Callable[[list[Cell]], bool]]:
    """The numbers within reach, nearest first, and a test of whether some of them conflict."""
    row, column = centre
    top, left = max(row - reach - 1, 0), max(column - reach - 1, 0)
    lines = [line[left : column + reach + 2] for line in rows[top : row + reach + 2]]
    width, shown = len(lines[0]), "".join(lines)
    blank = bytearray(shown.translate(_HIDE_NUMBERS), "ascii")
    if supposed:
        blank[(row - top) * width + column - left] = ord(supposed)
    places = {}
    for number in re.finditer("[0-8]", shown):
        r, c = divmod(number.start(), width)
        if max(abs(top + r - row), abs(left + c - column)) <= reach:
            places[top + r, left + c] = number.start()

    def conflict(numbers: list[Cell]) -> bool:
        cells = blank.copy()
        for index in map(places.__getitem__, numbers):
            cells[index] = ord(shown[index])
        return contradicts(cells.decode(), width, _LOCAL_BUDGET)

    return sorted(places, key=lambda at: (at[0] - row) ** 2 + (at[1] - column) ** 2), conflict


def _needed(
    kept: list[Cell], doubtful: list[Cell], conflict: Callable[[list[Cell]], bool]
) -> list[Cell]:
    """Those of `doubtful` that `kept` needs for a conflict, by halving (Junker's QuickXplain)."""
    if len(doubtful) == 1:
        return doubtful
    near, far = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
    if conflict(kept + near):
        return _needed(kept, near, conflict)
    far = _needed(kept + near, far, conflict)
    return far if conflict(kept + far) else _needed(kept + far, near, conflict) + far
