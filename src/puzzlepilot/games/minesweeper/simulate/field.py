"""A game in progress, with its hidden mines. For simulators and studies, never for a solver.

For speed, a cell here is an *index*: row * width + column. native/minesweeper/game.cpp deals
the same mines from the same seed, so compiled and Python agents meet the same boards.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

from puzzlepilot._words import quoted
from puzzlepilot.games.minesweeper.rules import (
    COVERED,
    LEVELS,
    MOST_SIDE,
    MinesweeperBoard,
    Size,
    neighbours,
)

_MASK_64 = 2**64 - 1


def parse_size(text: str) -> Size:
    """`expert` or `30x16/99`. Raises `ValueError`, as the parser of an option does."""
    word = "".join(text.lower().split())
    if word in LEVELS:
        return LEVELS[word]
    found = re.fullmatch(r"(\d{1,9})[x\u00d7](\d{1,9})[/x](\d{1,9})", word)
    if not found:
        raise ValueError(f"{quoted(text)} is not {', '.join(LEVELS)} or a size such as 30x16/99")
    size = Size(*map(int, found.groups()))
    if not (1 <= size.width <= MOST_SIDE and 1 <= size.height <= MOST_SIDE):
        raise ValueError(f"each side must be from 1 to {MOST_SIDE:,} cells, unlike {size}")
    if size.mines >= size.width * size.height:
        raise ValueError(f"{size} leaves no cell to open")
    return size


@lru_cache(maxsize=8)
def adjacency(width: int, height: int) -> tuple[tuple[int, ...], ...]:
    """The neighbours of each index."""
    return tuple(
        tuple(r * width + c for r, c in neighbours(divmod(index, width), height, width))
        for index in range(width * height)
    )


def deal(size: Size, seed: int, spared: Collection[int]) -> set[int]:
    """The indices of the mines: the first cells of a seeded shuffle that are not in `spared`.

    So one seed gives the same board wherever the first click falls, except for the mines that the
    click displaces.
    """
    cells = list(range(size.width * size.height))
    mines: set[int] = set()
    state = seed
    for drawn in range(len(cells)):
        if len(mines) == size.mines:
            break
        # SplitMix64, which is short enough to write alike in both languages.
        state = bits = (state + 0x9E3779B97F4A7C15) & _MASK_64
        bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & _MASK_64
        bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & _MASK_64
        pick = drawn + (bits ^ bits >> 31) % (len(cells) - drawn)
        cell, cells[pick] = cells[pick], cells[drawn]
        if cell not in spared:
            mines.add(cell)
    return mines


class Field:
    """A game's hidden mines and open cells. The mines are dealt at the first click, which is safe.

    Under the `modern` rule its neighbours are safe too, if the mines leave room for that.
    """

    def __init__(self, size: Size, seed: int, *, modern: bool = False) -> None:
        self.size = size
        self.around = adjacency(size.width, size.height)
        """The neighbours of each index."""
        self.shown: list[int | None] = [None] * len(self.around)
        """The number on each cell; None while it is covered."""
        self.mines: set[int] = set()
        self.revealed = 0
        self.lost = False
        self._seed = seed
        self._modern = modern

    @property
    def won(self) -> bool:
        return not self.lost and self.revealed == len(self.shown) - self.size.mines

    def open(self, index: int) -> list[int]:
        """Click a cell. Returns the cells that this opens: none if it was open, or is a mine."""
        shown, around = self.shown, self.around
        if not self.revealed:
            has_room = self.size.mines < len(shown) - len(around[index])
            spared = (index, *around[index]) if self._modern and has_room else (index,)
            self.mines = deal(self.size, self._seed, spared)
        if index in self.mines:
            self.lost = True
            return []
        opened = []
        waiting = [index]
        while waiting:
            cell = waiting.pop()
            if shown[cell] is None:
                shown[cell] = number = len(self.mines.intersection(around[cell]))
                opened.append(cell)
                if not number:
                    waiting += around[cell]
        self.revealed += len(opened)
        return opened

    def board(self) -> MinesweeperBoard:
        """What the player sees."""
        text = "".join([COVERED if number is None else str(number) for number in self.shown])
        width = self.size.width
        rows = [text[start : start + width] for start in range(0, len(text), width)]
        return MinesweeperBoard(rows, self.size.mines)
