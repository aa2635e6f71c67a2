"""From a seed to the lines of a whole grid.

A *ruling* is the list of places, along one axis, where one cell ends and the next begins. It may
show as a line, a bevel, a gap or just a change of shade. What tells it from the marks inside the
cells is that it runs a cell's whole length. Each ruling is followed outward from the seed, one
line at a time, so the pitch may be fractional or uneven. A row then belongs to the grid if the
upright lines cross it, and a column if the level lines do: a frame has lines only along itself.

Everything here is written for the upright lines. The level ones use the picture transposed.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlepilot.vision.grid.periods import Pyramid, Seed, edge_strength
from puzzlepilot.vision.picture import Floats

Places = NDArray[np.float64]

_PARTS = 6
"""A cell's side is measured in this many stretches."""
_LEAST_CROSSED = 0.42
"""The share of the lines that must cross a row for it to belong."""
_BOLD = 8
"""A step in brightness that can be the grid's border."""
_MOST_MISSED = 4
"""Lines in a row that may be invisible."""
_OVERHANG = 0.2
"""How much of an outer cell may lie beyond the picture."""


class Ruling(NamedTuple):
    places: Places
    seen: NDArray[np.bool_]
    """False where a line's place was guessed from its neighbours."""

    @property
    def pitch(self) -> float:
        return float(self.places[-1] - self.places[0]) / (len(self.places) - 1)

    def part(self, cells: slice) -> Ruling:
        lines = slice(cells.start, cells.stop + 1)
        return Ruling(self.places[lines], self.seen[lines])


class _Lines(NamedTuple):
    contrast: Floats
    borders: Callable[[Floats], Places]


class Axis:
    """The upright lines of a picture, or with `level` its level lines."""

    def __init__(self, image: Image.Image, level: bool, pitch: float) -> None:
        self._image, self._level = image, level
        self.length, self._height = image.size[::-1] if level else image.size
        self._span = 2 if pitch >= 20 else 1  # Enlarged pictures have soft edges.

    def follow(self, crossing: Places, start: float, end: float, pitch: float) -> Ruling | None:
        """The ruling between `start` and `end`, carried on as far as it goes."""
        strength = edge_strength(self._steps(crossing, 0, self.length)).mean(axis=0)
        profile = np.sort(strength, axis=0)[: _PARTS // 2].mean(axis=0)
        start, end = max(0, round(start)), min(self.length, round(end))
        # The pitch may be uneven, so the look of one line is learned from a few near the middle.
        middle = (start + end) // 2
        near = np.arange(max(start, middle - int(4 * pitch)), min(end, middle + int(4 * pitch)))
        if len(near) < 2 * pitch:
            return None
        centre, response = _line_response(profile, near, pitch)
        guesses = centre + pitch * np.arange(-4, 5)
        guesses = guesses[(guesses >= near[0]) & (guesses <= near[-1])].round().astype(int)
        typical = float(np.median(response[guesses]))
        if typical < 0.03:
            return None
        strong = guesses[response[guesses] >= typical]
        first = float(strong[np.abs(strong - middle).argmin()])
        levels = (response / typical).tolist()
        before, after = _walk(levels, first, -pitch), _walk(levels, first, pitch)
        places, seen = zip(*before[:0:-1], *after, strict=True)
        return Ruling(np.array(places), np.array(seen)) if len(places) > 3 else None

    def contrast(self, places: Places, crossing: Places) -> Floats:
        """For each row and each inner line, the step in brightness that runs down the cell."""
        pitch = (places[-1] - places[0]) / (len(places) - 1)
        left = max(0, int(places[0]))
        steps = self._steps(crossing, left, min(self.length, math.ceil(places[-1])))[:, 1:-1]
        unbroken = np.maximum(np.maximum(steps.min(axis=1), -steps.max(axis=1)), 0)
        reach = max(2, round(pitch * 0.17))
        lines = places[1:-1, None].round().astype(int) - left
        at_line = unbroken.take(lines + np.arange(-reach, reach + 1), axis=1, mode="clip")
        result: Floats = at_line.max(axis=2)
        return result

    def borders(self, places: Places, contrast: Floats) -> Places:
        """For each line, how well it would do as the grid's border, from 0 to 1."""
        pitch = places[1] - places[0]
        shares = np.minimum((contrast > _BOLD).mean(axis=0) / 0.6, 1)
        return np.concatenate([[places[0] < pitch], shares, [places[-1] > self.length - pitch]])

    def _steps(self, crossing: Places, left: int, right: int) -> Floats:
        """Rows by stretches by x: how much brighter it is just right of x than just left of it."""
        top, bottom = np.clip(crossing[[0, -1]], 0, self._height).tolist()
        count, box = (len(crossing) - 1) * _PARTS, Image.Resampling.BOX
        if self._level:
            grey = np.asarray(
                self._image.resize((count, right - left), box, (top, left, bottom, right))
            ).T
        else:
            grey = np.asarray(
                self._image.resize((right - left, count), box, (left, top, right, bottom))
            )
        grey = np.ascontiguousarray(grey, np.float32)
        steps = np.zeros_like(grey)
        np.subtract(grey[:, 1:], grey[:, :-1], out=steps[:, 1:])
        if self._span == 2:
            soft = (grey[:, 3:] - grey[:, :-3]) * 0.7
            inner = steps[:, 2:-1]
            np.copyto(inner, soft, where=(np.abs(soft) > np.abs(inner)) & (soft * inner > 0))
        return steps.reshape(len(crossing) - 1, _PARTS, -1)


def grow(pyramid: Pyramid, seed: Seed, least: int) -> tuple[Places, Places] | None:
    """The lines of the grid that holds the seed, if it has `least` cells or more each way."""
    factor = pyramid.factor_for(seed)
    x, y, reach, across, down = (size / factor for size in seed)
    upright = Axis(pyramid.images[factor], False, across)
    level = Axis(pyramid.images[factor], True, down)
    xs, ys = _even(x, reach, across, upright.length), _even(y, reach, down, level.length)
    for attempt in range(4):
        if min(len(xs), len(ys)) < 3:
            return None
        columns = upright.follow(ys, xs[0], xs[-1], across)
        rows = columns and level.follow(xs, ys[0], ys[-1], down)
        if not columns or not rows:
            return None
        in_rows = upright.contrast(columns.places, rows.places)
        in_columns = level.contrast(rows.places, columns.places)
        block = _crossed_block(
            _Lines(in_rows, partial(upright.borders, columns.places)),
            _Lines(in_columns, partial(level.borders, rows.places)),
            _cells_between(rows.places, ys[0], ys[-1]),
            _cells_between(columns.places, xs[0], xs[-1]),
        )
        if block is None:
            return None
        if _halved(in_rows, *block) or _halved(in_columns, *block[::-1]):
            return None
        shape = len(xs), len(ys)
        rows, columns = rows.part(block[0]), columns.part(block[1])
        xs, ys = _smoothed(columns, factor), _smoothed(rows, factor)
        across, down = columns.pitch, rows.pitch
        if attempt and shape == (len(xs), len(ys)):
            break
    return (xs * factor, ys * factor) if min(len(xs), len(ys)) > least else None


def _even(middle: float, reach: float, pitch: float, length: int) -> Places:
    return np.arange(max(0, middle - reach), min(length, middle + reach), pitch)


def _cells_between(places: Places, start: float, end: float) -> slice:
    first, last = np.searchsorted((places[1:] + places[:-1]) / 2, [start, end]).tolist()
    return slice(first, last)


def _line_response(profile: Floats, near: NDArray[np.int_], pitch: float) -> tuple[float, Floats]:
    """The place of one line, and how much the profile looks like a line at every x."""
    trials = near[len(near) // 2] + np.arange(-pitch / 2, pitch / 2, 0.25)
    closeness = ((1 + np.cos((near - trials[:, None]) * (2 * np.pi / pitch))) / 2) ** 4
    centre = float(trials[(closeness @ profile[near] / closeness.sum(axis=1)).argmax()])
    offsets = np.arange(-int(pitch * 0.35), int(pitch * 0.35) + 1)
    lines = centre + pitch * np.arange(-2, 3)
    look = np.interp(lines[:, None] + offsets, near, profile[near], 0, 0).mean(axis=0)
    # The bump keeps the peak single where covered and open cells have different edges.
    bump = np.cos(offsets * (np.pi / pitch)) ** 8
    look = look / (look.max() + 1e-6) + bump
    look -= look.mean()
    return centre, np.correlate(profile, look / (np.abs(look).sum() / 2), "same")


def _walk(response: list[float], first: float, pitch: float) -> list[tuple[float, bool]]:
    """Lines from `first` onward, each sought one pitch after the last."""
    slack, overhang = max(1, round(abs(pitch) * 0.08)), abs(pitch) * _OVERHANG
    lines: list[tuple[float, bool]] = []
    place, missed = first, 0
    while -overhang <= place <= len(response) + overhang and missed <= _MOST_MISSED:
        nearby = range(
            max(1, round(place) - slack), min(len(response) - 1, round(place) + slack + 1)
        )
        peak = max(nearby, key=response.__getitem__, default=0)
        seen = bool(nearby) and response[peak] > 0.2
        if seen:
            left, top, right = response[peak - 1 : peak + 2]
            seen = top >= max(left, right) and 2 * top > left + right
        if seen:
            found = peak + (right - left) / (2 * (2 * top - left - right))
            if lines:
                pitch += (found - place) / min(len(lines) + 3, 8)
            place = found
        missed = 0 if seen else missed + 1
        lines.append((place, seen))
        place += pitch
    return lines[: len(lines) - max(0, missed - 2)]


def _crossed_block(
    upright: _Lines, level: _Lines, rows: slice, columns: slice
) -> tuple[slice, slice] | None:
    """The rows and columns, around the given ones, that the lines cross."""
    for _ in range(3):
        if min(rows.stop - rows.start, columns.stop - columns.start) < 2:
            return None
        in_rows = upright.contrast[:, columns.start : columns.stop - 1]
        # Beside bold lines, faint ones are more likely noise than grid.
        faintest = min(6, max(1.5, 0.15 * float(np.quantile(in_rows[rows], 0.25, method="lower"))))
        borders = level.borders(level.contrast[columns])
        rows = _best_run((in_rows > faintest).mean(axis=1), borders, rows)
        if rows.stop - rows.start < 2:
            return None
        in_columns = level.contrast[:, rows.start : rows.stop - 1]
        borders = upright.borders(upright.contrast[rows])
        columns = _best_run((in_columns > faintest).mean(axis=1), borders, columns)
    return (rows, columns) if columns.stop - columns.start > 2 < rows.stop - rows.start else None


def _halved(contrast: Floats, rows: slice, columns: slice) -> bool:
    """Whether every second line is none: it only runs through the middles of the true cells."""
    inside = contrast[rows, columns.start : columns.stop - 1]
    if inside.shape[1] < 4:
        return False
    fainter, bolder = sorted(float(np.median(inside[:, start::2])) for start in (0, 1))
    shares = sorted(float((inside[:, start::2] > bolder / 2).mean()) for start in (0, 1))
    return fainter < min(bolder / 5, 6) and shares[0] < shares[1] / 2


def _best_run(crossed: Places, borders: Places, around: slice) -> slice:
    """The run of rows that is best crossed and bordered, and holds the best of the given rows."""
    anchor = around.start + int(crossed[around].argmax())
    if crossed[anchor] < _LEAST_CROSSED:
        return slice(0, 0)
    gains = np.interp(crossed, [0, 0.15, _LEAST_CROSSED, 0.7, 0.95], [-1, -0.3, 0, 0.12, 0.7])
    totals = np.concatenate([[0], gains.cumsum()])
    starts, stops = (totals - borders / 2)[: anchor + 1], (totals + borders / 2)[anchor + 1 :]
    return slice(int(starts.argmin()), anchor + 1 + int(stops.argmax()))


def _smoothed(ruling: Ruling, factor: int) -> Places:
    """Evenly spaced lines, or two such runs: toolkits give spare pixels to the first cells."""
    count = len(ruling.places)
    index = np.arange(count, dtype=np.float64)
    weights = np.where(ruling.seen, 1, 0.05)
    weights[[0, -1]] = 0.05  # The frame pulls the outer lines aside.

    def fitted(knots: Places) -> tuple[Places, float]:
        terms = np.ones((len(knots), count, 3))
        terms[..., 1], terms[..., 2] = index, np.maximum(index - knots[:, None], 0)
        weighed = terms.transpose(0, 2, 1) * weights
        normal = weighed @ terms + np.diag([0, 0, 1e-6])
        lines = (terms @ np.linalg.solve(normal, (weighed @ ruling.places)[..., None]))[..., 0]
        errors = (lines - ruling.places) ** 2 @ weights
        return lines[errors.argmin()], float(errors.min())

    even, error = fitted(index[-1:])
    if count > 6:
        bent, bent_error = fitted(index[2:-2])
        if bent_error < error / 4 and np.abs(bent - even).max() * factor > 0.9:
            return bent
    pitch = (even[1] - even[0]) * factor
    if abs(pitch - round(pitch)) * count < 0.8:  # Like cells then give exactly equal tiles.
        return even.mean() + (index - index.mean()) * round(pitch) / factor  # type: ignore[no-any-return]
    return even
