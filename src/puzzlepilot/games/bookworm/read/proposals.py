"""Places that might be a tile: a dark letter with a lighter ground all round it, at any scale.

The picture is shrunk step by step, and at each step a tile is taken to be eight pixels wide. This
is the only work that most foreign pictures cost.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture, Pixels

_TILE = 8
_SHRINK = 1.26
_MOST = 400


def seeds(picture: Picture) -> list[Box]:
    """The likeliest first: cream ones, and those with others a tile's width away."""
    area = picture.width * picture.height
    factor = 2 if area < 200_000 else 3 if area < 1_000_000 else 4 if area < 5_000_000 else 6
    pixels = picture.reduced(factor).pixels
    # Gems are bright in one channel at least, and ink in none.
    brightest = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
    level = Image.fromarray(brightest)
    found = []
    while min(level.size) >= 3 * _TILE:
        found.append(_seeds_at(np.asarray(level), pixels))
        size = round(level.width / _SHRINK), round(level.height / _SHRINK)
        level = level.resize(size, Image.Resampling.HAMMING)
    if not found:
        return []
    table = np.concatenate(found)
    table = table[np.argsort(-table[:, 3], kind="stable")[:_MOST], :3] * factor
    boxes = []
    while len(table):
        x, y, size = table[0].tolist()
        boxes.append(Box.around((x, y), size, size))
        table = table[np.abs(table[:, :2] - (x, y)).max(axis=1) > 0.3 * size]
    return boxes


def _seeds_at(level: Pixels, pixels: Pixels) -> NDArray[np.float64]:
    """Rows of x, y and size in `pixels`, and merit."""
    wide = level.astype(np.int16)
    across = wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]
    down = wide[:-2] + wide[1:-1] + wide[2:]
    # All of these are indexed by the top left corner of a 7 by 7 window.
    middle = across[2:-4, 2:-2] + across[3:-3, 2:-2] + across[4:-2, 2:-2]
    ring = np.minimum(across[:-6, 2:-2], across[6:, 2:-2])
    ring = np.minimum(ring, np.minimum(down[2:-2, :-6], down[2:-2, 6:]))
    marked = np.maximum(middle + middle // 4, middle + 9 * 24) < 3 * ring
    ys, xs = np.divmod(np.flatnonzero(marked), marked.shape[1])
    if not len(ys):
        return np.zeros((0, 4))
    near = np.pad(marked, 12)
    near[1:] |= near[:-1].copy()
    near[:, 1:] |= near[:, :-1].copy()
    neighbours = sum(
        near[ys + 12 + 8 * dy, xs + 12 + 8 * dx] | near[ys + 13 + 8 * dy, xs + 13 + 8 * dx] + 0
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))
    )
    zoom = np.array(pixels.shape[1::-1]) / level.shape[::-1]
    x, y = (xs + 3.5) * zoom[0], (ys + 3.3) * zoom[1]
    above = pixels[((ys + 0.7) * zoom[1]).astype(np.intp), x.astype(np.intp)].astype(np.int16)
    red, green, blue = above.T
    cream = (red > 170) & (abs(red - green - 14) < 20) & (abs(green - blue - 64) < 32)
    contrast = 1 - middle[ys, xs] / (3.0 * ring[ys, xs])
    table = np.stack([x, y, np.full(len(x), _TILE * zoom[0]), 3 * cream + neighbours + contrast], 1)
    kept: NDArray[np.float64] = table[(cream | (neighbours >= 2)) & (contrast > 0.25)]
    return kept
