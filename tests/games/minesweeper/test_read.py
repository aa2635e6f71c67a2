"""The reader on pictures that the tests paint. Real skins are in `test_read_corpus.py`."""

import json
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import puzzlepilot
from puzzlepilot.errors import NoBoardError
from puzzlepilot.games.minesweeper import read as reader
from puzzlepilot.games.minesweeper.read import cells, recognise, view
from puzzlepilot.games.minesweeper.read.settle import settle
from puzzlepilot.games.minesweeper.read.sheet import Sheet
from puzzlepilot.games.minesweeper.rules import MinesweeperBoard, Size, result, symbols
from puzzlepilot.vision.grid import Grid, find_grids
from puzzlepilot.vision.picture import Picture
from tests.support.minefields import STYLES, UNRULED, painted, position
from training.corpus import REPOSITORY
from training.damage import jpeg, rescaled

SIZE = Size(14, 11, 27)
BOARD = position(SIZE, Random(1), 0.55)
FLAGS = "".join(BOARD.rows).count("F")
FRESH = MinesweeperBoard(["#" * 14] * 11, 27)


def read(image, previous=None):
    return reader.read(Picture(image), previous)


def changed(board, cell, symbol):
    rows = [list(row) for row in board.rows]
    rows[cell[0]][cell[1]] = symbol
    return MinesweeperBoard(["".join(row) for row in rows], board.mines)


def first(board, wanted):
    return next(cell for cell, symbol in symbols(board.rows) if symbol == wanted)


def test_the_example_is_recognised_and_read():
    board = puzzlepilot.parse(REPOSITORY / "examples" / "sgt-mines.png")
    assert (board.game, board.width, board.height, board.mines) == ("minesweeper", 16, 16, 40)
    assert board.rows[3] == "000001F3#3F222##"
    assert board.rows[13] == "F########F32232#"


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("side", [13, 24, 70])
def test_any_style_at_any_size(style, side):
    reading = read(painted(BOARD, style, side))
    assert reading.board.rows == BOARD.rows
    assert reading.board.mines is None
    assert side < 20 or not reading.unsure


@pytest.mark.parametrize("style", STYLES)
def test_a_rescaled_jpeg(style):
    assert read(jpeg(rescaled(painted(BOARD, style), 1.23), 65)).board.rows == BOARD.rows


@pytest.mark.parametrize("style", UNRULED)
@pytest.mark.parametrize(("share", "lost"), [(0.3, False), (0.8, False), (1, False), (0.7, True)])
def test_open_cells_without_lines(style, share, lost):
    board = position(Size(14, 11, 30), Random(5), share, lost, flags=1 if share == 1 else 0.6)
    assert read(painted(board, style, 31)).board.rows == board.rows


def test_an_empty_outer_row_that_only_the_size_shows():
    rows = ["000000000", "121111100", "F#F21#222", "14F3112FF", "02F20013#", "01110001#"]
    board = MinesweeperBoard([*rows, "000000011", "011111100", "01##1#100"], None)
    image = Image.new("RGB", (600, 600), UNRULED["app"][2])
    image.paste(painted(board, "app", 30, margin=(0, 0)), (160, 160))
    assert read(image).board.rows == board.rows


def test_an_untouched_terminal_is_not_read_four_cells_at_a_time():
    board = MinesweeperBoard(["#" * 30] * 16, 20)
    assert read(painted(board, "terminal", counter="0 / 20")).board == board


def repainted(board, wanted, colour, style="dark"):
    """The board with another colour on the faces of the cells that show these symbols."""
    pixels, faces = np.array(painted(board, style)), np.array(STYLES[style][:2])
    for (row, column), symbol in symbols(board.rows):
        cell = pixels[90 + 24 * row :, 70 + 24 * column :][:24, :24]
        if symbol in wanted:
            cell[np.abs(cell - faces[int(symbol.isdigit())]).max(axis=2) < 14] = colour
    return Image.fromarray(pixels)


@pytest.mark.parametrize("colour", [(245, 184, 46), (200, 90, 90)])
def test_flags_on_a_warm_ground_are_not_wrong(colour):
    lost = position(SIZE, Random(2), 0.4, lost=True)
    board = changed(lost, first(lost, "X"), "#")
    assert read(repainted(board, "F", colour)).board.rows == board.rows


def test_empty_cells_that_are_unlike_the_numbers():
    rows = ["#####101##", "###2F1012F", "###2110011", "1211000000", "0000001232", "0012222F##"]
    board = MinesweeperBoard([*rows, "002#F#####", "112#######", *["#" * 10] * 4], None)
    assert read(repainted(board, "0", (235, 235, 235))).board.rows == board.rows


def test_clues_that_stand_apart_are_another_puzzle():
    rows = ["##2####", "#2###0#", "######1", "#######", "0######", "#1###0#", "####3##"]
    with pytest.raises(NoBoardError, match="do not count mines"):
        read(painted(SimpleNamespace(rows=rows, width=7, height=7), "dark", 32))


def test_every_number():
    rows = ["FFFFFF.F..", "F.F.F.F..F", "FFF.FF.F.."]
    mines = {cell for cell, symbol in symbols(rows) if symbol == "F"}
    mines |= {(3, 2), (5, 1), (5, 2), (5, 3), (6, 1), (7, 1), (7, 2)}

    def shown(row, column):
        near = sum((row + r, column + c) in mines for r in (-1, 0, 1) for c in (-1, 0, 1))
        return "#" if column > 9 else "F" if (row, column) in mines else str(near)

    board = MinesweeperBoard(["".join(shown(r, c) for c in range(12)) for r in range(9)], None)
    assert set("".join(board.rows)) == set("012345678F#")
    assert read(painted(board)).board.rows == board.rows


@pytest.mark.parametrize(
    ("counter", "total"),
    [
        (f"Marked: {FLAGS} / 27", 27),
        (f"{27 - FLAGS}/27", 27),
        (f"Mines: {27 - FLAGS}", 27),
        (f"{27 - FLAGS}          1:05", 27),
        (f"{FLAGS + 5} / 27", None),
        ("12:34", None),
        ("13          16", None),
        ("900", None),
        ("7", None),
    ],
)
def test_the_counter(counter, total):
    assert read(painted(BOARD, counter=counter)).board.mines == total


def test_a_lone_number_on_the_right_is_the_clock():
    assert read(painted(BOARD, counter=" " * 72 + "31")).board.mines is None


def test_a_red_display():
    image = painted(BOARD)
    pen = ImageDraw.Draw(image)
    for left, number in (74, 27 - FLAGS), (350, 21):
        pen.rectangle((left, 50, left + 48, 78), "black")
        pen.text((left + 24, 64), f"{number:03}", "red", ImageFont.load_default(24), "mm")
    assert read(image).board.mines == 27


def test_won_and_lost():
    won, lost = position(SIZE, Random(2), 1), position(SIZE, Random(2), 0.4, lost=True)
    for board, end in (won, "won"), (lost, "lost"), (BOARD, None):
        seen = read(painted(board)).board
        assert (seen.rows, result(seen)) == (board.rows, end)


def test_an_untouched_board_needs_buttons_or_a_counter():
    assert read(painted(FRESH)).board.rows == FRESH.rows
    assert read(painted(FRESH, "dark", counter="0 / 27")).board == FRESH
    with pytest.raises(NoBoardError, match="nothing shows"):
        read(painted(FRESH, "dark"))


def test_a_pocket_whose_numbers_are_all_met():
    board = MinesweeperBoard(["2321#####", "#FF1#####", "2321#####", *["#" * 9] * 6], None)
    reading = read(painted(board))
    assert (reading.board.rows, reading.unsure) == (board.rows, ())


def test_a_number_that_cannot_be_is_in_doubt():
    cell = first(BOARD, "1")
    reading = read(painted(changed(BOARD, cell, "8")))
    assert cell in reading.unsure


def test_a_blot_is_in_doubt():
    image = painted(BOARD)
    cell = first(BOARD, "2")
    box = read(image).layout[cell]
    noise = np.random.default_rng(0).integers(256, size=(5, 5, 3), dtype=np.uint8)
    image.paste(Image.fromarray(noise).resize((20, 20)), (round(box.left) + 2, round(box.top) + 2))
    assert cell in read(image).unsure


@pytest.mark.parametrize("marks", ["123456789", "ACEHKMNRWY", [str(day) for day in range(1, 32)]])
def test_other_tables_are_refused(marks):
    image, random = Image.new("RGB", (420, 420), "white"), Random(0)
    pen = ImageDraw.Draw(image)
    for x in range(30, 390, 40):
        for y in range(30, 390, 40):
            pen.rectangle((x, y, x + 40, y + 40), outline="black")
            if random.random() < 0.6:
                pen.text(
                    (x + 20, y + 20),
                    random.choice(marks),
                    "black",
                    ImageFont.load_default(24),
                    "mm",
                )
    with pytest.raises(NoBoardError):
        read(image)


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (30, 30), (400, 300)])
def test_noise_and_slivers_are_refused(size):
    with pytest.raises(NoBoardError):
        read(Image.fromarray(np.random.default_rng(0).integers(256, size=(*size, 3), dtype="B")))


def test_missed_lines_of_cells_are_added():
    picture = Picture(painted(BOARD))
    whole = next(find_grids(picture))
    grid = view.View.of(picture, Grid(whole.xs[2:], whole.ys[:-1])).grid
    assert (grid.columns, grid.rows) == (14, 11)


def misnamed(board, symbol, name):
    """The board as settled when the network leans to a wrong name for one symbol."""
    seen = view.View.of(picture := Picture(painted(board)), next(find_grids(picture)))
    scores, members = seen.scores.copy(), np.array(list("".join(board.rows))) == symbol
    scores[members] = -8
    scores[members, cells.LABELS.index(name)] = -0.1
    scores[members, cells.LABELS.index(cells.BLANK if symbol == "#" else symbol)] = -2.5
    sheet = Sheet.of(board.height, board.width)
    return tuple(sheet.text(settle(sheet, scores, seen.looks, [""] * sheet.size).symbols))


@pytest.mark.parametrize(("symbol", "name"), [("2", "7"), ("1", "F"), ("F", "?"), ("#", "*")])
def test_the_rules_correct_the_network(symbol, name):
    assert misnamed(BOARD, symbol, name) == BOARD.rows


def hesitant(symbol, chances):
    """The board as settled when the network gives one symbol's cells these chances."""
    board = changed(BOARD, first(BOARD, "F"), "?")
    seen = view.View.of(picture := Picture(painted(board)), next(find_grids(picture)))
    scores, members = seen.scores.copy(), np.array(list("".join(board.rows))) == symbol
    scores[members] = np.log([chances.get(label, 2e-4) for label in cells.LABELS])
    settled = settle(seen.sheet, scores, seen.looks, [""] * seen.sheet.size)
    assert tuple(seen.sheet.text(settled.symbols)) == board.rows
    return seen.sheet, settled


def test_an_odd_question_mark_on_a_covered_cell_is_sure():
    _, settled = hesitant("?", {"?": 0.82, "~": 0.17})
    assert not settled.unsure.any()


def test_faint_flags_are_not_blank():
    hesitant("F", {" ": 0.45, "F": 0.01, "*": 0.25, "X": 0.01, "~": 0.28})


def test_odd_digits_that_fit_are_not_refused():
    assert recognise.objection(*hesitant("2", {"~": 0.8, "2": 0.2})) is None


def test_marks_that_look_like_mines_do_not_end_the_game():
    board = position(Size(20, 14, 45), Random(3), 0.3)
    rows = [row.replace("?", "F") for row in board.rows]
    starred = MinesweeperBoard([row.replace("F", "*") for row in rows], None)
    reading = read(painted(starred))
    assert list(reading.board.rows) == rows
    assert first(starred, "*") in reading.unsure


def test_scattered_mines_are_not_ones():
    board = position(Size(30, 20, 100), Random(0), 0.01, lost=True, flags=0)
    assert misnamed(board, "*", "1") == board.rows


def test_a_later_frame_needs_no_search(monkeypatch):
    before = read(painted(BOARD, counter=f"{FLAGS} / 27"))
    monkeypatch.setattr(reader, "find_seeds", lambda _: pytest.fail("searched again"))
    later = changed(BOARD, first(BOARD, "F"), "#")
    assert read(painted(later, counter=f"{FLAGS - 1} / 27"), before).board == later


def test_a_later_frame_follows_a_new_game_and_a_moved_board():
    before = read(painted(BOARD, counter=f"{FLAGS} / 27"))
    assert read(painted(FRESH, counter="0 / 30"), before).board.mines == 30
    moved = painted(BOARD).transform((476, 444), Image.Transform.AFFINE, (1, 0, 24, 0, 1, 0))
    reading = read(moved, before)
    assert reading.board.rows == BOARD.rows
    assert reading.layout[0, 0].left == pytest.approx(before.layout[0, 0].left - 24, abs=1)


def test_train_teaches_one_skin_and_spoils_no_other(cli, tmp_path):
    rows = [row.translate(str.maketrans("123456", "AWKNHE")) for row in BOARD.rows]
    letters = SimpleNamespace(rows=rows, width=BOARD.width, height=BOARD.height)
    image = painted(letters, "dark")
    with pytest.raises(NoBoardError):
        read(image)
    image.save(tmp_path / "letters.png")
    (tmp_path / "letters.json").write_text(json.dumps(BOARD.to_dict()))
    assert cli("train", "minesweeper", tmp_path).status == 0
    reading = read(image)
    assert (reading.board.rows, reading.unsure) == (BOARD.rows, ())
    for style in STYLES:
        assert read(painted(BOARD, style)).board.rows == BOARD.rows


def test_train_names_a_board_of_the_wrong_size(cli, tmp_path):
    painted(BOARD).save(tmp_path / "shot.png")
    (tmp_path / "shot.json").write_text(json.dumps(MinesweeperBoard(["###"] * 3, 1).to_dict()))
    outcome = cli("train", "minesweeper", tmp_path)
    assert outcome.status == 2
    assert "no grid of 3x3" in outcome.err
