"""Listing the ways to place mines on the frontier, one by one, as the constraint agents do.

A *solution* calls each square next to a number safe or a mine, so that every number is met and the
mines left over fit on the other covered squares. The search decides one square after another, safe
first, and steps back as soon as a number has too many of either. `best` counts far faster, without
listing anything; this is the plain method that it improves on.
"""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlepilot import _kernels

Clues = Sequence[tuple[list[int], int]]
"""For each number, its covered neighbours in rising order, and the mines among them."""

UNDECIDED, SAFE, MINE = -1, 0, 1


class SolutionCounts(NamedTuple):
    """How many solutions were listed, whether a limit was hit, and how many have each mine."""

    solutions: int
    cut_short: bool
    times_a_mine: dict[int, int]


def count_solutions(clues: Clues, mines: int, covered: int, limit: int) -> SolutionCounts:
    """Count up to `limit` solutions, given the mines and the covered squares that are left."""
    search = _search
    if _kernels.compiled():
        from puzzlepilot import _native

        search = _native.backtrack
    # The mine total can make a search wander for long between solutions, so steps are limited too.
    solutions, cut_short, counts = search(clues, mines, covered, limit, 1000 * (1000 + limit))
    return SolutionCounts(solutions, cut_short, dict(counts))


def _search(
    clues: Clues, mines: int, covered: int, limit: int, steps: int
) -> tuple[int, bool, list[tuple[int, int]]]:
    """The Python twin of native/minesweeper/backtrack.cpp."""
    # What each number still needs, as [safe squares, mines]. The total is one more constraint.
    remaining = [[len(around) - mines_needed, mines_needed] for around, mines_needed in clues]
    total = [covered - mines, mines]
    frontier = _frontier_in_order(clues)
    constraints = [[total, *(remaining[clue] for clue in touched)] for touched in frontier.values()]
    choices = [UNDECIDED] * len(constraints)
    counts = [0] * len(constraints)
    solutions = depth = 0
    while depth >= 0 and solutions < limit and steps > 0:
        steps -= 1
        if depth == len(constraints):
            solutions += 1
            counts = [count + choice for count, choice in zip(counts, choices, strict=True)]
            depth -= 1
            continue
        choice = choices[depth]
        if choice != UNDECIDED:
            for left in constraints[depth]:
                left[choice] += 1
        if choice == MINE:
            choices[depth] = UNDECIDED
            depth -= 1
            continue
        choices[depth] = choice = choice + 1
        for left in constraints[depth]:
            left[choice] -= 1
        if all(left[choice] >= 0 for left in constraints[depth]):
            depth += 1
    return solutions, depth >= 0, list(zip(frontier, counts, strict=True))


def _frontier_in_order(clues: Clues) -> dict[int, list[int]]:
    """The clues that each square touches, with the squares in the order of the search.

    Squares that share a clue come together, so that a wrong choice fails early.
    """
    touched: dict[int, list[int]] = {}
    for clue, (around, _) in enumerate(clues):
        for square in around:
            touched.setdefault(square, []).append(clue)
    frontier: dict[int, list[int]] = {}
    waiting = list(reversed(range(len(clues))))
    while waiting:
        for square in clues[waiting.pop()][0]:
            if square not in frontier:
                frontier[square] = touched[square]
                waiting += touched[square]
    return frontier
