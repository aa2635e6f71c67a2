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


class Tally(NamedTuple):
    solutions: int
    cut_short: bool
    times_a_mine: dict[int, int]


def tally(clues: Clues, mines: int, covered: int, limit: int) -> Tally:
    """Count up to `limit` solutions, given the mines and the covered squares that are left."""
    search = _search
    if _kernels.compiled():
        from puzzlepilot import _native

        search = _native.backtrack
    # The mine total can make a search wander for long between solutions, so steps are limited too.
    solutions, cut_short, counts = search(clues, mines, covered, limit, 1000 * (1000 + limit))
    return Tally(solutions, cut_short, dict(counts))


def _search(
    clues: Clues, mines: int, covered: int, limit: int, steps: int
) -> tuple[int, bool, list[tuple[int, int]]]:
    # What each number still lacks, as [safe squares, mines]. The mine total is one more such rule.
    lacks = [[len(around) - owed, owed] for around, owed in clues]
    total = [covered - mines, mines]
    frontier = _walk(clues)
    rules = [[total, *(lacks[clue] for clue in touched)] for touched in frontier.values()]
    choices = [UNDECIDED] * len(rules)
    counts = [0] * len(rules)
    solutions = depth = 0
    while depth >= 0 and solutions < limit and steps > 0:
        steps -= 1
        if depth == len(rules):
            solutions += 1
            counts = [count + choice for count, choice in zip(counts, choices, strict=True)]
            depth -= 1
            continue
        choice = choices[depth]
        if choice != UNDECIDED:
            for lack in rules[depth]:
                lack[choice] += 1
        if choice == MINE:
            choices[depth] = UNDECIDED
            depth -= 1
            continue
        choices[depth] = choice = choice + 1
        for lack in rules[depth]:
            lack[choice] -= 1
        if all(lack[choice] >= 0 for lack in rules[depth]):
            depth += 1
    return solutions, depth >= 0, list(zip(frontier, counts, strict=True))


def _walk(clues: Clues) -> dict[int, list[int]]:
    """The clues that each square touches. Neighbours come together, so a mistake shows early."""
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
