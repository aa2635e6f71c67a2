"""Reading a frame with the help of the one before it."""

from dataclasses import replace

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageEnhance

from puzzlepilot.errors import NoBoardError
from puzzlepilot.games.bookworm import draw
from puzzlepilot.games.bookworm.read import classify, read
from puzzlepilot.games.bookworm.rules import screen
from puzzlepilot.games.bookworm.simulate import deal
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture

BOARD = deal(1)
FRAME = draw.render(BOARD).image


@pytest.fixture
def previous():
    return read(Picture(FRAME))


def test_only_the_tiles_that_changed_are_classified_again(previous, monkeypatch):
    predict, counts = classify.predict, []
    monkeypatch.setattr(
        classify, "predict", lambda crops: counts.append(len(crops)) or predict(crops)
    )
    board = replace(BOARD.edited((1, 2), "Z ruby").edited((3, 0), "- empty"), hearts=1)
    changed = read(Picture(draw.render(board).image), previous)
    assert (changed.board, changed.unsure) == (board, ())
    assert read(Picture(FRAME), changed).board == BOARD
    assert read(Picture(FRAME), previous).board == BOARD  # Reading from it has not altered it.
    assert counts == [2, 2, 0]


def test_a_grid_is_read_again_once_its_cover_has_gone(previous):
    covered = read(Picture(draw.with_stun(FRAME)), previous)
    assert covered.details.covered
    reading = read(Picture(FRAME), covered)
    assert (reading.board, reading.unsure, reading.details.covered) == (BOARD, (), False)


def test_a_dialog_is_not_taken_for_a_stun(previous):
    with pytest.raises(NoBoardError, match="dimmed"):
        read(Picture(ImageEnhance.Brightness(FRAME).enhance(0.55)), previous)


def test_a_moved_or_resized_window_is_located_again(previous):
    larger = Image.new("RGB", (900, 700))
    larger.paste(FRAME, (12, 7))
    for frame in (ImageChops.offset(FRAME, 12, 7), larger):
        reading = read(Picture(frame), previous)
        assert reading.board.tiles == BOARD.tiles
        assert reading.layout[0, 0] == pytest.approx(screen.TILES[0, 0].moved(12, 7), abs=2)


def test_a_stun_is_recognised_with_the_pointer_on_a_button(corpus):
    frame = Picture.open(corpus / "bookworm/screens/v1_ruby_emerald.png").image
    previous = read(Picture(frame))
    stunned = frame.copy()
    pen = ImageDraw.Draw(stunned)
    pen.rectangle(Box.enclosing(previous.layout.values()), "white")
    pen.rectangle(Box.around(previous.controls["scramble"].centre, 12, 12), "white")
    assert read(Picture(stunned), previous).details.covered
