"""The cells of one grid in one picture, cut out and described, and ready to be named."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from puzzlepilot.games.minesweeper.read import classify, tiles
from puzzlepilot.games.minesweeper.read.classify import Described
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.picture import Floats, Picture, Pixels
from puzzlepilot.vision.regions import Indices, Mask


@dataclass(frozen=True, eq=False)
class Cells:
    """`tiles` has an entry for each cell, row by row. Equal tiles share a row of `described`."""

    grid: Grid
    tiles: Pixels
    described: Described
    members: Indices
    """Each cell's row in `described`."""
    visible: Floats

    @classmethod
    def of(cls, picture: Picture, grid: Grid) -> Cells:
        cut = tiles.cut(picture, grid)
        firsts, members = tiles.distinct(cut)
        visible = tiles.visible_shares(picture, grid)
        return cls(grid, cut, classify.describe(cut[firsts]), members, visible)

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.rows, self.grid.columns

    @property
    def appearances(self) -> Floats:
        return self.described.appearances[self.members]

    def part(self, rows: slice, columns: slice) -> Cells:
        """A block of these cells."""
        chosen = np.arange(len(self.tiles)).reshape(self.shape)[rows, columns].ravel()
        described, members = _without_unused(self.described, self.members[chosen])
        grid = block(self.grid, rows, columns)
        return Cells(grid, self.tiles[chosen], described, members, self.visible[chosen])

    def updated(self, picture: Picture, changed: Mask) -> Cells:
        """The same cells in a later frame. Only tiles that have not been seen are described."""
        mask = changed.reshape(self.shape)
        span = tuple(slice(int(at.min()), int(at.max()) + 1) for at in np.nonzero(mask))
        fresh = tiles.cut(picture, block(self.grid, *span))[mask[span].ravel()]
        known = np.unique(self.members, return_index=True)[1]
        firsts, sets = tiles.distinct(np.concatenate([self.tiles[known], fresh]))
        described, cut, members = self.described, self.tiles.copy(), self.members.copy()
        if len(new := firsts[len(known) :] - len(known)):
            pairs = zip(described, classify.describe(fresh[new]), strict=True)
            described = Described(*map(np.concatenate, pairs))
        cut[changed], members[changed] = fresh, sets[len(known) :]
        described, members = _without_unused(described, members)
        return replace(self, tiles=cut, described=described, members=members)

    def shifted(self, picture: Picture, shift: tuple[float, float]) -> Cells:
        """The cells cut again, so many cells to the right and downward."""
        (x, y), (width, height) = shift, self.grid.pitch
        xs, ys = np.add(self.grid.xs, x * width), np.add(self.grid.ys, y * height)
        return Cells.of(picture, Grid(tuple(xs.tolist()), tuple(ys.tolist())))

    def scores(self, allowed: Floats, marked: bool, order: Indices | None = None) -> Floats:
        """The board network's scores, a row for each cell. See `classify.inputs`.

        `order` lays the cells out in another way, such as mirrored, for a second opinion.
        """
        features = self.described.features[self.members]
        given = classify.inputs(features, self.visible, allowed, marked)
        order = np.arange(len(given)).reshape(self.shape) if order is None else order
        cells, columns = order.ravel(), order.shape[1]
        scores = classify.name_cells(self.described, self.members[cells], given[cells], columns)
        return scores[cells.argsort()]


def block(grid: Grid, rows: slice, columns: slice) -> Grid:
    """Some rows and columns of a grid."""
    return Grid(grid.xs[columns.start : columns.stop + 1], grid.ys[rows.start : rows.stop + 1])


def _without_unused(described: Described, members: Indices) -> tuple[Described, Indices]:
    used, members = np.unique(members, return_inverse=True)
    return Described(*(part[used] for part in described)), members
