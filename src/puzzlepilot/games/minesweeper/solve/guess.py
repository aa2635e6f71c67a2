"""Which cell to open when none is safe."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from puzzlepilot import _kernels
from puzzlepilot.games.minesweeper.rules import neighbours
from puzzlepilot.games.minesweeper.solve.count_layouts import Count, Risks
from puzzlepilot.geometry import Cell

if TYPE_CHECKING:
    from puzzlepilot._native import MinesPlayer

Method = Literal["safest", "forced", "isolated", "endgame", "played-out", "look-ahead", "opening"]
"""In the order of `Method` in native/minesweeper/chooser.hpp."""
WEIGHTS = Path(__file__).with_name("value_networks.bin")


class Effort(NamedTuple):
    """The fields of `Effort` in native/minesweeper/chooser.hpp."""

    candidates: int
    finalists: int
    depth: int
    follow_ups: int
    layouts: int
    many_layouts: int


EFFORTS = (
    None,
    Effort(4, 0, 0, 0, 200, 0),
    Effort(8, 0, 0, 0, 1000, 0),
    Effort(8, 3, 2, 2, 1000, 0),
    Effort(8, 3, 2, 2, 10_000, 100_000),
)
"""By `--effort`. With none, the guess is the safest cell."""


class Option(NamedTuple):
    """A cell that was weighed."""

    cell: Cell
    worth: float
    """The chance to win: exact after an endgame, and else as estimated."""
    progress: float
    """After a look-ahead: the chance that, if this cell is safe, it proves another safe."""


class Guess(NamedTuple):
    cell: Cell
    method: Method
    options: Sequence[Option] = ()
    """Best first."""
    win_probability: float | None = None
    """With perfect play, where an exact search has found it."""


@cache
def player() -> MinesPlayer:
    """The compiled player, with its learned weights."""
    from puzzlepilot._native import MinesPlayer

    return MinesPlayer(WEIGHTS.read_bytes())


def choose(rows: Sequence[str], total: int | None, found: Count, level: int) -> Guess | None:
    """Where a cell is safe, a guess is returned only to carry the chance to win."""
    effort, width = EFFORTS[level], len(rows[0])
    if effort and found.exact and _kernels.compiled():
        if total is None:  # The likeliest total will do for a look-ahead, but not for an endgame.
            total = round(sum(risk or 0 for row in found.risks for risk in row))
            effort = effort._replace(layouts=0, many_layouts=0)
        if advice := player().advise("".join(rows), width, total, effort):
            method: Method = get_args(Method)[advice[0]]
            options = [Option(divmod(cell, width), *figures) for cell, *figures in advice[1]]
            chance = options[0].worth if method == "endgame" else None
            return Guess(options[0].cell, method, options, chance)
    return None if found.safe else safest(found.risks)


def first_click(width: int, height: int, *, modern: bool) -> Cell:
    """A corner is likeliest to open an area; where any cell will, a little way in opens most."""
    if not modern:
        return 0, 0
    inset = 3 if width * height > 256 else 2
    return min(inset, (height - 1) // 2), min(inset, (width - 1) // 2)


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
