"""Where a board may be: the places in a picture that look most like its outline.

From afar the board is a light hexagon between four dark corners. A thumbnail is correlated with
that shape in sixteen *sizes*, four widths by four heights, which together span an octave each way.
Halving the thumbnail's width and height, each by itself, reaches every larger or stretched board.
Correlation ignores brightness and contrast, and nothing beyond the corners takes part.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np
from PIL import Image

from puzzlepilot.games.sigmar import panel
from puzzlepilot.geometry import Axes, Box
from puzzlepilot.vision.picture import Floats, Picture, Pixels

_WIDTHS = 11 * 2 ** (np.arange(16) // 4 / 4)
_HEIGHTS = 9.6 * 2 ** (np.arange(16) % 4 / 4)
"""The sizes, in thumbnail pixels."""
_REACH = 9
"""From the middle of the largest size to its edge."""
_MARGIN = 6
"""Black thumbnail pixels put around the picture, in place of corners that a crop has cut off."""
_LEAST_LIKENESS = 0.45
_MOST_STRETCH = 2.4


def likely_places(picture: Picture) -> Iterator[Axes]:
    """Best first. The middle is good to about a cell, and the steps to about a sixth."""
    unit = min(max(min(picture.width, picture.height) / 34, 12), 32)
    columns, rows = round(picture.width / unit), round(picture.height / unit)
    if min(columns, rows) < 7:
        return
    thumbnail = glance(picture, Box(0, 0, picture.width, picture.height), columns, rows, 4)
    found = []
    for wide in range(int(columns / 7).bit_length()):
        for high in range(max(0, wide - 1), min(wide + 2, int(rows / 7).bit_length())):
            size = round(columns / 2**wide), round(rows / 2**high)
            level = np.asarray(thumbnail.resize(size, Image.Resampling.BOX))
            found += _peaks(level, picture.width / size[0], picture.height / size[1])
    taken: list[Axes] = []
    for _, axes in sorted(found, reverse=True):
        if not any(_alike(axes, other) for other in taken):
            taken.append(axes)
            yield axes


def glance(picture: Picture, box: Box, width: int, height: int, samples: int) -> Image.Image:
    """The box in grey, each pixel the mean of `samples` squared points. Past the edge all is black.

    Unlike a true resampling, this costs the same however large the box is.
    """
    size = width * samples, height * samples
    points = picture.image.transform(size, Image.Transform.EXTENT, box)
    return points.convert("L").reduce(samples)


def _peaks(level: Pixels, unit_x: float, unit_y: float) -> list[tuple[float, Axes]]:
    """The two best places in one thumbnail, whose pixels are `unit_x` by `unit_y`."""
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
    # A board that was cut out on white is darker than its corners. That is rare, so it ranks lower.
    likeness = np.maximum(likeness, -0.8 * likeness).reshape(-1, rows, columns)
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
        axes = panel.upright_axes((x * unit_x, y * unit_y), pitch, row_step)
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
