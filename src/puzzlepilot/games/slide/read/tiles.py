"""What one square looks like: its *tile*, the network's view of it, and its colour.

A tile is a small picture of a square with enough around it to show its antennas.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from puzzlepilot.games.slide.rules import SIDES
from puzzlepilot.geometry import Box
from puzzlepilot.vision.network import Network, softmax
from puzzlepilot.vision.picture import Floats, Picture, Pixels

TILE = 40
SPAN = 1.75
"""A tile's width in squares. The square lies between its pixels 8.6 and 31.4."""

_PORTALS = tuple(f"portal-{side}" for side in SIDES)
MARKS = ("nothing", "blank", "dot", "player", "goal", "key", "lock", "other", *_PORTALS)
"""What may be inside a square. `nothing` is no square at all, and `other` an unfamiliar symbol."""
ALIKE = 2.2
"""The distance in `likeness` within which two squares look the same."""
WEIGHTS = Path(__file__).with_name("squares.npy")

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_FROM_MIDDLE = np.maximum.outer(*[np.abs(np.arange(TILE) + 0.5 - TILE / 2)] * 2) * SPAN / TILE
"""Each pixel's distance from the middle along the farther axis, in squares."""
_OUTSIDE = np.flatnonzero(_FROM_MIDDLE > 0.6)[::5]
_FRAME = (_FROM_MIDDLE > 0.38) & (_FROM_MIDDLE < 0.55)
_INSIDE = _FROM_MIDDLE < 0.33
_FAINTEST = 6
"""Grey levels. A weaker frame is not stretched to full contrast, or noise would look like one."""


def cut(picture: Picture, boxes: Sequence[Box], span: float = SPAN, size: int = TILE) -> Pixels:
    """The tiles of these squares. Past the picture's edge its last pixels are repeated."""
    tiles = np.empty((len(boxes), size, size, 3), np.uint8)
    for tile, box in zip(tiles, boxes, strict=True):
        view, image = Box.around(box.centre, span * box.width, span * box.height), picture.image
        if min(view.left, view.top, picture.width - view.right, picture.height - view.bottom) < 0:
            left, top = math.floor(view.left), math.floor(view.top)
            xs = np.arange(left, math.ceil(view.right)).clip(0, picture.width - 1)
            ys = np.arange(top, math.ceil(view.bottom)).clip(0, picture.height - 1)
            part = np.asarray(image.crop((xs[0], ys[0], xs[-1] + 1, ys[-1] + 1)))
            image = Image.fromarray(part.take(ys - ys[0], 0).take(xs - xs[0], 1))
            view = view.moved(-left, -top)
        tile[:] = np.asarray(image.resize((size, size), Image.Resampling.HAMMING, view))
    return tiles


def grounds(tiles: Pixels) -> Floats:
    """The colour that surrounds each square."""
    outside = np.sort(tiles.reshape(len(tiles), TILE * TILE, 3)[:, _OUTSIDE], 1, kind="stable")
    return outside[:, len(_OUTSIDE) // 2].astype(np.float32)


def _off_ground(tiles: Pixels) -> Floats:
    return tiles - grounds(tiles)[:, None, None]


def _ink(offsets: Floats) -> tuple[Floats, Floats]:
    """How far each pixel is from the ground, and how much lighter. JPEG keeps the latter sharp."""
    lighter = offsets @ _LUMA
    ink = np.sqrt(0.6 * lighter**2 + offsets**2 @ np.full(3, 0.4 / 3, np.float32))
    return ink, lighter


def _frame_strength(ink: Floats) -> Floats:
    rows, columns = ink[:, :, 14:26].mean(2), ink[:, 14:26].mean(1)
    sides = [
        lines[:, band].max(1) for lines in (rows, columns) for band in (np.s_[7:13], np.s_[27:33])
    ]
    strength: Floats = np.mean(sides, 0)
    return strength


def contrast(tiles: Pixels) -> Floats:
    """How far each frame stands out from the ground, in grey levels."""
    return _frame_strength(_ink(_off_ground(tiles))[0])


def features(tiles: Pixels) -> Floats:
    """Two channels that are the same in any theme: ink, and lightness with the frame positive."""
    ink, lighter = _ink(_off_ground(tiles))
    lighter *= np.where(lighter[:, _FRAME].sum(1) < 0, -1, 1).astype(np.float32)[:, None, None]
    unit = np.maximum(_frame_strength(ink), _FAINTEST)[:, None, None, None]
    # A hairline frame leaves a solid symbol many times stronger, so large values are squeezed.
    squeezed: Floats = np.arcsinh(np.stack([ink, lighter], -1) * (1.5 / unit))
    return squeezed


def classify(tiles: Pixels) -> tuple[Floats, Floats]:
    """For each tile the probability of each of `MARKS`, and of an antenna on each of `SIDES`."""
    scores = Network.load(WEIGHTS)(features(tiles))
    return softmax(scores[:, : len(MARKS)]), 0.5 + 0.5 * np.tanh(scores[:, len(MARKS) :] / 2)


def hues(tiles: Pixels) -> Floats:
    """The colour of each symbol and of each frame, as unit vectors away from the ground.

    Thin strokes, smoothing and JPEG all mix a colour with the ground, which keeps its direction.
    """
    offsets = _off_ground(tiles)
    inside = offsets[:, _INSIDE]
    boldest = np.argsort(-_ink(inside)[0], 1)[:, : inside.shape[1] // 5, None]
    symbol = np.take_along_axis(inside, boldest, 1).mean(1)
    both = np.stack([symbol, offsets[:, _FRAME].mean(1)], 1)
    directions: Floats = both / np.maximum(np.linalg.norm(both, axis=2, keepdims=True), 1e-6)
    return directions


def inner_colours(tiles: Pixels) -> Floats:
    """The mean colour inside each square."""
    colours: Floats = tiles[:, _INSIDE].mean(1, dtype=np.float32)
    return colours


def likeness(tiles: Pixels) -> Floats:
    """Vectors that are near each other for squares that look the same, for what is taught."""
    offsets = _off_ground(tiles)
    unit = np.maximum(_frame_strength(_ink(offsets)[0]), _FAINTEST)[:, None, None, None]
    near = np.arcsinh(offsets[:, 5:35, 5:35] / unit)
    # Overlapping sums forgive a shift of part of a pixel.
    rows = near[:, :-2:2] + near[:, 1:-1:2] + near[:, 2::2]
    coarse = (rows[:, :, :-2:2] + rows[:, :, 1:-1:2] + rows[:, :, 2::2]) / 9
    return np.hstack([coarse.reshape(len(tiles), -1), inner_colours(tiles) / 50])
