"""A located and classified board, and how to bring it up to date with the next frame."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.sigmar.read import classify
from puzzlepilot.games.sigmar.read.classify import Predictions
from puzzlepilot.games.sigmar.rules import CELLS, axial
from puzzlepilot.geometry import Axes, Box, Cell
from puzzlepilot.vision.picture import Floats, Picture
from puzzlepilot.vision.tracking import FrameTracker

_MAX_CHANGED_CELLS = 10
"""With more changed cells than this, the board is located again. A board that has moved by a whole
cell changes 11, even when it is empty. A lower limit would only cost time."""


class Detection(NamedTuple):
    """Where the board is and what the network saw in each cell: this game's `Reading.details`."""

    axes: Axes
    background: Floats
    """The board's colour between the marbles."""
    tracker: FrameTracker
    predictions: Predictions
    weights: Path

    @classmethod
    def of(cls, picture: Picture, axes: Axes, weights: Path = classify.WEIGHTS) -> Detection:
        """Classify every cell of the board that has these axes."""
        tiles = classify.cut_tiles(picture, axes)
        background = classify.background_of(tiles)
        predictions = classify.predict(tiles, background, weights)
        # The tracked boxes take in the grooves, which alone show that an empty board has moved.
        boxes = (Box.around(axes.at(*axial(cell)), axes.across[0], axes.down[1]) for cell in CELLS)
        return cls(axes, background, FrameTracker.of(picture, boxes), predictions, weights)

    @property
    def selected(self) -> tuple[Cell, ...]:
        """The marbles that have a ring around them."""
        occupied = self.predictions.kinds.argmax(1) != classify.EMPTY
        ringed = occupied & (self.predictions.ringed > classify.LIKELY)
        return tuple(CELLS[index] for index in np.flatnonzero(ringed))

    def updated(self, picture: Picture) -> Detection | None:
        """The same board in a later frame; None if so much differs that it may have moved."""
        changes = self.tracker.compare(picture)
        if changes is None or changes.cells.sum() > _MAX_CHANGED_CELLS:
            return None
        if not changes.cells.any():
            return self
        changed = np.flatnonzero(changes.cells)
        boxes = [classify.tile_box(self.axes, CELLS[index]) for index in changed]
        tiles = picture.tiles(boxes, classify.TILE_SIDE)
        fresh = classify.predict(tiles, self.background, self.weights)
        merged = Predictions._make(np.copy(array) for array in self.predictions)
        for array, rows in zip(merged, fresh, strict=True):
            array[changed] = rows
        return self._replace(tracker=changes.tracker, predictions=merged)
