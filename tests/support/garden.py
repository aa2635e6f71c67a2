"""Sigmar's Garden in the corpus's real artwork, dealing the corpus's real deals."""

from functools import cache

from PIL import Image, ImageDraw

from puzzlepilot.games.sigmar.read import panel
from puzzlepilot.games.sigmar.rules import free_cells
from puzzlepilot.games.sigmar.simulate import Garden
from tests.support.sigmar import corpus_boards, turnings
from training.corpus import CORPUS

SIZE = (1440, 900)
"""The game keeps its panel's size and centres it, so this is the middle of a 1080p screen."""


class RealGarden(Garden):
    axes = panel.upright_axes((976, 414))

    def dealt(self, seed):
        deals = _deals()
        return deals[seed * 101 % len(deals)]

    def painted(self):
        image, free = _cleared().copy(), free_cells(self.marbles)
        for cell, box in panel.layout_of(self.axes).items():
            if kind := self.marbles.get(cell):
                marble = _marble(kind, "free" if cell in free else "locked")
                image.paste(marble, box.whole_pixels(SIZE), _disc())
            if cell in self.selected:  # The corpus has no picture of the ring.
                ImageDraw.Draw(image).ellipse(box.grown(2), outline="white", width=4)
        return image


@cache
def _deals():
    return [turned for board, _ in corpus_boards("boards.txt") for turned in turnings(board)]


@cache
def _cleared():
    screen = Image.open(CORPUS / "sigmar/screens/1080p-empty.png").convert("RGB")
    return screen.crop((240, 90, 240 + SIZE[0], 90 + SIZE[1]))


@cache
def _marble(kind, state):
    return Image.open(CORPUS / f"sigmar/marbles/{kind}/b_{kind}_{state}.png").convert("RGB")


@cache
def _disc():
    large = Image.new("L", (4 * panel.MARBLE,) * 2)
    ImageDraw.Draw(large).ellipse((0, 0, *large.size), 255)
    return large.reduce(4)
