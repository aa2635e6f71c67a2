"""Pixels to a Minesweeper position, in any skin.

`vision.grid` finds the grids in the picture. `cells` names what is drawn on each cell, `settle`
lets like cells and the rules decide the rest, and `counter` looks for the number of mines. The
first grid that then makes sense as a game of Minesweeper is the board.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from puzzlepilot.errors import NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper import cells
from puzzlepilot.games.minesweeper.rules import MinesweeperBoard
from puzzlepilot.games.minesweeper.settle import UNTAUGHT, settle
from puzzlepilot.games.minesweeper.sheet import Sheet
from puzzlepilot.geometry import Cell
from puzzlepilot.vision.grid import find_grids
from puzzlepilot.vision.picture import Picture


def read(picture: Picture, previous: Reading[Any] | None = None) -> Reading[MinesweeperBoard]:
    for grid in sorted(find_grids(picture), key=lambda g: -g.rows * g.columns):
        tiles = grid.tiles(picture, cells.SIDE)
        looks = cells.looks_of(tiles)
        sheet = Sheet.of(grid.rows, grid.columns)
        s = settle(sheet, cells.scores(tiles, looks), looks, np.full(sheet.size, UNTAUGHT))
        if s.unsure.mean() > 0.4 or sheet.size < 25:
            continue
        places = list(grid.layout)
        return Reading(
            MinesweeperBoard(sheet.text(s.symbols)),
            grid.layout,
            dict(zip(places, s.confidence.tolist(), strict=True)),
            tuple(places[i] for i in np.flatnonzero(s.unsure)),
            axes=grid.axes,
        )
    raise NoBoardError("no grid looks like Minesweeper")


def taught(
    picture: Picture, reading: Reading[MinesweeperBoard], symbols: Mapping[Cell, str]
) -> Reading[MinesweeperBoard]:
    board = reading.board
    rows = [list(row) for row in board.rows]
    for (row, column), symbol in symbols.items():
        rows[row][column] = symbol
    return replace(reading, board=MinesweeperBoard(["".join(row) for row in rows], board.mines))
