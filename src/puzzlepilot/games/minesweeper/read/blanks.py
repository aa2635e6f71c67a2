"""Which blank cells are covered, and which are open and empty.

No look means "covered" in every skin, so the picture itself must supply the examples. An empty
cell opens all its neighbours; so a *region* of touching blanks is, as a rule, all of one kind.
A region without which some number could not be met is covered, and shows what covered cells look
like. The rims of the numbers show what open cells look like. Every region is then judged by both
its neighbours and its look. Evidence is in log odds, and positive for covered.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from puzzlepilot.games.minesweeper.read.cells import BLANK, nearest
from puzzlepilot.games.minesweeper.read.sheet import Sheet, Symbols, among, numbers_in
from puzzlepilot.games.minesweeper.rules import COVERED, FLAG, MINE, QUESTION, WRONG_FLAG
from puzzlepilot.vision.picture import Floats
from puzzlepilot.vision.regions import Indices, Mask, connect

_NOISE = 1.5
"""Added to each distance between looks, so that two tiny ones do not make a large ratio."""
_SURE = 1.5
_NEEDED = 3
_LONG_SHORE = 8
_OTHER_LOOK = 20
_PLAINLY = 2.6
"""A cell this many times nearer to the other kind than to its region's is an exception."""


class Blanks(NamedTuple):
    symbols: Symbols
    doubtful: Mask
    contrast: float
    """How far a typical covered cell's rim is from any open cell's; 255 if one kind is absent."""


def settle_blanks(sheet: Sheet, symbols: Symbols, rims: Floats) -> Blanks:
    """The symbols with each blank replaced by `#` or `0`."""
    blank, shown = symbols == BLANK, numbers_in(symbols) >= 0
    if not blank.any() or not shown.any():
        return Blanks(np.where(blank, COVERED, symbols), np.zeros(sheet.size, bool), 255)
    regions = np.where(blank, connect(sheet.size, *sheet.pairs(blank)), sheet.size)
    sizes = np.bincount(regions, minlength=sheet.size + 1)

    def mean(values: Floats) -> Floats:
        return (np.bincount(regions, values, sheet.size + 1)[regions] / sizes[regions]).astype("f")

    to_open = nearest(rims, rims[shown])
    by_rules, examples = _by_rules(sheet, symbols, regions, to_open)
    to_covered = nearest(rims, rims[examples])
    contrast = float(np.median(to_open[examples])) if examples.any() else 255
    # Where numbers have grounds of their own, an empty cell is like nothing else on the board.
    unlike = 255.0
    if (needed := blank & (by_rules >= _NEEDED)).any():
        unlike = 3 * float(np.quantile(to_covered[needed], 0.8, method="lower")) + 6
    odds = by_rules + mean(_odds(np.minimum(to_open, unlike), to_covered))

    empties = blank & (odds < -2 * _SURE) & (sizes[regions] > 1) & (to_open < 2 * to_covered)
    to_open = np.minimum(to_open, nearest(rims, rims[empties]))
    by_looks = mean(_odds(to_open, to_covered))
    # A covered region may by chance have a shore on which every number is already met.
    odds = np.where(by_looks > 2 * _SURE, np.maximum(by_rules, -1), by_rules) + by_looks
    covered = blank & (odds > 0)
    doubtful = blank & (np.abs(odds) < _SURE)

    if (covered == blank).all() and (opening := _opening(sheet, symbols, regions, rims)).any():
        return Blanks(np.where(opening, "0", np.where(blank, COVERED, symbols)), doubtful, contrast)

    ratio = (to_open + _NOISE) / (to_covered + _NOISE)
    left_shut = blank & ~covered & (ratio > _PLAINLY)
    sunk = covered & (ratio < 1 / _PLAINLY) & (to_open < contrast / 2)
    if _held_down(sheet, sunk):
        doubtful |= sunk
    else:  # This game does not open an empty cell's neighbours.
        covered &= ~sunk
        doubtful |= covered & sunk.any() & (ratio < 1)
    settled = np.where(covered | left_shut, COVERED, np.where(blank, "0", symbols))
    return Blanks(settled, doubtful | left_shut, contrast)


def _opening(sheet: Sheet, symbols: Symbols, regions: Indices, rims: Floats) -> Mask:
    """Empty cells that are as unlike the numbers as the covered ones are.

    They have a look of their own and a long shore, and all the numbers can be met without them.
    """
    blank = symbols == BLANK
    shores = np.bincount(regions, blank & (sheet.count(numbers_in(symbols) > 0) > 0))
    for region in np.argsort(-shores)[:3]:
        if shores[region] < _LONG_SHORE:
            break
        apart = nearest(rims, rims[regions == region]) > _OTHER_LOOK
        opening: Mask = blank & ~apart
        shut = blank & apart
        if shut.any() and not sheet.count(shut | (symbols == FLAG))[opening].any():
            trial = np.where(opening, "0", np.where(blank, COVERED, symbols))
            if not sheet.deduce(trial).conflicts.any():
                return opening
    return np.zeros(sheet.size, bool)


def _odds(to_open: Floats, to_covered: Floats) -> Floats:
    result: Floats = (3 * np.log((to_open + _NOISE) / (to_covered + _NOISE))).clip(-6, 6)
    return result


def _by_rules(
    sheet: Sheet, symbols: Symbols, regions: Indices, to_open: Floats
) -> tuple[Floats, Mask]:
    """What its neighbours say of each cell's region, and the best examples of a covered cell."""
    outside = sheet.size
    marks = among(symbols, COVERED + FLAG + QUESTION + MINE)
    lacking = numbers_in(symbols) - sheet.count(marks)
    hungry = np.flatnonzero(lacking > 0)
    beside = sheet.beside(regions, outside)[:, hungry]
    present = beside != outside
    own = (beside[:, None] == beside).sum(axis=0)
    asked = np.bincount(beside[present], 1 / own[present], outside + 1)

    def elected(needs: Mask) -> Mask:
        """One misread number must not turn a wide opening into a covered region."""
        votes = np.bincount(beside[needs], 1 / own[needs], outside + 1)
        return (votes > 0.5) & (votes > asked / 3)

    forced = elected(present & (present.sum(axis=0) - own < lacking[hungry]))
    by_mark = (regions != outside) & (sheet.count(marks | (symbols == WRONG_FLAG)) > 0)
    marked = np.bincount(regions, by_mark, outside + 1)
    shore = np.bincount(regions, sheet.count(numbers_in(symbols) >= 0) > 0, outside + 1)
    # A number between two regions takes its mines from the one that seems less open.
    sizes = np.maximum(np.bincount(regions, minlength=outside + 1), 1)
    strangeness = np.log(np.bincount(regions, to_open, outside + 1) / sizes + _NOISE)
    rank = (strangeness + 0.15 * np.minimum(marked, 4) + 9 * forced)[beside]
    ahead = (present[:, None] & (rank[:, None] > rank + 0.1)).sum(axis=0)
    needs = present & (ahead < lacking[hungry])
    needed = elected(needs)
    # Along a covered region's shore some number would need it, or some flag would touch it.
    odds = np.where(marked > 0, np.minimum(2 + marked / 2, 4), -np.minimum(0.4 * shore, 3))
    odds[needed], odds[forced] = np.maximum(odds[needed], 0) + _NEEDED, 9

    examples = np.zeros(outside + 1, bool)
    needs &= needed[beside]
    unlike_open = np.where(needs, sheet.beside(to_open, 0)[:, hungry], -1)
    examples[sheet.touching[unlike_open.argmax(axis=0), hungry][needs.any(axis=0)]] = True
    examples = examples[:-1] | (symbols == COVERED)
    if not examples.any():
        examples = by_mark if by_mark.any() else among(symbols, FLAG + QUESTION)
    return odds[regions].astype(np.float32), examples


def _held_down(sheet: Sheet, sunk: Mask) -> bool:
    """Whether these are few enough to be the cells under a pressed mouse button."""
    rows, columns = np.divmod(np.flatnonzero(sunk), sheet.columns)
    return bool(sunk.any() and np.ptp(rows) < 3 and np.ptp(columns) < 3)
