"""Find a rectangular grid of cells anywhere in a picture, whatever its look.

    for grid in find_grids(picture):
        tiles = grid.tiles(picture, 16)     # one small picture for each cell of grid.layout

Cells must be about square and 9 to 400 pixels width. `periods` finds the *seeds*, places that
repeat, and `gridlines` grows each into a grid along its lines. Where cells are round, soft or
textured there are no lines to follow, and `periodic_extent` measures how far the pattern goes on.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from puzzlepilot.geometry import Axes, Box, Layout
from puzzlepilot.vision.grid.gridlines import MAX_OVERHANG, trace_gridlines
from puzzlepilot.vision.grid.periodic_extent import measure_extent
from puzzlepilot.vision.grid.periods import Pyramid, Seed, find_seeds
from puzzlepilot.vision.picture import Picture, Pixels
from puzzlepilot.vision.regions import Mask

_METHODS = (trace_gridlines, 12), (measure_extent, 3)
"""Each with the number of seeds that it may try, which bounds the time spent on a picture with no
grid. The second gets the seeds that no grid of the first accounts for."""

_MAX_SHARE_CUT_SINGLY = 0.2
"""With more of the cells wanted, resampling the whole grid at once is quicker than cell by cell."""
_EVEN_TOLERANCE = 1e-3
"""Pixels by which the widths of two cells may differ, from rounding, and still count as equal."""

# Telling a new grid from one that was found before.
_SAME_BOX_DISTANCE = 0.25
"""Pitches between the boxes of two findings of one grid. A shift by a cell is far more."""
_MIN_OVERLAP, _SAME_GRID_PITCH = 0.7, 0.1
"""`measure_extent` places the ends less exactly, so its grid is dropped if this share of it lies in
an earlier one, and their pitches agree within the second share."""

# Dropping seeds that would only repeat a result.
_SEED_MARGIN = 0.7
"""A seed's middle may lie this share of its reach outside a grid, and its window still see it."""
_MIN_PITCH_MULTIPLE, _MULTIPLE_TOLERANCE = 0.8, 0.12
"""A seed's pitch counts as a whole multiple of a grid's within the second share, as seeds are
rough. A seed under the first is of a finer grid, which may be the true one."""
_NEIGHBOUR_DISTANCE, _SAME_SEED_PITCH = 2.1, 0.05
"""When a seed fails, so would those within this many reaches, whose windows overlap or touch its
own, if their pitches agree within the second share."""


@dataclass(frozen=True)
class Grid:
    """The lines between the cells and around them, in the picture's pixels."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]

    @property
    def rows(self) -> int:
        return len(self.ys) - 1

    @property
    def columns(self) -> int:
        return len(self.xs) - 1

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    @property
    def pitch(self) -> tuple[float, float]:
        """A cell's mean width and height."""
        return self.box.width / self.columns, self.box.height / self.rows

    @property
    def axes(self) -> Axes:
        across, down = self.pitch
        return Axes(self.layout[0, 0].centre, (across, 0), (0, down))

    @cached_property
    def layout(self) -> Layout:
        """Each cell's box, row by row."""
        return {
            (row, column): Box(left, top, right, bottom)
            for row, (top, bottom) in enumerate(pairwise(self.ys))
            for column, (left, right) in enumerate(pairwise(self.xs))
        }

    def tiles(self, picture: Picture, side: int, only: Mask | None = None) -> Pixels:
        """Each cell as a square tile, row by row; with `only`, just where that is true."""
        if only is not None:
            if only.mean() > _MAX_SHARE_CUT_SINGLY:
                return self.tiles(picture, side)[only]
            return picture.tiles(compress(self.layout.values(), only.tolist()), side)
        tiles = np.empty((self.rows, self.columns, side, side, 3), np.uint8)
        for top, bottom in _even_runs(self.ys):
            for left, right in _even_runs(self.xs):
                box = Box(self.xs[left], self.ys[top], self.xs[right], self.ys[bottom])
                resampled = picture.resample(box, (right - left) * side, (bottom - top) * side)
                block = resampled.reshape(bottom - top, side, right - left, side, 3)
                tiles[top:bottom, left:right] = block.swapaxes(1, 2)
        return tiles.reshape(-1, side, side, 3)

    def touched(self, marks: Mask, left: int, top: int) -> Mask:
        """For each cell, whether `marks` is set anywhere in it. The mask starts at (left, top)."""
        rows = (np.round(self.ys).astype(int) - top).clip(0, len(marks))
        columns = (np.round(self.xs).astype(int) - left).clip(0, marks.shape[1])
        bands = np.stack([marks[start:end].any(axis=0) for start, end in pairwise(rows)])
        cells = np.logical_or.reduceat(bands[:, : columns[-1]], columns[:-1], axis=1)
        return np.asarray(cells.reshape(self.rows * self.columns, -1).any(axis=1))

    def beyond(self, side: int) -> Grid:
        """The line of cells just outside the left, top, right or bottom side: 0 to 3."""
        lines, step = (self.xs, self.ys)[side % 2], self.pitch[side % 2]
        outer = (lines[0] - step, lines[0]) if side < 2 else (lines[-1], lines[-1] + step)
        return Grid(self.xs, outer) if side % 2 else Grid(outer, self.ys)

    def fits(self, picture: Picture) -> bool:
        """Whether no more than a sliver of the outer cells lies beyond the picture."""
        bounds = Box(0, 0, picture.width, picture.height).grown(MAX_OVERHANG * self.pitch[0])
        return bounds.contains(self.box[:2]) and bounds.contains(self.box[2:])

    def joined(self, other: Grid) -> Grid:
        """This grid together with one of the lines `beyond` it."""
        return Grid(tuple(sorted({*self.xs, *other.xs})), tuple(sorted({*self.ys, *other.ys})))


def find_grids(picture: Picture, least: int = 3) -> Iterator[Grid]:
    """Every grid with at least `least` cells each way, as it is found: the most regular first."""
    pyramid = Pyramid(picture)
    all_seeds = find_seeds(pyramid)
    grids: list[Grid] = []
    for method, attempts in _METHODS:
        seeds = [seed for seed in all_seeds if not any(_accounts_for(grid, seed) for grid in grids)]
        for _ in range(attempts):
            if not seeds:
                break
            seed, *seeds = seeds
            if lines := method(pyramid, seed, least):
                grid = Grid(tuple(lines[0].tolist()), tuple(lines[1].tolist()))
                seeds = [other for other in seeds if not _accounts_for(grid, other)]
                is_duplicate = _same_grid if method is trace_gridlines else _mostly_within
                if not any(is_duplicate(grid, other) for other in grids):
                    grids.append(grid)
                    yield grid
            else:
                seeds = [other for other in seeds if not _similar_seeds(seed, other)]


def _same_grid(grid: Grid, other: Grid) -> bool:
    """Whether two grids have the same shape in the same place."""
    same_shape = (grid.rows, grid.columns) == (other.rows, other.columns)
    return same_shape and math.dist(grid.box, other.box) < grid.pitch[0] * _SAME_BOX_DISTANCE


def _mostly_within(grid: Grid, other: Grid) -> bool:
    """Whether the grid lies mostly inside another of about the same pitch."""
    one, two = grid.box, other.box
    width = min(one.right, two.right) - max(one.left, two.left)
    height = min(one.bottom, two.bottom) - max(one.top, two.top)
    within = max(width, 0) * max(height, 0) > _MIN_OVERLAP * one.width * one.height
    return within and math.isclose(grid.pitch[0], other.pitch[0], rel_tol=_SAME_GRID_PITCH)


def _accounts_for(grid: Grid, seed: Seed) -> bool:
    """Whether the seed lies on this grid, and has its pitch or a whole multiple of it."""
    times = seed.across / grid.pitch[0]
    inside = grid.box.grown(seed.reach * _SEED_MARGIN).contains((seed.x, seed.y))
    is_multiple = abs(times - round(times)) < _MULTIPLE_TOLERANCE * times
    return inside and times > _MIN_PITCH_MULTIPLE and is_multiple


def _similar_seeds(seed: Seed, other: Seed) -> bool:
    """Whether two seeds are neighbours of about the same pitch."""
    near = math.dist(seed[:2], other[:2]) < _NEIGHBOUR_DISTANCE * seed.reach
    return near and math.isclose(seed.across, other.across, rel_tol=_SAME_SEED_PITCH)


def _even_runs(lines: tuple[float, ...]) -> list[tuple[int, int]]:
    """The first and last line of each run of equally spaced ones."""
    bends = np.flatnonzero(np.abs(np.diff(lines, 2)) > _EVEN_TOLERANCE) + 1
    return list(pairwise([0, *bends.tolist(), len(lines) - 1]))
