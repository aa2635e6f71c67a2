"""From a seed to a whole grid where no lines part the cells: they are round, soft or textured.

Average the rows of a grid on top of each other, and what repeats adds up while the rest fades. That
*mean row* has a pattern at every x inside the grid and none outside it, which gives the grid's left
and right ends. The cells are then set evenly between them. Rows are found likewise, with the
picture transposed.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.vision.grid.gridlines import Positions
from puzzlepilot.vision.grid.periods import Pyramid, Seed
from puzzlepilot.vision.picture import Floats, Pixels

_HALF_EDGE_STEP = 12
"""The step in brightness, in levels of 255, that has an edge strength of a half. Bolder steps count
for little more, so that a few marks cannot outweigh the soft outlines of all the cells."""
_MIN_START_RADIUS = 3.2
"""Pitches around the seed that are measured first. Six cells are needed to test a double pitch."""
_MIN_CELLS = 5
"""Each way. With no lines to confirm it, a smaller pattern is too easily chance."""
_MIN_ASPECT, _MAX_ASPECT = 0.7, 1.4
"""A cell's width over its height. Cells are about square, and the letters of a text are not."""

# Measuring the pitch.
_PITCH_TOLERANCES = 0.06, 0.03, 0.01
"""How far the pitch may change in each pass. A larger extent measures it more finely."""
_TRIALS = np.linspace(-1, 1, 41)
"""The pitches that are tried, in units of the tolerance. In the last pass they are 0.05% apart,
which adds up to a twentieth of a cell over a hundred cells."""
_HARMONICS = np.arange(1, 5)
"""Those whose power is summed. A cell's outline may put little into the first."""
_SPECTRUM_SIZE = 8192
"""Profiles are padded to this length, so that the spectrum can be read between its bins."""
_PITCH_MULTIPLES = 2, 3
"""The true pitch may be these times the seed's, where each cell has several edges."""
_MIN_SUBHARMONIC_POWER = 0.2
"""The pitch is multiplied if the harmonics that only the longer one has hold this much power, as a
share of the shared harmonics'. Were the short pitch true, they would hold only noise."""

# Measuring the extent.
_PHASES = 12
"""Lines of pixels in the mean row: enough to show a cell's outline at the pitches that we meet."""
_PHASE_RADIUS = 1.5
"""Each line of the picture is shared among the phases this near, so that none is left empty."""
_MIN_SIMILARITY = 0.55
"""Between the mean row at some x and one pitch on, where 1 is equal and 0 unrelated. Marks lower it
inside the grid; a lower limit lets the grid run on into its surroundings."""
_ENERGY_FLOOR_SHARE, _MIN_ENERGY_FLOOR = 0.05, 1e-3
"""Added to the similarity's divisor, so that flat areas do not match each other: a share of the
grid's median energy, and a constant in case that is zero."""
_MAX_GAP = 0.55
"""Pitches without a pattern that a grid may have inside it, as between two round cells."""
_MIN_PATTERN = 1.5
"""Pitches' worth of xs that must show the pattern. One chance match marks two places a pitch apart,
but seldom so much."""
_CELL_ROUNDING = 0.6
"""Added to a length in pitches before rounding down. It is over a half because a pattern ends short
of its cell's edge more often than beyond it."""


class _Span(NamedTuple):
    """The extent of a pattern along one axis, and its pitch, in the reduced picture's pixels."""

    start: int
    end: int
    pitch: float

    @property
    def cells(self) -> int:
        return int((self.end - self.start) / self.pitch + _CELL_ROUNDING)

    @property
    def lines(self) -> Positions:
        """The borders of the cells, centred on the span."""
        middle = (self.start + self.end) / 2
        return middle + self.pitch * (np.arange(self.cells + 1.0) - self.cells / 2)


def measure_extent(pyramid: Pyramid, seed: Seed, least: int) -> tuple[Positions, Positions] | None:
    """The xs and ys of the grid that holds the seed, if it has `least` cells or more each way."""
    # A disc half as wide as its cell has edges at half the pitch.
    return _measure(pyramid, seed, least) or _measure(pyramid, _with_pitch_times(seed, 2), least)


def _with_pitch_times(seed: Seed, times: int) -> Seed:
    return seed._replace(across=times * seed.across, down=times * seed.down)


def _measure(pyramid: Pyramid, seed: Seed, least: int) -> tuple[Positions, Positions] | None:
    """`measure_extent` for one seed: the pitch and the extent are refined in turn."""
    factor = pyramid.factor_for(seed)
    grey = np.asarray(pyramid.images[factor])
    x, y, radius, across, down = (size / factor for size in seed)
    radius = max(radius, _MIN_START_RADIUS * across)
    columns = _Span(max(0, int(x - radius)), min(grey.shape[1], int(x + radius)), across)
    rows = _Span(max(0, int(y - radius)), min(grey.shape[0], int(y + radius)), down)
    for tolerance in _PITCH_TOLERANCES:
        if min(rows.cells, columns.cells) < 2:
            return None
        rows = _with_refined_pitch(grey, rows, columns, tolerance)
        columns = _with_refined_pitch(grey.T, columns, rows, tolerance)
        for times in _PITCH_MULTIPLES:
            longer_down = _has_longer_pitch(grey, rows, columns, times)
            if longer_down and _has_longer_pitch(grey.T, columns, rows, times):
                return _measure(pyramid, _with_pitch_times(seed, times), least)
        if not (wider := _extent(grey, rows, columns)):
            return None
        refined = _with_refined_pitch(grey.T, wider, rows, tolerance)
        if not (taller := _extent(grey.T, refined, rows)):
            return None
        columns, rows = wider, taller
    square = _MIN_ASPECT < columns.pitch / rows.pitch < _MAX_ASPECT
    if not square or min(rows.cells, columns.cells) < max(least, _MIN_CELLS):
        return None
    return columns.lines * factor, rows.lines * factor


def _horizontal_edges(grey: Pixels) -> Floats:
    """How much each line of pixels differs from the one two above it, from 0 to 1."""
    steps = np.abs(np.subtract(grey[2:], grey[:-2], dtype=np.float32))
    result: Floats = steps / (steps + _HALF_EDGE_STEP)
    return result


def _with_refined_pitch(grey: Pixels, rows: _Span, columns: _Span, tolerance: float) -> _Span:
    """The rows with their pitch measured again, over their whole height."""
    pitches = rows.pitch * (1 + tolerance * _TRIALS)
    power = _power(grey, rows, columns, _HARMONICS / pitches[:, None]).sum(axis=1)
    return rows._replace(pitch=float(pitches[power.argmax()]))


def _has_longer_pitch(grey: Pixels, rows: _Span, columns: _Span, times: int) -> bool:
    """Whether the true pitch of the rows is `times` their present one. It takes three to tell."""
    harmonics = np.arange(1, 2 * times + 1)
    power = _power(grey, rows, columns, harmonics / (times * rows.pitch))
    shared = harmonics % times == 0
    is_longer = power[~shared].sum() > _MIN_SUBHARMONIC_POWER * power[shared].sum()
    return rows.cells >= 3 * times and bool(is_longer)


def _power(grey: Pixels, rows: _Span, columns: _Span, frequencies: NDArray[np.float64]) -> Floats:
    """How strongly the rows' edges repeat at each frequency, given in cycles to a pixel."""
    edges = _horizontal_edges(grey[rows.start : rows.end, columns.start : columns.end])
    profile = edges.mean(axis=1)
    profile = (profile - profile.mean()) * np.hanning(len(profile)) ** 0.5
    power = np.abs(np.fft.rfft(profile, _SPECTRUM_SIZE)) ** 2
    result: Floats = np.interp(_SPECTRUM_SIZE * frequencies, np.arange(len(power)), power, right=0)
    return result


def _extent(grey: Pixels, rows: _Span, columns: _Span) -> _Span | None:
    """The range of x, through the given columns, in which the mean row repeats; None if none."""
    edges = _horizontal_edges(grey[rows.start : rows.end])
    phases = (np.arange(len(edges)) / rows.pitch - np.arange(_PHASES)[:, None] / _PHASES) % 1
    weights = np.maximum(np.abs(phases - 0.5) - 0.5 + _PHASE_RADIUS / _PHASES, 0).astype(np.float32)
    mean_row = (weights / (weights.sum(axis=1, keepdims=True) + 1e-6)) @ edges
    mean_row -= mean_row.mean(axis=0)

    step = round(columns.pitch)
    energy = (mean_row**2).sum(axis=0)
    product = (mean_row[:, step:] * mean_row[:, :-step]).sum(axis=0)
    typical = float(np.median(energy[columns.start : columns.end]))
    floor = _ENERGY_FLOOR_SHARE * typical + _MIN_ENERGY_FLOOR
    repeats = 2 * product / (energy[step:] + energy[:-step] + floor) > _MIN_SIMILARITY
    xs = np.flatnonzero(np.pad(repeats, (step, 0)) | np.pad(repeats, (0, step)))
    runs = np.split(xs, np.flatnonzero(np.diff(xs) > _MAX_GAP * step) + 1)
    run = max(runs, key=lambda run: int(((run >= columns.start) & (run < columns.end)).sum()))
    # Only three adjacent xs count: a cell's pattern is several pixels wide, and a stray is chance.
    triples = run[:-2][run[2:] - run[:-2] == 2]
    if len(triples) < _MIN_PATTERN * step:
        return None
    return _Span(int(triples[0]), int(triples[-1]) + 3, columns.pitch)
