"""A position as arrays, for the reader. Cells are numbered row by row."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.games.minesweeper.rules import FLAG, MINE, UNOPENED, WRONG_FLAG
from puzzlepilot.vision.regions import Indices, Mask

Symbols = NDArray[np.str_]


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

    def conflicts(self, symbols: Symbols) -> Mask:
        """The numbers that cannot be met, as far as one number at a time shows. Flags may lie."""
        numbers = numbers_in(symbols)
        shown = numbers >= 0
        unknown, mines = among(symbols, UNOPENED), symbols == MINE
        wrong = np.zeros(self.size, bool)
        while True:
            need, room = numbers - self.count(mines), self.count(unknown)
            wrong |= shown & ((need < 0) | (need > room))
            live = shown & ~wrong & (room > 0)
            safe = self.beside(live & (need == 0)).any(axis=0) & unknown
            full = self.beside(live & (need == room)).any(axis=0) & unknown
            if not (safe | full).any():
                return wrong
            unknown, mines = unknown & ~safe & ~full, mines | (full & ~safe)

    def overflagged(self, symbols: Symbols) -> Mask:
        """The numbers with more flags around them than they allow."""
        numbers = numbers_in(symbols)
        return (numbers >= 0) & (self.count(among(symbols, FLAG + MINE)) > numbers)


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
