"""The public digit reader, on cells and counters that the tests paint and on real Sudokus."""

from random import Random

import pytest
from PIL import Image, ImageDraw, ImageFont

from puzzlepilot.geometry import Box
from puzzlepilot.vision.digits import read_number
from puzzlepilot.vision.grid import find_grids
from puzzlepilot.vision.picture import Picture
from training.corpus import ABSENT, CORPUS
from training.damage import jpeg
from training.minesweeper_skins import counters

COLOURS = [("white", "black"), ("#101020", "#60ff80"), ("#9090f0", "white"), ("white", "#a0a0a0")]
SUDOKUS = {
    "sudoku-dark.png": "7.1.9.... 8..7..3.. ....3..29 ...32.1.. 38.1.6.94 ..6.58... 41..8...."
    " ..8..2..6 ....4.8.7",
    "sudoku-violet.png": "53..7.... 6..195... .98....6. 8...6...3 4..8.3..1 7...2...6 .6....28."
    " ...419..5 ....8..79",
}


def cell(text, side=48, background="white", ink="black"):
    """A cell with a thick border on two sides and a thin one on the others."""
    image = Image.new("RGB", (side, side), "black")
    pen = ImageDraw.Draw(image)
    pen.rectangle((side // 14, side // 14, side - 2, side - 2), background)
    pen.text((side / 2, side / 2), text, ink, ImageFont.load_default(0.55 * side), "mm")
    return image


def read(image):
    return read_number(Picture(image), Box(0, 0, *image.size))


@pytest.mark.parametrize("side", [24, 48, 150])
@pytest.mark.parametrize(("background", "ink"), COLOURS)
def test_a_cell_with_its_borders(side, background, ink):
    for number in [*range(10), 12, 16]:
        assert read(cell(str(number), side, background, ink)) == number
    assert read(cell("", side, background, ink)) is None


def test_a_digit_that_touches_the_border_is_not_lost():
    image = cell("")
    ImageDraw.Draw(image).text((48, 24), "14", "black", ImageFont.load_default(26), "rm")
    assert read(image) in (14, None)


def test_a_jpeg():
    assert [read(jpeg(cell(text), 50)) for text in ("", "3", "8")] == [None, 3, 8]


@pytest.mark.parametrize("text", ["A", "x", "?", "+", "1:05", "4/9", "2.5"])
def test_what_is_no_whole_number(text):
    image = Image.new("RGB", (90, 40), "white")
    ImageDraw.Draw(image).text((45, 20), text, "black", ImageFont.load_default(24), "mm")
    assert read(image) is None


def test_pencil_marks_are_no_number():
    image = cell("", 72)
    for index in range(9):
        place = 16 + 21 * (index % 3), 16 + 21 * (index // 3)
        ImageDraw.Draw(image).text(place, str(index + 1), "black", ImageFont.load_default(21), "mm")
    assert read(image) is None


@pytest.mark.parametrize(("text", "number"), [("7", 7), ("", None)])
def test_a_note_in_the_corner_is_passed_over(text, number):
    image = cell(text, 64)
    ImageDraw.Draw(image).text((7, 4), "23", "black", ImageFont.load_default(13))
    assert read(image) == number


@pytest.mark.parametrize("margin", [0, 2, 12])
@pytest.mark.parametrize("number", [17, 101, 2048, -12, 135790])
def test_a_counter_in_a_close_or_a_loose_box(number, margin):
    image = Image.new("RGB", (200, 80), "navy")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(28)
    pen.text((30, 20), str(number), "yellow", font)
    box = Box(*pen.textbbox((30, 20), str(number), font)).grown(margin)
    assert read_number(Picture(image), box) == number


def test_seven_segments():
    """Some of the generated displays are too small or too dim to read."""
    lines = {
        number: counters.display(Random(number), f"{number:03}") for number in range(0, 600, 7)
    }
    found = {n: read_number(Picture(line.image), line.ink.grown(1)) for n, line in lines.items()}
    assert all(value in (number, None) for number, value in found.items())
    assert sum(value is not None for value in found.values()) > 2 / 3 * len(found)


@pytest.mark.parametrize(
    "box", [(5, 5, 5, 5), (30, 30, 10, 10), (100, 0, 150, 48), (-60, -60, -1, -1), (0, 0, 3, 48)]
)
def test_a_box_with_no_room_for_a_number(box):
    assert read_number(Picture(cell("5")), Box(*box)) is None


@pytest.mark.skipif(not CORPUS.is_dir(), reason=ABSENT)
@pytest.mark.parametrize("name", SUDOKUS)
def test_a_real_sudoku(name):
    picture = Picture.open(CORPUS / "not-games" / name)
    grid = next(iter(find_grids(picture)))
    found = "".join(str(read_number(picture, box) or ".") for box in grid.layout.values())
    assert found == SUDOKUS[name].replace(" ", "")
