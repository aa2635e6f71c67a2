"""What one game has proved, and so what the cells on the screen must be showing.

A fresh board is all covered. A safe cell that changed when we opened it shows a number, no less
than the mines known around it, and so does a cell beside a blank. Where such cells cannot be read,
those that look alike show a number that fits them all. A mine that changed when we marked it shows
a mark.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper.read import cells
from puzzlepilot.games.minesweeper.rules import (
    COVERED,
    FLAG,
    MINE,
    NUMBERS,
    QUESTION,
    MinesweeperBoard,
    neighbours,
    symbols,
)
from puzzlepilot.games.minesweeper.solve.count_layouts import contradicts
from puzzlepilot.geometry import Cell
from puzzlepilot.vision.picture import Floats

_PROOF_BUDGET = 20_000
"""Steps of counting in which to rule out one number."""


class Notebook:
    def __init__(self) -> None:
        self.safe: set[Cell] = set()
        self.mines: set[Cell] = set()
        self._before: dict[Cell, NDArray[Any]] = {}
        """The tile of each cell that we clicked, from before the first click on it."""

    def note_clicks(self, clicked: Iterable[Cell], reading: Reading[MinesweeperBoard]) -> None:
        for cell in clicked:
            self._before.setdefault(cell, reading.features[cell].copy())

    def lessons(self, reading: Reading[MinesweeperBoard]) -> dict[Cell, str]:
        """The symbols that some of the cells can be. The picture must be one that has lasted."""
        board = reading.board
        sure = {cell: symbol for cell, symbol in symbols(board.rows) if cell not in reading.unsure}
        if set("".join(board.rows)) == {COVERED}:
            looks = [] if self._before else _by_look(list(sure), reading)
            return {alike[0]: COVERED for alike in looks}
        if MINE in sure.values():  # Then one of our proofs may have been wrong.
            return {}
        safe = self.safe.union(cell for cell, symbol in sure.items() if symbol in NUMBERS)
        lessons = {}
        for cell in self._changed(reading):
            around = neighbours(cell, board.height, board.width)
            if cell in self.mines:
                lessons[cell] = FLAG + QUESTION
            elif cell in self.safe:
                least = len(self.mines.intersection(around))
                lessons[cell] = NUMBERS[least : len(set(around) - safe) + 1]
        for alike in _by_look(self.unread_numbers(reading), reading):
            fitting = _numbers_that_fit(alike, sure, board)
            for cell in alike:
                lessons[cell] = "".join(n for n in lessons.get(cell, NUMBERS) if n in fitting)
        return lessons

    def unread_numbers(self, reading: Reading[MinesweeperBoard]) -> list[Cell]:
        """The unsure cells that are known to be open, or look just like one that is."""
        board, opened = reading.board, self.safe.intersection(self._changed(reading))
        for cell, symbol in symbols(board.rows):
            if symbol == "0" and cell not in reading.unsure:
                opened.update(neighbours(cell, board.height, board.width))
        groups = _by_look(list(reading.unsure), reading)
        return [cell for alike in groups if opened.intersection(alike) for cell in alike]

    def _changed(self, reading: Reading[MinesweeperBoard]) -> list[Cell]:
        clicked = [cell for cell in self._before if cell in reading.features]
        if not clicked:
            return []
        steps = _looks(clicked, reading.features) - _looks(clicked, self._before)
        changes = np.linalg.norm(steps, axis=1)
        return [cell for cell, change in zip(clicked, changes, strict=True) if change > cells.SAME]


def _by_look(wanted: list[Cell], reading: Reading[MinesweeperBoard]) -> list[list[Cell]]:
    groups: dict[int, list[Cell]] = {}
    leaders = cells.group(_looks(wanted, reading.features)).tolist() if wanted else []
    for leader, cell in zip(leaders, wanted, strict=True):
        groups.setdefault(leader, []).append(cell)
    return list(groups.values())


def _numbers_that_fit(alike: list[Cell], sure: Mapping[Cell, str], board: MinesweeperBoard) -> str:
    """Those that all these cells could show at once, given the cells that were read for sure."""

    def fits(number: str) -> bool:
        shown = {**sure, **dict.fromkeys(alike, number)}
        text = "".join(shown.get(cell, COVERED) for cell, _ in symbols(board.rows))
        return not contradicts(text, board.width, _PROOF_BUDGET)

    return "".join(filter(fits, NUMBERS))


def _looks(wanted: list[Cell], tiles: Mapping[Cell, NDArray[Any]]) -> Floats:
    return cells.looks_of(np.stack([tiles[cell] for cell in wanted]))
