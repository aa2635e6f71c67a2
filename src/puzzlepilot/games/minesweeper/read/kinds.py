"""From the network's opinion of each cell alone to its chances on this board.

Cells that look alike form a *kind*, and lend each other their evidence. What is common in real
games, and what has been taught, weighs in too.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from puzzlepilot.games.minesweeper.read import cells
from puzzlepilot.games.minesweeper.read.cells import BLANK, LABELS
from puzzlepilot.games.minesweeper.read.sheet import Sheet
from puzzlepilot.games.minesweeper.rules import COVERED, FLAG, MINE, QUESTION, WRONG_FLAG
from puzzlepilot.vision.network import softmax
from puzzlepilot.vision.picture import Floats
from puzzlepilot.vision.regions import Indices, Mask

_RARITY = {BLANK: -1, "0": 1, "6": 0.5, "7": 1, "8": 1, QUESTION: 0.7, MINE: 0.5, WRONG_FLAG: 1}
_USUAL = np.array([-_RARITY.get(label, 0) for label in LABELS], np.float32)
"""The network saw every label about equally often. Real boards do not show them so."""
_PLAIN = -0.04
"""A log probability that leaves no doubt."""
_FLAG_ODDS, _MARK_ODDS, _GROUND_ODDS = 3, 4, 12
REPEATED = 3
"""A mark on this many cells is part of the skin, and no pointer or blemish."""


def kinds_of(looks: Floats) -> Indices:
    """Each cell's kind. The bolder a glyph, the more its copies may differ."""
    middles = cells.middles(looks)
    return cells.group(middles, np.maximum(cells.SAME, 0.35 * cells.boldness(middles)))


def chances_of(
    sheet: Sheet, scores: Floats, looks: Floats, kinds: Indices, allowed: Sequence[str]
) -> Floats:
    """For each cell the probability of each label."""
    # A plain cell borrows nothing from its kind: it may differ from the rest in a small mark.
    borrowed = np.where(scores.max(axis=1, keepdims=True) > _PLAIN, 0, 0.4).astype(np.float32)
    marks = _faint_marks(scores, kinds, looks)
    scores = _grounds_favoured(sheet, scores, kinds, looks) + _USUAL
    scores[marks, 0] -= _MARK_ODDS
    if any(allowed):
        scores = scores + np.stack([_prior(symbols) for symbols in allowed])
    return softmax(_flags_favoured(scores + borrowed * (_shared(scores, kinds) - scores)))


def _faint_marks(scores: Floats, kinds: Indices, looks: Floats) -> Mask:
    """Repeated looks that may be blank, but are unlike the cells that plainly are."""
    blank = np.exp(scores[:, 0])
    sizes = np.bincount(kinds)[kinds]
    usual = np.bincount(kinds, blank)[kinds] / sizes
    marks: Mask = (usual > 0.03) & (usual < 0.5) & (sizes >= REPEATED) & (blank > 0.8).any()
    if marks.any():
        middles = cells.middles(looks)
        marks[marks] = cells.nearest(middles[marks], middles[blank > 0.8]) > 4 * cells.SAME
    return marks


def _grounds_favoured(sheet: Sheet, scores: Floats, kinds: Indices, looks: Floats) -> Floats:
    """A look that fills a block of three by three cells is no number or flag, whatever it shows."""
    marked = scores[:, : LABELS.index(FLAG)].max(axis=1) <= _PLAIN
    inner = np.flatnonzero(marked & (sheet.touching < sheet.size).all(axis=0))
    own = cells.middles(looks[inner])
    reach = np.maximum(cells.SAME, 0.6 * cells.boldness(own))
    for neighbours in sheet.touching:
        alike = np.linalg.norm(own - cells.middles(looks[neighbours[inner]]), axis=1) < reach
        inner, own, reach = inner[alike], own[alike], reach[alike]
        if not len(inner):
            return scores
    solid = (np.bincount(kinds[inner], minlength=sheet.size) > 0)[kinds]
    favoured = scores.copy()
    favoured[solid & (scores.argmax(axis=1) != LABELS.index("0")), 0] += _GROUND_ODDS
    return favoured


def _flags_favoured(scores: Floats) -> Floats:
    """Players place far more flags than question marks, and most of their flags are right."""
    flag, *others = (LABELS.index(symbol) for symbol in FLAG + QUESTION + WRONG_FLAG)
    best = scores.argmax(axis=1)
    counts = np.bincount(best, minlength=len(LABELS))
    commonest = max([flag, *others], key=lambda label: counts[label])
    favoured = scores.copy()
    if counts[commonest] >= REPEATED:
        favoured[best == commonest, flag] += _FLAG_ODDS
        # A mark that is unlike the board's many flags is seldom one more of them.
        favoured[(best == others[0]) & (commonest == flag), flag] -= _FLAG_ODDS / 2
    return favoured


@cache
def _prior(symbols: str) -> Floats:
    names = symbols + BLANK * (COVERED in symbols or "0" in symbols)
    return np.array([0 if not symbols or label in names else -30 for label in LABELS], np.float32)


def _shared(scores: Floats, kinds: Indices) -> Floats:
    """The mean scores of each cell's kind."""
    sums = np.stack([np.bincount(kinds, column) for column in scores.T], axis=1)
    result: Floats = (sums[kinds] / np.bincount(kinds)[kinds, None]).astype(np.float32)
    return result
