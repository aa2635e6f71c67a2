"""Reads numbers in a picture, in any font and colours. `read_number` is public; the rest is not."""

from __future__ import annotations

import re

import numpy as np

from puzzlepilot.geometry import Box
from puzzlepilot.vision.digits.recognise import respell
from puzzlepilot.vision.picture import Picture
from puzzlepilot.vision.regions import blobs

__all__ = ["read_number"]

_SURE = 0.85
"""The mean probability, over several cuts that agree, above which a number is believed."""
_ROWS = 48
"""A higher box is reduced to this many rows to find its ink."""
_FEWEST_PIXELS = 6
"""Lower digits cannot be told apart."""
_LEAST_CONTRAST = 24
"""Levels from the background to the ink. Less is shading, or JPEG's noise."""
_RIM = 0.12
"""Of the box's shorter side. A mark whose middle is this near an edge is a border."""
_SPANNING = 0.85
"""A straight line across this share of the box is a border, and so is a mark that wide and high."""
_LOWEST = 0.2
"""Of the box's height. Lower marks are specks or notes."""
_AS_HIGH = 0.75
"""A mark at least this share of another's height is of the same size."""


def read_number(picture: Picture, box: Box) -> int | None:
    """The whole number in a box, such as a Sudoku's cell or a score. None if empty or in doubt.

    The number may be printed or in seven segments, light or dark, and negative. It must be at
    least 8 pixels and a fifth of the box high, and lie across the box's middle row. The box may
    include the cell's borders and a smaller note in a corner, but no caption. A letter, an icon,
    a time, a fraction and rows of pencil marks all give None.

        for grid in find_grids(picture):
            numbers = {cell: read_number(picture, box) for cell, box in grid.layout.items()}
    """
    line = _ink(picture, Box(*Box(*box).whole_pixels(picture.image.size)))
    if line is None:
        return None
    texts = respell(picture, line)
    readings = {text.characters.strip() for text in texts}
    if len(readings) > 1 or not re.fullmatch(r"-?\d+", digits := readings.pop()):
        return None
    return int(digits) if np.mean([min(text.chances) for text in texts]) > _SURE else None


def _ink(picture: Picture, box: Box) -> Box | None:
    """The one line of marks in a box, without its borders."""
    if box.height < _FEWEST_PIXELS or box.width < _FEWEST_PIXELS / 2:
        return None
    scale = max(1, box.height / _ROWS)
    width, height = max(1, round(box.width / scale)), round(box.height / scale)
    pixels = picture.resample(box, width, height).astype(np.int16)
    rim = _RIM * min(width, height)
    inner = np.s_[round(rim) : height - round(rim), round(rim) : width - round(rim)]
    levels = np.abs(pixels - np.median(pixels[inner], axis=(0, 1))).max(axis=2)
    # The contrast is taken from the middle, because a border may be stronger than the digits.
    contrast = levels[2 * height // 5 : 3 * height // 5 + 1, inner[1]].max()
    if contrast < _LEAST_CONTRAST:
        return None
    ink = levels > contrast / 2
    # Straight borders are erased first, so that a digit which touches one is not lost with it.
    ink &= (ink.mean(axis=0) < _SPANNING) & (ink.mean(axis=1, keepdims=True) < _SPANNING)
    marks = [
        mark
        for mark in map(Box._make, blobs(ink).tolist())
        if Box(0, 0, width, height).grown(-rim).contains(mark.centre)
        and min(mark.width / width, mark.height / height) < _SPANNING
    ]
    line = _middle_line(marks, height) if marks else None
    if not marks or (line and line.height > _SPANNING * height):
        return box  # The box fits so closely that digits at its ends were taken for borders.
    return line and line.scaled(scale).moved(box.left, box.top)


def _middle_line(marks: list[Box], height: int) -> Box | None:
    """The marks that stand in a row across the middle, unless there are other such rows."""
    marks = [mark for mark in marks if not any(_encloses(mark, other) for other in marks)]
    row = [mark for mark in marks if abs(mark.centre[1] - height / 2) < mark.height * _AS_HIGH]
    if not row:
        return None
    line = Box.enclosing(row)
    # The bars of a display lie just above and below its upright segments.
    reach = line.grown(line.height / 6)
    beside = [mark for mark in marks if reach.top <= mark.top and mark.bottom <= reach.bottom]
    line = Box.enclosing(beside)
    rivals = [mark for mark in marks if mark not in beside and mark.height > _AS_HIGH * line.height]
    return None if rivals or line.height < max(_LOWEST * height, _FEWEST_PIXELS) else line


def _encloses(ring: Box, mark: Box) -> bool:
    """Whether a mark is a frame or a circle around another, and not a zero around its dot."""
    inside = ring != mark and Box.enclosing([ring, mark]) == ring
    return inside and mark.height > ring.height / 3
