"""The glyphs (alchemical signs) as pen strokes. They span about -1 to 1, with y downward."""

import math

from puzzlepilot.geometry import Point

Stroke = list[Point]


def _arc(centre: Point, radius: float, start: float = 0, end: float = 360) -> Stroke:
    """Part of a circle. Angles are in degrees, clockwise from the right."""
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]


def _triangle(tip: float, base: float, half_width: float) -> Stroke:
    """A triangle whose tip and base are at these heights."""
    return [(0, tip), (half_width, base), (-half_width, base), (0, tip)]


def _horizontal(y: float, half_width: float) -> Stroke:
    return [(-half_width, y), (half_width, y)]


def _vertical(top: float, bottom: float, x: float = 0) -> Stroke:
    return [(x, top), (x, bottom)]


_TRIANGLE_UP, _TRIANGLE_DOWN = _triangle(-0.95, 0.65, 0.9), _triangle(0.95, -0.65, 0.9)

GLYPHS: dict[str, list[Stroke]] = {
    "salt": [_arc((0, 0), 0.85), _horizontal(0, 0.85)],
    "air": [_TRIANGLE_UP, _horizontal(-0.1, 0.9)],
    "fire": [_TRIANGLE_UP],
    "water": [_TRIANGLE_DOWN],
    "earth": [_TRIANGLE_DOWN, _horizontal(0.1, 0.9)],
    "quicksilver": [
        _arc((0, -1.02), 0.42, 10, 170),
        _arc((0, -0.14), 0.45),
        _vertical(0.31, 1.05),
        _horizontal(0.7, 0.38),
    ],
    "vitae": [_triangle(-1, 0.1, 0.62), _vertical(0.1, 1), _horizontal(0.58, 0.4)],
    "mors": [_triangle(1, -0.1, 0.62), _vertical(-1, -0.1), _horizontal(-0.58, 0.4)],
    "quintessence": [_triangle(-1.05, 0.52, 0.91), _triangle(1.05, -0.52, 0.91)],
    "lead": [
        _vertical(-1, 0.55, -0.35),
        [(-0.7, -0.62), (0.08, -0.62)],
        [*_arc((0.08, 0.2), 0.43, 180, 400), (0.2, 0.78), (0.42, 0.98)],
    ],
    "tin": [
        [*_arc((-0.42, -0.42), 0.36, 180, 390), (-0.75, 0.42), (0.8, 0.42)],
        _vertical(-0.9, 0.95, 0.38),
    ],
    "iron": [
        _arc((-0.22, 0.25), 0.56),
        [(0.18, -0.15), (0.78, -0.75)],
        [(0.2, -0.75), (0.78, -0.75), (0.78, -0.17)],
    ],
    "copper": [_arc((0, -0.42), 0.54), _vertical(0.12, 1), _horizontal(0.6, 0.42)],
    "silver": [_arc((-0.15, 0), 0.9, -110, 110), _arc((-0.8, 0), 0.91, -68, 68)],
    "gold": [_arc((0, 0), 0.85), _arc((0, 0), 0.09)],
}
