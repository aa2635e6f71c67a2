"""Seeded deals that can be won, in the game's manner: a symmetric pattern with gold in the middle.

A pattern is taken apart by random free groups, and each group is then given kinds that match.
"""

import random
from collections import Counter

from puzzlepilot.games.sigmar.rules import (
    CELL_AT,
    CELLS,
    ELEMENTS,
    METALS,
    MIDDLE,
    QUINTESSENCE_DEAL,
    STANDARD_DEAL,
    SigmarBoard,
    axial,
    board_of,
    is_open,
)
from puzzlepilot.geometry import Cell

TURNED = {cell: CELL_AT[-r, q + r] for cell in CELLS for q, r in [axial(cell)]}
"""Where each cell goes when the board turns by a sixth."""


def deal(seed: int, quintessence: bool = False) -> SigmarBoard:
    chance = random.Random(seed)
    counts = QUINTESSENCE_DEAL if quintessence else STANDARD_DEAL
    while True:
        left = _pattern(chance)
        marbles = {MIDDLE: "gold"}
        for group in _groups(chance, counts):
            free = [cell for cell in sorted(left) if cell != MIDDLE and is_open(cell, left)]
            if len(free) < len(group):
                break
            cells = chance.sample(free, len(group))
            marbles.update(zip(cells, group, strict=True))
            left.difference_update(cells)
        else:
            return board_of(marbles)


def _pattern(chance: random.Random) -> set[Cell]:
    """55 cells with six-fold symmetry. As in real deals, few are open at the start."""
    orbits = sorted({tuple(sorted(_orbit(cell))) for cell in CELLS if cell != MIDDLE})
    while True:
        cells = {MIDDLE}.union(*chance.sample(orbits, 9))
        if 0 < sum(is_open(cell, cells) for cell in cells) <= 9:
            return cells


def _orbit(cell: Cell) -> list[Cell]:
    cells = [cell]
    while len(cells) < 6:
        cells.append(TURNED[cells[-1]])
    return cells


def _groups(chance: random.Random, counts: Counter[str]) -> list[tuple[str, ...]]:
    """Every move but gold's, in an order that the metals allow."""
    stars = counts["quintessence"]
    groups: list[tuple[str, ...]] = [("quintessence", *ELEMENTS)] * stars
    groups += [("vitae", "mors")] * counts["vitae"]
    groups += [(kind, kind) for kind in ELEMENTS for _ in range((counts[kind] - stars) // 2)]
    for element in chance.sample(ELEMENTS, counts["salt"] // 2):
        groups.remove((element, element))
        groups += [("salt", element)] * 2
    groups += [("quicksilver",)] * counts["quicksilver"]
    chance.shuffle(groups)
    metals = iter(METALS)
    return [group if len(group) > 1 else (*group, next(metals)) for group in groups]
