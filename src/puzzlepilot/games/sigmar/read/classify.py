"""What each cell holds, by its look alone.

A *tile* is the square around one cell's marble, resampled to 24 by 24. The *ground* is the colour
of the board between the marbles; dividing by it takes out the picture's brightness and tint. A
small network scores each kind, and says besides whether the marble is *lit*, as free marbles are,
whether it has the ring of a selected marble, and whether something covers the cell.
`training/sigmar.py` fits the network.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.sigmar.rules import KINDS, ROW_LENGTHS, axial
from puzzlepilot.geometry import Axes, Box, Cell
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.network import Network, softmax
from puzzlepilot.vision.picture import Floats, Picture, Pixels

WEIGHTS = Path(__file__).with_name("marbles.npy")
OUTPUTS = (*KINDS, "lit", "ringed", "covered")

TILE = 24
ACROSS, DOWN = 32, 28
"""Tile pixels to a pitch and to a row step."""
_BATCH = 23
"""Tiles in one pass. Fresh memory costs a first reading more than the arithmetic does."""


class Looks(NamedTuple):
    """Probabilities, with a row for each tile, and the channel that shows its sign."""

    kinds: Floats
    lit: Floats
    ringed: Floats
    covered: Floats
    signs: Pixels


def tile_box(axes: Axes, cell: Cell) -> Box:
    width, height = TILE * axes.across[0] / ACROSS, TILE * axes.down[1] / DOWN
    return Box.around(axes.at(*axial(cell)), width, height)


def cut(picture: Picture, axes: Axes) -> Pixels:
    """The tile of every cell. One resampling of a whole row puts them all on whole pixels."""
    tiles = []
    for row, length in enumerate(ROW_LENGTHS):
        box = Box.enclosing(tile_box(axes, (row, column)) for column in (0, length - 1))
        strip = picture.resample(box, (length - 1) * ACROSS + TILE, TILE)
        tiles += [strip[:, left : left + TILE] for left in range(0, strip.shape[1], ACROSS)]
    return np.stack(tiles)


def ground_of(tiles: Pixels) -> Floats:
    """The median colour of the tiles' corners, which no marble reaches."""
    corners = tiles[:, 1 :: TILE - 3, 1 :: TILE - 3].reshape(-1, 3)
    ground: Floats = np.sort(corners, axis=0)[len(corners) // 2].astype(np.float32) + 1
    return ground


def features(tiles: Pixels | Floats, ground: Floats) -> Floats:
    """The network's input: three channels of colour, and one that shows the sign.

    The last is brightness at a standard contrast, so that a faded sign shows as a lit one does.
    """
    # Channels come first here because numpy is slow along an axis of three.
    colour = np.ascontiguousarray(tiles.transpose(3, 0, 1, 2), np.float32)
    colour /= ground.T.reshape(3, -1, 1, 1)
    grey = 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]
    middle = grey[:, 4:-4, 4:-4].reshape(len(tiles), (TILE - 8) ** 2)
    sign = (grey - middle.mean(1)[:, None, None]) / (middle.std(1)[:, None, None] + 0.015)
    stacked: Floats = np.stack([*np.tanh(2.5 * (colour - 1)), np.tanh(sign / 3) * 2], axis=-1)
    return stacked


def classify(tiles: Pixels, ground: Floats, weights: Path = WEIGHTS) -> Looks:
    """What the network makes of each tile, unless the user has taught one just like it."""
    network = Network.load(weights)
    scores = np.empty((len(tiles), len(OUTPUTS)), np.float32)
    signs = np.empty(tiles.shape[:3], np.uint8)
    for start in range(0, len(tiles), _BATCH):
        batch = slice(start, start + _BATCH)
        inputs = features(tiles[batch], ground)
        scores[batch], signs[batch] = network(inputs), 128 + 63 * inputs[..., -1]
    kinds = softmax(scores[:, : len(KINDS)])
    lit, ringed, covered = (1 + np.tanh(scores[:, len(KINDS) :].T / 2)) / 2
    for index, kind in enumerate(TAUGHT.recall(tiles)):
        if kind in KINDS:
            kinds[index], lit[index], covered[index] = [kind == other for other in KINDS], 0.5, 0
    return Looks(kinds, lit, ringed, covered, signs)


def _describe(tiles: Pixels) -> Floats:
    """For the memory: the middle of each tile, by its pattern and by its colour."""
    middle = tiles[:, 3:-3, 3:-3].astype(np.float32)
    colour = middle.mean((1, 2))
    pattern = (middle - colour[:, None, None]).reshape(len(tiles), -1)
    pattern /= np.linalg.norm(pattern, axis=1, keepdims=True) + 60
    return np.hstack([pattern, colour / 150])


TAUGHT = Memory("sigmar", "marbles", _describe, radius=0.2)
