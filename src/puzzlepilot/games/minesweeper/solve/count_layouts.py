"""The chance of a mine on every cell, from the compiled kernel or from its Python twin.

A *layout* is a placement of all the mines that fits every number and the total. All layouts are
equally likely, so a cell's *risk* is the share of them that have a mine there.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from puzzlepilot import _kernels
from puzzlepilot.geometry import Cell

DENSITY = 0.18
"""Assumed when there is no total. It lies between Intermediate's and Expert's."""
BUDGET = 8_000_000
"""Steps of the compiled sweep for one position: a second or two, and some 300 MB."""
_TWIN_SLOWDOWN = 16

Risks = list[list[float | None]]


class Count(NamedTuple):
    risks: Risks
    """By row and column; None on an open cell. Exactly 0 or 1 only where that is proved."""
    safe: list[Cell]
    mines: list[Cell]
    exact: bool
    """False if the budget ran out, and the other risks are estimates."""


class Misfit(NamedTuple):
    """No layout exists. Either some numbers conflict, or the total does not suit them."""

    number: Cell | None
    """One of the numbers in a conflict, or near it."""
    fewest: int = 0
    most: int = 0
    """Bounds on the totals that the numbers allow."""


def count(rows: Sequence[str], total: int | None, budget: int = BUDGET) -> Count | Misfit:
    """Without a total, what is certain is certain for every total, and risks follow `DENSITY`."""
    if not _kernels.compiled():
        from puzzlepilot.games.minesweeper.solve import count_layouts_python

        return count_layouts_python.count(rows, total, budget // _TWIN_SLOWDOWN)
    from puzzlepilot._native import mines_count

    symbols, width = "".join(rows), len(rows[0])
    total = total and min(total, len(symbols) + 1)
    found, exact, number, fewest, most = mines_count(symbols, width, total, DENSITY, budget)
    if found:
        return Count(*found, exact)
    return Misfit(None if number is None else divmod(number, width), fewest, most)


def contradicts(symbols: str, width: int, budget: int) -> bool:
    """Whether the numbers of these joined rows are proved to conflict, whatever the total."""
    if not _kernels.compiled():
        rows = [symbols[start : start + width] for start in range(0, len(symbols), width)]
        return isinstance(count(rows, None, budget), Misfit)
    from puzzlepilot._native import mines_contradict

    return mines_contradict(symbols, width, budget)
