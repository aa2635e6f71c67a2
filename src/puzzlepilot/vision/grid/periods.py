"""Places where a picture repeats both across and down: the seeds of `vision.grid`.

The picture is cut into overlapping windows at several scales. In each window the upright edges
are summed into one profile and the level edges into another. A grid makes both repeat.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from puzzlepilot.vision.picture import Floats, Picture, Pixels

# All four are in the pixels of one scale. Each scale is half the last, so their ranges overlap.
_WINDOW = 96
_STEP = _WINDOW // 2
_RUN = 4
"""Pixels averaged along an edge before it is measured, which quiets noise and text."""
_PITCHES = np.geomspace(4, 28, 120)
"""Those under `LEAST_PITCH` are tried only so that their multiples are not taken for a pitch."""

LEAST_PITCH = 8.5
"""Just above the 8 pixels of JPEG's own blocks."""
_LEAST_LIKENESS = 0.3
_MOST_STRETCH = 1.4
_SPECTRUM = 160


class Seed(NamedTuple):
    """A window's middle, half its side, and the pitches in it, in the picture's pixels."""

    x: float
    y: float
    reach: float
    across: float
    down: float


class Pyramid:
    """A picture's brightness at full size, a half, a quarter and so on."""

    def __init__(self, picture: Picture) -> None:
        self.images = {1: Image.fromarray(picture.grey)}
        factor = 1
        while min(self.images[factor].size) >= _WINDOW and factor < 16:
            self.images[factor * 2] = self.images[factor].reduce(2)
            factor *= 2

    def factor_for(self, seed: Seed) -> int:
        """The coarsest scale that still shows the seed's cells well."""
        fine = [factor for factor in self.images if min(seed.across, seed.down) / factor >= 17]
        return max(fine, default=1)


def edge_strength(steps: Floats) -> Floats:
    """Steps in brightness, from 0 to 1. A faint line counts nearly as much as a bold one."""
    size = np.abs(steps)
    size *= size
    size /= size + 25
    return size


def find_seeds(pyramid: Pyramid) -> list[Seed]:
    """Every window that repeats, the most regular first."""
    found: list[tuple[float, Seed]] = []
    for factor, image in pyramid.images.items():
        if min(image.size) < 3 * LEAST_PITCH:
            continue
        upright, level = _profiles(image)
        likeness_x, across = _best_pitch(upright)
        likeness_y, down = (part.T for part in _best_pitch(level))
        stretch = np.maximum(across / down, down / across)
        score = np.minimum(likeness_x, likeness_y) / stretch
        wanted = (score > _LEAST_LIKENESS) & (stretch < _MOST_STRETCH)
        for row, column in np.argwhere(wanted & (np.minimum(across, down) > LEAST_PITCH)).tolist():
            x = (column * _STEP + min(column * _STEP + _WINDOW, image.width)) / 2
            y = (row * _STEP + min(row * _STEP + _WINDOW, image.height)) / 2
            sizes = x, y, _STEP, across[row, column], down[row, column]
            found.append((score[row, column], Seed(*(float(size * factor) for size in sizes))))
    return [seed for _, seed in sorted(found, reverse=True)]


def _profiles(image: Image.Image) -> tuple[Floats, Floats]:
    """The two profiles of each window; the second array has its rows and columns swapped."""
    rows, columns = (max(2, -(-side // _STEP)) for side in (image.height, image.width))
    upright = np.asarray(image.reduce((1, _RUN)))
    level = np.asarray(image.reduce((_RUN, 1)).transpose(Image.Transpose.TRANSPOSE))
    return _windows(upright, rows, columns), _windows(level, columns, rows)


def _windows(grey: Pixels, rows: int, columns: int) -> Floats:
    steps = np.zeros((rows * _STEP // _RUN, columns * _STEP), np.float32)
    inside = steps[: len(grey), 1 : grey.shape[1]]
    np.subtract(grey[:, 1:], grey[:, :-1], out=inside, dtype=np.float32)
    bands = edge_strength(steps).reshape(rows, _STEP // _RUN, -1).sum(axis=1)
    return sliding_window_view(bands[1:] + bands[:-1], _WINDOW, axis=1)[:, ::_STEP]


def _best_pitch(profiles: Floats) -> tuple[Floats, Floats]:
    """How like itself each profile is when moved by multiples of its best pitch, and that pitch."""
    waves, band, combs = _tables()
    flat = profiles.reshape(-1, _WINDOW)
    parts = (flat - flat.mean(axis=1, keepdims=True)) @ waves
    parts *= parts
    power = parts[:, : len(band)] + parts[:, len(band) :]
    likeness = (power @ combs) / (power @ band + 300)[:, None]
    # Twice the true pitch fits as well as the pitch itself, so the shorter is favoured.
    best = (likeness * (_PITCHES**-0.3).astype(np.float32)).argmax(axis=1)
    shape = profiles.shape[:2]
    return likeness[np.arange(len(best)), best].reshape(shape), _PITCHES[best].reshape(shape)


@cache
def _tables() -> tuple[Floats, Floats, Floats]:
    """A Fourier transform, the weight of each frequency, and from power to likeness by pitch."""
    frequencies = np.arange(3, _SPECTRUM * 3 // 8) / _SPECTRUM
    angles = 2 * np.pi * np.arange(_WINDOW)[:, None] * frequencies
    band = np.cos(np.pi * frequencies) ** 2 * np.minimum(1, frequencies * 28) ** 4
    lags = _PITCHES[:, None] * np.arange(1, 7)
    shares = (lags < 50) / (lags < 50).sum(axis=1, keepdims=True) / (1 - lags.clip(0, 50) / 120)
    turns = (2 * np.pi * frequencies[:, None, None] * lags).astype(np.float32)
    combs = (np.cos(turns) * shares).sum(axis=2) * band[:, None]
    waves = np.hstack([np.cos(angles), np.sin(angles)])
    return waves.astype(np.float32), band.astype(np.float32), combs.astype(np.float32)
