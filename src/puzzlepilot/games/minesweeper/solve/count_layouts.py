"""Counts the layouts of mines that fit a position, and so finds the risk of every cell.

This calls the compiled kernel, or its twin in count_layouts_python.py, which explains the method.
"""

from __future__ import annotations

from collections.abc import Sequence

from puzzlepilot import _kernels
from puzzlepilot.games.minesweeper.solve.probabilities import DENSITY, Contradiction, Probabilities

BUDGET = 8_000_000
"""Steps of the compiled count for one position: a second or two, and some 300 MB."""
_TWIN_SLOWDOWN = 16
"""The Python twin gets this many times fewer steps, because each of them is slower."""


def count_layouts(
    rows: Sequence[str], total: int | None, budget: int = BUDGET
) -> Probabilities | Contradiction:
    """The risks of a position, or why no layout fits it.

    Without a total, a cell is certain only if it is so for every total, and the other risks assume
    `DENSITY`.
    """
    if not _kernels.compiled():
        from puzzlepilot.games.minesweeper.solve.count_layouts_python import count_in_python

        return count_in_python(rows, total, budget // _TWIN_SLOWDOWN)
    from puzzlepilot._native import mines_count

    symbols, width = "".join(rows), len(rows[0])
    # Any larger total is just as impossible, and might not fit the kernel's integer.
    total = total and min(total, len(symbols) + 1)
    found, exact, number, fewest, most = mines_count(symbols, width, total, DENSITY, budget)
    if found:
        return Probabilities(*found, exact)
    return Contradiction(None if number is None else divmod(number, width), fewest, most)


def contradicts(symbols: str, width: int, budget: int) -> bool:
    """Whether the numbers are proved to conflict, whatever the total. `symbols` are joined rows."""
    if not _kernels.compiled():
        rows = [symbols[start : start + width] for start in range(0, len(symbols), width)]
        return isinstance(count_layouts(rows, None, budget), Contradiction)
    from puzzlepilot._native import mines_contradict

    return mines_contradict(symbols, width, budget)
