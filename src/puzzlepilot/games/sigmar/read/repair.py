"""From the network's predictions to a board, checked and if need be corrected by the rules.

Play leaves only certain counts of marbles, and the game lights exactly the free ones. Where the
likeliest kinds break either rule, up to two doubtful cells may take another kind that the network
thought possible. A cell that is certainly empty stays empty whatever the counts say, and every cell
that was changed or is suspected is reported as unsure.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from puzzlepilot._words import listed, place
from puzzlepilot.games.sigmar.read.classify import EMPTY, LIKELY, Predictions
from puzzlepilot.games.sigmar.rules import (
    CELLS,
    KINDS,
    METALS,
    MIDDLE,
    Marbles,
    count_fault,
    deal_for,
    free_cells,
)
from puzzlepilot.geometry import Cell
from puzzlepilot.vision.picture import Floats

MIN_CONFIDENCE = 0.8
"""A cell with less confidence is unsure. Higher, play waits on faint marbles that were read right;
lower, it may click on one that the pointer half hides."""
_CERTAIN = 0.95
"""The probability from which "empty", "lit" and "faded" are taken as facts. Without it, the counts
of a board that is still being dealt would invent marbles in empty cells."""
_COVERED_PROBABILITY = 0.02
"""What shows of a covered cell may mislead, so this is added to every kind's probability there. It
costs about 4, which leaves any kind within `_MAX_CHANGE_COST`."""

# Costs are natural logarithms of odds.
_MAX_CHANGE_COST = 5.0
"""A cell never takes a kind that is over 150 times less likely than its likeliest."""
_COUNT_COST = 10.0
"""Of counts that play cannot leave. It outweighs any two changes that are allowed."""
_LIGHT_COST = 2.0
"""Of each marble that is lit against the rules. It alone justifies a change at odds of 7 to 1."""

_MAX_CANDIDATES = 40
"""The likeliest changes that are tried. Every pair is tried too, so time grows with the square."""
_MAX_SUSPECTS = 3
"""Cells marked unsure where no change mends the counts: few enough for the user to check."""
_MAX_LISTED_CELLS = 3
"""A note names this many cells, and only counts more, so that it stays one line."""


class Repaired(NamedTuple):
    """The marbles after the check, with the `Reading` fields that say how far to trust them."""

    marbles: Marbles
    confidence: dict[Cell, float]
    unsure: tuple[Cell, ...]
    notes: tuple[str, ...]


class _Change(NamedTuple):
    """Giving a cell another kind. The cost is the log of the odds against that kind."""

    cost: float
    cell: Cell
    kind: str


def repair(predictions: Predictions) -> Repaired:
    """The board that best fits both the predictions and the rules, and the doubts that remain."""
    likeliest = dict(zip(CELLS, (KINDS[k] for k in predictions.kinds.argmax(1)), strict=True))
    kinds = _best_repair(likeliest, predictions) if _penalty(likeliest, predictions) else likeliest
    marbles = _occupied(kinds)
    chosen = predictions.kinds[range(len(CELLS)), [KINDS.index(kind) for kind in kinds.values()]]
    confidence = dict(zip(CELLS, (chosen * (1 - predictions.covered)).tolist(), strict=True))

    covered = [CELLS[index] for index in np.flatnonzero(predictions.covered > LIKELY)]
    unsure = {cell for cell in CELLS if confidence[cell] < MIN_CONFIDENCE}
    notes = [f"something covers {_in_words(covered)}"] if covered else []
    for cell in CELLS:
        if kinds[cell] != likeliest[cell]:
            unsure.add(cell)
            notes.append(f"{place(cell)} was taken for {kinds[cell]} to fit the rest of the board")
    if fault := _deal_fault(marbles):
        unsure.update(_suspects(kinds, predictions))
        notes.append(f"play cannot leave these marbles ({fault}); is the board still being dealt?")
    if wrongly_lit := _wrongly_lit(marbles, predictions):
        unsure.update(wrongly_lit)
        notes.append(f"bright and faded do not follow the rules at {_in_words(wrongly_lit)}")
    return Repaired(marbles, confidence, tuple(sorted(unsure)), tuple(notes))


def _best_repair(likeliest: dict[Cell, str], predictions: Predictions) -> dict[Cell, str]:
    """The kinds after the cheapest one or two changes that leave possible counts.

    They stay as they are if every such repair costs more than the penalty that it removes.
    """
    changes = [c for c in _changes(likeliest, predictions) if c.cost < _MAX_CHANGE_COST]
    changes = changes[:_MAX_CANDIDATES]
    pairs = (pair for pair in combinations(changes, 2) if pair[0].cell != pair[1].cell)
    best, best_cost = likeliest, _penalty(likeliest, predictions)
    for group in (*combinations(changes, 1), *pairs):
        cost = sum(change.cost for change in group)
        if cost >= best_cost:
            continue
        kinds = likeliest | {change.cell: change.kind for change in group}
        if _deal_fault(_occupied(kinds)):
            continue
        if (total := cost + _penalty(kinds, predictions)) < best_cost:
            best, best_cost = kinds, total
    return best


def _changes(kinds: dict[Cell, str], predictions: Predictions) -> Iterator[_Change]:
    """Every other kind for every cell that is not certainly empty, the cheapest first."""
    probabilities = predictions.kinds + _COVERED_PROBABILITY * predictions.covered[:, None]
    costs: Floats = -np.log(probabilities + 1e-12)
    costs -= costs.min(1, keepdims=True)
    for index, kind in zip(*np.divmod(costs.argsort(axis=None), len(KINDS)), strict=True):
        if KINDS[kind] != kinds[CELLS[index]] and predictions.kinds[index, EMPTY] < _CERTAIN:
            yield _Change(float(costs[index, kind]), CELLS[index], KINDS[kind])


def _suspects(kinds: dict[Cell, str], predictions: Predictions) -> list[Cell]:
    """The cells most likely to be the cause of impossible counts.

    These are the least confident of those whose change would mend the counts, or else of all.
    """
    mends: dict[tuple[str, str], bool] = {}
    suspects: list[Cell] = []
    for _, cell, kind in _changes(kinds, predictions):
        swap = kinds[cell], kind
        if swap not in mends:
            mends[swap] = not _deal_fault(_occupied(kinds | {cell: kind}))
        if mends[swap] and cell not in suspects:
            suspects.append(cell)
    least_confident = [CELLS[index] for index in predictions.kinds.max(1).argsort()]
    return (suspects or least_confident)[:_MAX_SUSPECTS]


def _penalty(kinds: dict[Cell, str], predictions: Predictions) -> float:
    """The cost of the rules that these kinds break: 0 if they break none."""
    marbles = _occupied(kinds)
    wrongly_lit = _wrongly_lit(marbles, predictions)
    return _COUNT_COST * bool(_deal_fault(marbles)) + _LIGHT_COST * len(wrongly_lit)


def _deal_fault(marbles: Marbles) -> str | None:
    """Why legal play from a deal cannot have left these marbles; None if it can."""
    counts = Counter(marbles.values())
    deal = deal_for(counts)
    for kind, count in counts.items():
        if count > deal[kind]:
            return f"{count} {kind} are more than a deal has"
    for metal, later in pairwise(METALS):
        if counts[metal] > counts[later]:
            return f"{later} is gone before {metal}"
    if counts["gold"] and marbles.get(MIDDLE) != "gold":
        return "gold is not in the middle"
    # A player who wastes salt leaves counts that cannot be cleared, and that is no misreading.
    # Each salt that is gone took at most one element with it, so put the salt back in pairs
    # before asking whether the counts can be cleared.
    spent = deal["salt"] - counts["salt"]
    return count_fault(counts) if count_fault(counts + Counter(salt=spent // 2 * 2)) else None


def _wrongly_lit(marbles: Marbles, predictions: Predictions) -> list[Cell]:
    """Marbles that are certainly lit though locked, or certainly faded though free."""
    free = free_cells(marbles)
    unobstructed = (np.maximum(predictions.covered, predictions.ringed) < LIKELY).tolist()
    return [
        cell
        for cell, lit, visible in zip(CELLS, predictions.lit.tolist(), unobstructed, strict=True)
        if cell in marbles and visible and abs(lit - (cell in free)) > _CERTAIN
    ]


def _occupied(kinds: dict[Cell, str]) -> Marbles:
    return {cell: kind for cell, kind in kinds.items() if kind != "empty"}


def _in_words(cells: list[Cell]) -> str:
    if len(cells) > _MAX_LISTED_CELLS:
        return f"{len(cells)} cells"
    return listed([place(cell) for cell in cells])
