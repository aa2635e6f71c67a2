"""What one tile shows. A small network names its letter and kind, and says where it truly lies.

Besides the kinds of the rules it answers `unknown` for a letter on a ground that it has not seen,
`dimmed` for a tile under a dialog's shade, and `other` for anything that is no tile.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.bookworm.rules.board import KINDS, LETTERS, TAUGHT_KINDS, WILDCARD
from puzzlepilot.geometry import Box
from puzzlepilot.vision.network import Network, softmax
from puzzlepilot.vision.picture import Floats, Pixels

NETWORK_FILE = Path(__file__).with_name("tiles.npy")
CROP_SIZE = 32
FACES = (*LETTERS, WILDCARD)
LOOKS = (*(kind for kind in KINDS if kind not in TAUGHT_KINDS), "dimmed", "other")
EMPTY_CLASS, UNKNOWN_CLASS, DIMMED_CLASS, OTHER_CLASS = map(
    LOOKS.index, ("empty", "unknown", "dimmed", "other")
)
ERRORS = ("x", "y", "width", "height")
ERROR_UNIT = 0.1
"""Of the network's errors: the tile's shift in crop widths, and the logarithm of its size."""
_CREAM = np.array([231, 216, 152], np.float32)
"""A normal tile, left and right of its letter."""


class Glance(NamedTuple):
    """The network's answers, with a row for each crop."""

    crops: Pixels
    faces: Floats
    looks: Floats
    errors: Floats

    @property
    def tile_chance(self) -> Floats:
        chance: Floats = 1 - self.looks[:, EMPTY_CLASS] - self.looks[:, OTHER_CLASS]
        return chance

    def corrected(self, boxes: Sequence[Box]) -> list[Box]:
        """Where the tiles are, if the crops were cut from these boxes."""
        return [
            Box.around(
                (box.centre[0] + x * box.width, box.centre[1] + y * box.height),
                box.width * np.exp(width).item(),
                box.height * np.exp(height).item(),
            )
            for box, (x, y, width, height) in zip(boxes, self.errors.tolist(), strict=True)
        ]


def inputs(crops: Pixels) -> Floats:
    return crops.astype(np.float32) / np.float32(64) - np.float32(2)


def glance(crops: Pixels) -> Glance:
    scores = Network.load(NETWORK_FILE)(inputs(crops))
    faces, looks, errors = np.split(scores, [len(FACES), len(FACES) + len(LOOKS)], axis=1)
    return Glance(crops, softmax(faces), softmax(looks), errors * np.float32(ERROR_UNIT))


def untinted(seen: Glance) -> Glance:
    """A second look if the normal tiles are off colour, as under a night light or a colour profile.

    Only the hue is put right, so a dimmed grid stays dimmed.
    """
    normal = seen.crops[seen.looks.argmax(axis=1) == LOOKS.index("normal")]
    if len(normal) < 2:
        return seen
    gain = _CREAM / np.median(normal[:, 4:-4, [3, 4, 5, -6, -5, -4]], axis=(0, 1, 2)).clip(1)
    gain /= gain.min()
    if gain.max() < 1.1:
        return seen
    return glance((seen.crops * gain).clip(0, 255).astype(np.uint8))
