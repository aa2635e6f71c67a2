"""From a seed to a whole grid, where no lines part the cells: they are round, soft or textured.

Lay the rows of a grid on top of each other, and what repeats adds up while the rest fades. That
*fold* shows a pattern at every x inside the grid and none outside it, which gives the grid's left
and right ends. The cells are then set evenly between them. Rows are found likewise.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from puzzlepilot.geometry import Box
from puzzlepilot.vision.grid.gridlines import Places
from puzzlepilot.vision.grid.periods import Pyramid, Seed
from puzzlepilot.vision.picture import Floats, Picture, Pixels

_SPECTRUM = 8192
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
    def cells(self) -> int:
        """A pattern ends short of its cell's edge more often than beyond it."""
        return int((self.end - self.start) / self.pitch + 0.6)

    @property
    def lines(self) -> Places:
        middle = (self.start + self.end) / 2
        return middle + self.pitch * (np.arange(self.cells + 1.0) - self.cells / 2)


def spread(pyramid: Pyramid, seed: Seed, least: int) -> tuple[Places, Places] | None:
    """The lines of the grid that holds the seed, if it has `least` cells or more each way."""
    # A disc half as wide as its cell has edges at half the pitch.
    return _spread(pyramid, seed, least) or _spread(pyramid, _slowed(seed, 2), least)


def lattice(
    picture: Picture, box: Box, pitch: tuple[float, float], slack: float
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The lines across a box that put its marks in the middles of cells of about this pitch."""
    left, top, right, bottom = box.whole_pixels(picture.image.size)
    grey = picture.grey[top:bottom, left:right]
    xs, ys = _between_marks(grey, pitch[0], slack), _between_marks(grey.T, pitch[1], slack)
    return tuple((xs + left).tolist()), tuple((ys + top).tolist())


def _between_marks(grey: Pixels, pitch: float, slack: float) -> Places:
    """A cell's level edges are densest at its middle, and there are none between two cells."""
    profile, pitches = _edges(grey).mean(axis=0), pitch * (1 + slack * _TRIALS)
    turns = 2j * np.pi * (np.arange(len(profile)) + 0.5) / pitches[:, None]
    # Every line of cells counts alike, however few marks it has.
    nearby = np.convolve(profile, np.full(round(pitch), 1 / round(pitch)))
    nearby = nearby[round(pitch) // 2 :][: len(profile)]
    waves = np.exp(turns) @ ((profile - nearby) / (nearby + 0.2 * profile.mean() + 1e-6))
    best = np.abs(waves).argmax()
    first = (np.angle(waves[best]) / (2 * np.pi) + 1) % 1 - 0.5
    lines: Places = pitches[best] * np.arange(first, len(profile) / pitches[best] + 0.5)
    return lines


def _slowed(seed: Seed, times: int) -> Seed:
    return seed._replace(across=times * seed.across, down=times * seed.down)


def _spread(pyramid: Pyramid, seed: Seed, least: int) -> tuple[Places, Places] | None:
    factor = pyramid.factor_for(seed)
    grey = np.asarray(pyramid.images[factor])
    x, y, reach, across, down = (size / factor for size in seed)
    reach = max(reach, 3.2 * across)
    columns = _Span(max(0, int(x - reach)), min(grey.shape[1], int(x + reach)), across)
    rows = _Span(max(0, int(y - reach)), min(grey.shape[0], int(y + reach)), down)
    for slack in (0.06, 0.03, 0.01):
        if min(rows.cells, columns.cells) < 2:
            return None
        rows = _tuned(grey, rows, columns, slack)
        columns = _tuned(grey.T, columns, rows, slack)
        for times in (2, 3):
            if _slower(grey, rows, columns, times) and _slower(grey.T, columns, rows, times):
                return _spread(pyramid, _slowed(seed, times), least)
        if not (wider := _extent(grey, rows, columns)):
            return None
        if not (taller := _extent(grey.T, _tuned(grey.T, wider, rows, slack), rows)):
            return None
        columns, rows = wider, taller
    square = 0.7 < columns.pitch / rows.pitch < 1.4
    if not square or min(rows.cells, columns.cells) < max(least, 5):
        return None
    return columns.lines * factor, rows.lines * factor


def _edges(grey: Pixels) -> Floats:
    """How much each row differs from the one two above it. Bold steps count for little more."""
    steps = np.abs(np.subtract(grey[2:], grey[:-2], dtype=np.float32))
    result: Floats = steps / (steps + 12)
    return result


def _tuned(grey: Pixels, rows: _Span, columns: _Span, slack: float) -> _Span:
    """The rows with their pitch measured anew, over their whole height."""
    pitches = rows.pitch * (1 + slack * _TRIALS)
    fits = _power(grey, rows, columns, _HARMONICS / pitches[:, None]).sum(axis=1)
    return rows._replace(pitch=float(pitches[fits.argmax()]))


def _slower(grey: Pixels, rows: _Span, columns: _Span, times: int) -> bool:
    """Whether the true pitch is this many times the one that we have."""
    harmonics = np.arange(1, 2 * times + 1)
    power = _power(grey, rows, columns, harmonics / (times * rows.pitch))
    own = harmonics % times == 0
    return rows.cells >= 3 * times and bool(power[~own].sum() > 0.2 * power[own].sum())


def _power(grey: Pixels, rows: _Span, columns: _Span, frequencies: Places) -> Places:
    """How strongly the rows' edges repeat at each frequency."""
    profile = _edges(grey[rows.start : rows.end, columns.start : columns.end]).mean(axis=1)
    profile = (profile - profile.mean()) * np.hanning(len(profile)) ** 0.5
    power = np.abs(np.fft.rfft(profile, _SPECTRUM)) ** 2
    result: Places = np.interp(_SPECTRUM * frequencies, np.arange(len(power)), power, right=0)
    return result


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
