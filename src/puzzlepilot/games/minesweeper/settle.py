"""From what each cell seems to show to a position that obeys the rules, and what stays in doubt.

Cells that look alike form a *kind*, and lend each other their evidence. If the likeliest names
break the rules, whole kinds are renamed, one at a time, for as long as the rules gain more than
the network's opinion loses. Costs are in nats.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.minesweeper import cells
from puzzlepilot.games.minesweeper.blanks import Blanks, settle_blanks
from puzzlepilot.games.minesweeper.cells import BLANK, FOREIGN, LABELS
from puzzlepilot.games.minesweeper.rules import FLAG, MINE, WRONG_FLAG
from puzzlepilot.games.minesweeper.sheet import Sheet, Symbols, numbers_in
from puzzlepilot.vision.network import softmax
from puzzlepilot.vision.picture import Floats
from puzzlepilot.vision.regions import Indices, Mask

UNTAUGHT = "_"

_NAMES = np.array(LABELS)
_SURE = 0.85
_CONFLICT, _OVERFLAGGED = 3.0, 0.7
_MOST_TRIALS = 40


class Settled(NamedTuple):
    symbols: Symbols
    confidence: Floats
    unsure: Mask
    conflicts: Mask
    """The numbers that still break the rules."""
    foreign: Mask
    """The cells that show something which is no part of Minesweeper."""
    contrast: float
    """Between covered and open cells: see `Blanks`."""


class _Trial(NamedTuple):
    names: Symbols
    blanks: Blanks
    conflicts: Mask
    cost: float


def settle(sheet: Sheet, scores: Floats, looks: Floats, taught: Symbols) -> Settled:
    """`taught` holds each cell's known symbol, or else `UNTAUGHT`."""
    kinds = _kinds(looks)
    free = taught == UNTAUGHT
    chances = softmax((scores + 0.6 * _shared(scores, kinds)) / 1.6)
    best = chances[:, :-1].argmax(axis=1)
    first = np.where(free, _NAMES[best], taught)
    confidence = np.where(free, chances[np.arange(sheet.size), best], 1).astype(np.float32)
    rims = cells.rims(looks)

    def attempt(names: Symbols) -> _Trial:
        blanks = settle_blanks(sheet, _wrong_flags(names, looks, free), rims)
        conflicts = sheet.conflicts(blanks.symbols)
        cost = _CONFLICT * conflicts.sum() + _OVERFLAGGED * sheet.overflagged(blanks.symbols).sum()
        return _Trial(names, blanks, conflicts, float(cost))

    now = attempt(first)
    trials = _MOST_TRIALS
    while now.conflicts.any() and trials > 0:
        suspects = free & (now.names == first) & (now.conflicts | (sheet.count(now.conflicts) > 0))
        gains = []
        for members, name, price in _renamings(kinds, now.names, suspects, chances):
            if price < now.cost and trials > 0:
                trials -= 1
                trial = attempt(np.where(members, name, now.names))
                gains.append((now.cost - trial.cost - price, members, trial))
                if not trial.cost:
                    break
        gain, members, trial = max(gains, key=lambda entry: entry[0], default=(0, free, now))
        if gain <= 0:
            break
        # A large kind that sets many numbers right is proved. A lone cell is only a suggestion.
        confidence[members] = 0.9 if gain > 3 * _CONFLICT and members.sum() > 2 else 0.5
        now = trial

    confidence[now.blanks.doubtful] = np.minimum(confidence[now.blanks.doubtful], 0.5)
    blamed = now.conflicts | (sheet.count(now.conflicts) > 0)
    confidence[blamed] = np.minimum(confidence[blamed], 0.6)
    foreign = free & (_NAMES[chances.argmax(axis=1)] == FOREIGN) & (confidence < _SURE)
    unsure = confidence < _SURE
    return Settled(
        now.blanks.symbols, confidence, unsure, now.conflicts, foreign, now.blanks.contrast
    )


def _kinds(looks: Floats) -> Indices:
    """Each cell's kind. The bolder a glyph, the more its copies may differ."""
    middles = cells.middles(looks)
    boldness = cells.colours(looks)[:, 2:-2, 2:-2].std(axis=(1, 2)).mean(axis=1)
    return cells.group(middles, np.maximum(cells.SAME, 0.35 * boldness))


def _shared(scores: Floats, kinds: Indices) -> Floats:
    """The mean scores of each cell's kind."""
    sums = np.stack([np.bincount(kinds, column) for column in scores.T], axis=1)
    result: Floats = (sums[kinds] / np.bincount(kinds)[kinds, None]).astype(np.float32)
    return result


def _renamings(
    kinds: Indices, names: Symbols, suspects: Mask, chances: Floats
) -> Iterator[tuple[Mask, str, float]]:
    """Cells, another name for them and its price; those most likely to help come first."""
    offers = []
    for kind, name in dict.fromkeys(zip(kinds[suspects].tolist(), names[suspects], strict=True)):
        members = (kinds == kind) & (names == name)
        costs = -np.log(chances[members].mean(axis=0))[:-1]
        prices = costs - costs[LABELS.index(name)]
        involved = suspects[members].sum() ** 2 / members.sum()
        for label in {*prices.argsort()[:4].tolist(), LABELS.index(BLANK), LABELS.index(FLAG)}:
            if LABELS[label] != name:
                rank = prices[label] - np.log(involved)
                offers.append((rank, members, LABELS[label], float(prices[label])))
    offers.sort(key=lambda offer: offer[0])
    return (offer[1:] for offer in offers[: _MOST_TRIALS // 3])


def _wrong_flags(names: Symbols, looks: Floats, free: Mask) -> Symbols:
    """Some games mark a wrong flag, once the game is lost, only by turning its ground red."""
    flags = (names == FLAG) & free
    if not flags.any() or not (names == MINE).any():
        return names
    red, green, blue = np.median(cells.colours(looks)[:, 1:-1, [1, -2]], axis=(1, 2)).T
    redness = red - np.maximum(green, blue)
    usual = np.median(redness[numbers_in(names) < 0])
    return np.where(flags & (redness > max(usual, 0) + 40), WRONG_FLAG, names)
