import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from puzzlepilot.vision.grid import Grid, find_grids
from puzzlepilot.vision.picture import Picture
from puzzlepilot.vision.regions import blobs, connect
from training.damage import jpeg, rescaled


def with_gridlines(xs, ys, image=None):
    image = image or Image.new("RGB", (xs[-1] + 60, ys[-1] + 50), "white")
    pen = ImageDraw.Draw(image)
    for x in xs:
        pen.line((x, ys[0], x, ys[-1]), "grey")
    for y in ys:
        pen.line((xs[0], y, xs[-1], y), "grey")
    return image


def assert_found(image, xs, ys, tolerance=1.3):
    grid = next(find_grids(Picture(image)))
    assert grid.xs == pytest.approx(list(xs), abs=tolerance)
    assert grid.ys == pytest.approx(list(ys), abs=tolerance)


@pytest.mark.parametrize("pitch", [10, 17, 40, 100])
def test_lines_at_any_pitch(pitch):
    xs, ys = 33 + pitch * np.arange(12), 21 + pitch * np.arange(8)
    assert_found(with_gridlines(xs, ys), xs + 0.5, ys + 0.5, max(1, pitch / 40))


def test_a_fractional_pitch_through_jpeg():
    xs, ys = 30 + 20 * np.arange(31), 40 + 20 * np.arange(17)
    assert_found(
        jpeg(rescaled(with_gridlines(xs, ys), 0.83), 60), 0.83 * (xs + 0.5), 0.83 * (ys + 0.5)
    )


def test_an_uneven_pitch():
    xs = 30 + np.cumsum([0] + [36] * 7 + [35] * 9)
    assert_found(with_gridlines(xs, xs), xs + 0.5, xs + 0.5)


def test_a_faint_chequerboard_that_fills_the_picture():
    squares = (np.indices((8, 10)).sum(axis=0) % 2 * 7 + 180).astype(np.uint8)
    image = Image.fromarray(squares).resize((300, 240), Image.Resampling.NEAREST)
    assert_found(image, range(0, 301, 30), range(0, 241, 30))


def test_soft_discs_without_lines():
    image = Image.new("RGB", (480, 400), (40, 60, 40))
    for x in range(60, 420, 30):
        for y in range(50, 320, 30):
            ImageDraw.Draw(image).ellipse((x + 5, y + 5, x + 24, y + 24), (110, 130, 60))
    assert_found(image.filter(ImageFilter.BoxBlur(1)), range(60, 421, 30), range(50, 321, 30), 2)


def test_stripes_beside_a_grid_are_no_part_of_it():
    xs, ys = 30 + 24 * np.arange(9), 30 + 24 * np.arange(9)
    image = with_gridlines(xs, ys, Image.new("RGB", (420, 260), "white"))
    for y in ys[1:5]:
        ImageDraw.Draw(image).line((xs[-1], y, 419, y), "black")
    assert_found(image, xs + 0.5, ys + 0.5)


def test_two_grids():
    image = with_gridlines(
        range(20, 221, 20), range(20, 181, 20), Image.new("RGB", (640, 300), "white")
    )
    image = with_gridlines(range(330, 601, 45), range(30, 256, 45), image)
    shapes = {(grid.columns, grid.rows) for grid in find_grids(Picture(image))}
    assert shapes >= {(10, 8), (6, 5)}


def test_no_grid():
    assert list(find_grids(Picture(Image.linear_gradient("L")))) == []


def test_the_cells_that_marks_touch():
    marks = np.zeros((30, 40), bool)
    marks[16, 27] = marks[0, 0] = marks[29, 39] = True
    touched = Grid((105, 115, 125, 135), (55, 65, 75)).touched(marks, 100, 50)
    assert np.flatnonzero(touched).tolist() == [5]


def test_connected_parts():
    assert connect(5, np.array([4, 1]), np.array([1, 3])).tolist() == [0, 1, 2, 1, 1]
    mask = np.array([[dot == "#" for dot in row] for row in ("##..#", ".#..#", "....#")])
    assert blobs(mask).tolist() == [[0, 0, 2, 2], [4, 0, 5, 3]]
    assert blobs(mask, 2).tolist() == [[0, 0, 5, 3]]
