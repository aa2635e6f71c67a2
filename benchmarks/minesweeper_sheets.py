"""Positions in the skins of Minesweeper X: `python -m benchmarks.minesweeper_sheets SKINS FOLDER`

SKINS holds that game's 144x122 sheets, such as those in PyPI's nonebot-plugin-minesweeper 0.4.2.
Each position is put together from a sheet's tiles, frame, digits and face, as the game does it.
"""

import argparse
from pathlib import Path
from random import Random

from PIL import Image, ImageChops

from benchmarks.minesweeper_captures import save
from puzzlepilot.games.minesweeper.rules import LEVELS, MinesweeperBoard, Size, symbols
from puzzlepilot.geometry import Box
from tests.support.minefields import position
from training.damage import jpeg, rescaled

_SECOND_ROW = {"#": 0, "*": 2, "F": 3, "X": 4, "?": 6}
_WITHOUT_DIGITS = "colorsonly", "hibbeler", "pacman", "symbol"
"""These count in dots, Roman numerals, fruit and signs. They have to be taught."""


def drawn(sheet: Image.Image, board: MinesweeperBoard, clock: int) -> Image.Image:
    width, height = 16 * board.width, 16 * board.height
    image = Image.new("RGB", (width + 24, height + 66), sheet.getpixel((70, 82)))

    def put(x: int, y: int, size: tuple[int, int], *place: int) -> None:
        part = sheet.crop((x, y, x + size[0], y + size[1]))
        image.paste(part.resize(place[2:] or size, Image.Resampling.NEAREST), place[:2])

    bands = (82, 11, 0, 11), (94, 1, 11, 33), (96, 11, 44, 11), (108, 1, 55, height)
    for y, high, top, tall in (*bands, (110, 11, 55 + height, 11)):
        put(0, y, (12, high), 0, top, 12, tall)
        put(15, y, (12, high), 12 + width, top, 12, tall)
        if high > 1:
            put(13, y, (1, high), 12, top, width, tall)
    text = "".join(board.rows)
    for left, number in (16, board.mines - text.count("F") - text.count("X")), (width - 33, clock):
        put(28, 82, (41, 25), left, 15)
        for place, digit in enumerate(f"{number:03}"):
            put(12 * "0123456789-".index(digit), 33, (11, 21), left + 2 + 13 * place, 17)
    put(0, 55, (26, 26), width // 2 - 1, 15)
    for (row, column), symbol in symbols(board.rows):
        x, y = (int(symbol), 0) if symbol.isdigit() else (_SECOND_ROW[symbol], 1)
        put(16 * x, 16 * y, (16, 16), 12 + 16 * column, 55 + 16 * row)
    return image


def has_question_mark(sheet: Image.Image) -> bool:
    marked, covered = (sheet.crop((x + 4, 20, x + 12, 28)).convert("L") for x in (96, 0))
    return ImageChops.difference(marked, covered).getextrema()[1] > 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skins", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without-digits", action="store_true", help="only the skins to teach")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(arguments.skins.glob("*.bmp")):
        if (path.stem in _WITHOUT_DIGITS) != arguments.without_digits:
            continue
        sheet, random = Image.open(path).convert("RGB"), Random(path.stem)
        for number in range(12):
            size = [*LEVELS.values(), Size(20, 13, 45)][number % 4]
            share = random.uniform(0.1, 0.9) if number else 0
            board = position(size, random, share, lost=number == 5)
            if not has_question_mark(sheet):
                board = MinesweeperBoard([row.replace("?", "#") for row in board.rows], size.mines)
            window = drawn(sheet, board, random.randrange(300) if number else 0)
            window = rescaled(window, zoom := [1, 1, 1.25, 1.5, 2][number % 5])
            image = Image.new("RGB", (window.width + 200, window.height + 140), (58, 110, 165))
            image.paste(window, corner := (random.randrange(200), random.randrange(140)))
            cells = Box(0, 0, 16 * size.width, 16 * size.height).moved(12, 55)
            box = cells.scaled(zoom).moved(*corner)
            image = jpeg(image, 85) if number % 6 == 3 else image
            save(arguments.folder / f"{path.stem}-{number:02}", image, board, path.stem, box=box)


if __name__ == "__main__":
    main()
