"""Buttons and icons that are about as large as the squares, and may even lie on their lattice.

Only what lies outside the box around the trusted squares is suspected. It is left out if the board
has no use for it or it stands in a row of icons, and it is doubted if only its size is odd.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from puzzlepilot.games.slide.outlines import outermost
from puzzlepilot.games.slide.sights import Sight
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture

_PLAIN = ("blank", "player", "other", "nothing")
"""What the icons of a title bar or a task bar are taken for."""


def without_chrome(picture: Picture, sights: Sequence[Sight]) -> list[Sight]:
    sizes = {sight.box: _size(picture, sight.box) for sight in sights}
    known = np.array([sizes[s.box] for s in sights if s.is_familiar and sizes[s.box]])
    if len(known) < 3:
        return list(sights)
    usual = float(np.median(known))
    slack = max(0.06 * usual, 1.3, 1.5 * float(np.quantile(abs(known - usual), 0.7)))
    misfits = {s.box for s in sights if abs(sizes[s.box] - usual) > slack and not _is_wired(s)}
    spare = _spare_marks(sights)
    trusted = [s for s in sights if s.is_familiar and s.box not in misfits and s.mark not in spare]
    if len(trusted) < 2:
        return list(sights)
    hull = Box.enclosing(sight.box for sight in trusted)
    outside = [s for s in sights if not hull.contains(s.box.centre) and not _is_wired(s)]
    far = hull.grown(1.5 * usual)
    icons = [
        s.box
        for s in outside
        if s.box in misfits and s.mark in _PLAIN and not far.contains(s.box.centre)
    ]
    # A strange symbol may be a strange theme's, unless the board is whole without it.
    marks = Counter(sight.mark for sight in sights if sight.is_familiar)
    strange = [sight for sight in sights if sight.marks["other"] > 0.5]
    whole = marks["player"] and marks["goal"] and marks["key"] == marks["lock"]
    buttons = {s.box for s in strange if s.marks["other"] > 0.9} if whole else set()
    if not {s.box for s in strange} <= {s.box for s in outside}:
        buttons = set()

    def is_chrome(sight: Sight) -> bool:
        box = sight.box
        if box not in misfits:
            return box in buttons
        row = [other for other in icons if abs(other.top - box.top) < 0.2 * usual]
        needed = sight.mark in ("player", "goal") and sight.mark not in spare
        unclear = not needed and sight.marks[sight.mark] < 0.7
        return sight.mark in spare or unclear or (box in icons and len(row) > 1)

    gone = {sight.box for sight in outside if is_chrome(sight)}
    odd = {s.box for s in outside if s.box in misfits and s.mark == "blank"}
    return [_doubted(s) if s.box in odd else s for s in sights if s.box not in gone]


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
