"""From a seed to a whole grid, where no lines part the cells: they are round, soft or textured.

Lay the rows of a grid on top of each other, and what repeats adds up while the rest fades. That
*fold* shows a pattern at every x inside the grid and none outside it, which gives the grid's left
and right ends. The cells are then set evenly between them. Rows are found likewise.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from puzzlepilot.vision.periods import Pyramid, Seed
from puzzlepilot.vision.picture import Floats, Pixels
from puzzlepilot.vision.rulings import Places

_PHASES = 12
"""Rows of a fold."""
_TRIALS = np.linspace(-1, 1, 41)
_HARMONICS = np.arange(1, 5)
_LEAST_LIKENESS = 0.55


class _Span(NamedTuple):
    start: int
    end: int
    pitch: float

    @property
    def count(self) -> int:
        """Of cells. A pattern ends short of its cell's edge more often than beyond it."""
        return int((self.end - self.start) / self.pitch + 0.6)

    @property
    def lines(self) -> Places:
        middle = (self.start + self.end) / 2
        return middle + self.pitch * (np.arange(self.count + 1.0) - self.count / 2)


def spread(pyramid: Pyramid, seed: Seed, least: int) -> tuple[Places, Places] | None:
    """The lines of the grid that holds the seed, if it has `least` cells or more each way."""
    factor = pyramid.factor_for(seed)
    grey = np.asarray(pyramid.images[factor])
    x, y, reach, across, down = (size / factor for size in seed)
    reach = max(reach, 2.5 * across)
    columns = _Span(max(0, int(x - reach)), min(grey.shape[1], int(x + reach)), across)
    rows = _Span(max(0, int(y - reach)), min(grey.shape[0], int(y + reach)), down)
    for slack in (0.06, 0.03, 0.01):
        rows = _tuned(grey, rows, columns, slack)
        columns = _tuned(grey.T, columns, rows, slack)
        if not (wider := _extent(grey, rows, columns)):
            return None
        if not (taller := _extent(grey.T, _tuned(grey.T, wider, rows, slack), rows)):
            return None
        columns, rows = wider, taller
    square = 0.7 < columns.pitch / rows.pitch < 1.4
    if not square or min(rows.count, columns.count) < max(least, 5):
        return None
    return columns.lines * factor, rows.lines * factor


def _edges(grey: Pixels) -> Floats:
    """How much each row differs from the one two above it. Bold steps count for little more."""
    steps = np.abs(np.subtract(grey[2:], grey[:-2], dtype=np.float32))
    result: Floats = steps / (steps + 12)
    return result


def _tuned(grey: Pixels, rows: _Span, columns: _Span, slack: float) -> _Span:
    """The rows with their pitch measured anew, over their whole height."""
    profile = _edges(grey[rows.start : rows.end, columns.start : columns.end]).mean(axis=1)
    profile = (profile - profile.mean()) * np.hanning(len(profile)) ** 0.5
    pitches = rows.pitch * (1 + slack * _TRIALS)
    size = 16384
    power = np.abs(np.fft.rfft(profile, size)) ** 2
    fits = np.interp(size * _HARMONICS / pitches[:, None], np.arange(len(power)), power, right=0)
    return rows._replace(pitch=float(pitches[fits.sum(axis=1).argmax()]))


def _extent(grey: Pixels, rows: _Span, columns: _Span) -> _Span | None:
    """The stretch of x, through the given columns, in which the fold of the rows repeats."""
    edges = _edges(grey[rows.start : rows.end])
    phases = (np.arange(len(edges)) / rows.pitch - np.arange(_PHASES)[:, None] / _PHASES) % 1
    weights = np.maximum(np.abs(phases - 0.5) - 0.5 + 1.5 / _PHASES, 0).astype(np.float32)
    fold = (weights / (weights.sum(axis=1, keepdims=True) + 1e-6)) @ edges
    fold -= fold.mean(axis=0)

    step = round(columns.pitch)
    energy = (fold**2).sum(axis=0)
    shared = (fold[:, step:] * fold[:, :-step]).sum(axis=0)
    floor = 0.05 * float(np.median(energy[columns.start : columns.end])) + 1e-3
    alike = 2 * shared / (energy[step:] + energy[:-step] + floor) > _LEAST_LIKENESS
    places = np.flatnonzero(np.pad(alike, (step, 0)) | np.pad(alike, (0, step)))
    runs = np.split(places, np.flatnonzero(np.diff(places) > 0.55 * step) + 1)
    run = max(runs, key=lambda run: int(((run >= columns.start) & (run < columns.end)).sum()))
    # Stray places at either end are chance: a cell's pattern is several pixels wide.
    solid = run[:-2][run[2:] - run[:-2] == 2]
    if len(solid) < 1.5 * step:
        return None
    return _Span(int(solid[0]), int(solid[-1]) + 3, columns.pitch)
