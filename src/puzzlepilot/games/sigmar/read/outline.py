"""Where a board may be: the places in a picture that look most like its outline.

From afar the board is a beige hexagon between four dark corners. A thumbnail is correlated with
that shape in sixteen *sizes*, four widths by four heights, which together span an octave each way.
Halving the thumbnail's width and height, each by itself, reaches every larger or stretched board.
Correlation ignores brightness and contrast, and nothing beyond the corners takes part.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlepilot.games.sigmar.read import panel
from puzzlepilot.geometry import Axes, Box
from puzzlepilot.vision.picture import Floats, Picture, Pixels

_WIDTHS = 11 * 2 ** (np.arange(16) // 4 / 4)
_HEIGHTS = 9.6 * 2 ** (np.arange(16) % 4 / 4)
"""The sizes, in thumbnail pixels."""
_REACH = 9
"""From the middle of the largest size to its edge."""
_MARGIN = 6
"""Black thumbnail pixels put around the picture, in place of corners that a crop has cut off."""
_LEAST_LIKENESS = 0.62
"""Real boards score 0.72 and more, even when partly covered."""
_MOST_STRETCH = 3.5
_GLOW = 1.1, 0.9, -1.65, 20
"""Red, green, blue and an offset: a brightness by which beige outshines even white."""
_CORE = 7
"""The side of a square that fits inside the smallest size."""


def likely_places(picture: Picture) -> Iterator[Axes]:
    """Best first. The middle is good to about a cell, and the steps to about a sixth."""
    unit = min(max(min(picture.width, picture.height) // 34, 12), 32)
    columns, rows = picture.width // unit, picture.height // unit
    if min(columns, rows) < _CORE:
        return
    thumbnail = points(picture, Box(0, 0, columns * unit, rows * unit), 3 * columns, 3 * rows)
    thumbnail = thumbnail.reduce(3)
    cores = _beige_cores(thumbnail)
    if not cores.any():
        return
    ys, xs = (indices.tolist() for indices in np.nonzero(cores))
    beige = Box(min(xs), min(ys), max(xs) + 1, max(ys) + 1)
    # The margin keeps the board's dark corners, and its rim even where that is covered.
    region = beige.grown(_CORE).whole_pixels(thumbnail.size)
    taken: list[Axes] = []
    for _, axes in sorted(_hexagons(thumbnail.convert("L", _GLOW), region, unit), reverse=True):
        middle = Box.around(axes.origin, 4 * axes.across[0], 4 * axes.down[1]).scaled(1 / unit)
        left, top, right, bottom = middle.whole_pixels(thumbnail.size)
        if cores[top:bottom, left:right].any() and not any(_alike(axes, other) for other in taken):
            taken.append(axes)
            yield axes


def points(picture: Picture, box: Box, width: int, height: int) -> Image.Image:
    """The pixels under an even grid of points in the box. Past the edge all is black.

    Unlike a true resampling, this costs the same however large the box is.
    """
    return picture.image.transform((width, height), Image.Transform.EXTENT, box)


def _beige_cores(thumbnail: Image.Image) -> NDArray[np.bool_]:
    """The middles of squares that are mostly beige. In a grey picture, any square could be."""
    red, green, blue = np.asarray(thumbnail, np.float32).transpose(2, 0, 1)
    if abs(red - blue).max() < 3:
        return np.ones(red.shape, bool)
    # The board's red is 1.1 times its green, and its blue 0.8 times.
    beige = (blue < 0.95 * green) & (1.02 * green < red) & (red < 1.6 * green) & (green > 40)
    down, across = (
        (abs(np.arange(side)[:, None] - range(side)) <= _CORE // 2).astype(np.float32)
        for side in beige.shape
    )
    cores: NDArray[np.bool_] = down @ beige @ across > 0.55 * _CORE**2
    return cores


def _hexagons(
    glow: Image.Image, region: tuple[int, int, int, int], unit: int
) -> Iterator[tuple[float, Axes]]:
    """Places in one region of the thumbnail, whose pixels are `unit` wide, with their likeness."""
    area = Box(*region)
    columns, rows = area.width, area.height
    for wide in range(int(columns / _CORE).bit_length()):
        for high in range(max(0, wide - 1), min(wide + 2, int(rows / _CORE).bit_length())):
            size = round(columns / 2**wide), round(rows / 2**high)
            level = np.asarray(glow.resize(size, Image.Resampling.BOX, region))
            yield from _peaks(level, area.scaled(unit))


def _peaks(level: Pixels, area: Box) -> list[tuple[float, Axes]]:
    """The two best places in one thumbnail, which shows this area of the picture."""
    unit_x, unit_y = area.width / level.shape[1], area.height / level.shape[0]
    padded = np.zeros([side + 2 * _MARGIN for side in level.shape], np.float32)
    padded[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = level
    rows, columns = (side - 2 * _REACH for side in padded.shape)
    if rows < 1 or columns < 1:
        return []
    shapes, boxes = _shapes()
    squares = boxes @ _folded(padded**2)
    levels = _folded(padded)
    # The 25 mutes shapes of only a few grey levels.
    likeness = shapes @ levels / np.sqrt(squares - (boxes @ levels) ** 2 + 25)
    likeness = likeness.reshape(-1, rows, columns)
    stretch = _WIDTHS * unit_x / (_HEIGHTS * unit_y) * panel.ROW_STEP / panel.PITCH
    likeness[np.maximum(stretch, 1 / stretch) > _MOST_STRETCH] = 0
    peaks = []
    for _ in range(2):
        size, row, column = map(int, np.unravel_index(likeness.argmax(), likeness.shape))
        if likeness[size, row, column] < _LEAST_LIKENESS:
            break
        x, y = (place + _REACH - _MARGIN + 0.5 for place in (column, row))
        pitch = float(_WIDTHS[size] * unit_x / 2 / panel.FRAME[0])
        row_step = float(_HEIGHTS[size] * unit_y / 2 / panel.FRAME[1])
        axes = panel.upright_axes((area.left + x * unit_x, area.top + y * unit_y), pitch, row_step)
        peaks.append((float(likeness[size, row, column]), axes))
        likeness[:, max(0, row - 3) : row + 4, max(0, column - 3) : column + 4] = 0
    return peaks


def _folded(image: Floats) -> Floats:
    """For each offset (y, x) from 0 to the reach, and each place: the sum of the four pixels at
    (+-y, +-x). The shapes are symmetric, so this saves three quarters of the work."""
    for axis in (-1, -2):
        shape = list(image.shape)
        shape[axis] -= 2 * _REACH
        strides = image.strides[axis], *image.strides
        shifted = np.ndarray((2 * _REACH + 1, *shape), image.dtype, image, strides=strides)
        image = np.add(shifted[_REACH:], shifted[_REACH::-1], order="C")
    return image.reshape((_REACH + 1) ** 2, -1)


@cache
def _shapes() -> tuple[Floats, Floats]:
    """Two sets of weights over the folded offsets, with a row for each size.

    The first give the covariance with a hexagon of unit variance, and the second the mean. Both
    cover the hexagon's bounding box and one more row above and below.
    """
    half_width, half_height = _WIDTHS[:, None] / 2, _HEIGHTS[:, None] / 2
    y, x = np.mgrid[: _REACH + 1, : _REACH + 1].reshape(2, -1)
    box = (half_width - x + 0.5).clip(0, 1) * (half_height - y + 1.5).clip(0, 1)
    box /= (1 + (x == 0)) * (1 + (y == 0))  # Folding counts the middle lines twice.
    box /= box.sum(1, keepdims=True)
    hexagon = ((half_width * (1 - y / half_height / 2) - x) * 0.7 + 0.5).clip(0, 1)
    hexagon *= (half_height - y + 0.5).clip(0, 1)
    hexagon -= (hexagon * box).sum(1, keepdims=True)
    hexagon *= box / np.sqrt((hexagon**2 * box).sum(1, keepdims=True))
    return hexagon.astype(np.float32) / 4, box.astype(np.float32) / 4


def _alike(one: Axes, other: Axes) -> bool:
    """Whether a search of the lattice from either would cover the other."""
    return all(
        abs(one.origin[axis] - other.origin[axis]) < step and 0.9 < step / other_step < 1.1
        for axis, step, other_step in (
            (0, one.across[0], other.across[0]),
            (1, one.down[1], other.down[1]),
        )
    )
