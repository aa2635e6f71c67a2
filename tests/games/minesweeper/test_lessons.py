"""Teaching the reader a skin that counts in letters."""

import json
from random import Random
from types import SimpleNamespace

import pytest
from PIL import Image, ImageDraw, ImageFont

import puzzlepilot
from puzzlepilot.games.minesweeper.rules import MinesweeperBoard, Size, symbols
from tests.support.minefields import STYLES, painted, position
from training.damage import jpeg, rescaled

SIZE = Size(14, 11, 27)
BOARD = position(SIZE, Random(1), 0.55)
FONT = ImageFont.load_default(12)
MARK = "70,90,406,354,14x11"


def lettered(board, digits="123456", letters="AWKNHE"):
    rows = [row.translate(str.maketrans(digits, letters)) for row in board.rows]
    return painted(SimpleNamespace(rows=rows, width=board.width, height=board.height), "dark")


def reads(image, board):
    try:
        seen = puzzlepilot.parse(image, game="minesweeper")
    except puzzlepilot.NoBoardError:
        return False
    return seen.rows == board.rows and not seen.unsure


def teach(cli, folder, image, board, *flags):
    image.save(folder / "shot.png")
    (folder / "shot.json").write_text(json.dumps(board.to_dict()))
    return cli("train", "minesweeper", folder, *flags)


def other_positions():
    """Those that show no symbol which the lesson lacks."""
    boards = (position(SIZE, Random(seed), 0.5) for seed in range(2, 40))
    return [board for board in boards if {*"".join(board.rows)} <= {*"".join(BOARD.rows)}][:3]


@pytest.mark.parametrize("flags", [(), ("--grid", MARK)])
def test_a_lesson_carries_to_other_positions_zooms_and_jpeg_copies(cli, tmp_path, flags):
    assert not reads(lettered(BOARD), BOARD)
    assert teach(cli, tmp_path, lettered(BOARD), BOARD, *flags).status == 0
    assert reads(lettered(BOARD), BOARD)
    for board, zoom in zip(other_positions(), (1, 0.83, 1.37), strict=True):
        assert reads(rescaled(lettered(board), zoom), board)
        assert reads(jpeg(rescaled(lettered(board), zoom), 75), board)


def test_a_lesson_spoils_no_other_skin(cli, tmp_path):
    assert teach(cli, tmp_path, lettered(BOARD), BOARD).status == 0
    for style in STYLES:
        assert reads(painted(BOARD, style), BOARD)


def test_one_corrected_cell_speaks_for_all_that_look_like_it(cli, tmp_path):
    image = lettered(BOARD, "?F", "#?")
    seen = puzzlepilot.parse(image)
    marks = [cell for cell, symbol in symbols(BOARD.rows) if symbol == "F"]
    (before,) = {seen.labels()[cell] for cell in marks}
    (after,) = {"flag", "question"} - {before}
    assert len(marks) > 3 and teach(cli, tmp_path, image, seen.edited(marks[0], after)).status == 0
    labels = puzzlepilot.parse(image).labels()
    assert {labels[cell] for cell in marks} == {after}


def test_a_lesson_with_tiny_digits_keeps_them_apart(cli, tmp_path):
    def tiny(board):
        image = Image.new("RGB", (600, 480), "white")
        pen = ImageDraw.Draw(image)
        for (row, column), symbol in symbols(board.rows):
            x, y = 20 + 40 * column, 20 + 40 * row
            pen.rectangle((x, y, x + 40, y + 40), "silver" if symbol in "#F?" else "white", "grey")
            pen.text((x + 20, y + 20), symbol.strip("#0"), "black", FONT, "mm")
        return image

    assert teach(cli, tmp_path, tiny(BOARD), BOARD).status == 0
    for board in BOARD, *other_positions():
        assert puzzlepilot.parse(tiny(board)).rows == board.rows


@pytest.mark.parametrize(("symbol", "slip"), [("1", "2"), ("0", "covered")])
def test_a_slip_or_a_cell_that_is_held_down_teaches_nothing(cli, tmp_path, symbol, slip):
    cell = next(cell for cell, shown in symbols(BOARD.rows) if shown == symbol)
    teach(cli, tmp_path, painted(BOARD), BOARD.edited(cell, slip))
    assert reads(painted(BOARD), BOARD)


def test_train_names_a_board_of_the_wrong_size(cli, tmp_path):
    outcome = teach(cli, tmp_path, painted(BOARD), MinesweeperBoard(["###"] * 3, 1))
    assert outcome.status == 2
    assert "no grid of 3x3" in outcome.err
