"""A position in our own artwork, and a solution over any picture of it."""

from __future__ import annotations

from functools import lru_cache

from PIL import Image

from puzzlepilot.drawing.canvas import BLACK, WHITE, Canvas, Colour
from puzzlepilot.game import Rendering
from puzzlepilot.games.minesweeper.rules import (
    FLAG,
    MINE,
    NUMBERS,
    QUESTION,
    WRONG_FLAG,
    MinesweeperBoard,
    symbols,
)
from puzzlepilot.geometry import Box, grid_layout

_SIDE = 36
"""A cell's side in pixels, unless the picture would then be longer than `_LONGEST`."""
_LONGEST = 4000
_GROUND = (250, 250, 248)
_LINE = (168, 174, 184)
_OPEN = (236, 238, 240)
_COVER, _COVER_LIGHT, _COVER_SHADE = (150, 170, 198), (206, 219, 236), (96, 114, 142)
_RED = (204, 32, 32)
_INKS: dict[str, Colour] = {
    "1": (24, 72, 214),
    "2": (16, 122, 48),
    "3": _RED,
    "4": (28, 28, 122),
    "5": (128, 24, 24),
    "6": (0, 122, 130),
    "7": BLACK,
    "8": (96, 96, 96),
}


def render(board: MinesweeperBoard) -> Rendering:
    side = min(_SIDE, _LONGEST // max(board.width, board.height))
    margin = _SIDE // 2
    grid = Box(0, 0, board.width * side, board.height * side).moved(margin, margin)
    image = Image.new("RGB", (int(grid.right) + margin, int(grid.bottom) + margin), _GROUND)
    image.paste(_LINE, (margin, margin, int(grid.right) + 1, int(grid.bottom) + 1))
    for (row, column), symbol in symbols(board.rows):
        image.paste(_tile(symbol, side), (margin + column * side, margin + row * side))
    return Rendering(image, grid_layout(grid, board.height, board.width))


@lru_cache(maxsize=64)
def _tile(symbol: str, side: int) -> Image.Image:
    """One cell, with the grid's line along its top and left. It is drawn 36 pixels wide."""
    canvas = Canvas.blank(_SIDE, _SIDE, _LINE)
    if symbol in NUMBERS + MINE:
        canvas.rectangle(Box(1, 1, 36, 36), _OPEN)
    else:
        canvas.rectangle(Box(1, 1, 36, 36), _COVER_SHADE)
        canvas.polygon([(1, 1), (35.5, 1), (1, 35.5)], _COVER_LIGHT)
        canvas.rectangle(Box(4, 4, 33, 33), _COVER)
    if symbol in _INKS:
        canvas.text((18.5, 18.5), symbol, 27, _INKS[symbol], bold=True)
    elif symbol == QUESTION:
        canvas.text((18.5, 18.5), symbol, 26, BLACK, bold=True)
    elif symbol == FLAG:
        canvas.polygon([(21, 7), (21, 20), (8, 13.5)], _RED)
        canvas.rectangle(Box(20, 7, 22.5, 27), BLACK)
        canvas.rectangle(Box(12, 26, 28, 29.5), BLACK)
    elif symbol in MINE + WRONG_FLAG:
        _draw_mine(canvas)
    if symbol == WRONG_FLAG:
        canvas.line([(7, 7), (30, 30)], _RED, 3.5)
        canvas.line([(7, 30), (30, 7)], _RED, 3.5)
    return canvas.finish().resize((side, side), Image.Resampling.LANCZOS)


def _draw_mine(canvas: Canvas) -> None:
    for dx, dy in ((12, 0), (0, 12), (8.5, 8.5), (8.5, -8.5)):
        canvas.line([(18.5 - dx, 18.5 - dy), (18.5 + dx, 18.5 + dy)], BLACK, 2)
    canvas.disc((18.5, 18.5), 9, BLACK)
    canvas.disc((15.5, 15.5), 2.2, WHITE)
