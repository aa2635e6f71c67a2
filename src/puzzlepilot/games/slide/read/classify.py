"""What each outline holds, by the network and by the tiles that the user has taught.

A *detection* is one outline in a picture, with the probabilities of its symbol and its antennas.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.slide.read.tiles import SAME_APPEARANCE, appearance, cut_tiles, features
from puzzlepilot.games.slide.rules import SIDES
from puzzlepilot.geometry import Box
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.network import Network, softmax
from puzzlepilot.vision.picture import Picture, Pixels

WEIGHTS = Path(__file__).with_name("squares.npy")
_PORTALS = tuple(f"portal-{side}" for side in SIDES)
SYMBOLS = ("nothing", "blank", "dot", "player", "goal", "key", "lock", "other", *_PORTALS)
"""The network's classes. `nothing` is no square at all, and `other` a symbol of no known type."""
_TEACHABLE = (*SYMBOLS, "teleporter")
"""The network knows a teleporter only by its antennas; a user may teach one that has none."""
MEMORY = "squares"
"""The name of the taught tiles in the user's model file."""

_CONFIDENT = 0.95
"""A symbol less probable than this is classified again from other crops. A higher limit costs
time; a lower one lets a single badly centred crop decide."""
_NO_SQUARE = 0.85
"""The probability of `nothing` at which an outline is dropped. It is high because a dropped square
changes the puzzle silently, while a doubtful one that stays is reported as unknown."""
_SURELY_SQUARE = 0.2
"""The probability of `nothing` below which an outline helps to fit the lattice. With more, stray
outlines shorten the pitch; with less, faint boards have too few squares to fit it."""
_RECOGNISED = 0.1
"""The most probability that a recognised square leaves to `nothing` and `other`. Recognised squares
set the board's size and extent, so a button among them does more harm than a square left out."""
CLEAR_ANTENNA = 0.9
"""The probability above which an antenna is taken as seen. Buttons have no antennas, so one
vouches for its square; with less, a speck or a grid line would do so too."""
_MOST_RECLASSIFIED = 12
"""Bounds the time spent on a picture full of doubtful outlines: each costs six more tiles."""
_OTHER_CROPS = (
    (0, 0, 0.93),
    (0, 0, 1.07),
    (0.03, 0.03, 1),
    (-0.03, -0.03, 1),
    (0.03, -0.03, 1),
    (-0.03, 0.03, 1),
)
"""A shift across and down, in square sizes, and a scale. They stay within the errors of box that
the network was trained on: a shift of about 0.02, and a scale of 0.93 to 1.08."""

_taught = Memory("slide", MEMORY, appearance, radius=SAME_APPEARANCE)


class Detection(NamedTuple):
    """One outline, and what it probably holds."""

    box: Box
    tile: Pixels
    symbols: dict[str, float]
    """The probability of each of `SYMBOLS`, and of `teleporter`, which only teaching gives."""
    antennas: list[float]
    """The probability of an antenna on each of `SIDES`."""

    @property
    def symbol(self) -> str:
        """The most probable symbol."""
        return max(self.symbols, key=self.symbols.__getitem__)

    @property
    def probability(self) -> float:
        """The probability of `symbol`."""
        return self.symbols[self.symbol]

    @property
    def is_confident(self) -> bool:
        """Whether its symbol is probable enough not to be classified again."""
        return self.probability >= _CONFIDENT

    @property
    def may_be_square(self) -> bool:
        """Whether this outline could be a square of the board."""
        return self.symbols["nothing"] < _NO_SQUARE

    @property
    def is_surely_square(self) -> bool:
        """Whether it is a square frame, though perhaps that of a button."""
        return self.symbols["nothing"] < _SURELY_SQUARE

    @property
    def has_antenna(self) -> bool:
        """Whether an antenna is clearly seen on some side."""
        return max(self.antennas) > CLEAR_ANTENNA

    @property
    def is_recognised(self) -> bool:
        """Whether it is a square with one of the puzzle's own symbols, or with an antenna."""
        nothing, other = self.symbols["nothing"], self.symbols["other"]
        known = nothing + other < _RECOGNISED and self.symbol != "dot"
        return known or (nothing < _RECOGNISED and self.has_antenna)


def count_recognised(detections: Sequence[Detection]) -> int:
    return sum(detection.is_recognised for detection in detections)


def tiles_of(detections: Sequence[Detection]) -> Pixels:
    return np.stack([detection.tile for detection in detections])


def classify_boxes(picture: Picture, boxes: Sequence[Box]) -> list[Detection]:
    """A detection for each box, in their order."""
    if not boxes:
        return []
    tiles = cut_tiles(picture, boxes)
    scores = Network.load(WEIGHTS)(features(tiles))
    symbols = np.zeros((len(tiles), len(_TEACHABLE)), np.float32)
    symbols[:, : len(SYMBOLS)] = softmax(scores[:, : len(SYMBOLS)])
    _taught.apply(tiles, symbols, _TEACHABLE)
    antennas = 0.5 + 0.5 * np.tanh(scores[:, len(SYMBOLS) :] / 2)  # A sigmoid that never overflows.
    return [
        Detection(box, tile, dict(zip(_TEACHABLE, row, strict=True)), sides)
        for box, tile, row, sides in zip(
            boxes, tiles, symbols.tolist(), antennas.tolist(), strict=True
        )
    ]


def reclassified(picture: Picture, detections: Sequence[Detection]) -> list[Detection]:
    """The detections, with each doubtful symbol judged by the geometric mean over several crops.

    Those that then turn out to be no square are dropped.
    """
    doubtful = [detection for detection in detections if not detection.is_confident]
    revised = {}
    for detection in sorted(doubtful, key=lambda d: d.symbols["nothing"])[:_MOST_RECLASSIFIED]:
        box = detection.box
        crops = [
            box.grown((scale - 1) / 2 * box.width).moved(x * box.width, y * box.width)
            for x, y, scale in _OTHER_CROPS
        ]
        rows = np.array(
            [list(d.symbols.values()) for d in (detection, *classify_boxes(picture, crops))]
        )
        mean = np.exp(np.log(rows + 1e-6).mean(0))
        symbols = dict(zip(detection.symbols, (mean / mean.sum()).tolist(), strict=True))
        revised[box] = detection._replace(symbols=symbols)
    return [d for d in (revised.get(old.box, old) for old in detections) if d.may_be_square]
