"""From a rough place to the exact lattice of cells, or to the verdict that no board is there.

Grooves run between the cells whatever the cells hold. A honeycomb of grooves is a sum of waves,
its *harmonics*: (a, b) has a cycles in one pitch and b cycles in two rows. The frequencies at which
those waves stand out give the pitch and the row step, and their phases give the middle of some
cell. The board is then the hexagon of 91 cells that covers the most honeycomb.
"""

from __future__ import annotations

from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.games.sigmar.read import panel
from puzzlepilot.games.sigmar.read.outline import likely_places, points
from puzzlepilot.geometry import Axes, Box
from puzzlepilot.vision.picture import Floats, Picture

Waves = NDArray[np.complex64]

_ACROSS, _DOWN = 14, 12
"""Samples to a pitch and to a row step."""
_SIDE = 120
"""Samples across the part of the board whose waves are measured."""
_PLACES = np.arange(_SIDE, dtype=np.float32) - (_SIDE - 1) / 2
_SPECTRUM = 160
_A, _B = np.array(
    [
        (a, b)
        for a in range(6)
        for b in range(-10, 11)
        if (a + b) % 2 == 0 and (a, b) > (0, 0) and 11 < a * a + b * b / 3 < 34
    ]
).T
"""The harmonics. Slower waves tell more about the marbles and the lighting than the grooves."""

_TRIES = 3
_LEAST_PROMINENCE = 3.5
_LEAST_AGREEMENT = 0.62
_LEAST_CELLS = 50
_MOST_CELLS_BEYOND = 22
"""Of the 36 places around the board. Each shares two edges with it, so may look part cell."""
_REACH = 7
"""Cells are looked for this many steps from the rough middle."""


def find(picture: Picture, hint: Axes | None = None) -> Axes | None:
    """The board's axes, or None. `hint` is a place to try first."""
    if hint and (axes := _board_near(picture, hint)):
        return axes
    for rough in islice(likely_places(picture), _TRIES):
        if axes := _board_near(picture, rough):
            return axes
    return None


def _board_near(picture: Picture, rough: Axes) -> Axes | None:
    unit_x, unit_y = rough.across[0] / _ACROSS, rough.down[1] / _DOWN
    box = Box.around(rough.origin, _SIDE * unit_x, _SIDE * unit_y)
    taper = 1 - (2 * _PLACES / _SIDE) ** 2
    detail = _detail(picture, box, _SIDE, _SIDE) * taper * taper[:, None]
    if not (frequencies := _frequencies(detail)):
        return None
    across, down = frequencies
    if not (shift := _shift(_amplitudes(detail, np.array([across]), np.array([down]))[:, 0, 0])):
        return None
    pitch, row_step = unit_x / across, unit_y / down / 2
    origin = rough.origin[0] + pitch * shift[0], rough.origin[1] + row_step * shift[1]
    return _centred(picture, panel.upright_axes(origin, pitch, row_step))


def _frequencies(detail: Floats) -> tuple[float, float] | None:
    """Pitches and double rows to a sample, if the harmonics of some honeycomb stand out."""
    fourier = _fourier()
    along_rows = (detail @ fourier[:, : _SPECTRUM // 2].view(np.float32)).view(np.complex64)
    spectrum = np.sqrt(abs(fourier.T @ along_rows))
    scales, weights, bins = _bins()
    strength = (weights @ spectrum.take(bins)).reshape(len(scales), -1)
    high, wide = np.unravel_index(strength.argmax(), strength.shape)
    if strength[high, wide] ** 2 <= _LEAST_PROMINENCE * strength.mean() ** 2:
        return None
    across, down = float(scales[wide]) / _ACROSS, float(scales[high]) / (2 * _DOWN)
    nudge = 0.01
    nearby = 1 + nudge * np.array([-1, 0, 1])
    power = (abs(_amplitudes(detail, across * nearby, down * nearby)) ** 2).sum(0)
    return across * (1 + nudge * _summit(power[1])), down * (1 + nudge * _summit(power[:, 1]))


def _amplitudes(detail: Floats, across: NDArray[np.float64], down: NDArray[np.float64]) -> Waves:
    """Each harmonic's amplitude, for each of the frequencies down by each of those across."""
    along_x = _phasors(-_A[:, None, None] * across * _PLACES[:, None])
    along_y = _phasors(-_B[:, None, None] * down[:, None] * _PLACES)
    amplitudes: Waves = (along_y.reshape(-1, _SIDE) @ detail).reshape(along_y.shape) @ along_x
    return amplitudes


def _shift(amplitudes: Waves) -> tuple[float, float] | None:
    """Pitches and row steps to the middle of the nearest cell, if the phases are a honeycomb's."""
    shifts = np.arange(-33, 34) / 64
    down = _phasors(shifts[:, None] / 2 * _B) * amplitudes * _grooves()
    fit = (down @ _phasors(_A[:, None] * shifts)).real
    row, column = np.add(np.unravel_index(fit[1:-1, 1:-1].argmax(), (65, 65)), 1)
    if fit[row, column] < _LEAST_AGREEMENT * np.linalg.norm(amplitudes):
        return None
    return (
        float(shifts[column]) + _summit(fit[row, column - 1 : column + 2]) / 64,
        float(shifts[row]) + _summit(fit[row - 1 : row + 2, column]) / 64,
    )


def _centred(picture: Picture, honeycomb: Axes) -> Axes | None:
    """The same lattice from the board's middle cell, if the honeycomb has the board's extent."""
    count = 2 * _REACH + 1
    box = Box.around(honeycomb.origin, count * honeycomb.across[0], count * honeycomb.down[1])
    rows = _detail(picture, box, count * _ACROSS, count * _DOWN).reshape(count, _DOWN, -1)
    q, r = np.indices((count, count)).reshape(2, -1) - _REACH
    near = abs(q + r) <= _REACH
    q, r = q[near], r[near]
    lefts = (_REACH + q) * _ACROSS + r * _ACROSS // 2
    cells = rows[r[:, None] + _REACH, :, lefts[:, None] + range(_ACROSS)]
    x, y = np.indices((_ACROSS, _DOWN))
    rims = cells[:, np.hypot(x - (_ACROSS - 1) / 2, y - (_DOWN - 1) / 2) > 0.41 * _ACROSS]
    rims = rims / (np.linalg.norm(rims, axis=1, keepdims=True) + 1)
    typical = rims[_steps(q, r) <= 4].mean(0)
    likeness = rims @ typical / np.linalg.norm(typical)
    is_cell = ((likeness - 0.25) * 4).clip(0, 1)
    middles = _steps(q, r) <= 2
    steps = _steps(q - q[middles, None], r - r[middles, None])
    covered = (steps <= 5) @ is_cell
    best = covered.argmax()
    if covered[best] < _LEAST_CELLS or (steps[best] == 6) @ is_cell > _MOST_CELLS_BEYOND:
        return None
    middle = honeycomb.at(int(q[middles][best]), int(r[middles][best]))
    return honeycomb._replace(origin=middle)


def _steps(q: NDArray[np.int_], r: NDArray[np.int_]) -> NDArray[np.int_]:
    """How many cells away an axial offset is."""
    steps: NDArray[np.int_] = (abs(q) + abs(r) + abs(q + r)) // 2
    return steps


def _detail(picture: Picture, box: Box, width: int, height: int) -> Floats:
    """Each sample less the mean of its neighbours, capped so that bright marbles do not drown
    the grooves."""
    margin_x, margin_y = box.width / width, box.height / height
    wider = Box.around(box.centre, box.width + 2 * margin_x, box.height + 2 * margin_y)
    samples = points(picture, wider, 2 * width + 4, 2 * height + 4)
    grey = np.asarray(samples.convert("L").reduce(2), np.float32)
    around = grey[:-2] + grey[1:-1] + grey[2:]
    detail: Floats = grey[1:-1, 1:-1] - (around[:, :-2] + around[:, 1:-1] + around[:, 2:]) / 9
    return detail.clip(-12, 12)


@cache
def _grooves() -> Floats:
    """The harmonics of a honeycomb of dark lines, as a vector of length 1.

    A cell owns three edges, each half a pitch from its middle and 1 / sqrt(3) pitches long.
    """
    angles = np.radians([0, 60, 120])[:, None]
    x, y = _A, _B / np.sqrt(3)
    outward = x * np.cos(angles) + y * np.sin(angles)
    along = y * np.cos(angles) - x * np.sin(angles)
    amplitudes = -(np.cos(np.pi * outward) * np.sinc(along / np.sqrt(3))).sum(0)
    unit: Floats = (amplitudes / np.linalg.norm(amplitudes)).astype(np.float32)
    return unit


@cache
def _fourier() -> Waves:
    """The transform as a matrix. At this size, using it takes less time than importing an FFT."""
    return _phasors(np.arange(_SIDE)[:, None] / -_SPECTRUM * np.arange(_SPECTRUM))


@cache
def _bins() -> tuple[Floats, Floats, NDArray[np.int_]]:
    """The frequencies to try, as multiples of the rough ones; the weights of the strong harmonics;
    and where each of those lies in the spectrum, for every pair of row and column frequency."""
    scales = 1.01 ** np.arange(-26, 27)
    strong = abs(_grooves()) > 0.15
    rows = np.rint(_B[strong, None] * scales * _SPECTRUM / (2 * _DOWN)).astype(int) % _SPECTRUM
    columns = np.rint(_A[strong, None] * scales * _SPECTRUM / _ACROSS).astype(int)
    bins = rows[:, :, None] * (_SPECTRUM // 2) + columns[:, None]
    return scales, abs(_grooves()[strong]), bins.reshape(len(bins), -1)


def _phasors(cycles: NDArray[np.float64]) -> Waves:
    angles = (2 * np.pi * cycles).astype(np.float32)
    phasors = np.empty(angles.shape, np.complex64)
    phasors.real, phasors.imag = np.cos(angles), np.sin(angles)
    return phasors


def _summit(heights: Floats) -> float:
    """Where the parabola through three heights peaks, in steps from the middle one."""
    before, middle, after = map(float, heights)
    bend = 2 * middle - before - after
    return min(max((after - before) / (2 * bend), -1.5), 1.5) if bend > 0 else 0.0
