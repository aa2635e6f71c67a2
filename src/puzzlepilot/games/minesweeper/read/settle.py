"""From what each cell seems to show to a position that obeys the rules, and what stays in doubt.

Where the likeliest names break the rules or are in doubt, other names are tried, a whole kind of
cells at a time. A name is changed if the rules gain more than the network's opinion loses, and is
believed if every rival would make a much worse position. Costs are in nats.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.minesweeper.read import cells
from puzzlepilot.games.minesweeper.read.blanks import Blanks, settle_blanks
from puzzlepilot.games.minesweeper.read.cells import BLANK, LABELS
from puzzlepilot.games.minesweeper.read.kinds import REPEATED, chances_of, kinds_of
from puzzlepilot.games.minesweeper.read.sheet import Sheet, Symbols, among, numbers_in
from puzzlepilot.games.minesweeper.rules import COVERED, FLAG, MINE, QUESTION, WRONG_FLAG
from puzzlepilot.vision.picture import Floats
from puzzlepilot.vision.regions import Indices, Mask, connect

_NAMES = np.array(LABELS[:-1])
_SURE = 0.9
_CONFLICT = 3.5
_ODDITY = 0.8
"""The cost of what players do, but seldom: a flag too many, or one far from every number."""
_FIT = 0.4
"""The gain of a number that fits. Without it the rules would favour a board with no numbers."""
_MOST_ISLANDS = 12
_MOST_TRIALS = 36


class Settled(NamedTuple):
    symbols: Symbols
    confidence: Floats
    unsure: Mask
    conflicts: Mask
    """The numbers that still break the rules."""
    foreign: Mask
    """The cells that seem to show something which is no part of Minesweeper."""
    contrast: float
    """Between covered and open cells: see `Blanks`."""


class _Trial(NamedTuple):
    names: Symbols
    blanks: Blanks
    conflicts: Mask
    odd: Mask
    cost: float


class _Offer(NamedTuple):
    members: Mask
    label: int
    price: float


def settle(sheet: Sheet, scores: Floats, looks: Floats, allowed: Sequence[str]) -> Settled:
    """`allowed` holds for each cell the symbols that it is known to be among, or no text."""
    kinds = kinds_of(looks)
    known = np.array([symbols if len(symbols) == 1 else BLANK for symbols in allowed])
    free = known == BLANK
    chances = chances_of(sheet, scores, looks, kinds, allowed)
    strange = chances[:, -1] * (np.bincount(kinds)[kinds] < REPEATED)
    foreign, alien = chances[:, -1] > 0.6, chances.argmax(axis=1) == len(_NAMES)
    chances = chances[:, :-1] / chances[:, :-1].sum(axis=1, keepdims=True) + np.float32(1e-12)
    first = np.where(free, _NAMES[chances.argmax(axis=1)], known)
    confidence = np.where(free, chances.max(axis=1), 1).astype(np.float32)
    rims = _grounds(looks, (first == BLANK) | (np.exp(scores[:, 0]) > 0.03))

    def attempt(names: Symbols) -> _Trial:
        return _judged(sheet, names, settle_blanks(sheet, _wrong_flags(names, looks, free), rims))

    now, trials = attempt(first), _MOST_TRIALS
    doubted = alien | (confidence < _SURE) & (first != FLAG)
    if (notes := _notes(sheet, now.blanks.symbols, doubted, rims) & free).any():
        name = FLAG if notes.sum() > 2 * ((first == FLAG) & ~notes).sum() + 2 else QUESTION
        names = np.where(np.isin(kinds, kinds[(first == FLAG) & ~notes]), FLAG, name)
        now, confidence[notes] = attempt(np.where(notes, names, first)), 0.5
        foreign &= ~notes
    while trials > 0:
        troubled = now.conflicts | (now.odd & (now.odd.sum() > 3))
        suspects = troubled | (sheet.count(troubled) > 0) | (confidence < _SURE)
        results = []
        for offer in _offers(kinds, now.names, suspects & free & (now.names == first), chances):
            if offer.price < _at_stake(now, offer.members) + 5 and trials > 0:
                trials -= 1
                trial = attempt(np.where(offer.members, LABELS[offer.label], now.names))
                results.append((now.cost - trial.cost - offer.price, offer, trial))
        if all(gain <= _FIT for gain, _, _ in results):  # One number may fit by chance.
            confidence = np.where(
                free & (now.names == first), _weighed(chances, results), confidence
            )
            break
        gain, offer, trial = max(results, key=lambda result: result[0])
        # A large kind that sets many numbers right is proved. A lone cell is only a suggestion.
        rivals = [other for other, rival, _ in results if (rival.members & offer.members).any()]
        margin = gain - max([0, *sorted(rivals)[:-1]])
        proved = margin > 2 * _CONFLICT and offer.members.sum() >= REPEATED
        confidence[offer.members] = 0.95 if proved else 0.5
        now = trial

    # On a covered cell, what seems a question mark is one, and no blot.
    if (asked := (now.names == QUESTION) & ~alien).any():
        strange[asked & _shut(now.blanks.symbols, rims)] = 0
    confidence *= 1 - strange
    blamed = now.blanks.doubtful | now.conflicts | (sheet.count(now.conflicts) > 0)
    confidence[blamed] = np.minimum(confidence[blamed], 0.5)
    unsure = confidence < _SURE
    return Settled(
        now.blanks.symbols, confidence, unsure, now.conflicts, foreign, now.blanks.contrast
    )


def _grounds(looks: Floats, blank: Mask) -> Floats:
    """What tells covered from open: the rims, or if all are alike, a sign on the blank cells."""
    rims = cells.rims(looks)
    if np.quantile(np.linalg.norm(rims - rims.mean(axis=0), axis=1), 0.9) > 2 * cells.SAME:
        return rims
    return np.column_stack([rims, cells.boldness(cells.middles(looks)) * blank])


def _judged(sheet: Sheet, names: Symbols, blanks: Blanks) -> _Trial:
    symbols = blanks.symbols
    numbers, conflicts = numbers_in(symbols), sheet.deduce(symbols).conflicts
    overflagged = (numbers >= 0) & (sheet.count(among(symbols, FLAG + MINE)) > numbers)
    stray = among(symbols, FLAG + QUESTION) & (sheet.count(numbers > 0) == 0)
    unopened = (numbers == 0) & (sheet.count(symbols == COVERED) > 0)
    odd = overflagged | stray | unopened | _lucky(sheet, numbers)
    cost = _CONFLICT * conflicts.sum() + _ODDITY * odd.sum() - _FIT * (numbers > 0).sum()
    return _Trial(names, blanks, conflicts, odd, float(cost))


def _lucky(sheet: Sheet, numbers: Indices) -> Mask:
    """Numbers on more islands than a player could have reached alive."""
    shown = numbers > 0
    if (shown & (sheet.count(numbers >= 0) == 0)).sum() < _MOST_ISLANDS:
        return np.zeros(sheet.size, bool)
    islands = connect(sheet.size, *sheet.pairs(numbers >= 0))
    sizes = np.bincount(islands)[islands]
    result: Mask = shown & (sizes < 9) & (sizes[shown].mean() < 30)
    return result


def _notes(sheet: Sheet, symbols: Symbols, doubted: Mask, rims: Floats) -> Mask:
    """The seeming mines and doubted marks that are a player's own, in a shape that we do not know.

    No number stands on a covered cell. A lost game shows all its mines, or only the one that went
    off, and that one is not covered either.
    """
    mines, numbers = symbols == MINE, np.where(doubted, -1, numbers_in(symbols))
    doubted = doubted & ~among(symbols, QUESTION + COVERED + WRONG_FLAG + "0")
    if not (mines | doubted).any() or (numbers > 0).sum() < REPEATED:
        return np.zeros(sheet.size, bool)
    covered, far = symbols == COVERED, sheet.count(numbers > 0) == 0
    shut = _shut(np.where(doubted, BLANK, symbols), rims)
    hidden = (far & covered).sum() > 20 or (sheet.deduce(symbols).mines & covered).any()
    playing = not (mines & far).any() and (hidden or doubted[mines].all())
    result: Mask = np.where(mines, playing & (shut | hidden & (mines.sum() > 2)), doubted & shut)
    return result


def _shut(symbols: Symbols, rims: Floats) -> Mask:
    """The cells whose rims are those of covered cells, and not those of numbers."""
    to_covered, to_open = (
        cells.nearest(rims, rims[like]) for like in (symbols == COVERED, numbers_in(symbols) > 0)
    )
    return 1.5 * to_covered < to_open


def _at_stake(now: _Trial, members: Mask) -> float:
    """The most that renaming these cells could gain."""
    return float(_CONFLICT * now.conflicts.sum() + _ODDITY * now.odd.sum() + _FIT * members.sum())


def _offers(kinds: Indices, names: Symbols, suspects: Mask, chances: Floats) -> Iterator[_Offer]:
    """Other names for the suspects' kinds; those most likely to help come first."""
    ranked = []
    for kind, name in dict.fromkeys(zip(kinds[suspects].tolist(), names[suspects], strict=True)):
        members = (kinds == kind) & (names == name)
        costs = -np.log(chances[members].mean(axis=0))
        prices = costs - costs[LABELS.index(name)]
        involved = np.log(suspects[members].sum() ** 2 / members.sum())
        for label in {
            *prices.argsort()[:4].tolist(),
            *map(LABELS.index, BLANK + "1" + FLAG + MINE),
        }:
            if LABELS[label] != name:
                ranked.append((prices[label] - 2 * involved, _Offer(members, label, prices[label])))
    ranked.sort(key=lambda entry: entry[0])
    return (offer for _, offer in ranked[: _MOST_TRIALS // 3])


def _weighed(chances: Floats, results: Sequence[tuple[float, _Offer, _Trial]]) -> Floats:
    """The chance of each cell's likeliest name, now that the rules have spoken on its rivals."""
    weights, best = chances.copy(), chances.argmax(axis=1)
    for gain, offer, _ in results:
        weights[offer.members, offer.label] *= np.exp(np.clip(gain + offer.price, -20, 20))
    result: Floats = weights[np.arange(len(best)), best] / weights.sum(axis=1)
    return result


def _wrong_flags(names: Symbols, looks: Floats, free: Mask) -> Symbols:
    """Some games mark a wrong flag, once the game is lost, only by turning it or its ground red."""
    flags = (names == FLAG) & free
    if not flags.any() or not (names == MINE).any():
        return names
    red, green, blue = np.median(cells.colours(looks)[:, 1:-1, [1, -2]], axis=(1, 2)).T
    redness = red - np.maximum(green, blue) - np.maximum(green - blue, 0) / 2  # Amber is not red.
    usual = np.median(redness[among(names, FLAG + BLANK + COVERED)])
    red, green, blue = cells.colours(looks).transpose(3, 0, 1, 2)
    reddest = (red - np.maximum(green, blue))[:, 2:-2, 2:-2].max(axis=(1, 2))
    turned = (redness > max(usual, 0) + 40) | (reddest > max(np.median(reddest[flags]), 0) + 90)
    if flags.sum() >= REPEATED and turned[flags].all():  # That is how this skin draws a flag.
        return names
    return np.where(flags & turned, WRONG_FLAG, names)
