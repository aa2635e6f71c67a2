"""The total from the text around a board whose grid and flags are given."""

from random import Random

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from puzzlepilot.games.minesweeper.read.mine_counter import Tally, find_total
from puzzlepilot.vision.grid import Grid, find_grids
from puzzlepilot.vision.picture import Picture
from training.corpus import ABSENT, CORPUS
from training.minesweeper_skins import glyphs

PLAYED = Tally(flags=3, least=8, most=70, sure=True)
FRESH = Tally(flags=0, least=1, most=144, sure=True)
PLACES = {"above": (2, 1), "below": (2, 15), "beside": (15, 3)}


def total(
    *items, tally=PLAYED, cell=30, size=18, place="above", colours=("white", "black"), side=12
):
    """The total that is found beside a blank square board, given texts and icons in a row."""
    background, ink = colours
    image = Image.new("RGB", (26 * cell, 17 * cell), background)
    lines = tuple(cell * (2.0 + index) for index in range(side + 1))
    grid = Grid(lines, tuple(y + cell / 2 for y in lines))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    pen.rectangle(grid.box, "grey")
    x, y = (cell * cells for cells in PLACES[place])
    for item in items:
        if isinstance(item, str):
            pen.text((x, y), item, ink, font)
            x += round(pen.textbbox((0, 0), item, font)[2]) + 3 * size
        else:
            icon = ImageOps.contain(item, (size, size))
            image.paste(icon, (x, y + size // 8), icon)
            x += 3 * size // 2
    found = find_total(Picture(image), grid, tally)
    return found and found.mines


def clock():
    image = Image.new("RGBA", (64, 64))
    pen = ImageDraw.Draw(image)
    pen.ellipse((0, 0, 63, 63), None, "black", 6)
    pen.line([(32, 14), (32, 32), (45, 40)], "black", 6)
    return image


@pytest.mark.parametrize(
    ("items", "mines"),
    [
        (["17 mines left"], 20),
        (["Flags left: 19"], 22),
        (["3 / 22"], 22),
        (["19 of 22"], 22),
        (["Time: 22", "Bombs: 17"], 20),
        (["Score 27", "MINES 17"], 20),
        (["Zeit: 22", "Minen: 17"], 20),
        (["Mines: 22", "Flags: 3"], 22),
        (["Total mines: 22"], 22),
        (["Mines\n17", "Time\n22"], 20),
        (["17", "0:22"], 20),
    ],
)
def test_captions_decide(items, mines):
    assert total(*items) == mines


@pytest.mark.parametrize(
    "items",
    [
        [],
        ["Time: 17"],
        ["Cells left: 17"],
        ["Level 3/20"],
        ["17s"],
        ["12 x 12"],
        ["Flags: 3"],
        ["9 / 22"],
        ["Mines left: 90"],
        ["19"],
        ["Mines: 19"],
        ["Mines left: 17", "Mines left: 22"],
    ],
    ids=str,
)
def test_no_total_where_it_could_be_wrong(items):
    assert total(*items) is None


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("cell", "size"), [(18, 13), (60, 14), (100, 70)])
@pytest.mark.parametrize("colours", [("white", "black"), ("#202030", "#e0e0a0"), ("#c00", "#100")])
def test_any_place_size_and_colours(place, cell, size, colours):
    assert total("Mines left: 19", cell=cell, size=size, place=place, colours=colours) == 22


@pytest.mark.parametrize("draw", [glyphs.flag, glyphs.mine])
def test_an_icon_tells_the_counter_from_the_clock(draw):
    icon = draw(Random(0), glyphs.WHITE)
    assert total(clock(), "22", icon, "17", size=24) == 20
    assert total(icon, "22", clock(), "17", size=24) == 25


def test_the_names_of_columns_are_no_counter():
    assert total(*"56789", tally=PLAYED._replace(most=20), side=9) is None


def test_half_a_fraction_is_no_counter():
    assert total("/ 22", "0:15") is None


def test_flags_in_doubt_leave_only_a_fraction():
    doubted = PLAYED._replace(sure=False)
    assert total("17 mines left", tally=doubted) is None
    assert total("4 / 22", tally=doubted) == 22


def test_a_lost_game_that_shows_mines_in_place_of_its_flags():
    lost = Tally(flags=0, least=21, most=21, sure=True)
    assert total("Flags left: 7", tally=lost) == 21
    assert total("Flags left: 30", tally=lost) is None


def test_a_dense_game_of_a_usual_size():
    assert total("Marked: 0 / 34", tally=FRESH, side=9) == 34


def test_a_usual_size_needs_a_number_too():
    assert total("Beginner", tally=FRESH, side=9) is None
    assert total("10", tally=FRESH, side=9) == 10
    assert total("Mines: 12", tally=FRESH, side=9) == 12


@pytest.mark.parametrize("box", [(0, 0, 90, 60), (-4, -4, 94, 64), (0, 3, 90, 58)])
def test_a_board_that_fills_the_picture(box):
    left, top, right, bottom = box
    grid = Grid((left, 30, 60, right), (top, 20, 40, bottom))
    assert find_total(Picture(Image.new("RGB", (90, 60))), grid, Tally(0, 1, 9, True)) is None


@pytest.mark.skipif(not CORPUS.is_dir(), reason=ABSENT)
@pytest.mark.parametrize("folder", ["not-games", "faults/windows"])
def test_no_total_beside_other_grids(folder):
    paths = sorted((CORPUS / folder).glob("*.png"))
    assert paths
    for path in paths:
        picture = Picture.open(path)
        for grid in find_grids(picture):
            tally = Tally(0, 1, grid.rows * grid.columns, True)
            assert find_total(picture, grid, tally) is None, path.name
