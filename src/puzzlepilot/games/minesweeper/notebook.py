"""What one game has proved, and so what the cells on the screen must be showing.

A fresh board is all covered. A safe cell that changed when we opened it shows a number, no less
than the mines known around it. A mine that changed when we marked it shows a mark.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper import cells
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
from puzzlepilot.geometry import Cell
from puzzlepilot.vision.picture import Floats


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
            return {} if self._before else self._one_of_each_look(list(sure), reading)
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
        return lessons

    def _changed(self, reading: Reading[MinesweeperBoard]) -> list[Cell]:
        clicked = [cell for cell in self._before if cell in reading.features]
        if not clicked:
            return []
        steps = _looks(clicked, reading.features) - _looks(clicked, self._before)
        changes = np.linalg.norm(steps, axis=1)
        return [cell for cell, change in zip(clicked, changes, strict=True) if change > cells.SAME]

    @staticmethod
    def _one_of_each_look(
        covered: list[Cell], reading: Reading[MinesweeperBoard]
    ) -> dict[Cell, str]:
        leaders = set(cells.group(_looks(covered, reading.features)).tolist()) if covered else ()
        return {covered[leader]: COVERED for leader in sorted(leaders)}


def _looks(wanted: list[Cell], tiles: Mapping[Cell, NDArray[Any]]) -> Floats:
    return cells.looks_of(np.stack([tiles[cell] for cell in wanted]))
