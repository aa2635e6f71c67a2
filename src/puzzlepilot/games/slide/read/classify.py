"""A *sight* is one outline in a picture, with what the network and the user's teaching say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.slide.read.tiles import ALIKE, MARKS, classify, cut, likeness
from puzzlepilot.geometry import Box
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.picture import Picture, Pixels

MEMORY = "squares"
_taught = Memory("slide", MEMORY, likeness, radius=ALIKE)
"""Its labels are `MARKS` and `teleporter`."""
_MOST_UNCLEAR = 12
_GLANCES = (
    (0, 0, 0.93),
    (0, 0, 1.07),
    (0.03, 0.03, 1),
    (-0.03, -0.03, 1),
    (0.03, -0.03, 1),
    (-0.03, 0.03, 1),
)
"""Other ways to frame a square: a shift across and down, in squares, and a scale."""


class Sight(NamedTuple):
    box: Box
    tile: Pixels
    marks: dict[str, float]
    """The probability of each of `MARKS`, and of `teleporter`, which only teaching gives."""
    antennas: list[float]
    """The probability of an antenna on each of `SIDES`."""

    @property
    def mark(self) -> str:
        return max(self.marks, key=self.marks.__getitem__)

    @property
    def is_clear(self) -> bool:
        """Whether its mark needs no second look."""
        return self.marks[self.mark] >= 0.95

    @property
    def is_square(self) -> bool:
        """Whether it may be one."""
        return self.marks["nothing"] < 0.85

    @property
    def is_firm(self) -> bool:
        """Whether it is a square, whatever it holds."""
        return self.marks["nothing"] < 0.2

    @property
    def is_familiar(self) -> bool:
        """Whether it is surely one of the puzzle's squares, and not, say, a button."""
        return (self.marks["nothing"] + self.marks["other"] < 0.1 and self.mark != "dot") or (
            self.marks["nothing"] < 0.1 and max(self.antennas) > 0.9
        )


def look_at(picture: Picture, boxes: Sequence[Box]) -> list[Sight]:
    if not boxes:
        return []
    tiles = cut(picture, boxes)
    marks, antennas = classify(tiles)
    sights = []
    for box, tile, odds, sides, taught in zip(
        boxes, tiles, marks.tolist(), antennas.tolist(), _taught.recall(tiles), strict=True
    ):
        seen = dict(zip(MARKS, odds, strict=True)) | {"teleporter": 0.0}
        if taught in seen:
            seen = {mark: float(mark == taught) for mark in seen}
        sights.append(Sight(box, tile, seen, sides))
    return sights


def look_closer(picture: Picture, sights: Sequence[Sight]) -> list[Sight]:
    """The sights, with the unclear ones judged by the mean of several glances."""
    unclear = [sight for sight in sights if not sight.is_clear]
    closer = {}
    for sight in sorted(unclear, key=lambda s: s.marks["nothing"])[:_MOST_UNCLEAR]:
        box = sight.box
        boxes = [
            box.grown((scale - 1) / 2 * box.width).moved(x * box.width, y * box.width)
            for x, y, scale in _GLANCES
        ]
        odds = np.array([list(s.marks.values()) for s in (sight, *look_at(picture, boxes))])
        mean = np.exp(np.log(odds + 1e-6).mean(0))
        marks = dict(zip(sight.marks, (mean / mean.sum()).tolist(), strict=True))
        closer[box] = sight._replace(marks=marks)
    return [s for s in (closer.get(sight.box, sight) for sight in sights) if s.is_square]
