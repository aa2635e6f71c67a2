"""Sigmar's Garden in the corpus's real artwork, dealing the corpus's real deals."""

from functools import cache

from PIL import Image, ImageDraw

from puzzlepilot.games.sigmar.read import panel
from puzzlepilot.games.sigmar.rules import free_cells
from puzzlepilot.games.sigmar.simulate import Garden
from tests.support.sigmar import corpus_boards, rotations
from training.corpus import CORPUS

SIZE = (1440, 900)
"""The game keeps its panel's size and centres it, so this is the middle of a 1080p screen."""


class RealGarden(Garden):
    """The simulated game, drawn by pasting real marbles on a screenshot of an empty board."""

    axes = panel.upright_axes((976, 414))

    def board_for(self, seed):
        deals = _deals()
        return deals[seed * 101 % len(deals)]

    def render(self):
        image, free = _empty_board().copy(), free_cells(self.marbles)
        for cell, box in panel.layout_of(self.axes).items():
            if kind := self.marbles.get(cell):
                marble = _marble(kind, "free" if cell in free else "locked")
                image.paste(marble, box.whole_pixels(SIZE), _marble_mask())
            if cell in self.selected:  # The corpus has no picture of the ring.
                ImageDraw.Draw(image).ellipse(box.grown(2), outline="white", width=4)
        return image


@cache
def _deals():
    return [rotated for board, _ in corpus_boards("boards.txt") for rotated in rotations(board)]


@cache
def _empty_board():
    screen = Image.open(CORPUS / "sigmar/screens/1080p-empty.png").convert("RGB")
    return screen.crop((240, 90, 240 + SIZE[0], 90 + SIZE[1]))


@cache
def _marble(kind, state):
    return Image.open(CORPUS / f"sigmar/marbles/{kind}/b_{kind}_{state}.png").convert("RGB")


@cache
def _marble_mask():
    large = Image.new("L", (4 * panel.MARBLE_WIDTH,) * 2)
    ImageDraw.Draw(large).ellipse((0, 0, *large.size), 255)
    return large.reduce(4)
