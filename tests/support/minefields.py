"""Minesweeper positions as a player leaves them, and plain pictures of them."""

from PIL import Image, ImageDraw, ImageFont

from puzzlepilot.games.minesweeper.rules import MinesweeperBoard, symbols
from puzzlepilot.games.minesweeper.simulate.field import Field

STYLES = {
    "bevel": ((192, 192, 192), (192, 192, 192), (192, 192, 192), (0, 0, 90)),
    "chequer": ((170, 215, 81), (229, 194, 159), (74, 117, 44), (25, 60, 120)),
    "dark": ((90, 100, 130), (45, 45, 50), (15, 15, 15), (255, 255, 255)),
    "round": ((240, 150, 60), (250, 235, 210), (120, 60, 40), (0, 0, 0)),
}
"""The colours of a covered cell, an open one, the background and the symbols."""
UNRULED = {
    "app": ((217, 130, 43), (18, 18, 18), (18, 18, 18), (220, 220, 220)),
    "terminal": ((190, 190, 190), (0, 0, 0), (0, 0, 0), (120, 230, 120)),
}
"""Styles in which open cells have the colour of the background, and no outline."""


def position(size, random, share, lost=False, flags=0.6):
    """A game with about `share` of its safe cells open.

    `flags` is the share of the mines beside them that are flagged. A `lost` game shows all its
    mines and one wrong flag.
    """
    field = Field(size, random.getrandbits(32), modern=True)
    cells = range(len(field.shown))

    def frontier():
        opened = (index for index in cells if field.shown[index] is not None)
        return {
            near for index in opened for near in field.around[index] if field.shown[near] is None
        }

    while field.revealed < share * (len(cells) - size.mines):
        safe = [n for n in cells if field.shown[n] is None and n not in field.mines]
        near = sorted(frontier() - field.mines) or safe
        for index in random.sample(near, len(near) // 8 + 1 if field.revealed else 1):
            field.open(index)
    text = list("".join(field.board().rows))
    for index in field.mines if lost else ():
        text[index] = "*"
    for index in sorted(frontier() & field.mines):
        if random.random() < flags:
            text[index] = "?" if not lost and random.random() < 0.04 else "F"
    for index in sorted(frontier() - field.mines)[:lost]:
        text[index] = "X"
    starts = range(0, len(text), size.width)
    return MinesweeperBoard(["".join(text[n : n + size.width]) for n in starts], size.mines)


def painted(board, style="bevel", side=24, counter=None, margin=(70, 90)):
    """The board in one of `STYLES`, on a desktop. `counter` is a line of text above it."""
    covered, opened, background, ink = (STYLES | UNRULED)[style]
    (left, top), width, height = margin, side * board.width, side * board.height
    image = Image.new("RGB", (width + 2 * left, height + 2 * top), (58, 110, 165))
    pen = ImageDraw.Draw(image)
    pen.rectangle((left - 9, top - 50, left + width + 8, top + height + 8), background)
    if counter:
        colour = "black" if sum(background) > 380 else "white"
        pen.text((left + 4, top - 36), counter, colour, ImageFont.load_default(18))
    for (row, column), symbol in symbols(board.rows):
        raised = symbol in ("#" if style == "terminal" else "#F?")
        tile = _blank_tile(
            style, covered if raised else opened, background, raised, (row + column) % 2
        )
        _draw_symbol(ImageDraw.Draw(tile), symbol, ink)
        image.paste(tile.resize((side, side)), (left + column * side, top + row * side))
    return image


def _blank_tile(style, colour, background, raised, odd):
    tile = Image.new("RGB", (64, 64), colour if style in ("bevel", "chequer") else background)
    pen = ImageDraw.Draw(tile)
    if style == "chequer":
        tile.paste(tuple(level - 9 * odd for level in colour), (0, 0, 64, 64))
    elif style == "terminal":
        pen.rectangle((20, 22, 44, 46), colour)
    elif style != "bevel":
        pen.rounded_rectangle((3, 3, 60, 60), 28 if style == "round" else 6, colour)
    elif raised:
        pen.polygon([(0, 0), (63, 0), (0, 63)], "white")
        pen.polygon([(63, 63), (63, 0), (0, 63)], "grey")
        pen.rectangle((8, 8, 55, 55), colour)
    else:
        pen.line([(1, 63), (1, 1), (63, 1)], "grey", 4)
    return tile


def _draw_symbol(pen, symbol, ink):
    if symbol == "F":
        pen.rectangle((22, 14, 26, 50), ink)
        pen.polygon([(26, 13), (48, 24), (26, 35)], "red")
    elif symbol in "*X":
        pen.ellipse((17, 17, 47, 47), ink)
        for line in (32, 9, 32, 55), (9, 32, 55, 32), (16, 16, 48, 48), (16, 48, 48, 16):
            pen.line(line, ink, 4)
        for line in [(8, 8, 56, 56), (8, 56, 56, 8)] * (symbol == "X"):
            pen.line(line, "red", 7)
    elif symbol not in "#0":
        pen.text((32, 33), symbol, ink, ImageFont.load_default(48), "mm", stroke_width=1)
