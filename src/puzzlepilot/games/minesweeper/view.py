"""One grid's cells in one frame, and the same cells in the next frame at little cost."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from puzzlepilot.games.minesweeper import cells
from puzzlepilot.games.minesweeper.sheet import Sheet
from puzzlepilot.geometry import Box
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.picture import Floats, Picture, Pixels

_LEAST_UNCHANGED = 0.1
"""Of the cells. If fewer are as they were, another grid may have taken this one's place."""


@dataclass(frozen=True, eq=False)
class View:
    picture: Picture
    grid: Grid
    tiles: Pixels
    looks: Floats
    scores: Floats

    @classmethod
    def of(cls, picture: Picture, grid: Grid) -> View:
        tiles = grid.tiles(picture, cells.SIDE)
        looks = cells.looks_of(tiles)
        boxes = list(grid.layout.values())
        return cls(picture, grid, tiles, looks, cells.scores(picture, boxes, tiles, looks))

    @property
    def sheet(self) -> Sheet:
        return Sheet.of(self.grid.rows, self.grid.columns)

    def again(self, picture: Picture) -> View | None:
        """The view in a later frame, if the grid is where it was. Unchanged arrays are shared."""
        later = replace(self, picture=picture)
        if picture.image.size != self.picture.image.size:
            return None
        if not all(later.shows_same(self, side, 0.1) for side in self._frame()):
            return None
        changed = self.grid.changed(self.picture, picture)
        if not changed.any():
            return later
        if changed.mean() > 1 - _LEAST_UNCHANGED:
            return None
        tiles, looks, scores = self.tiles.copy(), self.looks.copy(), self.scores.copy()
        tiles[changed] = self.grid.tiles(picture, cells.SIDE, changed)
        looks[changed] = cells.looks_of(tiles[changed])
        distances = cells.distances(looks[changed], self.looks)
        scores[changed] = self.scores[distances.argmin(axis=1)]
        new = np.flatnonzero(changed)[distances.min(axis=1) > cells.SAME]
        if len(new):
            boxes = list(self.grid.layout.values())
            scores[new] = cells.scores(picture, [boxes[n] for n in new], tiles[new], looks[new])
        return View(picture, self.grid, tiles, looks, scores)

    def shows_same(self, other: View, box: Box, but: float = 0) -> bool:
        """Whether two frames agree within a box, but for this share of its pixels."""
        edges = box.whole_pixels(self.picture.image.size)
        one, two = (np.asarray(view.picture.image.crop(edges)) for view in (self, other))
        return bool((np.maximum(one, two) - np.minimum(one, two) > 8).sum() <= but * one.size)

    def _frame(self) -> list[Box]:
        """Strips just outside the grid. They change if it moves, grows or is hidden."""
        inner = self.grid.box.grown(2)
        outer = inner.grown(max(4, self.grid.pitch[0] / 4))
        return [
            Box(outer.left, inner.top, inner.left, inner.bottom),
            Box(inner.right, inner.top, outer.right, inner.bottom),
            Box(inner.left, outer.top, inner.right, inner.top),
            Box(inner.left, inner.bottom, inner.right, outer.bottom),
        ]
