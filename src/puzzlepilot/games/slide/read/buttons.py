"""Buttons and icons that are about as large as the squares, and may even lie on their lattice.

Only what lies outside the box around the trusted squares is suspected. It is left out if the board
has no use for it or it stands in a row of icons, and it is doubted if only its size is odd.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from puzzlepilot.games.slide.read.classify import Sight
from puzzlepilot.games.slide.read.outlines import outermost
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture

_PLAIN = ("blank", "player", "other", "nothing")
"""What the icons of a title bar or a task bar are taken for."""


def without_chrome(picture: Picture, sights: Sequence[Sight]) -> list[Sight]:
    misfits, spare = _misfits(picture, sights), _spare_marks(sights)
    trusted = [
        s.box
        for s in sights
        if _is_wired(s) or (s.is_familiar and s.box not in misfits and s.mark not in spare)
    ]
    if len(trusted) < 3:
        return list(sights)
    hull, size = Box.enclosing(trusted), trusted[0].width
    outside = [sight for sight in sights if not hull.contains(sight.box.centre)]
    odd = [sight for sight in outside if sight.box in misfits]
    icons = [s.box for s in odd if s.mark in _PLAIN and _distance(s, hull) > 1.5 * size]
    rows = [{other for other in icons if abs(other.top - box.top) < 0.2 * size} for box in icons]
    # Empty outlines alone may be squares that were measured badly, so those are only doubted.
    blanks = {sight.box for sight in odd if sight.mark == "blank"}
    gone = {box for row in rows if len(row) > 1 and row - blanks for box in row}
    gone |= _buttons(sights, outside)
    # Of several players or goals, the board's own is the nearest.
    by_distance = sorted(sights, key=lambda sight: _distance(sight, hull))
    needed = [next((s.box for s in by_distance if s.mark == m), None) for m in ("player", "goal")]
    gone |= {
        s.box for s in odd if s.box not in needed and (s.mark in spare or s.marks[s.mark] < 0.7)
    }
    kept = [sight for sight in sights if sight.box not in gone]
    return [_doubted(s) if s.box in icons and s.box in blanks else s for s in kept]


def _misfits(picture: Picture, sights: Sequence[Sight]) -> set[Box]:
    """Those that differ in size from the familiar squares by more than those do."""
    sizes = {sight.box: _size(picture, sight.box) for sight in sights}
    known = np.array([sizes[s.box] for s in sights if s.is_familiar and sizes[s.box]])
    if not len(known):
        return set()
    usual = float(np.median(known))
    slack = max(0.06 * usual, 1.3, 1.5 * float(np.quantile(abs(known - usual), 0.7)))
    return {box for box, size in sizes.items() if abs(size - usual) > slack}


def _buttons(sights: Sequence[Sight], outside: Sequence[Sight]) -> set[Box]:
    """The strange symbols, if all lie outside a board that is whole without them."""
    marks = Counter(sight.mark for sight in sights if sight.is_familiar)
    whole = marks["player"] and marks["goal"] and marks["key"] == marks["lock"]
    strange = {sight.box for sight in sights if sight.mark == "other"}
    if not whole or strange - {sight.box for sight in outside}:
        return set()
    return {sight.box for sight in outside if sight.marks["other"] > 0.7}


def _distance(sight: Sight, hull: Box) -> float:
    x, y = sight.box.centre
    return max(hull.left - x, x - hull.right, hull.top - y, y - hull.bottom)


def _size(picture: Picture, box: Box) -> float:
    """The side of the outline that is really there, or 0 if that is not square."""
    return next(((true.width + true.height) / 2 for true in outermost(picture, [box])), 0)


def _is_wired(sight: Sight) -> bool:
    return sight.is_familiar and max(sight.antennas) > 0.9


def _spare_marks(sights: Sequence[Sight]) -> set[str]:
    """The marks of which there are more than a board needs."""
    marks = Counter(sight.mark for sight in sights if not _is_wired(sight))
    needs = {"player": 1, "goal": 1, "key": marks["lock"], "lock": marks["key"]}
    return {"other", "nothing", "dot"} | {mark for mark in needs if marks[mark] > needs[mark]}


def _doubted(sight: Sight) -> Sight:
    """As likely no square as one."""
    marks = {mark: odds / 2 for mark, odds in sight.marks.items()}
    return sight._replace(marks=marks | {"nothing": marks["nothing"] + 0.5})
