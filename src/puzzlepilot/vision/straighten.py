"""Straightening a photo of a screen: rotation and mild keystone, of up to about ten degrees.

What was level on the screen is, in the photo, a *family* of lines through one vanishing point, and
so is what was upright. Each family is found from edge points. Their own slopes vote for a rough
answer, which is then refined until the points line up most sharply. The homography that sends
both vanishing points to infinity straightens the photo.

The code is written for the level family. The upright one is the same in the transposed picture.
Coordinates start at the picture's middle. `python -m benchmarks.photos` checks a change.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Floats, Picture

# Edge points.
_QUICK_SIDE, _FULL_SIDE = 400, 1000
"""Pixels to which the longer side is reduced, at most, for `is_upright` and for `straightened`."""
_RUN = 4
"""Pixels along a line that are averaged into one point. More would smear a line at ten degrees."""
_FAINTEST_EDGE, _STRONG_EDGE = 2.5, 25.0
"""Grey levels across two pixels. Below the first lies JPEG's noise. An edge counts no more than the
second, so that a bright object behind the screen does not outweigh the lines on it."""
_STEEPEST = 0.3
"""The largest slope of an edge point: 17 degrees, which is ten of rotation and some keystone."""
_FEWEST_POINTS, _MOST_POINTS = 40, 5000
"""Fewer are a few letters' strokes. More only cost time, so the strongest are kept."""

# The search. Its steps are slopes: 0.0175 is one degree.
_VOTE_STEP = 0.01
"""About the error of one point's slope."""
_MOST_SLOPE = 0.21
"""Twelve degrees."""
_MOST_CONVERGENCE = 0.14
"""By how much the slope at the picture's side may differ from that in its middle."""
_ROUGH_STEPS, _PIVOT_STEP, _FINE_STEPS = (0.006, 0.003), 0.004, (0.002, 0.001, 0.0005)
"""The last moves the end of the longest line by a quarter of a pixel."""
_MOST_MOVES = 4
"""At each of those steps. It bounds the time spent on a picture without lines."""
_BINS_PER_WIDTH = 8
"""With coarser bins, a line's score would depend on where in a bin it happens to lie."""
_LINE_PROFILE = np.hanning(3 * _BINS_PER_WIDTH)
_CONVERGENCE_COST = 0.3
"""The share of sharpness that a convergence of 1 costs. It decides where all lines lie together."""

# The verdict.
_WRONG_SLOPES = (-0.07, -0.04, 0.04, 0.07)
"""Offsets at which true lines are smeared, and texture is about as sharp as anywhere."""
_LEAST_SUPPORT = 1.6
"""How many times sharper than at `_WRONG_SLOPES` a family must be. Texture gives about 1."""
_LEAST_TILT = 0.003
"""The slope, anywhere in the picture, under which resampling would do more harm than good."""
_LEAST_GAIN, _LEAST_GAIN_ALONE = 1.3, 2.0
"""How many times sharper than level lines a tilted family must be: if the points' own slopes agree,
and if not, as on jagged lines. The corpus's upright boards gain up to 1.5 from a slight tilt, since
open and covered cells have their edges a pixel apart."""
_QUICK_TILT = 0.008
"""The slope that `is_upright` compares with none. It notices tilts from half of this."""

# The result.
_FOCAL_LENGTH = 1.0
"""In diagonals: a guess, between a phone's whole frame and a crop. It sets the aspect ratio, to
within about 1.5% at ten degrees."""
_LARGE_SIDE = 2000
"""A photo is first reduced by a whole factor, to no less than this. That averages out the screen's
own pixels, and keeps a 12-megapixel photo from taking seconds."""


class Straightened(NamedTuple):
    """A photo as its screen would look from the front."""

    picture: Picture
    degrees: float
    """By how much the photo was turned anticlockwise."""


class _Points(NamedTuple):
    """Points on nearly level edges, in pixels."""

    x: Floats
    y: Floats
    slope: Floats
    weight: Floats
    """Positive where the picture is brighter below. The points of one line agree in sign."""
    reach: float
    """Half the longer side of the picture."""


class _Family(NamedTuple):
    """The lines whose slope is `slope + convergence * c / reach` where they cross x = 0 at c."""

    slope: float = 0.0
    convergence: float = 0.0


def is_upright(picture: Picture, box: Box | None = None) -> bool:
    """Whether the picture, or a box in it, plainly has level and upright lines. It is quick."""
    size = picture.image.size
    edges = (box or Box(0, 0, *size)).whole_pixels(size)
    if edges[2] <= edges[0] or edges[3] <= edges[1]:
        return False
    grey = _reduced_grey(picture.image, edges, _QUICK_SIDE)
    return all(_is_level(_edge_points(each)) for each in (grey, grey.T))


def straightened(picture: Picture) -> Straightened | None:
    """The picture with its tilt undone. None if it has no tilt, or no lines to tell it by."""
    grey = _reduced_grey(picture.image, (0, 0, *picture.image.size), _FULL_SIDE)
    points = _edge_points(grey), _edge_points(grey.T)
    level, upright = families = [_find_family(each) for each in points]
    if not any(map(_is_tilted, points, families)):
        return None
    # A family that is not seen is taken to be square to the other one.
    level = level or _Family(-(upright or _Family()).slope)
    upright = upright or _Family(-level.slope)
    photo = picture.reduced(max(picture.image.size) // _LARGE_SIDE).image
    degrees = math.degrees(math.atan((upright.slope - level.slope) / 2))
    return Straightened(Picture(_warped(photo, level, upright)), degrees)


def _reduced_grey(image: Image.Image, edges: tuple[int, int, int, int], side: int) -> Floats:
    factor = math.ceil(max(edges[2] - edges[0], edges[3] - edges[1]) / side)
    return np.asarray(image.reduce(factor, edges).convert("L"), np.float32)


def _edge_points(grey: Floats) -> _Points:
    """Where brightness changes most from one row to the next, to a fraction of a pixel."""
    height, width = grey.shape
    reach = max(height, width) / 2
    if height < 8 or width < 3 * _RUN:
        nothing = np.zeros(0, np.float32)
        return _Points(nothing, nothing, nothing, nothing, reach)
    end = width // _RUN * _RUN
    runs = sum((grey[:, start:end:_RUN] for start in range(1, _RUN)), grey[:, :end:_RUN]) / _RUN
    runs = (runs[:-2] + 2 * runs[1:-1] + runs[2:]) / 4
    down = runs[2:] - runs[:-2]
    down = (down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]) / 4
    along = (runs[2:-2, 2:] - runs[2:-2, :-2]) / _RUN
    size = np.abs(down)
    above, here, below = size[:-2], size[1:-1], size[2:]
    peak = (here > above) & (here >= below) & (here > _FAINTEST_EDGE)
    rows, columns = np.nonzero(peak & (np.abs(along) < _STEEPEST * here))
    if len(rows) > _MOST_POINTS:
        # Strong edges are kept first, and those that are strong enough are thinned evenly.
        merit = np.minimum(here[rows, columns], _STRONG_EDGE) + np.arange(len(rows)) * 0.618 % 1
        kept = np.argpartition(-merit, _MOST_POINTS)[:_MOST_POINTS]
        rows, columns = rows[kept], columns[kept]
    before, top, after = (each[rows, columns] for each in (above, here, below))
    signed = down[rows + 1, columns]
    return _Points(
        x=(columns + 1.5) * _RUN - width / 2,
        y=rows + 3.5 + (before - after) / (2 * (before - 2 * top + after)) - height / 2,
        slope=-along[rows, columns] / signed,
        weight=np.sign(signed) * np.sqrt(np.minimum(top, _STRONG_EDGE)),
        reach=reach,
    )


def _crossings(points: _Points, family: _Family) -> Floats:
    """Where the family's line through each point crosses x = 0."""
    spread = 1 + family.convergence / points.reach * points.x
    return (points.y - family.slope * points.x) / spread


def _sharpness(points: _Points, family: _Family, width: float = 1.0) -> float:
    """How well the points fall on few lines of this family, each `width` pixels wide."""
    places = _crossings(points, family) * (_BINS_PER_WIDTH / width)
    sums = np.bincount((places - places.min()).astype(np.intp), points.weight)
    smooth = np.convolve(sums, _LINE_PROFILE)
    return float(smooth @ smooth) * (1 - _CONVERGENCE_COST * abs(family.convergence))


def _neighbours(family: _Family, step: float) -> list[_Family]:
    """The family itself, and then the eight around it."""
    return [
        _Family(family.slope + turn * step, family.convergence + 2 * converge * step)
        for turn, converge in product((0, -1, 1), repeat=2)
    ]


def _is_supported(points: _Points, family: _Family) -> bool:
    """Whether the points lie on this family's lines much better than on lines of other slopes."""
    wrong = [family._replace(slope=family.slope + offset) for offset in _WRONG_SLOPES]
    usual = sum(_sharpness(points, each) for each in wrong) / len(wrong)
    return _sharpness(points, family) > _LEAST_SUPPORT * usual


def _is_level(points: _Points) -> bool:
    if len(points.x) < _FEWEST_POINTS:
        return False
    level, *others = (_sharpness(points, each) for each in _neighbours(_Family(), _QUICK_TILT))
    return level > max(others) and _is_supported(points, _Family())


def _is_tilted(points: _Points, family: _Family | None) -> bool:
    """Whether the family fits the points clearly better than level lines do."""
    if family is None or abs(family.slope) + abs(family.convergence) < _LEAST_TILT:
        return False
    gain = _sharpness(points, family) / _sharpness(points, _Family())
    slopes = family.slope + family.convergence * _crossings(points, family) / points.reach
    slopes_agree = np.median(np.abs(points.slope - slopes)) < np.median(np.abs(points.slope))
    return gain > (_LEAST_GAIN if slopes_agree else _LEAST_GAIN_ALONE)


def _find_family(points: _Points) -> _Family | None:
    """The family on whose lines the points lie; None if they lie on no lines."""
    if len(points.x) < _FEWEST_POINTS:
        return None
    family = _refined(points, _rough_family(points), _ROUGH_STEPS)
    family = _refined(points, _pivoted(points, family), _FINE_STEPS)
    # The search is local, and level lines are by far the commonest answer.
    family = _sharpest(points, [_Family(), family])
    return family if _is_supported(points, family) else None


def _sharpest(points: _Points, families: Iterable[_Family], step: float = 0) -> _Family:
    """The best of some families. The further apart they are, by `step`, the wider their lines."""
    width = max(1.0, step * points.reach)
    return max(families, key=lambda each: _sharpness(points, each, width))


def _span(most: float, step: float) -> list[float]:
    """From `-most` to `most`, by way of zero."""
    return [step * count for count in range(-round(most / step), round(most / step) + 1)]


def _rough_family(points: _Points) -> _Family:
    """A start for the search: the best of the voted families and of plain turns.

    The votes alone would not do. Jagged lines are level between their steps, and the slopes of
    thin steep lines come out too small.
    """
    turns = map(_Family, _span(_MOST_SLOPE, _VOTE_STEP))
    voted = (_voted_family(points, each) for each in _span(_MOST_CONVERGENCE, _VOTE_STEP))
    return _sharpest(points, [*turns, *voted], _VOTE_STEP)


def _refined(points: _Points, family: _Family, steps: Iterable[float]) -> _Family:
    """The family after climbing to the nearest peak of sharpness, by ever smaller steps."""
    for step in steps:
        for _ in range(_MOST_MOVES):
            before, family = family, _sharpest(points, _neighbours(family, step), step)
            if family == before:
                break
    return family


def _pivoted(points: _Points, family: _Family) -> _Family:
    """The sharpest of the families that share this one's strongest line.

    One long edge, such as a bezel's, makes a ridge of them on which climbing gets nowhere.
    """
    crossings = _crossings(points, family)
    sums = np.bincount((crossings - crossings.min()).astype(np.intp), points.weight)
    strongest = np.abs(np.convolve(sums, (1, 2, 1))[1:-1]).argmax() + crossings.min() + 0.5
    height = float(strongest) / points.reach
    families = (
        _Family(family.slope + (family.convergence - each) * height, each)
        for each in _span(_MOST_CONVERGENCE, _PIVOT_STEP)
    )
    return _sharpest(points, families, _PIVOT_STEP)


def _voted_family(points: _Points, convergence: float) -> _Family:
    """The family of this convergence that agrees with most of the points' own slopes."""
    heights = (points.y - points.slope * points.x) / points.reach
    bins = np.rint((points.slope - convergence * heights) / _VOTE_STEP).astype(np.intp)
    votes = np.convolve(np.bincount(bins - bins.min(), points.weight**2), (1, 2, 3, 2, 1))[2:-2]
    return _Family(float(votes.argmax() + bins.min()) * _VOTE_STEP, convergence)


def _warped(photo: Image.Image, level: _Family, upright: _Family) -> Image.Image:
    """The whole photo with both families made parallel to the axes, at its middle's scale."""
    reach, focal = max(photo.size) / 2, _FOCAL_LENGTH * math.hypot(*photo.size)
    # The vanishing points, as homogeneous vectors of unit length in the camera's space.
    across = np.array([1, level.slope, -level.convergence / reach])
    down = np.array([upright.slope, 1, -upright.convergence / reach])
    across, down = (axis / np.linalg.norm(axis * (1, 1, focal)) for axis in (across, down))
    centred = np.array([[1, 0, photo.width / 2], [0, 1, photo.height / 2], [0, 0, 1]])
    to_photo = centred @ np.column_stack([across, down, (0, 0, 1)])
    corners = [(x, y, 1) for x, y in product((0, photo.width), (0, photo.height))]
    xs, ys, depths = np.linalg.solve(to_photo, np.transpose(corners))
    xs, ys = xs / depths, ys / depths
    to_photo = to_photo @ np.array([[1, 0, xs.min()], [0, 1, ys.min()], [0, 0, 1]])
    return photo.transform(
        (math.ceil(np.ptp(xs)), math.ceil(np.ptp(ys))),
        Image.Transform.PERSPECTIVE,
        (to_photo / to_photo[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BICUBIC,
        fillcolor=_border_colour(photo),
    )


def _border_colour(photo: Image.Image) -> tuple[int, ...]:
    """The usual colour along the photo's edge, so that the new corners add few edges."""
    small = np.asarray(photo.resize((32, 32), Image.Resampling.NEAREST))
    border = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    return tuple(int(level) for level in np.median(border, axis=0))
