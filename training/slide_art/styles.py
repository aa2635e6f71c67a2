"""A style is everything about a screenshot but its board: sizes, colours, ground and damage."""

from __future__ import annotations

import colorsys
import math
from dataclasses import dataclass
from random import Random

from training.slide_art import symbols
from training.slide_art.shapes import Shape, box, frame

Colour = tuple[int, int, int]

HELD_OUT = ("icons", "chamfer", "sketch", "bevel", "wallpaper", "pixel", "scanlines", "palette")
"""Families that the network is not trained on. Each adds one trait to a style."""


@dataclass(frozen=True)
class Style:
    """`size` is in pixels, and other lengths are shares of it."""

    family: str
    size: float
    pitch: float
    wall: float
    line: float
    corner: float
    smooth: bool
    ground: Colour
    far_ground: Colour
    ink: Colour
    accents: dict[str, Colour]
    key_colours: list[Colour]
    coloured: str
    """Which part of a square takes its accent: `both`, `mark` or `frame`."""
    fill: float
    """How strongly a square's inside is tinted with its frame's colour."""
    glow: float
    shadow: bool
    grid: str
    grid_strength: float
    specks: bool
    noise: float
    zoom: float
    jpeg: int

    @property
    def room(self) -> float:
        """The width that a symbol may fill."""
        return min(0.76, 0.93 - 2 * self.wall)


def brightness(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    levels = (round(a + share * (b - a)) for a, b in zip(one, other, strict=True))
    red, green, blue = (min(max(level, 0), 255) for level in levels)
    return red, green, blue


def _hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return red, green, blue


def _against(ground: Colour, colour: Colour, contrast: float) -> Colour:
    """The colour, made lighter or darker until it shows on this ground."""
    extreme = (255, 255, 255) if brightness(ground) < 128 else (0, 0, 0)
    while abs(brightness(colour) - brightness(ground)) < contrast:
        colour = mixed(colour, extreme, 0.15)
    return colour


def invent_style(chance: Random, family: str = "plain", largest: float = 150) -> Style:
    size = math.exp(chance.uniform(math.log(16), math.log(largest)))
    if family == "pixel":
        size = chance.randint(18, 26)
    dark, hue = chance.random() < 0.55, chance.random()
    if dark:
        value = chance.choice([0.1, 0.25, 0.5]) * chance.random()
        saturation = chance.choice([0, 0.9]) * chance.random()
    else:
        value, saturation = 1 - 0.3 * chance.random() ** 2, 0.35 * chance.random() ** 2
    ground = far = _hsv(hue, saturation, value)
    if chance.random() < 0.4:
        shifted = min(
            max(value + chance.uniform(-0.2, 0.2), 0.02 if dark else 0.7), 0.5 if dark else 1
        )
        far = _hsv(hue + chance.uniform(-0.2, 0.2), saturation + 0.1, shifted)
    nearest = (max if dark else min)(ground, far, key=brightness)

    def vivid(hue: float) -> Colour:
        return _against(nearest, _hsv(hue, chance.uniform(0.5, 0.95), chance.uniform(0.75, 1)), 45)

    shade = chance.uniform(0.55, 1) if dark else chance.uniform(0, 0.5)
    ink = _against(nearest, _hsv(chance.random(), chance.random() ** 3, shade), 70)
    kinds = ("player", "goal", "portal", "teleporter")
    share = chance.choice([0, 0.5, 1])
    first = chance.random()
    wall = max(chance.uniform(0.02, 0.09) if chance.random() < 0.9 else 0.12, 1.05 / size)
    small = size < 24
    return Style(
        family=family,
        size=size if chance.random() < 0.4 else round(size),
        pitch=chance.uniform(1.3, 2.3) if chance.random() < 0.9 else chance.uniform(2.3, 3),
        wall=wall,
        line=max(min(wall * chance.uniform(0.7, 1.3), 0.1), 1.05 / size),
        corner=chance.choice([0, 0, 0.1, 0.26]) * chance.uniform(0.4, 1),
        smooth=chance.random() < 0.8 and family != "pixel",
        ground=ground,
        far_ground=far,
        ink=ink,
        accents={kind: vivid(chance.random()) for kind in kinds if chance.random() < share},
        key_colours=[vivid(first + n / 3 + chance.uniform(-0.07, 0.07)) for n in range(3)],
        coloured=chance.choices(["both", "mark", "frame"], [6, 3, 1])[0],
        fill=chance.uniform(0.04, 0.25) * (chance.random() < 0.2),
        glow=chance.uniform(0.04, 0.2) * (chance.random() < 0.3),
        shadow=chance.random() < 0.1,
        grid=chance.choices(
            ["", "between", "through", "dots", "fine", "checks"], [10, 4, 3, 1, 1, 1]
        )[0],
        grid_strength=chance.uniform(0.05, 0.28),
        specks=chance.random() < 0.1,
        noise=chance.uniform(1, 5) * (chance.random() < 0.15),
        zoom=chance.uniform(1 if small else 0.7, 1.4) if chance.random() < 0.25 else 1,
        jpeg=chance.randint(75 if small else 50, 95) * (chance.random() < 0.35),
    )


def invent_mark(chance: Random, style: Style, kind: str) -> Shape:
    """A design for what is inside a square of this type, or for an `antenna`."""
    match kind:
        case "goal" | "key" | "lock" | "other":
            return getattr(symbols, kind)(chance, style.line, style.room)
        case "portal":
            return symbols.portal(chance, style.line, style.wall)
        case "antenna":
            return symbols.antenna(chance, chance.choice([style.line, style.wall]), style.pitch - 1)
        case "teleporter" if chance.random() < 0.5:
            return symbols.dot(chance)
        case "player":
            return _player(chance, style)
    return []


def _player(chance: Random, style: Style) -> Shape:
    if chance.random() < 0.2:
        side = chance.uniform(0.58, max(0.6, style.room))
        return frame(0, 1, 1, style.wall, style.corner) + box(0, side, side, style.corner * side)
    side = chance.uniform(0.8, 1.1) if chance.random() < 0.06 else 1
    return box(0, side, side, style.corner)
