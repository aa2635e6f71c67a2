"""The *seeds* of the grid search: places where a picture repeats both across and down.

The picture is cut into overlapping windows at several scales. In each window the vertical edges
are summed into one profile and the horizontal edges into another. A grid makes both repeat, which
shows in their autocorrelation at multiples of its *pitch*, the distance from cell to cell.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from puzzlepilot.vision.picture import Floats, Picture, Pixels

# Lengths are in the pixels of one scale. Each scale is half the size of the last.
_WINDOW = 96
"""It holds three cells of the largest pitch. A larger one would not fit inside a small board."""
_STRIDE = _WINDOW // 2
_EDGE_SMOOTHING = 4
"""Pixels averaged along an edge before it is measured, which weakens noise and text."""
_HALF_EDGE_STEP = 5
"""The step in brightness, in levels of 255, that has an edge strength of a half. It is low so that
a faint chequerboard counts, and above the level or two of compression noise."""

MIN_PITCH = 8.5
"""Just above the 8 pixels of JPEG's own blocks, which would be found as a grid."""
_PITCHES = np.geomspace(4, 28, 120)
"""Under 2% apart, and over more than an octave, so that the scales overlap. Those under `MIN_PITCH`
are tried only so that their multiples are not taken for a pitch."""
_MAX_REDUCTION = 16
"""The coarsest scale. With the largest pitch, it reaches cells of over 400 pixels."""
_MIN_WORKING_PITCH = 17
"""A grid is traced at the coarsest scale that leaves its cells this wide: coarser is faster, but
blurs the lines into the marks beside them."""

_MIN_SCORE = 0.3
"""A seed's autocorrelation on its weaker axis, divided by its stretch; 1 is perfect. It is low
because marks and covered cells break the pattern, and a false seed costs only time."""
_MAX_STRETCH = 1.4
"""Of one pitch against the other. Cells are about square, and the letters of a text are not."""
_POWER_FLOOR = 300
"""Added to a profile's power before dividing by it, so that an almost flat window scores low."""
_SHORT_PITCH_BIAS = 0.3
"""Twice the true pitch fits as well as the pitch itself. Scores are divided by the pitch to this
power, so the double wins only if it fits 23% better."""

# The autocorrelation, which is computed from the power spectrum.
_MAX_LAG, _MAX_MULTIPLES = 50, 6
"""Multiples of a pitch count up to about half a window; beyond that too little of it overlaps."""
_ZERO_OVERLAP_LAG = 120
"""Longer lags overlap less, and are scaled up as if the overlap ended here. That is past the
window's true end, so the correction is partial."""
_SPECTRUM_SIZE = 160
"""At least a window and the longest lag, so that the correlation does not wrap around."""
_BINS = np.arange(3, _SPECTRUM_SIZE * 3 // 8)
"""The frequencies that are computed. The band-pass filter leaves little of those outside."""


class Seed(NamedTuple):
    """A window in which the picture repeats. All lengths are in the picture's pixels."""

    x: float
    y: float
    reach: float
    """Half the side of the window, whose middle is (x, y)."""
    across: float
    """The horizontal pitch."""
    down: float
    """The vertical pitch."""


class Pyramid:
    """A picture's brightness at full size, a half, a quarter and so on."""

    def __init__(self, picture: Picture) -> None:
        self.images = {1: Image.fromarray(picture.grey)}
        """By the factor of reduction."""
        factor = 1
        while min(self.images[factor].size) >= _WINDOW and factor < _MAX_REDUCTION:
            self.images[factor * 2] = self.images[factor].reduce(2)
            factor *= 2

    def factor_for(self, seed: Seed) -> int:
        """The largest reduction that still shows the seed's cells well."""
        pitch = min(seed.across, seed.down)
        fine_enough = [factor for factor in self.images if pitch / factor >= _MIN_WORKING_PITCH]
        return max(fine_enough, default=1)


def edge_strength(steps: Floats) -> Floats:
    """Steps in brightness as strengths from 0 to 1, so that a faint line nearly equals a bold."""
    strength = np.abs(steps)
    strength *= strength
    strength /= strength + _HALF_EDGE_STEP**2
    return strength


def find_seeds(pyramid: Pyramid) -> list[Seed]:
    """Every window that repeats, the most regular first."""
    found: list[tuple[float, Seed]] = []
    for factor, image in pyramid.images.items():
        if min(image.size) < 3 * MIN_PITCH:  # No room for the smallest grid.
            continue
        vertical, horizontal = _edge_profiles(image)
        correlation_x, across = _best_pitch(vertical)
        correlation_y, down = (part.T for part in _best_pitch(horizontal))
        stretch = np.maximum(across / down, down / across)
        score = np.minimum(correlation_x, correlation_y) / stretch
        wanted = (score > _MIN_SCORE) & (stretch < _MAX_STRETCH)
        for row, column in np.argwhere(wanted & (np.minimum(across, down) > MIN_PITCH)).tolist():
            x = (column * _STRIDE + min(column * _STRIDE + _WINDOW, image.width)) / 2
            y = (row * _STRIDE + min(row * _STRIDE + _WINDOW, image.height)) / 2
            sizes = x, y, _WINDOW / 2, across[row, column], down[row, column]
            found.append((score[row, column], Seed(*(float(size * factor) for size in sizes))))
    return [seed for _, seed in sorted(found, reverse=True)]


def _edge_profiles(image: Image.Image) -> tuple[Floats, Floats]:
    """Each window's profile of vertical edges, by row and column of windows.

    Then the same for horizontal edges, by column and row.
    """
    rows, columns = (max(2, -(-side // _STRIDE)) for side in (image.height, image.width))
    upright = np.asarray(image.reduce((1, _EDGE_SMOOTHING)))
    transposed = np.asarray(image.reduce((_EDGE_SMOOTHING, 1)).transpose(Image.Transpose.TRANSPOSE))
    return _vertical_profiles(upright, rows, columns), _vertical_profiles(transposed, columns, rows)


def _vertical_profiles(grey: Pixels, rows: int, columns: int) -> Floats:
    """For each window, the summed strength of vertical edges at each x.

    `grey` is already reduced in height, and `rows` and `columns` count strides.
    """
    steps = np.zeros((rows * _STRIDE // _EDGE_SMOOTHING, columns * _STRIDE), np.float32)
    inside = steps[: len(grey), 1 : grey.shape[1]]
    np.subtract(grey[:, 1:], grey[:, :-1], out=inside, dtype=np.float32)
    bands = edge_strength(steps).reshape(rows, _STRIDE // _EDGE_SMOOTHING, -1).sum(axis=1)
    return sliding_window_view(bands[1:] + bands[:-1], _WINDOW, axis=1)[:, ::_STRIDE]


def _best_pitch(profiles: Floats) -> tuple[Floats, Floats]:
    """Each profile's mean autocorrelation at the multiples of its best pitch, and that pitch."""
    fourier, band_pass, combs = _autocorrelation_tables()
    flat = profiles.reshape(-1, _WINDOW)
    parts = (flat - flat.mean(axis=1, keepdims=True)) @ fourier
    parts *= parts
    power = parts[:, : len(band_pass)] + parts[:, len(band_pass) :]
    correlation = (power @ combs) / (power @ band_pass + _POWER_FLOOR)[:, None]
    best = (correlation * (_PITCHES**-_SHORT_PITCH_BIAS).astype(np.float32)).argmax(axis=1)
    shape = profiles.shape[:2]
    return correlation[np.arange(len(best)), best].reshape(shape), _PITCHES[best].reshape(shape)


@cache
def _autocorrelation_tables() -> tuple[Floats, Floats, Floats]:
    """Three tables that turn the autocorrelation into matrix products.

    They are the Fourier transform, cosines then sines; the weight of each frequency; and the matrix
    from a power spectrum to the mean autocorrelation at the multiples of each pitch.
    """
    frequencies = _BINS / _SPECTRUM_SIZE
    angles = 2 * np.pi * np.arange(_WINDOW)[:, None] * frequencies
    # This damps noise from pixel to pixel, and shading that is slower than the largest pitch.
    band_pass = np.cos(np.pi * frequencies) ** 2 * np.minimum(1, frequencies * _PITCHES[-1]) ** 4
    lags = _PITCHES[:, None] * np.arange(1, _MAX_MULTIPLES + 1)
    used = lags < _MAX_LAG
    overlap = 1 - lags.clip(0, _MAX_LAG) / _ZERO_OVERLAP_LAG
    weights = used / used.sum(axis=1, keepdims=True) / overlap
    phases = (2 * np.pi * frequencies[:, None, None] * lags).astype(np.float32)
    combs = (np.cos(phases) * weights).sum(axis=2) * band_pass[:, None]
    fourier = np.hstack([np.cos(angles), np.sin(angles)])
    return fourier.astype(np.float32), band_pass.astype(np.float32), combs.astype(np.float32)
