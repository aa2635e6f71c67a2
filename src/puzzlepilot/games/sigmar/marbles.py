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

from puzzlepilot.games.sigmar.rules import CELLS, KINDS, axial
from puzzlepilot.geometry import Axes, Box
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.network import Network, softmax
from puzzlepilot.vision.picture import Floats, Picture, Pixels

WEIGHTS = Path(__file__).with_name("marbles.npz")
OUTPUTS = (*KINDS, "lit", "ringed", "covered")

TILE = 24
ACROSS, DOWN = 32, 28
"""Tile pixels to a pitch and to a row step."""


class Looks(NamedTuple):
    """Probabilities, with a row for each tile."""

    kinds: Floats
    lit: Floats
    ringed: Floats
    covered: Floats


def cut(picture: Picture, axes: Axes) -> Pixels:
    """The tile of every cell. One resampling of the whole board puts them all on whole pixels."""
    width, height = 10 * ACROSS + TILE, 10 * DOWN + TILE
    box = Box.around(axes.origin, width * axes.across[0] / ACROSS, height * axes.down[1] / DOWN)
    board = picture.resample(box, width, height)
    corners = (((5 + r) * DOWN, (10 + 2 * q + r) * ACROSS // 2) for q, r in map(axial, CELLS))
    return np.stack([board[top : top + TILE, left : left + TILE] for top, left in corners])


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


def classify(inputs: Floats, weights: Path) -> Looks:
    scores = Network.load(weights)(inputs)
    lit, ringed, covered = (1 + np.tanh(scores[:, len(KINDS) :].T / 2)) / 2
    return Looks(softmax(scores[:, : len(KINDS)]), lit, ringed, covered)


def _describe(tiles: Pixels) -> Floats:
    """For the memory: the middle of each tile, by its pattern and by its colour."""
    middle = tiles[:, 3:-3, 3:-3].astype(np.float32)
    colour = middle.mean((1, 2))
    pattern = (middle - colour[:, None, None]).reshape(len(tiles), -1)
    pattern /= np.linalg.norm(pattern, axis=1, keepdims=True) + 60
    return np.hstack([pattern, colour / 150])


TAUGHT = Memory("sigmar", "marbles", _describe, radius=0.2)
