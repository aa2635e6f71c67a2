"""Which cell to open when none is safe."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from puzzlepilot.games.minesweeper.count import Count, Risks
from puzzlepilot.games.minesweeper.rules import neighbours
from puzzlepilot.geometry import Cell

Method = Literal["safest", "opening", "forced", "isolated", "endgame", "look-ahead"]


class Option(NamedTuple):
    """A cell that was weighed."""

    cell: Cell
    worth: float
    """A chance to win after an exact search; after a look-ahead, a score to compare."""
    progress: float
    """After a look-ahead: the chance that, if this cell is safe, it proves another safe."""


class Guess(NamedTuple):
    cell: Cell
    method: Method
    options: Sequence[Option] = ()
    """Best first."""
    win_probability: float | None = None
    """With perfect play, where an exact search has found it."""


def choose(rows: Sequence[str], total: int | None, found: Count, effort: int) -> Guess | None:
    """None if no cell is in doubt."""
    return None if found.safe else safest(found.risks)


def safest(risks: Risks) -> Guess | None:
    """The safest cell. Of several, the one with the fewest neighbours in doubt, but not none."""
    doubts = [risk for row in risks for risk in set(row) if risk and risk < 1]
    if not doubts:
        return None
    least = min(min(doubts) * (1 + 1e-9), 1 - 2**-53)
    height, width = len(risks), len(risks[0])

    def blindness(cell: Cell) -> int:
        return sum(0 < (risks[r][c] or 0) < 1 for r, c in neighbours(cell, height, width)) or 9

    ties = [
        (r, c)
        for r, row in enumerate(risks)
        for c, risk in enumerate(row)
        if risk and risk <= least
    ]
    return Guess(min(ties[:1000] + ties[-1000:], key=blindness), "safest")
