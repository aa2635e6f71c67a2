"""Region proposals: places that might be a tile, being a dark letter on a lighter background.

The picture is shrunk step by step into a pyramid, and at each level a tile is taken to be eight
pixels wide. This is the only work that most pictures of other games cost.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture, Pixels

_TILE = 8
"""A tile's width at every level: room for a 3 by 3 letter, and a 7 by 7 ring that clears it."""
_LEVEL_RATIO = 1.26
"""Three levels halve the size, so one is within 13% of a tile's. The network corrects that."""
_MIN_LEVEL_SIDE = 3 * _TILE
"""A smaller level could not hold a grid, which is four tiles wide."""
_REDUCTIONS = ((200_000, 2), (1_000_000, 3), (5_000_000, 4), (np.inf, 6))
"""Below so many pixels, the first level is reduced by this factor.

That keeps a large screen fast, and misses tiles that are much narrower than `_TILE` times it.
"""

_MIN_DARKER_LEVELS = 24
"""How much darker than its ring a letter must be, of 255. It keeps out noise in dark areas."""
_MIN_DARKER_PARTS = 4
"""The ring must also be brighter by one part in so many, which keeps out faint marks on white."""
_MIN_CONTRAST = 0.25
"""The share by which a kept proposal's letter is darker than its ring. The ink is nearly black."""
_MIN_NEIGHBOURS = 2
"""Other letters a tile's width away, for a proposal that is not cream. A corner tile has two."""
_NEIGHBOUR_PADDING = 12
"""Pixels around a level: more than the `_TILE` + 1 by which the search for neighbours reaches."""
_TILE_CENTRE = (3.5, 3.3)
"""From a window's top left corner. The tile's middle is a little above its letter's."""
_BACKGROUND_ROW = 0.7
"""From a window's top: above the letter, where the tile's own colour shows."""

_CREAM_MIN_RED = 170
"""A normal tile is (231, 216, 152). Under a dialog's shade it is darker than this."""
_CREAM_RED_OVER_GREEN, _CREAM_RED_TOLERANCE = 14, 20
_CREAM_GREEN_OVER_BLUE, _CREAM_BLUE_TOLERANCE = 64, 32
"""That colour's steps between channels. The tolerances keep out grey, orange and yellow."""
_CREAM_SCORE = 3
"""Being cream ranks a proposal as high as three neighbours do: other games have grids too."""

_MAX_PROPOSALS = 400
"""It bounds the time for suppressing duplicates on a page of text, where every letter is one."""
_DUPLICATE_DISTANCE = 0.3
"""In tile widths. Closer proposals are one tile, seen at the next pixel or level."""


def propose_tiles(picture: Picture) -> list[Box]:
    """Boxes that may be tiles. Cream ones, and those with neighbours, come first."""
    area = picture.width * picture.height
    factor = next(factor for limit, factor in _REDUCTIONS if area < limit)
    pixels = picture.reduced(factor).pixels
    # Gems are bright in one channel at least, and ink in none.
    brightest = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    level = Image.fromarray(brightest)
    found = []
    while min(level.size) >= _MIN_LEVEL_SIDE:
        found.append(_level_proposals(np.asarray(level), pixels))
        size = round(level.width / _LEVEL_RATIO), round(level.height / _LEVEL_RATIO)
        level = level.resize(size, Image.Resampling.HAMMING)
    if not found:
        return []
    rows = np.concatenate(found)
    rows = rows[np.argsort(-rows[:, 3], kind="stable")[:_MAX_PROPOSALS], :3] * factor
    boxes = []
    while len(rows):
        x, y, size = rows[0].tolist()
        boxes.append(Box.around((x, y), size, size))
        rows = rows[np.abs(rows[:, :2] - (x, y)).max(axis=1) > _DUPLICATE_DISTANCE * size]
    return boxes


def _level_proposals(level: Pixels, pixels: Pixels) -> NDArray[np.float64]:
    """One level's proposals, as rows of x, y and size in the colour image `pixels`, and a score."""
    wide = level.astype(np.int16)
    across = wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]
    down = wide[:-2] + wide[1:-1] + wide[2:]
    # Both are indexed by the top left corner of a 7 by 7 window. `middle` sums its central nine
    # pixels, and `ring` the three in the middle of its darkest side.
    middle = across[2:-4, 2:-2] + across[3:-3, 2:-2] + across[4:-2, 2:-2]
    ring = np.minimum(across[:-6, 2:-2], across[6:, 2:-2])
    ring = np.minimum(ring, np.minimum(down[2:-2, :-6], down[2:-2, 6:]))
    margin = np.maximum(middle // _MIN_DARKER_PARTS, 9 * _MIN_DARKER_LEVELS)
    is_letter = middle + margin < 3 * ring
    ys, xs = np.divmod(np.flatnonzero(is_letter), is_letter.shape[1])
    if not len(ys):
        return np.zeros((0, 4))
    neighbours = _count_neighbours(is_letter, xs, ys)
    zoom = np.array(pixels.shape[1::-1]) / level.shape[::-1]
    x, y = (xs + _TILE_CENTRE[0]) * zoom[0], (ys + _TILE_CENTRE[1]) * zoom[1]
    cream = _is_cream(pixels[((ys + _BACKGROUND_ROW) * zoom[1]).astype(np.intp), x.astype(np.intp)])
    contrast = 1 - middle[ys, xs] / (3.0 * ring[ys, xs])
    score = _CREAM_SCORE * cream + neighbours + contrast
    rows = np.stack([x, y, np.full(len(x), _TILE * zoom[0]), score], 1)
    kept: NDArray[np.float64] = rows[
        (cream | (neighbours >= _MIN_NEIGHBOURS)) & (contrast > _MIN_CONTRAST)
    ]
    return kept


def _count_neighbours(
    is_letter: NDArray[np.bool_], xs: NDArray[np.intp], ys: NDArray[np.intp]
) -> NDArray[np.intp]:
    """On how many of its four sides each place has a letter a tile away, give or take a pixel."""
    near = np.pad(is_letter, _NEIGHBOUR_PADDING)
    near[1:] |= near[:-1].copy()
    near[:, 1:] |= near[:, :-1].copy()
    steps = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)]) * _TILE + _NEIGHBOUR_PADDING
    x, y = xs + steps[:, :1], ys + steps[:, 1:]
    counts: NDArray[np.intp] = (near[y, x] | near[y + 1, x + 1]).sum(axis=0)
    return counts


def _is_cream(colours: Pixels) -> NDArray[np.bool_]:
    """Which of these colours could be a normal tile's."""
    red, green, blue = colours.astype(np.int16).T
    cream: NDArray[np.bool_] = (
        (red > _CREAM_MIN_RED)
        & (abs(red - green - _CREAM_RED_OVER_GREEN) < _CREAM_RED_TOLERANCE)
        & (abs(green - blue - _CREAM_GREEN_OVER_BLUE) < _CREAM_BLUE_TOLERANCE)
    )
    return cream
