"""Train the network that names a Minesweeper cell, on made-up skins alone.

python -m training.minesweeper_cells [--cache FILE.npz]
"""

from __future__ import annotations

import argparse
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps
from torch import nn

from puzzlepilot.games.minesweeper.read import cells as reader
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture, Pixels
from training.fit import Batch, conv, export, fit
from training.minesweeper_skins import fonts, glyphs
from training.minesweeper_skins.skin import VARIANTS, Skin, damaged

_CELLS = "##0z1i2345678Ff?q*mX~!"
"""Each skin is asked to draw five by four of these."""
_LABEL_OF = {"#": reader.BLANK, "0": reader.BLANK, "z": "0"} | VARIANTS
_SPARE = 1
"""Pixels kept around each tile, so that it can be shifted anew in every batch."""


def tiles_of(seed: int) -> tuple[Pixels, list[int]]:
    """One skin's cells, cut a little wrongly as the grid finder might."""
    random, skin = Random(-seed), Skin(seed)
    inner = random.sample(_CELLS, 20)
    rows = [random.choices(_CELLS, k=7) for _ in range(6)]
    for row in range(4):
        rows[row + 1][1:6] = inner[row * 5 : row * 5 + 5]
    image = skin.draw(["".join(row) for row in rows])
    _disturb(random, image, skin.size, inner)
    picture = Picture(damaged(random, image, 15 / skin.size))
    pitch = picture.width / 7
    boxes = []
    for index in range(len(inner)):
        zoom = random.uniform(0.92, 1.08)
        if random.random() < 0.25:
            zoom = random.uniform(min(1, skin.glyph_height + 0.22), 1)
        side = pitch * zoom * (1 + 2 * _SPARE / reader.SIDE)
        x, y = (place + 1.5 + random.gauss(0, 0.025) for place in (index % 5, index // 5))
        boxes.append(Box.around((x * pitch, y * picture.height / 6), side, side))
    labels = [reader.LABELS.index(_LABEL_OF.get(cell, cell)) for cell in inner]
    return picture.tiles(boxes, reader.SIDE + 2 * _SPARE), labels


def _disturb(random: Random, image: Image.Image, size: int, cells: list[str]) -> None:
    """Add what lies over real boards: a pointer, outlines, and hint marks on blank cells."""
    pen = ImageDraw.Draw(image)
    for index, cell in enumerate(cells):
        left, top = (index % 5 + 1) * size, (index // 5 + 1) * size
        box, choice = Box(left, top, left + size, top + size), random.random()
        if choice < 0.05:
            outline = box.grown(random.uniform(-0.08, 0.04) * size)
            thick = max(1, size // random.randint(7, 20))
            pen.rectangle(outline, None, glyphs.any_colour(random), thick)
        elif choice < 0.12 and cell == "#":
            pen.rectangle(box.grown(-size * random.uniform(0.1, 0.3)), glyphs.any_colour(random))
        elif choice < 0.16 and cell in "#0":  # The dot of a terminal.
            dot = Box.around(box.centre, *[max(1, size * random.uniform(0.04, 0.12))] * 2)
            pen.rectangle(dot.moved(0, size * random.choice([0, 0.2])), glyphs.any_colour(random))
        elif choice > (0.88 if cell in "#0" else 0.99):
            height = round(min(size * 1.2, max(random.uniform(17, 26), size * 0.4)))
            arrow = ImageOps.contain(glyphs.pointer(random), (height, height))
            x, y = (round(edge + size * random.uniform(-0.1, 0.6)) for edge in (left, top))
            image.paste(arrow, (x, y), arrow)


def dataset(skins: int, cache: Path | None) -> tuple[Pixels, NDArray[np.int64]]:
    if cache and cache.exists():
        with np.load(cache) as arrays:
            return arrays["tiles"], arrays["labels"]
    made = [tiles_of(seed) for seed in range(skins)]
    tiles, labels = (np.concatenate(part) for part in zip(*made, strict=True))
    if cache:
        np.savez(cache, tiles=tiles, labels=labels)
    return tiles, labels


def network() -> nn.Sequential:
    return nn.Sequential(
        *conv(4, 32, size=4, stride=2),
        *conv(32, 48, stride=2),
        *conv(48, 48),
        *conv(48, 64, stride=2),
        nn.Flatten(),
        nn.Linear(64 * 9, 96),
        nn.BatchNorm1d(96),
        nn.ReLU(),
        nn.Linear(96, len(reader.LABELS)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skins", type=int, default=14_000)
    parser.add_argument("--steps", type=int, default=24_000)
    parser.add_argument("--cache", type=Path, help="keep the generated tiles in this file")
    parser.add_argument("--output", type=Path, default=reader.WEIGHTS)
    arguments = parser.parse_args()
    fonts.require_fonts()
    tiles, labels = dataset(arguments.skins, arguments.cache)
    random = np.random.default_rng(0)

    def next_batch() -> Batch:
        chosen = random.integers(len(tiles), size=128)
        x, y = random.integers(2 * _SPARE + 1, size=2)
        batch = tiles[chosen, y : y + reader.SIDE, x : x + reader.SIDE]
        batch[:32] = batch[:32][..., random.permutation(3)]
        batch[24:40] = 255 - batch[24:40]
        return reader.inputs(batch), labels[chosen]

    loss = nn.CrossEntropyLoss(label_smoothing=0.01)
    model = fit(network, next_batch, arguments.steps, loss=loss, bfloat16=True)
    export(model, reader.LABELS, arguments.output)


if __name__ == "__main__":
    main()
