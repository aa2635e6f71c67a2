"""Fit Bookworm's tile network: `python -m training.bookworm [--source N] [--output FILE]`.

It needs the corpus, and Debian's fonts-vollkorn and fonts-urw-base35. No battle screen and no
mini-game is used. `--source` names the one source of crops whose letters are used.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from PIL import Image, ImageEnhance, ImageFilter
from torch import nn

from puzzlepilot.games.bookworm.read import classify
from puzzlepilot.games.bookworm.rules.screen import STEP, TILE
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture, Pixels
from training import fit
from training.bookworm_tiles import MARGIN, SIDE, GridGenerator
from training.corpus import need_corpus, screens
from training.damage import jpeg, rescaled

GRIDS, STEPS, BATCH = 2000, 12_000, 128
GAP_MAX_LEVEL = 70
"""A crop with nothing brighter could be a gap, so it is no example of what is not a tile."""
NO_LETTER = -100
"""The class that PyTorch's cross-entropy ignores."""
NOT_A_TILE = (NO_LETTER, classify.OTHER_CLASS, 0, 0, 0, 0)

Sample = tuple[Pixels, tuple[float, ...]]
"""A crop, and its targets: the letter class, the kind class and the four box errors."""


def augmented(image: Image.Image, random: Random, brightness: float) -> tuple[Picture, float]:
    """The grid with a screenshot's changes of colour, sharpness and size; and its new scale."""
    scale = random.choice([1, 1, random.uniform(0.5, 1), random.uniform(0.7, 1.5)])
    scale = round(scale * 20) / 20
    image = ImageEnhance.Brightness(image).enhance(brightness)
    if random.random() < 0.3:
        image = ImageEnhance.Color(image).enhance(random.uniform(0.85, 1.15))
    if random.random() < 0.3:  # A monitor's profile, or a video's levels.
        levels = (np.arange(256) / 255) ** random.uniform(0.8, 1.25)
        black, whites = random.uniform(0, 16), [random.uniform(228, 255) for _ in range(3)]
        image = image.point(
            [round(black + x * (white - black)) for white in whites for x in levels]
        )
    if random.random() < 0.15:
        image = image.filter(ImageFilter.GaussianBlur(random.uniform(0.3, 1)))
    image = rescaled(
        image.crop((0, 0, 460, 460)), scale, resample=random.choice([*Image.Resampling])
    )
    return Picture(jpeg(image, random.randint(30, 92)) if random.random() < 0.5 else image), scale


def grid_samples(generator: GridGenerator) -> Iterator[Sample]:
    """Crops of one new grid: each tile slightly and badly misplaced, and some of no tile."""
    random = generator.random
    image, placed = generator.grid()
    dimmed = random.random() < 0.07
    brightness = (
        random.uniform(0.3, 0.76) if dimmed else min(max(random.gauss(1, 0.05), 0.86), 1.15)
    )
    picture, scale = augmented(image, random, brightness)

    def crop(box: Box) -> Pixels:
        return picture.resample(box.scaled(scale), classify.CROP_SIZE, classify.CROP_SIZE)

    for corner, tile in placed.items():
        centre = corner[0] + TILE / 2, corner[1] + TILE / 2
        letter = classify.LETTER_CLASSES.index(tile.letter) if tile.letter else NO_LETTER
        kind = (
            classify.DIMMED_CLASS
            if dimmed and tile.letter
            else classify.KIND_CLASSES.index(tile.kind)
        )
        for reach in (0.05, random.choice([0.1, 0.2]) if tile.letter else 0.1):
            x, y, both = (random.uniform(-reach, reach) for _ in range(3))
            wide, tall = (both + 0.7 * random.uniform(-reach, reach) for _ in range(2))
            width, height = TILE / math.exp(wide), TILE / math.exp(tall)
            box = Box.around((centre[0] - x * width, centre[1] - y * height), width, height)
            yield (
                crop(box),
                (letter, kind, *(e / classify.BOX_ERROR_UNIT for e in (x, y, wide, tall))),
            )
        if tile.letter and random.random() < 0.12:  # Between two tiles.
            shift = [random.choice([-1, 1]) * random.uniform(19, 25), random.uniform(-25, 25)]
            random.shuffle(shift)
            yield crop(Box.around(centre, TILE, TILE).moved(*shift)), NOT_A_TILE
    for _ in range(4):  # On the frame.
        place = [random.choice([-1, SIDE]), random.randint(-1, SIDE)]
        random.shuffle(place)
        x, y = (
            MARGIN + n * step + random.uniform(-4, 4) for n, step in zip(place, STEP, strict=True)
        )
        if (pixels := crop(Box(x, y, x + TILE, y + TILE))).max() > GAP_MAX_LEVEL:
            yield pixels, NOT_A_TILE


def negative_samples(corpus: Path, grids: int, random: Random) -> Iterator[Sample]:
    """Crops of other games and of the title screen, about ten for each of the `grids`."""
    paths = [*screens("minesweeper"), *screens("sigmar"), *screens("slide")]
    for path in [*paths, *[corpus / "not_battle/title.png"] * 12]:
        picture = Picture.open(path)
        for _ in range(10 * grids // len(paths)):
            size = 20 * 6 ** random.random()
            centre = random.uniform(0, picture.width), random.uniform(0, picture.height)
            pixels = picture.resample(
                Box.around(centre, size, size), classify.CROP_SIZE, classify.CROP_SIZE
            )
            if pixels.max() > GAP_MAX_LEVEL and (pixels.std() > 12 or random.random() < 0.3):
                yield pixels, NOT_A_TILE


def network() -> nn.Sequential:
    return nn.Sequential(
        *fit.conv(3, 16, 4, 2),
        *fit.conv(16, 32, 3, 2),
        *fit.conv(32, 32),
        *fit.conv(32, 48, 3, 2),
        nn.Flatten(),
        nn.Linear(48 * 16, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(),
        nn.Linear(
            128,
            len(classify.LETTER_CLASSES) + len(classify.KIND_CLASSES) + len(classify.BOX_ERRORS),
        ),
    )


def loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Cross-entropy for the letter and the kind, plus the box error of crops with a letter."""
    letters, kinds, errors = scores.split(
        [len(classify.LETTER_CLASSES), len(classify.KIND_CLASSES), len(classify.BOX_ERRORS)], 1
    )
    lettered = targets[:, 0] >= 0
    return (
        nn.functional.cross_entropy(letters, targets[:, 0].long(), label_smoothing=0.004)
        + nn.functional.cross_entropy(kinds, targets[:, 1].long(), label_smoothing=0.01)
        + 2 * nn.functional.smooth_l1_loss(errors[lettered], targets[lettered, 2:], beta=0.1)
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=int, choices=(1, 2), default=2)
    parser.add_argument("--output", type=Path, default=classify.NETWORK_FILE)
    parser.add_argument("--grids", type=int, default=GRIDS, help="synthetic grids to crop from")
    parser.add_argument("--steps", type=int, default=STEPS)
    arguments = parser.parse_args(argv)
    corpus, random = need_corpus() / "bookworm", Random(0)
    generator = GridGenerator(corpus, arguments.source, random)
    samples = [sample for _ in range(arguments.grids) for sample in grid_samples(generator)]
    samples += negative_samples(corpus, arguments.grids, random)
    crops = np.stack([crop for crop, _ in samples])
    targets = np.array([target for _, target in samples], np.float32)
    del samples

    def batch() -> fit.Batch:
        chosen = generator.noise.integers(len(crops), size=BATCH)
        return classify.network_inputs(crops[chosen]), targets[chosen]

    model = fit.fit(network, batch, arguments.steps, loss=loss, rate=6e-3, bfloat16=True)
    fit.export(
        model,
        [*classify.LETTER_CLASSES, *classify.KIND_CLASSES, *classify.BOX_ERRORS],
        arguments.output,
    )


if __name__ == "__main__":
    main()
