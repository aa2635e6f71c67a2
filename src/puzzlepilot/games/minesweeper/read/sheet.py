"""A position as arrays, for the reader. Cells are numbered row by row."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.games.minesweeper.rules import FLAG, MINE, UNOPENED, WRONG_FLAG
from puzzlepilot.vision.regions import Indices, Mask

Symbols = NDArray[np.str_]


class Deduced(NamedTuple):
    conflicts: Mask
    """The numbers that cannot be met."""
    mines: Mask
    unknown: Mask


class Sheet:
    """Which cells of a grid touch."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns, self.size = rows, columns, rows * columns
        index = np.pad(np.arange(self.size).reshape(rows, columns), 1, constant_values=self.size)
        shifts = [(r, c) for r in range(3) for c in range(3) if (r, c) != (1, 1)]
        self.touching = np.stack([index[r : r + rows, c : c + columns].ravel() for r, c in shifts])
        """Eight by cells. Beyond the edge stands `size`."""

    @staticmethod
    @lru_cache(maxsize=4)
    def of(rows: int, columns: int) -> Sheet:
        return Sheet(rows, columns)

    def beside(self, values: NDArray[Any], beyond: Any = False) -> NDArray[Any]:
        """Eight by cells: the neighbours' values."""
        return np.append(values, beyond)[self.touching]

    def count(self, mask: Mask) -> Indices:
        """How many of each cell's neighbours are in the mask."""
        result: Indices = self.beside(mask).sum(axis=0)
        return result

    def pairs(self, mask: Mask) -> tuple[Indices, Indices]:
        """Each two touching cells of the mask, once."""
        way, cells = np.nonzero(self.beside(mask)[:4] & mask)
        return self.touching[way, cells], cells

    def text(self, symbols: Symbols) -> list[str]:
        whole = "".join(symbols.tolist())
        return [whole[start : start + self.columns] for start in range(0, self.size, self.columns)]

    def deduce(self, symbols: Symbols) -> Deduced:
        """What follows from one number at a time. Flags may lie, and count for nothing."""
        numbers = numbers_in(symbols)
        shown = np.flatnonzero(numbers >= 0)
        unknown = np.append(among(symbols, UNOPENED), False)
        mines, conflicts = np.append(symbols == MINE, False), np.zeros(self.size, bool)
        while len(shown):
            around = self.touching[:, shown]
            need, room = numbers[shown] - mines[around].sum(axis=0), unknown[around].sum(axis=0)
            conflicts[shown] = (need < 0) | (need > room)
            safe, full = around[:, (need == 0) & (room > 0)], around[:, (need == room) & (room > 0)]
            if not safe.size and not full.size:
                break
            unknown[safe] = False
            mines[full] |= unknown[full]
            unknown[full] = False
            shown = shown[(room > 0) & ~conflicts[shown]]
        return Deduced(conflicts, mines[:-1], unknown[:-1])


def among(symbols: Symbols, wanted: str) -> Mask:
    table = np.zeros(128, bool)
    table[list(wanted.encode())] = True
    return table[symbols.view(np.int32)]


def numbers_in(symbols: Symbols) -> Indices:
    """Each open cell's number, and -1 for the other cells."""
    values = symbols.view(np.int32).astype(np.intp) - ord("0")
    return np.where((values >= 0) & (values <= 8), values, -1)


def flags_in(symbols: Symbols) -> int:
    """The flags that a game's counter has counted."""
    return int(among(symbols, FLAG + WRONG_FLAG).sum())
