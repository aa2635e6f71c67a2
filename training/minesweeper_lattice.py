"""Train the network that finds a Minesweeper's lattice of cells.

python -m training.minesweeper_lattice
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import nn

from puzzlepilot.games.minesweeper.read import locate
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Floats, Pixels
from training.fit import Batch, conv, export, fit
from training.minesweeper_options import generated, parse_options
from training.minesweeper_skins import pages
from training.minesweeper_skins.scenes import any_scene

_CROP, _BATCH = 112, 16
_PITCHES = 4.4, 5.5, 20, 26
"""The network answers between the middle two, and is silent beyond the outer two."""


class Example(NamedTuple):
    grey: Pixels
    box: Box
    pitch: tuple[float, float]


def examples_of(seed: int, real: Sequence[Path]) -> list[Example]:
    """One scene in grey, at the scales of an image pyramid."""
    random = Random(seed)
    if random.random() < 0.04:
        image = pages.desktop(random).convert("L").reduce(random.randint(1, 3))
        return [Example(np.asarray(image), Box(0, 0, 0, 0), (1, 1))]
    scene = any_scene(random, real)
    grey, pitch, examples = scene.image.convert("L"), math.sqrt(math.prod(scene.pitch)), []
    for low, high in (5.5, 11), (11, 20), *random.choice([[(2.8, 5)], [(22, 45)], [], [], []]):
        scale = min(1, math.exp(random.uniform(math.log(low), math.log(high))) / pitch)
        size = max(1, round(grey.width * scale)), max(1, round(grey.height * scale))
        across, down = size[0] / grey.width, size[1] / grey.height
        box = Box(*(np.array(scene.box) * (across, down, across, down)).tolist())
        smoothing = Image.Resampling.BILINEAR if scale > 0.5 else Image.Resampling.BOX
        pitches = scene.pitch[0] * across, scene.pitch[1] * down
        examples.append(Example(np.asarray(grey.resize(size, smoothing)), box, pitches))
    return examples


def crop_of(example: Example, random: Random) -> tuple[Floats, Floats]:
    """A square of the network's input, and the answers for it."""
    inputs = np.zeros((_CROP, _CROP, 2), np.float32)
    top, left = (
        random.randint(min(-12, side - _CROP), max(0, side - _CROP + 12))
        for side in example.grey.shape
    )
    part = locate.edges(example.grey[max(top, 0) : top + _CROP, max(left, 0) : left + _CROP])
    inputs[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    box, (width, height) = example.box.moved(-left, -top), example.pitch
    places = (np.arange(_CROP // locate.STRIDE) + 0.5) * locate.STRIDE
    x, y = places - box.left, places[:, None] - box.top
    inside = (x > 0) * (x < box.width) * (y > 0) * (y < box.height)
    strength = inside * np.interp(math.sqrt(width * height), _PITCHES, (0, 1, 1, 0))
    across, down = 2 * np.pi * x / width, 2 * np.pi * y / height
    sizes = math.log(width / locate.USUAL_PITCH), math.log(height / locate.USUAL_PITCH)
    waves = [np.cos(across), np.sin(across), np.cos(down), np.sin(down)]
    answers = [*(strength * wave for wave in waves), *(inside * size for size in sizes), strength]
    return inputs * random.choice([1, 1, 1, -1]), np.stack(answers).astype(np.float32)


def network() -> nn.Sequential:
    return nn.Sequential(
        *conv(2, 12, size=4, stride=2),
        *conv(12, 28, size=4, stride=2),
        *conv(28, 48, size=4, stride=2),
        *conv(48, 48),
        *conv(48, 48),
        *conv(48, 48),
        *conv(48, 48),
        nn.Conv2d(48, len(locate.OUTPUTS), 1),
    )


def loss(outputs: torch.Tensor, answers: torch.Tensor) -> torch.Tensor:
    """Under a squared error the waves shrink where they are uncertain, and so give confidence."""
    waves = (outputs[:, :4] - answers[:, :4]).square().mean()
    sizes = ((outputs[:, 4:] - answers[:, 4:6]).abs() * answers[:, 6:]).mean()
    return waves + 0.3 * sizes


def main(arguments: list[str] | None = None) -> None:
    options = parse_options(__doc__, arguments, 12_000, 9_000, locate.WEIGHTS)
    examples = [*chain(*generated(partial(examples_of, real=options.real), 0, options.scenes))]
    random = Random(0)

    def next_batch() -> Batch:
        crops = [crop_of(example, random) for example in random.choices(examples, k=_BATCH)]
        return np.stack([crop[0] for crop in crops]), np.stack([crop[1] for crop in crops])

    model = fit(network, next_batch, options.steps, loss=loss, rate=5e-3, muon=True)
    export(model, locate.OUTPUTS, options.output)


if __name__ == "__main__":
    main()
