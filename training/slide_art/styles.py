"""A style is all of a screenshot but its board: sizes, colours, background and image quality."""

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
    """One look of the game. `size` is a square's side in pixels; other lengths are shares of it."""

    family: str
    size: float
    pitch: float
    """From one square to the next."""
    frame_width: float
    line: float
    """The width of a symbol's strokes."""
    corner: float
    """The radius of the frame's corners."""
    smooth: bool
    """Whether edges are anti-aliased."""
    background: Colour
    far_background: Colour
    """The colour at the other end of the background's gradient."""
    foreground: Colour
    accents: dict[str, Colour]
    """The colours of the types of square that have their own."""
    key_colours: list[Colour]
    coloured: str
    """Which part of a square takes its accent: `both`, `symbol` or `frame`."""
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
    """The JPEG quality, or 0 for no compression."""

    @property
    def symbol_width(self) -> float:
        """The width that a symbol may fill."""
        return min(0.76, 0.93 - 2 * self.frame_width)


def brightness(colour: Colour) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    """The colour at this share of the way from `one` to `other`."""
    levels = (round(a + share * (b - a)) for a, b in zip(one, other, strict=True))
    red, green, blue = (min(max(level, 0), 255) for level in levels)
    return red, green, blue


def _hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return red, green, blue


def _with_contrast(background: Colour, colour: Colour, contrast: float) -> Colour:
    """The colour, made lighter or darker until it shows on this background."""
    extreme = (255, 255, 255) if brightness(background) < 128 else (0, 0, 0)
    while abs(brightness(colour) - brightness(background)) < contrast:
        colour = mixed(colour, extreme, 0.15)
    return colour


def invent_style(rng: Random, family: str = "plain", largest: float = 150) -> Style:
    """A random style of one family, whose squares are 16 to `largest` pixels wide."""
    size = math.exp(rng.uniform(math.log(16), math.log(largest)))
    if family == "pixel":
        size = rng.randint(18, 26)
    dark, hue = rng.random() < 0.55, rng.random()
    if dark:
        value = rng.choice([0.1, 0.25, 0.5]) * rng.random()
        saturation = rng.choice([0, 0.9]) * rng.random()
    else:
        value, saturation = 1 - 0.3 * rng.random() ** 2, 0.35 * rng.random() ** 2
    background = far = _hsv(hue, saturation, value)
    if rng.random() < 0.4:
        shifted = min(
            max(value + rng.uniform(-0.2, 0.2), 0.02 if dark else 0.7), 0.5 if dark else 1
        )
        far = _hsv(hue + rng.uniform(-0.2, 0.2), saturation + 0.1, shifted)
    nearest = (max if dark else min)(background, far, key=brightness)

    def vivid(hue: float) -> Colour:
        return _with_contrast(nearest, _hsv(hue, rng.uniform(0.5, 0.95), rng.uniform(0.75, 1)), 45)

    shade = rng.uniform(0.55, 1) if dark else rng.uniform(0, 0.5)
    foreground = _with_contrast(nearest, _hsv(rng.random(), rng.random() ** 3, shade), 70)
    kinds = ("player", "goal", "portal", "teleporter")
    share = rng.choice([0, 0.5, 1])
    first = rng.random()
    frame_width = max(rng.uniform(0.02, 0.09) if rng.random() < 0.9 else 0.12, 1.05 / size)
    small = size < 24
    return Style(
        family=family,
        size=size if rng.random() < 0.4 else round(size),
        pitch=rng.uniform(1.3, 2.3) if rng.random() < 0.9 else rng.uniform(2.3, 3),
        frame_width=frame_width,
        line=max(min(frame_width * rng.uniform(0.7, 1.3), 0.1), 1.05 / size),
        corner=rng.choice([0, 0, 0.1, 0.26]) * rng.uniform(0.4, 1),
        smooth=rng.random() < 0.8 and family != "pixel",
        background=background,
        far_background=far,
        foreground=foreground,
        accents={kind: vivid(rng.random()) for kind in kinds if rng.random() < share},
        key_colours=[vivid(first + n / 3 + rng.uniform(-0.07, 0.07)) for n in range(3)],
        coloured=rng.choices(["both", "symbol", "frame"], [6, 3, 1])[0],
        fill=rng.uniform(0.04, 0.25) * (rng.random() < 0.2),
        glow=rng.uniform(0.04, 0.2) * (rng.random() < 0.3),
        shadow=rng.random() < 0.1,
        grid=rng.choices(["", "between", "through", "dots", "fine", "checks"], [10, 4, 3, 1, 1, 1])[
            0
        ],
        grid_strength=rng.uniform(0.05, 0.28),
        specks=rng.random() < 0.1,
        noise=rng.uniform(1, 5) * (rng.random() < 0.15),
        zoom=rng.uniform(1 if small else 0.7, 1.4) if rng.random() < 0.25 else 1,
        jpeg=rng.randint(75 if small else 50, 95) * (rng.random() < 0.35),
    )


def invent_symbol(rng: Random, style: Style, kind: str) -> Shape:
    """A design for what is inside a square of this type, or for an `antenna`."""
    match kind:
        case "goal" | "key" | "lock" | "other":
            return getattr(symbols, kind)(rng, style.line, style.symbol_width)
        case "portal":
            return symbols.portal(rng, style.line, style.frame_width)
        case "antenna":
            return symbols.antenna(
                rng, rng.choice([style.line, style.frame_width]), style.pitch - 1
            )
        case "teleporter" if rng.random() < 0.5:
            return symbols.dot(rng)
        case "player":
            return _player(rng, style)
    return []


def _player(rng: Random, style: Style) -> Shape:
    """A filled square, or sometimes a frame with a smaller filled square in it."""
    if rng.random() < 0.2:
        side = rng.uniform(0.58, max(0.6, style.symbol_width))
        return frame(0, 1, 1, style.frame_width, style.corner) + box(
            0, side, side, style.corner * side
        )
    side = rng.uniform(0.8, 1.1) if rng.random() < 0.06 else 1
    return box(0, side, side, style.corner)
