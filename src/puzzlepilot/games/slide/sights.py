"""A *sight* is one outline in a picture, with what the network and the user's teaching say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from puzzlepilot.games.slide.tiles import MARKS, classify, cut, likeness
from puzzlepilot.geometry import Box
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.picture import Picture, Pixels

MEMORY = "squares"
_taught = Memory("slide", MEMORY, likeness, radius=2.2)
"""Its labels are `MARKS` and `teleporter`."""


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
