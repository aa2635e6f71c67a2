"""From a seed to a whole grid, by following the lines between its cells.

A *gridline* is a place where one cell ends and the next begins. It may show as a line, a bevel, a
gap or just a change of shade. What tells it from the marks inside the cells is that it runs a
cell's whole length. Gridlines are followed outward from the seed, one at a time, so the pitch may
be fractional or uneven. A row then belongs to the grid if the vertical lines cross it, and a column
if the horizontal lines do; that leaves out a frame, which has lines only along itself.

Everything here is written for the vertical lines. The horizontal ones use the picture transposed.
Lengths are in the pixels of the reduced picture, and brightness is in levels of 255.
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

Positions = NDArray[np.float64]
"""Coordinates along one axis, in increasing order."""

MAX_OVERHANG = 0.2
"""The share of an outer cell that may lie beyond the picture, as a tight crop leaves it. With more
cut off, the cell's mark would be cut too."""
_MAX_PASSES = 4
"""Each pass measures the lines over the extent that the last one found, until that stops changing.
The limit ends a search that goes back and forth."""

# Measuring edges.
_SEGMENTS = 6
"""A cell's side is measured in this many parts. A gridline shows in all, a mark only in some."""
_SOFT_EDGE_PITCH = 20
"""From this pitch on, the picture may be an enlargement, so steps are measured over three pixels as
well as over one. In smaller cells that would run a line together with the mark beside it."""
_SOFT_EDGE_WEIGHT = 0.7
"""Of a step over three pixels. It is under 1 so that a sharp edge keeps its peak in one place."""

# Learning what a line looks like.
_SAMPLE_CELLS = 4
"""Cells each way from the middle that serve as the sample. Over more, an uneven pitch drifts."""
_TEMPLATE_LINES = 2
"""Lines each way from the middle one that are averaged into the template."""
_PHASE_STEP = 0.25
"""Pixels between the trial positions of the middle line."""
_COMB_SHARPNESS, _PEAK_SHARPNESS = 4, 8
"""Powers of cosines, which both give a peak about a quarter of a pitch wide: enough for a bevel."""
_TEMPLATE_RADIUS = 0.35
"""Pitches. The template takes in the bevels beside a line, and leaves out the cells' middles."""
_MIN_TYPICAL_RESPONSE = 0.03
"""Of the sample's lines, in edge strength. It is that of a step of about one level: no line."""

# Following the lines.
_SEARCH_RADIUS = 0.08
"""Pitches from its expected position within which a line is sought. It allows for cells that differ
by a pixel or so; much more would catch the strokes of marks."""
_MIN_RESPONSE = 0.2
"""For a line to count as seen, as a share of the typical. Lines among open cells can be faint."""
_SEED_PITCH_WEIGHT, _MAX_PITCH_WEIGHT = 3, 8
"""The pitch is a running mean, in which the seed's counts as three lines. Its memory is limited to
about eight, so that it can follow a pitch that changes."""
_MAX_UNSEEN = 4
"""Lines in succession that may be invisible, as in an empty area, before the search stops."""
_UNSEEN_KEPT = 2
"""Invisible lines that are kept past the last one seen, because the grid's border may be one."""

# Choosing the rows and columns.
_LINE_RADIUS = 0.17
"""Pitches from a line within which a step is that line's. It covers a bevel, and few marks."""
_CROSSING_SHARE, _MIN_CROSSING_STEP, _MAX_CROSSING_STEP = 0.15, 1.5, 6
"""A line crosses a cell if its step exceeds this share of the grid's lower quartile: beside bold
lines, faint ones are more likely noise. The limits keep that above rounding noise, and below the
faint lines between open cells."""
_MIN_CROSSED = 0.42
"""The share of the lines that must cross a row for it to count in favour of the grid. A row of the
board may have lost many to empty areas; a panel beside the board has a few by chance."""
_CROSSED_SHARES, _CROSSED_GAINS = (0, 0.15, _MIN_CROSSED, 0.7, 0.95), (-1, -0.3, 0, 0.12, 0.7)
"""What a row adds to a run's score, by the share of lines that cross it. The curve is flat around
`_MIN_CROSSED`, so that the borders decide about doubtful rows."""
_BORDER_STEP, _FULL_BORDER_SHARE = 8, 0.6
"""A line is a perfect border if it has this step along this share of its length. The rest may be
lost where cells have the colour of the frame."""
_BORDER_GAIN = 0.5
"""What a perfect border adds to a run's score: less than a fully crossed row does."""
_BLOCK_PASSES = 3
"""The best rows depend on the columns and the reverse, so each are chosen this many times."""
_FALSE_LINE_RATIO, _MAX_FALSE_LINE_STEP = 5, 6
"""Every second line is taken to be false if those are this many times fainter than the others, and
under this step. A real grid may alternate thick and thin lines, but then the thin ones show."""

# Fitting even positions.
_UNRELIABLE_WEIGHT = 0.05
"""Of a line that was not seen, and of the two outer ones, which the frame pulls aside."""
_MIN_LINES_TO_BEND = 7
"""With fewer lines, a fit with two pitches would follow their noise."""
_BEND_ERROR_RATIO, _MIN_BEND = 4, 0.9
"""Two pitches are used only if that divides the squared error by this, and moves some line by about
a pixel of the full picture."""
_MAX_ROUNDING_DRIFT = 0.8
"""The pitch is rounded to whole pixels of the full picture if that changes the grid's length by
less than this many. Equal cells then give exactly equal tiles."""


class _Gridlines(NamedTuple):
    """The gridlines along one axis."""

    positions: Positions
    seen: NDArray[np.bool_]
    """False where a line's position was guessed from its neighbours."""

    @property
    def pitch(self) -> float:
        return float(self.positions[-1] - self.positions[0]) / (len(self.positions) - 1)

    def around(self, cells: slice) -> _Gridlines:
        """The lines between these cells and at both their ends."""
        lines = slice(cells.start, cells.stop + 1)
        return _Gridlines(self.positions[lines], self.seen[lines])


class _LineEvidence(NamedTuple):
    """The result of `_LineFinder.contrast`, and the border scores for some of its rows."""

    contrast: Floats
    border_scores: Callable[[Floats], Floats]


class _LineFinder:
    """Measures the vertical lines of a picture, or with `horizontal` its horizontal ones.

    In each method, `crossing` is the positions of the lines of the other axis.
    """

    def __init__(self, image: Image.Image, horizontal: bool, pitch: float) -> None:
        self._image, self._horizontal = image, horizontal
        self.length, self._height = image.size[::-1] if horizontal else image.size
        self._soft_edges = pitch >= _SOFT_EDGE_PITCH

    def follow(
        self, crossing: Positions, start: float, end: float, pitch: float
    ) -> _Gridlines | None:
        """The lines between `start` and `end`, continued both ways; None if under three cells."""
        strength = edge_strength(self._steps(crossing, 0, self.length)).mean(axis=0)
        # Only the weaker half of the segments counts, as a mark may fill the other.
        profile = np.sort(strength, axis=0)[: _SEGMENTS // 2].mean(axis=0)
        start, end = max(0, round(start)), min(self.length, round(end))
        middle, radius = (start + end) // 2, int(_SAMPLE_CELLS * pitch)
        sample = np.arange(max(start, middle - radius), min(end, middle + radius))
        if len(sample) < 2 * pitch:
            return None
        centre, response = _line_response(profile, sample, pitch)
        guesses = centre + pitch * np.arange(-_SAMPLE_CELLS, _SAMPLE_CELLS + 1)
        guesses = guesses[(guesses >= sample[0]) & (guesses <= sample[-1])].round().astype(int)
        typical = float(np.median(response[guesses]))
        if typical < _MIN_TYPICAL_RESPONSE:
            return None
        strong = guesses[response[guesses] >= typical]
        first = float(strong[np.abs(strong - middle).argmin()])
        relative = (response / typical).tolist()
        before, after = _walk(relative, first, -pitch), _walk(relative, first, pitch)
        positions, seen = zip(*before[:0:-1], *after, strict=True)
        return _Gridlines(np.array(positions), np.array(seen)) if len(positions) > 3 else None

    def contrast(self, positions: Positions, crossing: Positions) -> Floats:
        """For each row and each inner line, the step in brightness that runs down the cell."""
        pitch = (positions[-1] - positions[0]) / (len(positions) - 1)
        left = max(0, int(positions[0]))
        # The first and last segments are left out: the crossing lines and corners lie there.
        steps = self._steps(crossing, left, min(self.length, math.ceil(positions[-1])))[:, 1:-1]
        unbroken = np.maximum(np.maximum(steps.min(axis=1), -steps.max(axis=1)), 0)
        radius = max(2, round(pitch * _LINE_RADIUS))
        lines = positions[1:-1, None].round().astype(int) - left
        at_line = unbroken.take(lines + np.arange(-radius, radius + 1), axis=1, mode="clip")
        result: Floats = at_line.max(axis=2)
        return result

    def border_scores(self, positions: Positions, contrast: Floats) -> Floats:
        """For each line, how well it would do as the grid's border, from 0 to 1.

        The first and last have no contrast measured, and score 1 if they are at the picture's edge.
        """
        pitch = positions[1] - positions[0]
        inner = np.minimum((contrast > _BORDER_STEP).mean(axis=0) / _FULL_BORDER_SHARE, 1)
        first, last = positions[0] < pitch, positions[-1] > self.length - pitch
        return np.concatenate([[first], inner, [last]])

    def _steps(self, crossing: Positions, left: int, right: int) -> Floats:
        """Rows by segments by x: how much brighter it is just right of x than just left of it."""
        top, bottom = np.clip(crossing[[0, -1]], 0, self._height).tolist()
        count, box = (len(crossing) - 1) * _SEGMENTS, Image.Resampling.BOX
        if self._horizontal:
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
        if self._soft_edges:
            soft = (grey[:, 3:] - grey[:, :-3]) * _SOFT_EDGE_WEIGHT
            inner = steps[:, 2:-1]
            np.copyto(inner, soft, where=(np.abs(soft) > np.abs(inner)) & (soft * inner > 0))
        return steps.reshape(len(crossing) - 1, _SEGMENTS, -1)


def trace_gridlines(pyramid: Pyramid, seed: Seed, least: int) -> tuple[Positions, Positions] | None:
    """The xs and ys of the grid that holds the seed, if it has `least` cells or more each way."""
    factor = pyramid.factor_for(seed)
    x, y, radius, across, down = (size / factor for size in seed)
    vertical = _LineFinder(pyramid.images[factor], False, across)
    horizontal = _LineFinder(pyramid.images[factor], True, down)
    xs = _evenly_spaced(x, radius, across, vertical.length)
    ys = _evenly_spaced(y, radius, down, horizontal.length)
    for attempt in range(_MAX_PASSES):
        if min(len(xs), len(ys)) < 3:
            return None
        columns = vertical.follow(ys, xs[0], xs[-1], across)
        rows = columns and horizontal.follow(xs, ys[0], ys[-1], down)
        if not columns or not rows:
            return None
        in_rows = vertical.contrast(columns.positions, rows.positions)
        in_columns = horizontal.contrast(rows.positions, columns.positions)
        block = _crossed_block(
            _LineEvidence(in_rows, partial(vertical.border_scores, columns.positions)),
            _LineEvidence(in_columns, partial(horizontal.border_scores, rows.positions)),
            _cells_between(rows.positions, ys[0], ys[-1]),
            _cells_between(columns.positions, xs[0], xs[-1]),
        )
        if block is None:
            return None
        if _is_half_pitch(in_rows, *block) or _is_half_pitch(in_columns, *block[::-1]):
            return None
        shape = len(xs), len(ys)
        rows, columns = rows.around(block[0]), columns.around(block[1])
        xs, ys = _fitted_positions(columns, factor), _fitted_positions(rows, factor)
        across, down = columns.pitch, rows.pitch
        if attempt and shape == (len(xs), len(ys)):
            break
    return (xs * factor, ys * factor) if min(len(xs), len(ys)) > least else None


def _evenly_spaced(middle: float, radius: float, pitch: float, length: int) -> Positions:
    """Provisional lines across a seed's window, with the right pitch but any phase."""
    return np.arange(max(0, middle - radius), min(length, middle + radius), pitch)


def _cells_between(positions: Positions, start: float, end: float) -> slice:
    """The cells whose middles lie between `start` and `end`."""
    first, last = np.searchsorted((positions[1:] + positions[:-1]) / 2, [start, end]).tolist()
    return slice(first, last)


def _line_response(profile: Floats, sample: NDArray[np.int_], pitch: float) -> tuple[float, Floats]:
    """The position of one line, and at every x how well the profile matches a line's template.

    The template is the mean of the lines among the xs of `sample`.
    """
    trials = sample[len(sample) // 2] + np.arange(-pitch / 2, pitch / 2, _PHASE_STEP)
    combs = ((1 + np.cos((sample - trials[:, None]) * (2 * np.pi / pitch))) / 2) ** _COMB_SHARPNESS
    centre = float(trials[(combs @ profile[sample] / combs.sum(axis=1)).argmax()])
    radius = int(pitch * _TEMPLATE_RADIUS)
    offsets = np.arange(-radius, radius + 1)
    lines = centre + pitch * np.arange(-_TEMPLATE_LINES, _TEMPLATE_LINES + 1)
    template = np.interp(lines[:, None] + offsets, sample, profile[sample], 0, 0).mean(axis=0)
    # Adding a plain peak keeps the response single where covered and open cells differ in edges.
    peak = np.cos(offsets * (np.pi / pitch)) ** _PEAK_SHARPNESS
    template = template / (template.max() + 1e-6) + peak
    template -= template.mean()
    return centre, np.correlate(profile, template / (np.abs(template).sum() / 2), "same")


def _walk(response: list[float], first: float, pitch: float) -> list[tuple[float, bool]]:
    """The position of each line from `first` onward, and whether it was seen.

    Each is sought one pitch after the last. A negative pitch walks to the left.
    """
    radius, overhang = max(1, round(abs(pitch) * _SEARCH_RADIUS)), abs(pitch) * MAX_OVERHANG
    lines: list[tuple[float, bool]] = []
    position, unseen = first, 0
    while -overhang <= position <= len(response) + overhang and unseen <= _MAX_UNSEEN:
        expected = round(position)
        nearby = range(max(1, expected - radius), min(len(response) - 1, expected + radius + 1))
        peak = max(nearby, key=response.__getitem__, default=0)
        seen = bool(nearby) and response[peak] > _MIN_RESPONSE
        if seen:
            left, top, right = response[peak - 1 : peak + 2]
            seen = top >= max(left, right) and 2 * top > left + right
        if seen:
            found = peak + (right - left) / (2 * (2 * top - left - right))  # A parabola's vertex.
            if lines:
                weight = min(len(lines) + _SEED_PITCH_WEIGHT, _MAX_PITCH_WEIGHT)
                pitch += (found - position) / weight
            position = found
        unseen = 0 if seen else unseen + 1
        lines.append((position, seen))
        position += pitch
    return lines[: len(lines) - max(0, unseen - _UNSEEN_KEPT)]


def _crossed_block(
    vertical: _LineEvidence, horizontal: _LineEvidence, rows: slice, columns: slice
) -> tuple[slice, slice] | None:
    """The rows and columns, around the given ones, that the lines cross; None if under three."""
    for _ in range(_BLOCK_PASSES):
        if min(rows.stop - rows.start, columns.stop - columns.start) < 2:
            return None
        in_rows = vertical.contrast[:, columns.start : columns.stop - 1]
        quartile = float(np.quantile(in_rows[rows], 0.25, method="lower"))
        faintest = min(_MAX_CROSSING_STEP, max(_MIN_CROSSING_STEP, _CROSSING_SHARE * quartile))
        borders = horizontal.border_scores(horizontal.contrast[columns])
        rows = _best_run((in_rows > faintest).mean(axis=1), borders, rows)
        if rows.stop - rows.start < 2:
            return None
        in_columns = horizontal.contrast[:, rows.start : rows.stop - 1]
        borders = vertical.border_scores(vertical.contrast[rows])
        columns = _best_run((in_columns > faintest).mean(axis=1), borders, columns)
    return (rows, columns) if columns.stop - columns.start > 2 < rows.stop - rows.start else None


def _is_half_pitch(contrast: Floats, rows: slice, columns: slice) -> bool:
    """Whether every second line is false, and only runs through the middles of the true cells."""
    inside = contrast[rows, columns.start : columns.stop - 1]
    if inside.shape[1] < 4:  # It takes two lines of each sort to tell.
        return False
    fainter, bolder = sorted(float(np.median(inside[:, start::2])) for start in (0, 1))
    shares = sorted(float((inside[:, start::2] > bolder / 2).mean()) for start in (0, 1))
    is_faint = fainter < min(bolder / _FALSE_LINE_RATIO, _MAX_FALSE_LINE_STEP)
    return is_faint and shares[0] < shares[1] / 2


def _best_run(crossed: Floats, borders: Floats, around: slice) -> slice:
    """The consecutive rows with the best score, among those that hold the best row of `around`.

    `crossed` is the share of the lines that cross each row, and `borders` the border score of each
    line between and around the rows. The run is empty if no row of `around` is crossed enough.
    """
    anchor = around.start + int(crossed[around].argmax())
    if crossed[anchor] < _MIN_CROSSED:
        return slice(0, 0)
    totals = np.concatenate([[0], np.interp(crossed, _CROSSED_SHARES, _CROSSED_GAINS).cumsum()])
    starts = (totals - borders * _BORDER_GAIN)[: anchor + 1]
    stops = (totals + borders * _BORDER_GAIN)[anchor + 1 :]
    return slice(int(starts.argmin()), anchor + 1 + int(stops.argmax()))


def _fitted_positions(lines: _Gridlines, factor: int) -> Positions:
    """The least-squares fit of evenly spaced lines, or of two such runs if that is clearly better.

    Two pitches occur because GUI toolkits give spare pixels to the first cells.
    """
    count = len(lines.positions)
    index = np.arange(count, dtype=np.float64)
    weights = np.where(lines.seen, 1, _UNRELIABLE_WEIGHT)
    weights[[0, -1]] = _UNRELIABLE_WEIGHT

    def best_fit(knots: Positions) -> tuple[Positions, float]:
        """The best fit whose pitch changes at one of these lines, and its squared error."""
        terms = np.ones((len(knots), count, 3))
        terms[..., 1], terms[..., 2] = index, np.maximum(index - knots[:, None], 0)
        weighted = terms.transpose(0, 2, 1) * weights
        normal = weighted @ terms + np.diag([0, 0, 1e-6])
        fits = (terms @ np.linalg.solve(normal, (weighted @ lines.positions)[..., None]))[..., 0]
        errors = (fits - lines.positions) ** 2 @ weights
        return fits[errors.argmin()], float(errors.min())

    even, error = best_fit(index[-1:])
    if count >= _MIN_LINES_TO_BEND:
        bent, bent_error = best_fit(index[2:-2])
        if bent_error < error / _BEND_ERROR_RATIO and abs(bent - even).max() * factor > _MIN_BEND:
            return bent
    pitch = (even[1] - even[0]) * factor
    if abs(pitch - round(pitch)) * count < _MAX_ROUNDING_DRIFT:
        even = even.mean() + (index - index.mean()) * round(pitch) / factor
    return even
