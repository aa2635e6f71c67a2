"""Training tiles for Sigmar's Garden: real cells, recombined, covered and damaged.

A *patch* is one cell at the game's usual size, with a margin, tinted so that its board's
background is a standard beige. A *mosaic* is a grid of patches. It is damaged as a whole, as a
screenshot is, and then cut into tiles just as the reader cuts them.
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
from puzzlepilot.games.sigmar.read import classify, locate, panel
from puzzlepilot.games.sigmar.rules import KINDS, SigmarBoard, free_cells, marbles_of
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Floats, Picture, Pixels

BACKGROUND = np.array([180, 165, 132], np.float32)
"""The standard beige."""
_PATCH_SIDE = 72
"""Pixels: a pitch, and room to shift and zoom."""
_MIDDLE = _PATCH_SIDE // 2
_MOSAIC_SIDE = 6
"""Patches along a mosaic."""
_DISTANCE = np.hypot(*(np.mgrid[:_PATCH_SIDE, :_PATCH_SIDE] + 0.5 - _MIDDLE))
"""Of each of a patch's pixels from its middle."""
_MARBLE_RADIUS = 25.5
_GLYPH = _DISTANCE < 17
_RIM = abs(_DISTANCE - _MARBLE_RADIUS) < 1
_RING_BLUE = 190
"""A rim with this much blue has a selection's white ring. The board has about 130."""
_LIT_CONTRAST = 18
"""A glyph's standard deviation in grey levels is at most 16 if locked, and at least 20 if free."""


class Patch(NamedTuple):
    """The picture of one cell, and what it shows."""

    image: Image.Image
    kind: str
    lit: bool
    loose: bool = False
    """True for a marble with no cell around it."""


def patches_of(picture: Picture, board: SigmarBoard) -> list[Patch]:
    """A patch for each cell of a screenshot but a selected one, as board files record no rings."""
    axes = locate.find_axes(picture)
    if axes is None:
        raise NoBoardError("no board found")
    tint = BACKGROUND / classify.background_of(classify.cut_tiles(picture, axes))
    kinds, free = board.labels(), free_cells(marbles_of(board))
    patches = []
    for cell, box in panel.layout_of(axes).items():
        zoom = _PATCH_SIDE / panel.MARBLE_WIDTH
        around = Box.around(box.centre, box.width * zoom, box.height * zoom)
        pixels = (
            (picture.resample(around, _PATCH_SIDE, _PATCH_SIDE) * tint)
            .clip(0, 255)
            .astype(np.uint8)
        )
        if np.median(pixels[_RIM, 2]) < _RING_BLUE:
            patches.append(Patch(Image.fromarray(pixels), kinds[cell], cell in free))
    return patches


def loose_patch(path: Path, kind: str) -> Patch:
    """The patch for a picture of one marble, cropped to about the width of the marble."""
    marble = Picture.open(path).image
    if not 48 <= marble.width <= 56:
        marble = marble.resize((panel.MARBLE_WIDTH, panel.MARBLE_WIDTH), Image.Resampling.BICUBIC)
    image = Image.new("RGB", (_PATCH_SIDE, _PATCH_SIDE), tuple(map(int, BACKGROUND)))
    image.paste(marble, (_MIDDLE - marble.width // 2, _MIDDLE - marble.height // 2))
    lit = np.asarray(image.convert("L"))[_DISTANCE < 14].std() > _LIT_CONTRAST
    return Patch(image, kind, bool(lit), loose=True)


class PatchSource:
    """The patches of one artwork, from which endless new ones are composed.

    `cells` are empty cells to put marbles in, for use if there are none among the patches.
    """

    def __init__(self, patches: Iterable[Patch], cells: Sequence[Patch] = ()) -> None:
        self._by_state: dict[tuple[str, bool], list[Patch]] = defaultdict(list)
        for patch in patches:
            self._by_state[patch.kind, patch.lit].append(patch)
        self.kinds = sorted({kind for kind, _ in self._by_state})
        empty = self._by_state["empty", False]
        if all(patch.loose for patch in empty):
            empty += cells
        self.cells = [patch for patch in empty if not patch.loose]

    def compose(self, rng: random.Random) -> Patch:
        """A random patch: one as it was seen, or its marble moved to another cell, maybe faded."""
        kind = "empty" if rng.random() < 0.1 else rng.choice(self.kinds)
        lit, faded = self._by_state[kind, True], self._by_state[kind, False]
        if faded and (not lit or rng.random() < 0.45):
            patch = rng.choice(faded)
            return self._in_another_cell(patch, 1, rng) if patch.loose else patch
        patch = rng.choice(lit)
        if rng.random() < 0.4:  # The game draws a locked marble as a free one at about 30%.
            return self._in_another_cell(patch, rng.uniform(0.22, 0.4), rng)._replace(lit=False)
        if patch.loose or rng.random() < 0.3:
            return self._in_another_cell(patch, rng.uniform(0.85, 1), rng)
        return patch

    def _in_another_cell(self, patch: Patch, opacity: float, rng: random.Random) -> Patch:
        """The same marble in another cell."""
        mask = _mask((_MARBLE_RADIUS - _DISTANCE).clip(0, 1) * opacity)
        image = Image.composite(patch.image, rng.choice(self.cells).image, mask)
        return patch._replace(image=image, loose=False)


def sample_batches(
    real: PatchSource, drawn: PatchSource, rng: random.Random
) -> Iterator[tuple[Pixels, Floats]]:
    """Endless batches of tiles and their targets, one mosaic at a time.

    A tile's target is its kind's index, 1 if lit, 1 if ringed, and the covered share of its glyph.
    """
    step_x, step_y = panel.PITCH, panel.ROW_STEP
    while True:
        mosaic = Image.new("RGB", (_MOSAIC_SIDE * step_x, _MOSAIC_SIDE * step_y))
        targets = []
        for row, column in np.ndindex(_MOSAIC_SIDE, _MOSAIC_SIDE):
            patch = (drawn if rng.random() < 0.12 else real).compose(rng)
            image, hidden = patch.image.copy(), 0.0
            if ringed := patch.kind != "empty" and rng.random() < 0.15:
                _draw_ring(image, rng)
            if rng.random() < 0.24:
                hidden = _draw_cover(image, rng)
            zoom = rng.uniform(0.95, 1.05)
            middle = (_MIDDLE + rng.uniform(-1.3, 1.3), _MIDDLE + rng.uniform(-2, 2))
            box = Box.around(middle, step_x * zoom, step_y * zoom)
            image = image.resize((step_x, step_y), Image.Resampling.BICUBIC, box)
            mosaic.paste(image, (column * step_x, row * step_y))
            targets.append((KINDS.index(patch.kind), patch.lit, ringed, hidden))
        yield _cut_tiles(_damaged(mosaic, rng)), np.array(targets, np.float32)


def jitter_colours(tiles: Pixels, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Each tile in the colours of some other screen or video, and an estimate of its background."""
    count = len(tiles)

    def vary(spread: float, channels: int = 1) -> Floats:
        return (1 + spread * rng.standard_normal((count, 1, channels))).astype(np.float32)

    saturation = vary(0.25).clip(0.3) * (rng.random((count, 1, 1)) > 0.03)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([[0.3], [0.59], [0.11]])
    mixing = (mixing + rng.normal(0, 0.03, (count, 3, 3))).astype(np.float32)
    colours = tiles.reshape(count, -1, 3).astype(np.float32) @ mixing
    background = BACKGROUND[None] @ mixing
    contrast = vary(0.2).clip(0.5)
    colours = colours * contrast + background * (1 - contrast)
    colours = colours.clip(0, 255 * vary(0.1).clip(0.8))
    return colours.reshape(tiles.shape), (background * vary(0.06) * vary(0.025, 3))[:, 0]


def _damaged(mosaic: Image.Image, rng: random.Random) -> Image.Image:
    """The mosaic, at random rescaled, blurred or sharpened, noisy and compressed."""
    if rng.random() < 0.75:
        size = [round(side * 2 ** rng.uniform(-1.4, 0.1)) for side in mosaic.size]
        mosaic = mosaic.resize((size[0], size[1]), rng.choice(list(Image.Resampling)))
    if rng.random() < 0.25:
        mosaic = mosaic.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.8) * mosaic.width / 396))
    elif rng.random() < 0.15:
        mosaic = mosaic.filter(ImageFilter.SHARPEN)
    if rng.random() < 0.15:
        noise = np.random.default_rng(rng.getrandbits(32)).normal(0, 1, (*mosaic.size[::-1], 3))
        noisy = np.asarray(mosaic) + noise * rng.uniform(1, 7)
        mosaic = Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
    if rng.random() < 0.7:
        stream = io.BytesIO()
        mosaic.save(stream, "JPEG", quality=rng.randint(35, 92))
        mosaic = Image.open(stream)
    return mosaic


def _cut_tiles(mosaic: Image.Image) -> Pixels:
    """The tile of each patch, row by row."""
    across, down, tile = classify.TILE_PITCH, classify.TILE_ROW_STEP, classify.TILE_SIDE
    pixels = Picture(mosaic).resample(
        Box(0, 0, *mosaic.size), _MOSAIC_SIDE * across, _MOSAIC_SIDE * down
    )
    cells = pixels.reshape(_MOSAIC_SIDE, down, _MOSAIC_SIDE, across, 3).swapaxes(1, 2)
    top, left = (down - tile) // 2, (across - tile) // 2
    return cells[:, :, top : top + tile, left : left + tile].reshape(-1, tile, tile, 3)


def _draw_ring(image: Image.Image, rng: random.Random) -> None:
    """Draw the glow around a marble that is selected or pointed out."""
    glow = np.exp(-(((_DISTANCE - rng.uniform(23, 28)) / rng.uniform(1.5, 5)) ** 2))
    colour = (255, 255, 255) if rng.random() < 0.75 else _random_colour(rng)
    image.paste(colour, mask=_mask(glow * rng.uniform(0.6, 1) + rng.random() ** 4 * 0.12))


def _draw_cover(image: Image.Image, rng: random.Random) -> float:
    """Draw something like a pointer, a window or text. Returns the share of the glyph hidden."""
    layer = Image.new("RGBA", image.size)
    pen = ImageDraw.Draw(layer)
    x, y = rng.gauss(_MIDDLE, 13), rng.gauss(_MIDDLE, 13)

    def near(radius: float) -> tuple[float, float]:
        return x + rng.uniform(-radius, radius), y + rng.uniform(-radius, radius)

    def write() -> None:
        text = "".join(rng.choices("ABEGHMORSWaeghmnorstuw0123456789 ", k=rng.randint(1, 8)))
        ink = rng.choice([(255, 255, 255), (20, 20, 20), _random_colour(rng)])
        pen.text(near(8), text, ink, font(rng.randrange(12, 40, 4)), "mm")

    style = rng.random()
    if style < 0.45:  # A pointer or a glove: a ragged shape with an outline and some lines.
        size, corners = rng.uniform(9, 30), rng.randint(3, 12)
        turn = rng.uniform(0, math.tau)
        angles = [turn + math.tau * (n + rng.random()) / corners for n in range(corners)]
        radii = (size * rng.uniform(0.6, 1.1) for _ in angles)
        shape = [
            (x + radius * math.cos(angle), y + radius * math.sin(angle))
            for angle, radius in zip(angles, radii, strict=True)
        ]
        pen.polygon(shape, _random_colour(rng), (15, 12, 8), rng.randint(1, 3))
        for _ in range(rng.randint(0, 6)):
            pen.line([near(size * 0.7), near(size * 0.7)], (25, 18, 8), rng.randint(1, 3))
    elif style < 0.85:  # A window: all of it, an edge or a corner.
        left, right = rng.choice([(-9, 99), (-9, 99), (x, 99), (-9, x)])
        top, bottom = rng.choice([(-9, 99), (-9, 99), (y, 99), (-9, y)])
        box = (min(left, 98), min(top, 98), max(right, -8), max(bottom, -8))
        pen.rectangle(box, _random_colour(rng), rng.choice([None, _random_colour(rng)]), 2)
        for _ in range(rng.choice([0, 0, 1, 2])):
            write() if rng.random() < 0.7 else pen.line(
                [near(40), near(40)], _random_colour(rng), 3
            )
    elif style < 0.93:
        write()
    else:
        pen.line([near(50), (x, y), near(50)], _random_colour(rng), rng.randint(3, 9))
    image.paste(layer, mask=_mask(np.asarray(layer)[:, :, 3] / 255 * min(1, rng.uniform(0.8, 2))))
    return float(np.asarray(layer)[_GLYPH, 3].mean() / 255)


def _random_colour(rng: random.Random) -> tuple[int, int, int]:
    """A grey, a brown or beige that is near the board's own colour, or any colour at all."""
    level = rng.uniform(0.3, 1.35)
    red, green, blue = rng.choice(
        [
            [rng.choice([0, 255, rng.randrange(256)])] * 3,
            [
                round(min(255, value * level + rng.uniform(-12, 12)))
                for value in BACKGROUND.tolist()
            ],
            [rng.randrange(256) for _ in range(3)],
        ]
    )
    return red, green, blue


def _mask(opacity: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray((255 * opacity.clip(0, 1)).astype(np.uint8))
