"""Build the sliding-square reader's weights from invented styles: `python -m training.slide`.

No screenshot is used, and none of the style families in `HELD_OUT`.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import nn

from puzzlepilot.games.slide.read.classify import SYMBOLS, WEIGHTS
from puzzlepilot.games.slide.read.tiles import TILE
from puzzlepilot.games.slide.rules import SIDES
from training.fit import Batch, conv, export, fit
from training.slide_samples import Samples, batch, samples

SHEETS = 9_000
STEPS = 16_000


def build() -> nn.Sequential:
    """The network: from a tile's features to a score for each symbol and each antenna."""
    return nn.Sequential(
        *conv(2, 32, 4, 2),
        *conv(32, 48, 3, 2),
        *conv(48, 48),
        *conv(48, 64, 3, 2),
        *conv(64, 64),
        nn.Flatten(),
        nn.Linear(64 * (TILE // 8) ** 2, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(),
        nn.Linear(128, len(SYMBOLS) + len(SIDES)),
    )


def loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Cross-entropy of the symbol, plus that of each antenna as a question of its own."""
    symbols = nn.functional.cross_entropy(
        scores[:, : len(SYMBOLS)], targets[:, 0], label_smoothing=0.002
    )
    antennas = nn.functional.binary_cross_entropy_with_logits(
        scores[:, len(SYMBOLS) :], targets[:, 1:].float()
    )
    return symbols + 3 * antennas


def train(pool: Samples, steps: int = STEPS, path: Path = WEIGHTS) -> None:
    """Fit the network to these samples, and write its weights."""
    rng = np.random.default_rng(0)

    def next_batch() -> Batch:
        return batch(pool, rng, 96)

    model = fit(build, next_batch, steps, loss=loss, rate=5e-3, decay=0.05, bfloat16=True)
    export(model, [*SYMBOLS, *(f"antenna-{side}" for side in SIDES)], path)


if __name__ == "__main__":
    train(samples(range(SHEETS)))
