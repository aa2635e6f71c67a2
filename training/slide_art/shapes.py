"""Flat shapes made of polygons. A point is a complex number: x + y * 1j, with y downward."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from PIL import Image, ImageDraw

Shape = list[tuple[list[complex], bool]]
"""Polygons in drawing order, each either inked (True) or rubbed out."""


def polygon(points: Iterable[complex]) -> Shape:
    return [(list(points), True)]


def cut(shape: Shape) -> Shape:
    """The shape as a hole in whatever was drawn before it."""
    return [(points, not inked) for points, inked in shape]


def placed(shape: Shape, turn: complex = 1, to: complex = 0) -> Shape:
    """Multiplied by `turn`, which rotates and scales, and then moved."""
    return [([point * turn + to for point in points], inked) for points, inked in shape]


def mirrored(shape: Shape) -> Shape:
    return [([point.conjugate() for point in points], inked) for points, inked in shape]


def fitted(shape: Shape, extent: float) -> Shape:
    """Centred on the origin, with its longer side `extent` long."""
    xs, ys = zip(*((p.real, p.imag) for points, _ in shape for p in points), strict=True)
    scale = extent / max(max(xs) - min(xs), max(ys) - min(ys))
    return placed(shape, scale, -scale * complex(max(xs) + min(xs), max(ys) + min(ys)) / 2)


def curve(at: complex, radius: float, start: float, end: float, steps: int = 20) -> list[complex]:
    """Points on a circle. Angles are in turns, clockwise from the right."""
    return [at + radius * point for point in _unit_curve(start, end, steps)]


@lru_cache(maxsize=64)
def _unit_curve(start: float, end: float, steps: int) -> list[complex]:
    return [cmath.rect(1, math.tau * (start + (end - start) * n / steps)) for n in range(steps + 1)]


def disc(at: complex, radius: float, corners: int = 24) -> Shape:
    return polygon(curve(at, radius, 0, 1, corners))


def ring(at: complex, radius: float, width: float, corners: int = 24) -> Shape:
    return disc(at, radius, corners) + cut(disc(at, max(radius - width, 0.3 * radius), corners))


def arc(at: complex, radius: float, width: float, start: float, end: float) -> Shape:
    return polygon(curve(at, radius, start, end) + curve(at, radius - width, end, start))


def box(at: complex, width: float, height: float, radius: float = 0, steps: int = 5) -> Shape:
    """A rectangle whose corners are rounded in so many steps: one step cuts them off."""
    radius = min(max(radius, 0), width / 2, height / 2)
    x, y = width / 2 - radius, height / 2 - radius
    corners = (complex(x, y), complex(-x, y), complex(-x, -y), complex(x, -y))
    return polygon(
        point
        for n, corner in enumerate(corners)
        for point in curve(at + corner, radius, n / 4, (n + 1) / 4, steps if radius else 1)
    )


def frame(
    at: complex, width: float, height: float, line: float, radius: float = 0, steps: int = 5
) -> Shape:
    line = min(line, 0.36 * width, 0.36 * height)
    hole = box(at, width - 2 * line, height - 2 * line, radius - line, steps)
    return box(at, width, height, radius, steps) + cut(hole)


def stroke(points: Sequence[complex], width: float) -> Shape:
    shape = []
    for start, end in pairwise(points):
        if start != end:
            aside = (end - start) / abs(end - start) * 0.5j * width
            shape += polygon([start + aside, end + aside, end - aside, start - aside])
    for joint in points[1:-1]:
        shape += disc(joint, width / 2, 6)
    return shape


def outlined(shape: Shape, width: float) -> Shape:
    """A line round the outside of a solid shape."""
    edges = [part for points, _ in shape for part in stroke([*points, *points[:2]], 2 * width)]
    return edges + cut(shape)


def mask(shape: Shape, pixels: int, unit: float, centre: complex, samples: int) -> Image.Image:
    """The shape, `unit` pixels to 1, with so many samples along each pixel."""
    sheet = Image.new("L", (pixels * samples, pixels * samples))
    pen = ImageDraw.Draw(sheet)
    for points, inked in placed(shape, unit * samples, centre * samples):
        pen.polygon([(point.real, point.imag) for point in points], 255 * inked)
    return sheet.reduce(samples)
