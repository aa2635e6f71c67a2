"""Our own tiles, hearts and bottles. They share the game's colour scheme and nothing else."""

from __future__ import annotations

import math
from functools import cache, lru_cache

from PIL import Image, ImageDraw

from puzzlepilot.drawing.canvas import WHITE, Canvas, Colour, font
from puzzlepilot.games.bookworm.rules.board import GEMS, WEIGHTLESS, Tile
from puzzlepilot.games.bookworm.rules.damage import LETTER_WEIGHTS
from puzzlepilot.games.bookworm.rules.screen import QUARTERS
from puzzlepilot.geometry import Box, Point

Rgb = tuple[int, int, int]

EMPTY_SLOT: Rgb = (22, 15, 4)
INK: Rgb = (8, 6, 6)
CREAM: Rgb = (230, 216, 152)
RED: Rgb = (224, 8, 16)
NAVY: Rgb = (16, 16, 88)

_BACKGROUND_COLOURS: dict[str, Rgb] = {
    "amethyst": (176, 56, 214),
    "emerald": (30, 170, 76),
    "garnet": (250, 146, 24),
    "sapphire": (36, 112, 232),
    "ruby": (228, 30, 44),
    "crystal": (252, 164, 222),
    "diamond": (222, 226, 236),
    "rainbow": (250, 250, 250),
    "plague": (168, 222, 40),
    "smashed": (146, 144, 132),
    "fire": (255, 110, 60),
    "cursed": (128, 104, 150),
    "warped": (70, 204, 196),
    "unknown": (190, 160, 150),
}
_SPECTRUM = (
    *((236, 40, 50), (250, 150, 20), (240, 226, 30), (60, 200, 60)),
    *((30, 206, 214), (50, 100, 240), (150, 60, 226), (236, 60, 190)),
)
_CRACKS = (
    ((0, 22), (14, 27), (20, 16), (34, 12), (38, 0)),
    ((100, 34), (86, 38), (82, 24), (70, 14), (72, 0)),
    ((0, 74), (14, 70), (22, 84), (40, 88), (46, 100)),
)
_DRAWN_SIZE = 100
"""Tiles are drawn this large, so that lengths below are percentages."""


def _blend(one: Rgb, other: Colour, share: float) -> Rgb:
    """The colour that lies `share` of the way from `one` to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=False))
    return red, green, blue


@lru_cache(maxsize=512)
def tile_image(tile: Tile, size: int) -> Image.Image:
    """A tile, `size` pixels square. The image is shared, so copy it before drawing on it."""
    image = _background(tile.kind).copy()
    text = (tile.letter or "").capitalize()
    typeface = font(58 if len(text) == 1 else 50)
    for ink, stroke in ((WHITE, 6), (INK, 3)):
        ImageDraw.Draw(image).text((50, 72), text, ink, typeface, "ms", stroke_width=stroke)
    canvas = Canvas(image)
    if tile.letter:
        if tile.kind == "locked":
            _draw_chains(canvas)
        elif tile.kind not in WEIGHTLESS:
            weight = LETTER_WEIGHTS[tile.letter]
            dot = (190, 124, 62) if weight == 1 else (190, 192, 200)
            canvas.disc((88, 88), 6, (246, 214, 20) if weight > 1.5 else dot, (90, 76, 50))
    return canvas.finish().resize((size, size), Image.Resampling.LANCZOS)


@cache
def _background(kind: str) -> Image.Image:
    """A tile of this kind without its letter."""
    if kind == "empty":
        return Image.new("RGB", (_DRAWN_SIZE, _DRAWN_SIZE), EMPTY_SLOT)
    colour = _BACKGROUND_COLOURS.get(kind, CREAM)
    whole = Box(0, 0, _DRAWN_SIZE, _DRAWN_SIZE)
    canvas = Canvas.blank(_DRAWN_SIZE, _DRAWN_SIZE, _blend(colour, INK, 0.45))
    canvas.rectangle(whole.grown(-2), colour, radius=8)
    if kind in GEMS or kind == "rainbow":
        for facet in range(8):
            shade = _blend(colour, WHITE if facet % 2 else INK, 0.3 if facet % 2 else 0.14)
            corners = [_polar(48, 45 * (facet + side) + 22.5) for side in (0, 1)]
            canvas.polygon([(50, 50), *corners], _SPECTRUM[facet] if kind == "rainbow" else shade)
        canvas.polygon([_polar(33, 45 * n + 22.5) for n in range(8)], _blend(colour, WHITE, 0.35))
    elif kind == "plague":
        for spot in range(14):
            centre = _polar(30 + spot * 7 % 13, spot * 137.5)
            canvas.disc(centre, 4 + spot % 3 * 1.5, (70, 160, 30) if spot % 2 else (236, 240, 70))
    elif kind == "smashed":
        for crack in _CRACKS:
            canvas.line(crack, (46, 44, 40), 2.5)
    elif kind in _BACKGROUND_COLOURS:
        for y in range(14, 90, 18):
            zigzag = [(x, y + 4 * (-1) ** (x // 11)) for x in range(6, 100, 11)]
            canvas.line(zigzag, _blend(colour, WHITE, 0.5), 4)
    else:
        canvas.rectangle(whole.grown(-10), outline=_blend(colour, WHITE, 0.5), width=3, radius=5)
    return canvas.finish()


def _polar(radius: float, degrees: float) -> Point:
    """The point at this distance and angle from a tile's middle."""
    angle = math.radians(degrees)
    return 50 + radius * math.cos(angle), 50 + radius * math.sin(angle)


def _draw_chains(canvas: Canvas) -> None:
    for along in range(7, 100, 9):
        for centre in ((along, along), (100 - along, along)):
            canvas.disc(centre, 5, outline=(110, 112, 122), width=2.5)


@cache
def heart_image(quarters: int, mirrored: bool, flat: bool) -> Image.Image:
    """A heart, 20 pixels wide, with so many red quarters. They meet in the image's middle."""
    angles = [math.tau * step / 60 for step in range(60)]
    outline = [
        (
            40 + 40 * math.sin(t) ** 3,
            37
            - 2.3
            * (13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)),
        )
        for t in angles
    ]
    image = Image.new("RGB", (80, 80), NAVY)
    for side, level in QUARTERS[:quarters]:
        left, top = 20 + 20 * (-side if mirrored else side), 20 + 20 * level
        image.paste(RED, (left, top, left + 40, top + 40))
    shape = Image.new("L", image.size)
    ImageDraw.Draw(shape).polygon(outline, 255)
    image.putalpha(shape)
    return image.resize((20, 8 if flat else 20), Image.Resampling.BOX)


def draw_bottle(canvas: Canvas, box: Box, potion: str) -> None:
    colour = {"health": (226, 60, 70), "power-up": (40, 180, 60), "purify": (120, 190, 230)}[potion]
    x = box.centre[0]
    canvas.rectangle(Box(x - 4, box.top, x + 4, box.top + 14), (226, 230, 236), radius=2)
    canvas.rectangle(Box(x - 5, box.top - 4, x + 5, box.top + 2), (170, 120, 60), radius=2)
    canvas.disc((x, box.bottom - 17), 17, colour, (226, 230, 236), 2)
