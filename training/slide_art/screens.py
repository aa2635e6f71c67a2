"""Whole screenshots: a board in an invented style, among the bars and buttons of an app."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw

from puzzlepilot.drawing.canvas import font
from puzzlepilot.games.slide.rules import SIDES, TYPES, SlideBoard, Square, tidied
from puzzlepilot.geometry import Box
from training.slide_art.painting import (
    Sprite,
    degraded,
    facing,
    paint_background,
    paint_sprite,
)
from training.slide_art.styles import Style, invent_style, invent_symbol, mixed

_FONTS = Path("/usr/share/fonts/truetype")
ICON_FONTS = {
    _FONTS / "font-awesome/fontawesome-webfont.ttf": "\uf084\uf023",
    _FONTS / "material-design-icons-iconfont/MaterialIcons-Regular.ttf": "\ue0da\ue897",
    _FONTS / "ancient-scripts/Symbola_hint.ttf": "\U0001f511\U0001f512",
}
"""A key and a padlock by other designers, from the Debian packages `fonts-font-awesome`,
`fonts-material-design-icons-iconfont` and `fonts-symbola`."""

_ANTENNAS = [sides for count in (1, 2, 3, 4) for sides in combinations(SIDES, count)]
_TEXTS = ("Level 12", "Moves: 0", "Best 08", "R: restart  Z: undo", "SLIDE", "00:40", "HOLD ON")


class Screen(NamedTuple):
    """A screenshot, with the board that it shows and its style."""

    image: Image.Image
    board: SlideBoard
    style: Style


def invent_screen(seed: int, family: str = "plain", largest: float = 150) -> Screen:
    """The screenshot of this seed and style family, with squares of up to `largest` pixels."""
    rng = Random(f"{family} {seed}")
    style = invent_style(rng, family, largest)
    pitch = style.size * style.pitch
    most = 900 if family == "pixel" else 1700
    rows, columns = (rng.randint(4, max(4, min(16, int(most / pitch)))) for _ in range(2))
    board = _random_board(rng, rows, columns)
    if len({square.link for square in board.squares if square.type == "key"}) == 1:
        style = rng.choice([style, replace(style, key_colours=[style.foreground])])
    bar = rng.uniform(30, 90)
    side, top = (rng.uniform(0.1, 2) * style.size + extra for extra in (0, 2.2 * bar))
    size = round(columns * pitch + 2 * side), round(rows * pitch + 2 * top)
    origin = complex(side + pitch / 2, top + pitch / 2)
    image = paint_background(rng, style, size, origin)
    if rng.random() < 0.8:
        _paint_interface(image, rng, style, bar)
    _paint_board(image, rng, style, board, origin)
    image = degraded(image, rng, style)
    zoom, squares = image.width / size[0], []
    for square in board.squares:
        corner = origin + complex(*square.pos[::-1]) * pitch - style.size * (0.5 + 0.5j)
        x, y, width = (round(zoom * value) for value in (corner.real, corner.imag, style.size))
        squares.append(replace(square, bbox=(x, y, width, width)))
    return Screen(image, SlideBoard(tuple(squares)), style)


def _random_board(rng: Random, rows: int, columns: int) -> SlideBoard:
    """Squares at random cells. The puzzle need not be solvable."""
    squares = [Square((0, 0), "player"), Square((0, 0), "goal")]
    squares += [Square((0, 0), "portal", rng.choice(SIDES)) for _ in range(rng.randint(0, 4))]
    for kinds in (("teleporter", "teleporter"), ("key", "lock")):
        links = range(rng.randint(0, min(3, rows * columns // 16)))
        squares += [Square((0, 0), kind, link=link) for link in links for kind in kinds]
    plain = min(round(rows * columns * rng.uniform(0.04, 0.25)), 30)
    squares += [Square((0, 0))] * plain
    cells = rng.sample(list(product(range(rows), range(columns))), len(squares))
    return SlideBoard(tidied(replace(p, pos=cell) for p, cell in zip(squares, cells, strict=True)))


def _paint_board(
    image: Image.Image, rng: Random, style: Style, board: SlideBoard, origin: complex
) -> None:
    symbols = {kind: invent_symbol(rng, style, kind) for kind in (*TYPES, "antenna")}
    antennas = rng.sample(_ANTENNAS, 3)
    file, glyphs = rng.choice(list(ICON_FONTS.items()))
    for square in board.squares:
        kind = square.type
        centre = origin + complex(*square.pos[::-1]) * style.size * style.pitch
        colour = style.accents.get(square.type, style.foreground)
        sprite = Sprite(kind, centre, colour, facing(symbols[kind], [square.side or "right"]), [])
        if kind == "teleporter":
            sprite = sprite._replace(antennas=facing(symbols["antenna"], antennas[square.link - 1]))
        elif square.link:
            sprite = sprite._replace(colour=style.key_colours[square.link - 1])
            if style.family == "icons":
                sprite = sprite._replace(glyph=(glyphs[kind == "lock"], str(file)))
        paint_sprite(image, rng, style, sprite)


def _paint_interface(image: Image.Image, rng: Random, style: Style, bar: float) -> None:
    """A title or status bar, a heading, and a row of square buttons."""
    pen, (width, height) = ImageDraw.Draw(image), image.size
    foreground = style.foreground
    if rng.random() < 0.5:
        bar_colour, foreground = rng.choice(
            [((225, 227, 230), (30, 30, 30)), ((40, 40, 44), (235,) * 3)]
        )
        pen.rectangle((0, 0, width, 0.7 * bar), bar_colour)
    pen.text(
        (bar / 3, 0.35 * bar), rng.choice(["9:41", "Squares"]), foreground, font(int(bar / 3)), "lm"
    )
    for n in range(3):
        icon = Box.around((width - (n + 0.6) * 0.7 * bar, 0.35 * bar), bar / 3, bar / 3)
        pen.rectangle(icon, rng.choice([None, foreground]), foreground, rng.randint(1, 3))
    heading = font(int(bar * rng.uniform(0.4, 0.9)))
    pen.text((width / 2, 1.4 * bar), rng.choice(_TEXTS), style.foreground, heading, "mm")
    side = (
        style.size
        if rng.random() < 0.25 and style.size < 1.6 * bar
        else bar * rng.uniform(0.7, 1.5)
    )
    button_style = replace(
        style, size=side, frame_width=max(style.frame_width, 1.05 / side), family="plain"
    )
    count, spacing = rng.randint(0, 4), side * rng.uniform(1.3, 3)
    for n in range(count):
        centre = complex(width / 2 + (n - (count - 1) / 2) * spacing, height - 1.05 * bar)
        colour = mixed(style.foreground, style.background, 0.1)
        sprite = Sprite("other", centre, colour, invent_symbol(rng, button_style, "other"), [])
        if rng.random() < 0.3:
            sprite = sprite._replace(glyph=(rng.choice("?iR123X"), None))
        paint_sprite(image, rng, button_style, sprite)
