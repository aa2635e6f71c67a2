"""Works out from the course of a game what unreadable cells must be showing.

- A fresh board is all covered.
- A safe cell that changed when we clicked it shows a number, and so does a cell beside a blank.
  That number is at least the count of the mines known around it.
- Cells that look alike show the same number, so it must fit all of them.
- A mine that changed when we right-clicked it shows a flag or a question mark.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper.read import tiles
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


class PlayEvidence:
    """The cells proved safe or mines in one game, and how each looked before we clicked it."""

    def __init__(self) -> None:
        self.safe: set[Cell] = set()
        self.mines: set[Cell] = set()
        self._tiles_before_click: dict[Cell, NDArray[Any]] = {}
        """The tile of each cell that we clicked, from before the first click on it."""

    def note_clicks(self, clicked: Iterable[Cell], reading: Reading[MinesweeperBoard]) -> None:
        """Remember how these cells look now, unless they have been clicked before."""
        for cell in clicked:
            self._tiles_before_click.setdefault(cell, reading.features[cell].copy())

    def possible_symbols(self, reading: Reading[MinesweeperBoard]) -> dict[Cell, str]:
        """For the cells that play says something about, the symbols that each can be showing.

        The reading must be of a steady picture, not of one in which a cell is held down.
        """
        board = reading.board
        sure = {cell: symbol for cell, symbol in symbols(board.rows) if cell not in reading.unsure}
        if set("".join(board.rows)) == {COVERED}:
            groups = [] if self._tiles_before_click else _group_by_appearance(list(sure), reading)
            return {alike[0]: COVERED for alike in groups}
        if MINE in sure.values():  # Then one of our proofs may have been wrong.
            return {}
        safe = self.safe.union(cell for cell, symbol in sure.items() if symbol in NUMBERS)
        possible = {}
        for cell in self._changed(reading):
            around = neighbours(cell, board.height, board.width)
            if cell in self.mines:
                possible[cell] = FLAG + QUESTION
            elif cell in self.safe:
                least = len(self.mines.intersection(around))
                possible[cell] = NUMBERS[least : len(set(around) - safe) + 1]
        for alike in _group_by_appearance(self.unread_numbers(reading), reading):
            fitting = _numbers_that_fit(alike, sure, board)
            for cell in alike:
                possible[cell] = "".join(n for n in possible.get(cell, NUMBERS) if n in fitting)
        return possible

    def unread_numbers(self, reading: Reading[MinesweeperBoard]) -> list[Cell]:
        """The unsure cells that are known to be open, or look just like one that is."""
        board, opened = reading.board, self.safe.intersection(self._changed(reading))
        for cell, symbol in symbols(board.rows):
            if symbol == "0" and cell not in reading.unsure:
                opened.update(neighbours(cell, board.height, board.width))
        groups = _group_by_appearance(list(reading.unsure), reading)
        return [cell for alike in groups if opened.intersection(alike) for cell in alike]

    def _changed(self, reading: Reading[MinesweeperBoard]) -> list[Cell]:
        """The cells that we clicked and that no longer look as they did."""
        clicked = [cell for cell in self._tiles_before_click if cell in reading.features]
        if not clicked:
            return []
        before = _appearances(clicked, self._tiles_before_click)
        same = tiles.alike(_appearances(clicked, reading.features), before).diagonal()
        return [cell for cell, unchanged in zip(clicked, same, strict=True) if not unchanged]


def _group_by_appearance(
    chosen: list[Cell], reading: Reading[MinesweeperBoard]
) -> list[list[Cell]]:
    """The cells, in groups whose tiles look the same."""
    groups: dict[int, list[Cell]] = {}
    if not chosen:
        return []
    appearances = _appearances(chosen, reading.features)
    leaders = tiles.alike(appearances, appearances).argmax(axis=1).tolist()
    for leader, cell in zip(leaders, chosen, strict=True):
        groups.setdefault(leader, []).append(cell)
    return list(groups.values())


def _numbers_that_fit(alike: list[Cell], sure: Mapping[Cell, str], board: MinesweeperBoard) -> str:
    """The numbers that all these cells could show at once, given the cells read for sure."""

    def fits(number: str) -> bool:
        shown = {**sure, **dict.fromkeys(alike, number)}
        text = "".join(shown.get(cell, COVERED) for cell, _ in symbols(board.rows))
        return not contradicts(text, board.width, _PROOF_BUDGET)

    return "".join(filter(fits, NUMBERS))


def _appearances(chosen: list[Cell], cut: Mapping[Cell, NDArray[Any]]) -> Floats:
    """The appearance of each cell's tile."""
    return tiles.appearances(np.stack([cut[cell] for cell in chosen]))
