"""Flat shapes made of polygons. A point is a complex number: x + y * 1j, with y downward."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from PIL import Image, ImageDraw

Shape = list[tuple[list[complex], bool]]
"""Polygons in drawing order, each either filled (True) or erased."""


def polygon(points: Iterable[complex]) -> Shape:
    """A filled shape with these corners."""
    return [(list(points), True)]


def erased(shape: Shape) -> Shape:
    """The shape as a hole in whatever was drawn before it."""
    return [(points, not filled) for points, filled in shape]


def placed(shape: Shape, turn: complex = 1, to: complex = 0) -> Shape:
    """The shape multiplied by `turn`, which rotates and scales it, and then moved by `to`."""
    return [([point * turn + to for point in points], filled) for points, filled in shape]


def mirrored(shape: Shape) -> Shape:
    """The shape upside down."""
    return [([point.conjugate() for point in points], filled) for points, filled in shape]


def fitted(shape: Shape, extent: float) -> Shape:
    """The shape centred on the origin, with its longer side `extent` long."""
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
    return disc(at, radius, corners) + erased(disc(at, max(radius - width, 0.3 * radius), corners))


def arc(at: complex, radius: float, width: float, start: float, end: float) -> Shape:
    """Part of a ring, between two angles in turns."""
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
    """The outline of a `box`, with sides `line` wide."""
    line = min(line, 0.36 * width, 0.36 * height)
    hole = box(at, width - 2 * line, height - 2 * line, radius - line, steps)
    return box(at, width, height, radius, steps) + erased(hole)


def stroke(points: Sequence[complex], width: float) -> Shape:
    """A line of this width through the points."""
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
    return edges + erased(shape)


def mask(shape: Shape, pixels: int, unit: float, centre: complex, samples: int) -> Image.Image:
    """A grey image of the shape, `pixels` wide, in which a length of 1 is `unit` pixels.

    It is drawn `samples` times as large and then reduced, which smooths its edges.
    """
    image = Image.new("L", (pixels * samples, pixels * samples))
    pen = ImageDraw.Draw(image)
    for points, filled in placed(shape, unit * samples, centre * samples):
        pen.polygon([(point.real, point.imag) for point in points], 255 * filled)
    return image.reduce(samples)
