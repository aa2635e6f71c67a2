"""From the looks of the cells to a board, with the rules as a second witness.

Play leaves only certain counts of marbles, and the game lights exactly the free ones. Where the
likeliest kinds break either rule, up to two doubtful cells may take another kind that the network
thought possible. A cell that is plainly empty stays empty whatever the counts say, and every cell
that was changed or is suspected is reported as unsure.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from puzzlepilot._words import listed, place
from puzzlepilot.games.sigmar.read.classify import Looks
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

SURE = 0.8
"""The least confidence of a cell that is not unsure."""
_PLAIN = 0.95
"""A look with this probability is not doubted."""

# Costs are natural logarithms of odds.
_DEAREST_CHANGE = 5.0
_COUNT_COST = 10.0
_LIGHT_COST = 2.0

_MOST_CHANGES = 40
_SUSPECTS = 3


class Verdict(NamedTuple):
    marbles: Marbles
    confidence: dict[Cell, float]
    unsure: tuple[Cell, ...]
    notes: tuple[str, ...]


class _Change(NamedTuple):
    cost: float
    cell: Cell
    kind: str


def settle(looks: Looks) -> Verdict:
    seen = dict(zip(CELLS, (KINDS[index] for index in looks.kinds.argmax(1)), strict=True))
    kinds = _cheapest(seen, looks) if _penalty(seen, looks) else seen
    marbles = _marbles(kinds)
    chances = looks.kinds[range(len(CELLS)), [KINDS.index(kind) for kind in kinds.values()]]
    confidence = dict(zip(CELLS, (chances * (1 - looks.covered)).tolist(), strict=True))

    covered = [cell for cell, chance in zip(CELLS, looks.covered, strict=True) if chance > 0.5]
    unsure = {cell for cell in CELLS if confidence[cell] < SURE}
    notes = [f"something covers {_named(covered)}"] if covered else []
    for cell in CELLS:
        if kinds[cell] != seen[cell]:
            unsure.add(cell)
            notes.append(f"{place(cell)} was taken for {kinds[cell]} to fit the rest of the board")
    if fault := _fault(marbles):
        unsure.update(_suspects(kinds, looks))
        notes.append(f"play cannot leave these marbles ({fault}); is the board still being dealt?")
    if wrongly_lit := _wrongly_lit(marbles, looks):
        unsure.update(wrongly_lit)
        notes.append(f"bright and faded do not follow the rules at {_named(wrongly_lit)}")
    return Verdict(marbles, confidence, tuple(sorted(unsure)), tuple(notes))


def _cheapest(seen: dict[Cell, str], looks: Looks) -> dict[Cell, str]:
    """The kinds after the best one or two changes that leave possible counts, if worth it."""
    changes = [change for change in _changes(seen, looks) if change.cost < _DEAREST_CHANGE]
    changes = changes[:_MOST_CHANGES]
    pairs = (pair for pair in combinations(changes, 2) if pair[0].cell != pair[1].cell)
    best, least = seen, _penalty(seen, looks)
    for group in (*combinations(changes, 1), *pairs):
        cost = sum(change.cost for change in group)
        if cost < least:
            kinds = seen | {change.cell: change.kind for change in group}
            if not _fault(_marbles(kinds)) and (total := cost + _penalty(kinds, looks)) < least:
                best, least = kinds, total
    return best


def _changes(kinds: dict[Cell, str], looks: Looks) -> Iterator[_Change]:
    """Every other kind for every cell, likeliest first. None fills a plainly empty cell."""
    # What shows of a covered cell may mislead, so every kind keeps some chance there.
    costs: Floats = -np.log(looks.kinds + 0.02 * looks.covered[:, None] + 1e-12)
    costs -= costs.min(1, keepdims=True)
    for index, kind in zip(*np.divmod(costs.argsort(axis=None), len(KINDS)), strict=True):
        if KINDS[kind] != kinds[CELLS[index]] and looks.kinds[index, 0] < _PLAIN:
            yield _Change(float(costs[index, kind]), CELLS[index], KINDS[kind])


def _suspects(kinds: dict[Cell, str], looks: Looks) -> list[Cell]:
    """The cells likeliest to be behind impossible counts: the least clear of those whose change
    would mend them, or else the least clear of all."""
    mends: dict[tuple[str, str], bool] = {}
    suspects: list[Cell] = []
    for _, cell, kind in _changes(kinds, looks):
        swap = kinds[cell], kind
        if swap not in mends:
            mends[swap] = not _fault(_marbles(kinds | {cell: kind}))
        if mends[swap] and cell not in suspects:
            suspects.append(cell)
    least_clear = [CELLS[index] for index in looks.kinds.max(1).argsort()[:_SUSPECTS]]
    return suspects[:_SUSPECTS] or least_clear


def _penalty(kinds: dict[Cell, str], looks: Looks) -> float:
    marbles = _marbles(kinds)
    return _COUNT_COST * bool(_fault(marbles)) + _LIGHT_COST * len(_wrongly_lit(marbles, looks))


def _fault(marbles: Marbles) -> str | None:
    """Why these marbles are not what is left of a deal, or None."""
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
    # Salt spent unwisely leaves a lost game but a true board. Each that is gone took at most one
    # element with it, so give them back in pairs before asking whether the rest can be cleared.
    spent = deal["salt"] - counts["salt"]
    return count_fault(counts) if count_fault(counts + Counter(salt=spent // 2 * 2)) else None


def _wrongly_lit(marbles: Marbles, looks: Looks) -> list[Cell]:
    """Marbles that are plainly bright though locked, or plainly faded though free."""
    free = free_cells(marbles)
    clear = (np.maximum(looks.covered, looks.ringed) < 0.5).tolist()
    return [
        cell
        for cell, lit, shows in zip(CELLS, looks.lit.tolist(), clear, strict=True)
        if cell in marbles and shows and abs(lit - (cell in free)) > _PLAIN
    ]


def _marbles(kinds: dict[Cell, str]) -> Marbles:
    return {cell: kind for cell, kind in kinds.items() if kind != "empty"}


def _named(cells: list[Cell]) -> str:
    return listed([place(cell) for cell in cells]) if len(cells) < 4 else f"{len(cells)} cells"
