"""One grid's cells in one frame, and the same cells in the next frame at little cost."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from puzzlepilot.games.minesweeper.read import cells
from puzzlepilot.games.minesweeper.read.sheet import Sheet
from puzzlepilot.geometry import Box
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.picture import Floats, Picture, Pixels
from puzzlepilot.vision.regions import Mask

_LEAST_UNCHANGED = 0.1
"""Of the cells. If fewer are as they were, another grid may have taken this one's place."""


@dataclass(frozen=True, eq=False)
class View:
    picture: Picture
    grid: Grid
    tiles: Pixels
    looks: Floats
    scores: Floats
    pixels: Pixels
    """Of the grid and a strip around it, which changes if the grid moves, grows or is hidden."""

    @classmethod
    def of(cls, picture: Picture, grid: Grid) -> View:
        tiles = grid.tiles(picture, cells.SIDE)
        looks = cells.looks_of(tiles)
        if (whole := _completed(picture, grid, looks)) != grid:
            return cls.of(picture, whole)
        boxes = list(grid.layout.values())
        scores = cells.scores(picture, boxes, tiles, looks)
        return cls(picture, grid, tiles, looks, scores, _cut(picture, grid))

    @property
    def sheet(self) -> Sheet:
        return Sheet.of(self.grid.rows, self.grid.columns)

    def again(self, picture: Picture) -> View | None:
        """The view in a later frame, if the grid is where it was. Unchanged arrays are shared."""
        if picture.image.size != self.picture.image.size:
            return None
        later = replace(self, picture=picture, pixels=_cut(picture, self.grid))
        changed = self._changed(later)
        if changed is None or changed.mean() > 1 - _LEAST_UNCHANGED:
            return None
        if not changed.any():
            return later
        tiles, looks, scores = self.tiles.copy(), self.looks.copy(), self.scores.copy()
        tiles[changed] = self.grid.tiles(picture, cells.SIDE, changed)
        looks[changed] = cells.looks_of(tiles[changed])
        distances = cells.distances(looks[changed], self.looks)
        scores[changed] = self.scores[distances.argmin(axis=1)]
        new = np.flatnonzero(changed)[distances.min(axis=1) > cells.SAME]
        if len(new):
            boxes = list(self.grid.layout.values())
            scores[new] = cells.scores(picture, [boxes[n] for n in new], tiles[new], looks[new])
        return replace(later, tiles=tiles, looks=looks, scores=scores)

    def shows_same(self, other: View, box: Box) -> bool:
        """Whether two frames agree within a box."""
        edges = box.whole_pixels(self.picture.image.size)
        one, two = (np.asarray(view.picture.image.crop(edges)) for view in (self, other))
        return not _differing(one, two)

    def _changed(self, later: View) -> Mask | None:
        """Which cells differ in a later frame; None if the strip around them does."""
        one, two, (x, y, *_) = self.pixels, later.pixels, _surround(self.picture, self.grid)
        left, top, right, bottom = (
            self.grid.box.grown(2).moved(-x, -y).whole_pixels(one.shape[1::-1])
        )
        rows, columns = slice(top, bottom), slice(left, right)
        for strip in (
            np.s_[rows, :left],
            np.s_[rows, right:],
            np.s_[:top, columns],
            np.s_[bottom:, columns],
        ):
            if _differing(one[strip], two[strip]) > 0.1 * one[strip].size:
                return None
        return self.grid.touched(one != two, x, y)


def _surround(picture: Picture, grid: Grid) -> tuple[int, int, int, int]:
    return grid.box.grown(2 + max(4, grid.pitch[0] / 4)).whole_pixels(picture.image.size)


def _cut(picture: Picture, grid: Grid) -> Pixels:
    return np.asarray(picture.image.crop(_surround(picture, grid)))


def _differing(one: Pixels, two: Pixels) -> int:
    return int(np.count_nonzero(np.maximum(one, two) - np.minimum(one, two) > 8))


def _completed(picture: Picture, grid: Grid, looks: Floats) -> Grid:
    """The grid with any lines of cells that were missed: they look like the cells inside."""
    inside = looks[:: len(looks) // 100 + 1]
    for side in range(4):
        while (line := grid.beyond(side)).fits(picture):
            outside = cells.looks_of(line.tiles(picture, cells.SIDE))
            # Plain ground resembles a plain cell, and proves nothing.
            gaps, room = cells.nearest(outside, inside), 0.4 * cells.boldness(outside) - 1
            if (gaps < room).mean() < 0.4 or (gaps < np.maximum(room, 10)).mean() < 0.8:
                break
            grid = grid.joined(line)
    return grid
