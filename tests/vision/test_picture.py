import io

import numpy as np
from PIL import Image

from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    stream = io.BytesIO()
    Image.fromarray(np.array([[0, 25700, 65535]], np.uint16)).save(stream, "PNG")
    assert Picture.open(stream).grey.tolist() == [[0, 100, 255]]


def test_see_through_parts_are_grey():
    pixels = np.array([[[9, 9, 9, 0], [9, 9, 9, 255]]], np.uint8)
    assert Picture.from_array(pixels).grey.tolist() == [[128, 9]]


def test_a_box_past_the_edge_is_black_there():
    picture = Picture(Image.new("RGB", (10, 10), "white"))
    tile = picture.resample(Box(-10, 0, 10, 10), 4, 1)
    assert (tile[0, 0, 0], tile[0, -1, 0]) == (0, 255)
