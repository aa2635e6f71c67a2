"""Training tiles for Sigmar's Garden: real cells, recombined, covered and damaged.

A *patch* is one cell at the game's usual size, with a margin, tinted so that its board's ground
is a standard beige. A *sheet* is a grid of patches. It is damaged as a whole, as a screenshot is,
and then cut into tiles just as the reader cuts them.
"""

from __future__ import annotations

import io
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from puzzlepilot.drawing.canvas import font
from puzzlepilot.errors import NoBoardError
from puzzlepilot.games.sigmar.read import locate, classify, panel
from puzzlepilot.games.sigmar.rules import KINDS, SigmarBoard, free_cells, marbles_of
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Floats, Picture, Pixels

GROUND = np.array([180, 165, 132], np.float32)
_PATCH = 72
_MIDDLE = _PATCH // 2
_SHEET = 6
_DISTANCE = np.hypot(*(np.mgrid[:_PATCH, :_PATCH] + 0.5 - _MIDDLE))
_SIGN = _DISTANCE < 17
_RIM = abs(_DISTANCE - 25.5) < 1


class Patch(NamedTuple):
    image: Image.Image
    kind: str
    lit: bool
    loose: bool = False
    """True for a marble with no cell around it."""


def patches_of(picture: Picture, board: SigmarBoard) -> list[Patch]:
    """Every cell of a screenshot, but for a selected marble: labels do not tell of rings."""
    axes = locate.find(picture)
    if axes is None:
        raise NoBoardError("no board found")
    tint = GROUND / classify.ground_of(classify.cut(picture, axes))
    kinds, free = board.labels(), free_cells(marbles_of(board))
    patches = []
    for cell, box in panel.layout_of(axes).items():
        zoom = _PATCH / panel.MARBLE
        around = Box.around(box.centre, box.width * zoom, box.height * zoom)
        pixels = (picture.resample(around, _PATCH, _PATCH) * tint).clip(0, 255).astype(np.uint8)
        if np.median(pixels[_RIM, 2]) < 190:  # A ring is white, and all else there has less blue.
            patches.append(Patch(Image.fromarray(pixels), kinds[cell], cell in free))
    return patches


def loose_patch(path: Path, kind: str) -> Patch:
    """From a picture of one marble, about as wide as the marble."""
    marble = Picture.open(path).image
    if not 48 <= marble.width <= 56:
        marble = marble.resize((panel.MARBLE, panel.MARBLE), Image.Resampling.BICUBIC)
    image = Image.new("RGB", (_PATCH, _PATCH), tuple(map(int, GROUND)))
    image.paste(marble, (_MIDDLE - marble.width // 2, _MIDDLE - marble.height // 2))
    # The grey spread of a sign is at most 16 on locked marbles and at least 20 on free ones.
    lit = np.asarray(image.convert("L"))[_DISTANCE < 14].std() > 18
    return Patch(image, kind, bool(lit), loose=True)


class Stock:
    """The patches of one artwork, from which endless new ones are composed.

    `cells` are empty ones to seat marbles in, should there be none among the patches.
    """

    def __init__(self, patches: Iterable[Patch], cells: Sequence[Patch] = ()) -> None:
        self._by_look: dict[tuple[str, bool], list[Patch]] = defaultdict(list)
        for patch in patches:
            self._by_look[patch.kind, patch.lit].append(patch)
        self.kinds = sorted({kind for kind, _ in self._by_look})
        empty = self._by_look["empty", False]
        if all(patch.loose for patch in empty):
            empty += cells
        self.cells = [patch for patch in empty if not patch.loose]

    def compose(self, chance: random.Random) -> Patch:
        kind = "empty" if chance.random() < 0.1 else chance.choice(self.kinds)
        bright, faded = self._by_look[kind, True], self._by_look[kind, False]
        if faded and (not bright or chance.random() < 0.45):
            patch = chance.choice(faded)
            return self._seated(patch, 1, chance) if patch.loose else patch
        patch = chance.choice(bright)
        if chance.random() < 0.4:  # The game draws a locked marble as a free one at about 30%.
            return self._seated(patch, chance.uniform(0.22, 0.4), chance)._replace(lit=False)
        if patch.loose or chance.random() < 0.3:
            return self._seated(patch, chance.uniform(0.85, 1), chance)
        return patch

    def _seated(self, patch: Patch, opacity: float, chance: random.Random) -> Patch:
        """The same marble in another cell."""
        mask = _mask((25.5 - _DISTANCE).clip(0, 1) * opacity)
        image = Image.composite(patch.image, chance.choice(self.cells).image, mask)
        return patch._replace(image=image, loose=False)


def samples(real: Stock, drawn: Stock, chance: random.Random) -> Iterator[tuple[Pixels, Floats]]:
    """Endless sheets' worth of tiles, and for each its kind's index, 1 if lit, 1 if ringed, and
    the share of its sign that is covered."""
    step_x, step_y = panel.PITCH, panel.ROW_STEP
    while True:
        sheet = Image.new("RGB", (_SHEET * step_x, _SHEET * step_y))
        targets = []
        for row, column in np.ndindex(_SHEET, _SHEET):
            patch = (drawn if chance.random() < 0.12 else real).compose(chance)
            image, hidden = patch.image.copy(), 0.0
            if ringed := patch.kind != "empty" and chance.random() < 0.15:
                _ring(image, chance)
            if chance.random() < 0.24:
                hidden = _cover(image, chance)
            zoom = chance.uniform(0.95, 1.05)
            middle = (_MIDDLE + chance.uniform(-1.3, 1.3), _MIDDLE + chance.uniform(-2, 2))
            box = Box.around(middle, step_x * zoom, step_y * zoom)
            image = image.resize((step_x, step_y), Image.Resampling.BICUBIC, box)
            sheet.paste(image, (column * step_x, row * step_y))
            targets.append((KINDS.index(patch.kind), patch.lit, ringed, hidden))
        yield _tiles(_damaged(sheet, chance)), np.array(targets, np.float32)


def recoloured(tiles: Pixels, chance: np.random.Generator) -> tuple[Floats, Floats]:
    """Each tile as another screen or video might show it, and its ground as the reader finds it."""
    count = len(tiles)

    def vary(spread: float, channels: int = 1) -> Floats:
        return (1 + spread * chance.standard_normal((count, 1, channels))).astype(np.float32)

    saturation = vary(0.25).clip(0.3) * (chance.random((count, 1, 1)) > 0.03)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([[0.3], [0.59], [0.11]])
    mixing = (mixing + chance.normal(0, 0.03, (count, 3, 3))).astype(np.float32)
    colours = tiles.reshape(count, -1, 3).astype(np.float32) @ mixing
    ground = GROUND[None] @ mixing
    contrast = vary(0.2).clip(0.5)
    colours = colours * contrast + ground * (1 - contrast)
    colours = colours.clip(0, 255 * vary(0.1).clip(0.8))
    return colours.reshape(tiles.shape), (ground * vary(0.06) * vary(0.025, 3))[:, 0]


def _damaged(sheet: Image.Image, chance: random.Random) -> Image.Image:
    if chance.random() < 0.75:
        size = [round(side * 2 ** chance.uniform(-1.4, 0.1)) for side in sheet.size]
        sheet = sheet.resize((size[0], size[1]), chance.choice(list(Image.Resampling)))
    if chance.random() < 0.25:
        sheet = sheet.filter(ImageFilter.GaussianBlur(chance.uniform(0.3, 1.8) * sheet.width / 396))
    elif chance.random() < 0.15:
        sheet = sheet.filter(ImageFilter.SHARPEN)
    if chance.random() < 0.15:
        noise = np.random.default_rng(chance.getrandbits(32)).normal(0, 1, (*sheet.size[::-1], 3))
        noisy = np.asarray(sheet) + noise * chance.uniform(1, 7)
        sheet = Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
    if chance.random() < 0.7:
        stream = io.BytesIO()
        sheet.save(stream, "JPEG", quality=chance.randint(35, 92))
        sheet = Image.open(stream)
    return sheet


def _tiles(sheet: Image.Image) -> Pixels:
    across, down, tile = classify.ACROSS, classify.DOWN, classify.TILE
    pixels = Picture(sheet).resample(Box(0, 0, *sheet.size), _SHEET * across, _SHEET * down)
    cells = pixels.reshape(_SHEET, down, _SHEET, across, 3).swapaxes(1, 2)
    top, left = (down - tile) // 2, (across - tile) // 2
    return cells[:, :, top : top + tile, left : left + tile].reshape(-1, tile, tile, 3)


def _ring(image: Image.Image, chance: random.Random) -> None:
    """The glow around a marble that is selected or pointed out."""
    glow = np.exp(-(((_DISTANCE - chance.uniform(23, 28)) / chance.uniform(1.5, 5)) ** 2))
    colour = (255, 255, 255) if chance.random() < 0.75 else _colour(chance)
    image.paste(colour, mask=_mask(glow * chance.uniform(0.6, 1) + chance.random() ** 4 * 0.12))


def _cover(image: Image.Image, chance: random.Random) -> float:
    """Draw something like a pointer, a window or text. Returns the share of the sign hidden."""
    layer = Image.new("RGBA", image.size)
    pen = ImageDraw.Draw(layer)
    x, y = chance.gauss(_MIDDLE, 13), chance.gauss(_MIDDLE, 13)

    def near(reach: float) -> tuple[float, float]:
        return x + chance.uniform(-reach, reach), y + chance.uniform(-reach, reach)

    def write() -> None:
        text = "".join(chance.choices("ABEGHMORSWaeghmnorstuw0123456789 ", k=chance.randint(1, 8)))
        ink = chance.choice([(255, 255, 255), (20, 20, 20), _colour(chance)])
        pen.text(near(8), text, ink, font(chance.randrange(12, 40, 4)), "mm")

    style = chance.random()
    if style < 0.45:  # A pointer or a glove: a ragged shape with an outline and some lines.
        size, corners = chance.uniform(9, 30), chance.randint(3, 12)
        turn = chance.uniform(0, math.tau)
        angles = [turn + math.tau * (n + chance.random()) / corners for n in range(corners)]
        reaches = (size * chance.uniform(0.6, 1.1) for _ in angles)
        shape = [
            (x + reach * math.cos(angle), y + reach * math.sin(angle))
            for angle, reach in zip(angles, reaches, strict=True)
        ]
        pen.polygon(shape, _colour(chance), (15, 12, 8), chance.randint(1, 3))
        for _ in range(chance.randint(0, 6)):
            pen.line([near(size * 0.7), near(size * 0.7)], (25, 18, 8), chance.randint(1, 3))
    elif style < 0.85:  # A window: all of it, an edge or a corner.
        left, right = chance.choice([(-9, 99), (-9, 99), (x, 99), (-9, x)])
        top, bottom = chance.choice([(-9, 99), (-9, 99), (y, 99), (-9, y)])
        box = (min(left, 98), min(top, 98), max(right, -8), max(bottom, -8))
        pen.rectangle(box, _colour(chance), chance.choice([None, _colour(chance)]), 2)
        for _ in range(chance.choice([0, 0, 1, 2])):
            write() if chance.random() < 0.7 else pen.line([near(40), near(40)], _colour(chance), 3)
    elif style < 0.93:
        write()
    else:
        pen.line([near(50), (x, y), near(50)], _colour(chance), chance.randint(3, 9))
    image.paste(
        layer, mask=_mask(np.asarray(layer)[:, :, 3] / 255 * min(1, chance.uniform(0.8, 2)))
    )
    return float(np.asarray(layer)[_SIGN, 3].mean() / 255)


def _colour(chance: random.Random) -> tuple[int, int, int]:
    """A grey, a brown or beige that is near the board's own colour, or any colour at all."""
    level = chance.uniform(0.3, 1.35)
    red, green, blue = chance.choice(
        [
            [chance.choice([0, 255, chance.randrange(256)])] * 3,
            [round(min(255, value * level + chance.uniform(-12, 12))) for value in GROUND.tolist()],
            [chance.randrange(256) for _ in range(3)],
        ]
    )
    return red, green, blue


def _mask(opacity: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray((255 * opacity.clip(0, 1)).astype(np.uint8))
