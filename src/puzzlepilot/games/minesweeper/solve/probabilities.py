"""What counting the layouts of a position yields.

A *layout* is a placement of all the mines that fits every number and the total. All layouts are
equally likely, so a cell's *risk* is the share of them that have a mine there.
"""

from __future__ import annotations

from typing import NamedTuple

from puzzlepilot.geometry import Cell

DENSITY = 0.18
"""The share of mines assumed when there is no total. It is between Intermediate's and Expert's."""

Risks = list[list[float | None]]
"""By row and column; None on an open cell. Exactly 0 or 1 only where that is proved."""


class Probabilities(NamedTuple):
    """The risk of every cell, and the cells that are proved safe or mines."""

    risks: Risks
    safe: list[Cell]
    mines: list[Cell]
    exact: bool
    """False if the budget ran out, so that the risks between 0 and 1 are estimates."""


class Contradiction(NamedTuple):
    """No layout exists. Either some numbers conflict, or the total does not suit them."""

    number: Cell | None
    """A number in the conflict, or linked to it. None if the total is at fault."""
    fewest: int = 0
    most: int = 0
    """Bounds on the totals that the numbers allow."""
