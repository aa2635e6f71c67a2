"""Whole screenshots: a board in an invented style, among phone or desktop chrome."""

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
    Piece,
    damaged,
    facing,
    paint_ground,
    paint_piece,
)
from training.slide_art.styles import Style, invent_mark, invent_style, mixed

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
    image: Image.Image
    board: SlideBoard
    style: Style


def invent_screen(seed: int, family: str = "plain", largest: float = 150) -> Screen:
    chance = Random(f"{family} {seed}")
    style = invent_style(chance, family, largest)
    pitch = style.size * style.pitch
    most = 900 if family == "pixel" else 1700
    rows, columns = (chance.randint(4, max(4, min(16, int(most / pitch)))) for _ in range(2))
    board = _scattered(chance, rows, columns)
    if len({square.link for square in board.squares if square.type == "key"}) == 1:
        style = chance.choice([style, replace(style, key_colours=[style.ink])])
    bar = chance.uniform(30, 90)
    side, top = (chance.uniform(0.1, 2) * style.size + extra for extra in (0, 2.2 * bar))
    size = round(columns * pitch + 2 * side), round(rows * pitch + 2 * top)
    origin = complex(side + pitch / 2, top + pitch / 2)
    image = paint_ground(chance, style, size, origin)
    if chance.random() < 0.8:
        _paint_chrome(image, chance, style, bar)
    _paint_board(image, chance, style, board, origin)
    image = damaged(image, chance, style)
    zoom, squares = image.width / size[0], []
    for square in board.squares:
        corner = origin + complex(*square.pos[::-1]) * pitch - style.size * (0.5 + 0.5j)
        x, y, width = (round(zoom * value) for value in (corner.real, corner.imag, style.size))
        squares.append(replace(square, bbox=(x, y, width, width)))
    return Screen(image, SlideBoard(tuple(squares)), style)


def _scattered(chance: Random, rows: int, columns: int) -> SlideBoard:
    pieces = [Square((0, 0), "player"), Square((0, 0), "goal")]
    pieces += [Square((0, 0), "portal", chance.choice(SIDES)) for _ in range(chance.randint(0, 4))]
    for kinds in (("teleporter", "teleporter"), ("key", "lock")):
        links = range(chance.randint(0, min(3, rows * columns // 16)))
        pieces += [Square((0, 0), kind, link=link) for link in links for kind in kinds]
    plain = min(round(rows * columns * chance.uniform(0.04, 0.25)), 30)
    pieces += [Square((0, 0))] * plain
    cells = chance.sample(list(product(range(rows), range(columns))), len(pieces))
    return SlideBoard(tidied(replace(p, pos=cell) for p, cell in zip(pieces, cells, strict=True)))


def _paint_board(
    image: Image.Image, chance: Random, style: Style, board: SlideBoard, origin: complex
) -> None:
    marks = {kind: invent_mark(chance, style, kind) for kind in (*TYPES, "antenna")}
    antennas = chance.sample(_ANTENNAS, 3)
    file, glyphs = chance.choice(list(ICON_FONTS.items()))
    for square in board.squares:
        kind = square.type
        centre = origin + complex(*square.pos[::-1]) * style.size * style.pitch
        colour = style.accents.get(square.type, style.ink)
        piece = Piece(kind, centre, colour, facing(marks[kind], [square.side or "right"]), [])
        if kind == "teleporter":
            piece = piece._replace(antennas=facing(marks["antenna"], antennas[square.link - 1]))
        elif square.link:
            piece = piece._replace(colour=style.key_colours[square.link - 1])
            if style.family == "icons":
                piece = piece._replace(glyph=(glyphs[kind == "lock"], str(file)))
        paint_piece(image, chance, style, piece)


def _paint_chrome(image: Image.Image, chance: Random, style: Style, bar: float) -> None:
    """A title or status bar, a heading, and a row of square buttons."""
    pen, (width, height) = ImageDraw.Draw(image), image.size
    ink = style.ink
    if chance.random() < 0.5:
        paper, ink = chance.choice([((225, 227, 230), (30, 30, 30)), ((40, 40, 44), (235,) * 3)])
        pen.rectangle((0, 0, width, 0.7 * bar), paper)
    pen.text(
        (bar / 3, 0.35 * bar), chance.choice(["9:41", "Squares"]), ink, font(int(bar / 3)), "lm"
    )
    for n in range(3):
        icon = Box.around((width - (n + 0.6) * 0.7 * bar, 0.35 * bar), bar / 3, bar / 3)
        pen.rectangle(icon, chance.choice([None, ink]), ink, chance.randint(1, 3))
    heading = font(int(bar * chance.uniform(0.4, 0.9)))
    pen.text((width / 2, 1.4 * bar), chance.choice(_TEXTS), style.ink, heading, "mm")
    side = (
        style.size
        if chance.random() < 0.25 and style.size < 1.6 * bar
        else bar * chance.uniform(0.7, 1.5)
    )
    look = replace(style, size=side, wall=max(style.wall, 1.05 / side), family="plain")
    count, spacing = chance.randint(0, 4), side * chance.uniform(1.3, 3)
    for n in range(count):
        centre = complex(width / 2 + (n - (count - 1) / 2) * spacing, height - 1.05 * bar)
        colour = mixed(style.ink, style.ground, 0.1)
        piece = Piece("other", centre, colour, invent_mark(chance, look, "other"), [])
        if chance.random() < 0.3:
            piece = piece._replace(glyph=(chance.choice("?iR123X"), None))
        paint_piece(image, chance, look, piece)
