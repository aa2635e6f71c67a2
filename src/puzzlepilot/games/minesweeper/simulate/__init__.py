"""Seeded games: a dealt position, and a playable window for the simulated desktop."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from puzzlepilot.games.minesweeper.rules import LEVELS, MinesweeperBoard
from puzzlepilot.games.minesweeper.simulate.field import Field

if TYPE_CHECKING:
    from puzzlepilot.games.minesweeper.simulate.window import SimulatedMinesweeper


def deal(seed: int) -> MinesweeperBoard:
    """An Intermediate game of which about a third has been opened."""
    field, rng = Field(LEVELS["intermediate"], seed, modern=True), random.Random(seed)
    opened = field.open(3 * field.size.width + 3)
    while len(opened) < len(field.shown) // 3:
        frontier = {near for index in opened for near in field.around[index]}
        safe = frontier.difference(opened, field.mines)
        anywhere = set(range(len(field.shown))).difference(opened, field.mines)
        opened += field.open(rng.choice(sorted(safe or anywhere)))
    return field.board()


def table(seed: int) -> SimulatedMinesweeper:
    """A new Intermediate game that takes clicks and keys, and draws itself."""
    # Imported late, because the study's workers load this package and draw nothing.
    from puzzlepilot.games.minesweeper.simulate.window import SimulatedMinesweeper

    return SimulatedMinesweeper(seed)
