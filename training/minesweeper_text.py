"""Train the network that reads a Minesweeper's counter, on made-up lines alone.

python -m training.minesweeper_text [--cache FILE.npz]
"""

from __future__ import annotations

import argparse
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from puzzlepilot.games.minesweeper.read import text
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture
from training.fit import Batch, conv, export, fit
from training.minesweeper_skins import counters, fonts
from training.minesweeper_skins.skin import damaged

_WIDTH, _MOST_CHARACTERS = 128, 16
_SPACE = 2 * text.STRIDE


def line_of(seed: int) -> tuple[NDArray[np.float32], str]:
    """A strip, cut a little wrongly as the line finder might, and what it says."""
    random = Random(seed)
    image, ink, says = counters.any_line(random)
    picture = Picture(damaged(random, image, 8 / ink.height))
    ink = ink.scaled(picture.height / image.height)
    loose = random.choice([0.04, 0.08, 0.16, 0.3]) * ink.height
    left, top, right, bottom = (random.uniform(-0.03 * ink.height, loose) for _ in range(4))
    box = Box(ink.left - left, ink.top - top, ink.right + right, ink.bottom + bottom)
    return text.strip(picture, box, random.uniform(1.2, 1.75)), says


def dataset(rows: int, cache: Path | None) -> tuple[NDArray[np.float16], NDArray[np.int64]]:
    """Rows of equal width, each filled with as many lines as fit."""
    if cache and cache.exists():
        with np.load(cache) as arrays:
            return arrays["strips"], arrays["labels"]
    strips = np.zeros((rows, text.HEIGHT, _WIDTH, 3), np.float16)
    labels = np.zeros((rows, _MOST_CHARACTERS), np.int64)
    waiting: list[tuple[NDArray[np.float32], str]] = []
    seed = 0
    for row in range(rows):
        while len(waiting) < 12:
            strip, says = line_of(seed := seed + 1)
            if strip.shape[1] <= _WIDTH - _SPACE and len(says) <= _MOST_CHARACTERS:
                waiting.append((strip, says))
        x, whole, left_over = text.STRIDE, "", []
        for strip, says in waiting:
            end = x + strip.shape[1]
            if end <= _WIDTH - text.STRIDE and len(whole + says) <= _MOST_CHARACTERS:
                strips[row, :, x:end] = strip
                x, whole = end + _SPACE, whole + says
            else:
                left_over.append((strip, says))
        labels[row, : len(whole)] = [text.LABELS.index(character) for character in whole]
        waiting = left_over
    if cache:
        np.savez(cache, strips=strips, labels=labels)
    return strips, labels


def network() -> nn.Sequential:
    return nn.Sequential(
        *conv(3, 24, size=4, stride=2),
        *conv(24, 48, stride=2),
        *conv(48, 48),
        nn.Conv2d(48, 96, (text.HEIGHT // 4, 3), bias=False),
        nn.BatchNorm2d(96),
        nn.ReLU(),
        nn.Conv2d(96, len(text.LABELS), 1),
    )


def loss(scores: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """Connectionist temporal classification: the characters' places need not be known."""
    steps = scores[:, :, 0].permute(2, 0, 1).log_softmax(2)
    lengths = torch.full((len(labels),), len(steps))
    return nn.functional.ctc_loss(steps, labels, lengths, (labels > 0).sum(1), zero_infinity=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--cache", type=Path, help="keep the generated lines in this file")
    parser.add_argument("--output", type=Path, default=text.WEIGHTS)
    arguments = parser.parse_args()
    fonts.require_fonts()
    strips, labels = dataset(arguments.rows, arguments.cache)
    random = np.random.default_rng(0)

    def next_batch() -> Batch:
        chosen = random.integers(len(strips), size=24)
        batch = np.roll(strips[chosen].astype(np.float32), random.integers(-2, 3), axis=2)
        batch[:6] = batch[:6][..., random.permutation(3)]
        return batch, labels[chosen]

    model = fit(network, next_batch, arguments.steps, loss=loss, rate=6e-3, bfloat16=True)
    export(model, text.LABELS, arguments.output)


if __name__ == "__main__":
    main()
