"""What was seen of each cell in one picture, and how to bring that up to date with the next."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.sigmar.read import classify
from puzzlepilot.games.sigmar.read.classify import Looks
from puzzlepilot.games.sigmar.read.outline import points
from puzzlepilot.games.sigmar.rules import CELLS, axial
from puzzlepilot.geometry import Axes, Box, Cell
from puzzlepilot.vision.picture import Floats, Picture, Pixels

_SPOTS = 16
"""A glimpse of a cell is this many single pixels each way, about four pixels apart."""
_STILL = 6
"""A cell has changed if any of those has moved by more than this many levels."""
_MOST_CHANGED = 10
"""A board that has moved by a whole cell changes 11 cells, even when it is empty."""

_Q, _R = np.array([axial(cell) for cell in CELLS]).T


class Frame(NamedTuple):
    """This game's `Reading.details`."""

    axes: Axes
    ground: Floats
    glimpses: Pixels
    looks: Looks
    weights: Path

    @classmethod
    def of(cls, picture: Picture, axes: Axes, weights: Path = classify.WEIGHTS) -> Frame:
        tiles = classify.cut(picture, axes)
        ground = classify.ground_of(tiles)
        looks = classify.classify(tiles, ground, weights)
        return cls(axes, ground, _glimpses(picture, axes), looks, weights)

    @property
    def selected(self) -> tuple[Cell, ...]:
        """The marbles that have a ring around them."""
        ringed = (self.looks.ringed > 0.5) & (self.looks.kinds.argmax(1) > 0)
        return tuple(CELLS[index] for index in np.flatnonzero(ringed))

    def updated(self, picture: Picture) -> Frame | None:
        """The same cells in a later picture; None if so much differs that they may have moved."""
        glimpses = _glimpses(picture, self.axes)
        difference = np.maximum(glimpses, self.glimpses) - np.minimum(glimpses, self.glimpses)
        changed = difference.max(1) > _STILL
        if changed.sum() > _MOST_CHANGED:
            return None
        boxes = [classify.tile_box(self.axes, CELLS[index]) for index in np.flatnonzero(changed)]
        fresh = classify.classify(picture.tiles(boxes, classify.TILE), self.ground, self.weights)
        parts = [np.copy(part) for part in self.looks]
        for part, new in zip(parts, fresh, strict=True):
            part[changed] = new
        # A cell keeps the glimpse that it was classified with, so that slow fades add up.
        glimpses[~changed] = self.glimpses[~changed]
        return self._replace(glimpses=glimpses, looks=Looks._make(parts))


def _glimpses(picture: Picture, axes: Axes) -> Pixels:
    """A row of bytes for each cell."""
    box = Box.around(axes.origin, 11 * axes.across[0], 11 * axes.down[1])
    spots = np.asarray(points(picture, box, 11 * _SPOTS, 11 * _SPOTS))
    halves = spots.reshape(11, _SPOTS, 22, -1)
    cells = halves[5 + _R[:, None], :, (10 + 2 * _Q + _R)[:, None] + (0, 1)]
    return cells.reshape(len(CELLS), -1)
