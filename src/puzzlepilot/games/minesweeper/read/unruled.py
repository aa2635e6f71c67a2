"""Boards whose open cells have no lines between them, as in many apps and terminals.

Only the covered cells and the marks show where such a board goes on. So it is grown a line of cells
at a time, for as long as each new cell is a tile, a mark, or bare ground where the rules allow an
empty cell. Empty lines at the rim show only if the board has a ground of its own; else they are
added only where they make a well-known size.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.minesweeper.read import cells
from puzzlepilot.games.minesweeper.read.mine_counter import usual_total
from puzzlepilot.games.minesweeper.read.view import View
from puzzlepilot.games.minesweeper.rules import FLAG, MINE, QUESTION
from puzzlepilot.geometry import Box
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.grid.periodic_extent import lattice
from puzzlepilot.vision.grid.periods import Seed
from puzzlepilot.vision.picture import Floats, Picture
from puzzlepilot.vision.regions import Mask

_FLAT = 5
"""The most that bare ground varies, or differs from the ground of the numbers."""
_MOST_BARE = 6
"""Empty lines in a row."""
_MOST_SEEDS = 4
_DIGITS = slice(cells.LABELS.index("1"), cells.LABELS.index("8") + 1)
_UNOPENED = [cells.LABELS.index(symbol) for symbol in FLAG + QUESTION + MINE]


class _Patch(NamedTuple):
    """Some cells. Those in none of the masks are no part of a board."""

    looks: Floats
    bare: Mask
    tile: Mask
    mark: Mask
    digit: Mask
    """The marks that are numbers on bare ground."""
    shut: Mask
    """The cells that no empty one can touch."""

    def joined(self, other: _Patch) -> _Patch:
        return _Patch._make(np.concatenate(pair) for pair in zip(self, other, strict=True))


def extended(view: View) -> View:
    """The view with the lines of cells that its grid lacks."""
    inside = _sorted(view.looks, view.scores)
    numbers = view.scores[:, _DIGITS].max(axis=1) > math.log(0.5)
    if inside.digit.sum() < numbers.sum() / 2:
        return view
    grid = _grown(view.picture, view.grid, inside, refit=False)
    return view if grid == view.grid else View.of(view.picture, grid)


def find_views(picture: Picture, seeds: Sequence[Seed], known: Sequence[Grid]) -> Iterator[View]:
    """Boards around the seeds, other than the known ones."""
    grids = list(known)
    for _ in range(_MOST_SEEDS):
        seeds = [seed for seed in seeds if not any(_holds(grid, seed) for grid in grids)]
        if not seeds:
            return
        seed, *seeds = seeds
        window = Box.around((seed.x, seed.y), *[max(2 * seed.reach, 6 * seed.across)] * 2)
        start = _start(picture, Grid(*lattice(picture, window, (seed.across, seed.down), 0.16)))
        if start:
            grid = _grown(picture, *start, refit=True)
            if min(grid.rows, grid.columns) >= 5 and not _goes_on(picture, grid):
                grids.append(grid)
                yield View.of(picture, grid)


def _goes_on(picture: Picture, grid: Grid) -> bool:
    """Whether numbers stand just outside: then something stopped us short of the board's rim."""
    lines = (line for line in map(grid.beyond, range(4)) if line.fits(picture))
    return any(_patch(picture, line).digit.sum() > 2 for line in lines)


def _holds(grid: Grid, seed: Seed) -> bool:
    alike = math.isclose(seed.across, grid.pitch[0], rel_tol=0.04)
    return alike and grid.box.grown(seed.reach / 2).contains((seed.x, seed.y))


def _start(picture: Picture, window: Grid) -> tuple[Grid, _Patch] | None:
    """The fullest three by three cells of the window, if they can be part of such a board."""
    if min(window.rows, window.columns) < 3:
        return None
    looks = cells.looks_of(window.tiles(picture, cells.SIDE))
    if _on_bare_ground(looks).mean() < 0.15:
        return None
    patch = _patch(picture, window)
    worth = np.select([patch.digit, patch.tile | patch.mark, patch.bare], [2, 1, 0], -20)
    blocks = np.lib.stride_tricks.sliding_window_view(worth.reshape(window.rows, -1), (3, 3))
    sums = blocks.sum(axis=(2, 3))
    if sums.max() < 6:
        return None
    row, column = divmod(int(sums.argmax()), sums.shape[1])
    block = Grid(window.xs[column : column + 4], window.ys[row : row + 4])
    return block, _patch(picture, block)


def _grown(picture: Picture, grid: Grid, inside: _Patch, refit: bool) -> Grid:
    while True:
        before = grid.rows * grid.columns
        for side in (0, 1, 2, 3) * 2:
            lines = list(_lines_beyond(picture, grid, side, inside))
            if lines and not lines[-1][1].bare.all():
                for line, patch in lines:
                    grid = grid.joined(line)
                    inside = inside.joined(patch)
        if grid.rows * grid.columns == before:
            return _to_its_rim(picture, grid, inside)
        if refit and min(grid.rows, grid.columns) > 5:
            fitted = Grid(*lattice(picture, grid.box, grid.pitch, 0.015))
            grid = fitted if (fitted.rows, fitted.columns) == (grid.rows, grid.columns) else grid


def _lines_beyond(
    picture: Picture, grid: Grid, side: int, inside: _Patch
) -> Iterator[tuple[Grid, _Patch]]:
    """The lines on one side that can be the board's, up to the first that is not empty."""
    edge = grid.beyond(side).beyond((side + 2) % 4)
    for skipped in range(_MOST_BARE):
        line = grid.beyond(side)
        if not line.fits(picture):
            return
        patch = _patch(picture, line)
        empty = _on_ground(patch, inside) & patch.bare
        like = cells.nearest(patch.looks, inside.looks) < 0.7 * cells.boldness(patch.looks)
        tile = patch.tile & (patch.digit.any() | ~inside.tile.any())
        fitting = empty | like | tile | patch.digit
        if not fitting.any() or (~(fitting | patch.mark)).sum() > len(empty) // 12:
            return
        shut = patch.shut if skipped or not empty.any() else patch.shut | _patch(picture, edge).shut
        if (empty & (np.convolve(shut, np.ones(3), "same") > 0)).sum() > len(empty) // 12:
            return
        if skipped and not empty.all() and (patch.digit.sum() < 2 or patch.tile.any()):
            return
        yield line, patch
        if not empty.all():
            return
        grid = grid.joined(line)


def _to_its_rim(picture: Picture, grid: Grid, inside: _Patch) -> Grid:
    """The grid with its outer empty lines, as far as the ground or a well-known size shows them."""
    room = [len(list(_lines_beyond(picture, grid, side, inside))) for side in range(4)]
    if not any(room):
        return grid
    whole = _padded(grid, room)
    outside = (_patch(picture, line) for line in map(whole.beyond, range(4)) if line.fits(picture))
    if all(_on_ground(patch, inside).mean() <= 0.3 for patch in outside):
        return whole
    grids = (_padded(grid, counts) for counts in product(*(range(min(n, 2) + 1) for n in room)))
    usual = [padded for padded in grids if usual_total(padded)]
    return usual[0] if len(usual) == 1 else grid


def _padded(grid: Grid, counts: Sequence[int]) -> Grid:
    for side, count in enumerate(counts):
        for _ in range(count):
            grid = grid.joined(grid.beyond(side))
    return grid


def _on_ground(patch: _Patch, inside: _Patch) -> Mask:
    """Whether each cell has mostly the colour on which the numbers stand."""
    numbers = np.concatenate([inside.looks[inside.digit][:20], patch.looks[patch.digit]])
    if not len(numbers):
        return np.zeros(len(patch.looks), bool)
    ground = np.median(cells.colours(numbers), axis=(0, 1, 2))
    colours = np.median(cells.colours(patch.looks), axis=(1, 2))
    result: Mask = np.abs(colours - ground).max(axis=1) <= _FLAT
    return result


def _on_bare_ground(looks: Floats) -> Mask:
    """Whether each cell's corners and sides are of one colour, but for a neighbour's sliver."""
    sides = cells.colours(looks)[:, :, [0, 1, -2, -1]].reshape(len(looks), -1, 3)
    usual = np.sort(sides, axis=1)[:, sides.shape[1] // 2, None]
    result: Mask = (np.abs(sides - usual).max(axis=2) <= _FLAT).mean(axis=1) > 0.65
    return result


def _patch(picture: Picture, grid: Grid) -> _Patch:
    tiles = grid.tiles(picture, cells.SIDE)
    looks = cells.looks_of(tiles)
    return _sorted(looks, cells.scores(picture, list(grid.layout.values()), tiles, looks))


def _sorted(looks: Floats, scores: Floats) -> _Patch:
    inner = cells.colours(looks)[:, 1:-1, 1:-1]
    bare = inner.std(axis=(1, 2)).max(axis=1) < _FLAT / 2
    whole = cells.colours(looks)
    # A frame or the edge of a panel changes along one axis only.
    across, down = (np.ptp(whole, axis=way).max(axis=(1, 2)) for way in (1, 2))
    shaped = np.minimum(across, down) > np.maximum(_FLAT, np.maximum(across, down) / 3)
    chances, loose = np.exp(scores), _on_bare_ground(looks)
    # The text around a board does not keep to the middles of the cells.
    ink = np.abs(whole - np.median(whole, axis=(1, 2), keepdims=True)).max(axis=3) ** 2
    places = np.linspace(-0.5, 0.5, ink.shape[1])
    off = np.maximum(*(np.abs(ink.sum(axis=way) @ places) for way in (1, 2)))
    astray = loose & (off > 0.2 * ink.sum(axis=(1, 2)))
    marked = chances[:, 1:-1].sum(axis=1) + np.where(loose, 1, 0.4) * chances[:, -1] > 0.6
    mark = marked & shaped & ~bare & ~astray
    digit = mark & loose & (chances[:, _DIGITS].sum(axis=1) > 0.8)
    tile = shaped & ~astray & (chances[:, 0] > 0.5)
    return _Patch(
        looks,
        bare & ~tile,
        tile,
        mark,
        digit,
        tile | mark & (chances[:, _UNOPENED].sum(axis=1) > 0.8),
    )
