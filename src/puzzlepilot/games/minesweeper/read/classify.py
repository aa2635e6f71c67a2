"""What each cell of a grid shows: first by its own tile, then in the light of the whole board.

One tile cannot tell a covered cell from an empty one in an unknown skin, nor a flag from a mine.
The *cell network* describes each tile. The *board network* then names all cells together, in a few
rounds. In each round a cell hears from its eight neighbours, which is how the rules come in, from
the cells that look like it, and from its row, its column and the whole grid.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.minesweeper.read import tiles
from puzzlepilot.games.minesweeper.rules import LABELS
from puzzlepilot.vision.network import Network, convolve, load_arrays, softmax
from puzzlepilot.vision.picture import Floats, Pixels
from puzzlepilot.vision.regions import Indices

CELL_WEIGHTS = Path(__file__).with_name("cells.npy")
BOARD_WEIGHTS = Path(__file__).with_name("board.npy")

SYMBOLS = "".join(LABELS)
UNREADABLE, OUTSIDE = "~", " "
CLASSES = SYMBOLS + UNREADABLE + OUTSIDE
"""The board network's outputs. A cell is *outside* if it is no part of a game's board."""
EMBEDDING = 64
"""The width of the cell network's last hidden layer."""
ROUNDS, HEADS = 5, 8
"""A head is one set of cells to hear from: five by likeness, the row, the column and the grid."""

_MOST_KEYS = 800
"""The cells that can be heard by likeness. A larger board is sampled, to bound time and memory."""
_NOISE = 2.0, 2.0, 1.0, 0.01
"""Mean square differences that count as none: in appearance, rim, ground and embedding."""


class Described(NamedTuple):
    """The cell network's account of some tiles, a row for each."""

    features: Floats
    """The embedding, the probability of each label, the contrast, the rim and the ground."""
    appearances: Floats


def describe(cut: Pixels, weights: Path | None = None) -> Described:
    normalised, appearances = tiles.normalise(cut), tiles.appearances(cut)
    embeddings, scores = Network.load(weights or CELL_WEIGHTS).with_embeddings(normalised.inputs)
    sides = appearances[:, tiles.RIM].reshape(len(cut), 4, -1).mean(axis=2)
    ground = normalised.ground - 128
    parts = [
        embeddings,
        3 * softmax(scores),
        np.log1p(normalised.contrast)[:, None] / 2,
        _compressed(sides - ground.mean(axis=1, keepdims=True)),
        ground / 128,
    ]
    return Described(np.hstack(parts), appearances)


def inputs(features: Floats, visible: Floats, allowed: Floats, marked: bool) -> Floats:
    """The board network's input, a row for each cell.

    `visible` is the share of each cell that lies within the picture. `allowed` has a column for
    each symbol, and marks those that a cell is known to be among. `marked` says that these cells
    are exactly a board, so that none is outside.
    """
    ground = features[:, -3:] * 128
    against = _compressed(ground - np.median(ground, axis=0))
    flags = np.stack([1 - visible, np.full(len(visible), marked)], axis=1)
    return np.hstack([features, against, 2 * flags, 3 * allowed], dtype=np.float32)


def likeness(described: Described, members: Indices, keys: Indices) -> tuple[Floats, Floats]:
    """How much each distinct tile looks like each of the `keys`, by five measures.

    `members` gives each cell's tile, and `keys` are cells. A difference counts relative to that
    from the nearest other cell, so that a faint one tells on a clean screenshot and noise does not
    on a JPEG. Also returns the logarithm of those nearest differences.
    """
    features, appearances = described
    views = appearances, appearances[:, tiles.RIM], features[:, -3:] * 128, features[:, :EMBEDDING]
    weights = np.empty((5, len(features), len(keys)), np.float32)
    nearest = np.empty((len(features), 4), np.float32)
    own = members[keys], np.arange(len(keys))
    alone = np.bincount(own[0], minlength=len(features))[own[0]] == 1
    for index, (view, noise) in enumerate(zip(views, _NOISE, strict=True)):
        squares = tiles.differences(view, view[own[0]])
        squares[own] = np.where(alone, np.float32(1e5), 0)
        scale = squares.min(axis=1, keepdims=True) + np.float32(noise)
        squares[own] = 0
        squares += scale
        np.divide(scale, squares, out=weights[index])
        nearest[:, index] = np.log(scale[:, 0] / noise) / 4
    weights[4] = weights[0]
    weights[:4] *= weights[:4]
    return weights, nearest


def name_cells(
    described: Described, members: Indices, given: Floats, columns: int, weights: Path | None = None
) -> Floats:
    """For each cell a score for each of `CLASSES`. `given` is from `inputs`."""
    layers, count = _load(weights or BOARD_WEIGHTS), len(members)
    keys = np.arange(count)
    if count > _MOST_KEYS:
        keys = np.random.default_rng(0).permutation(count)[:_MOST_KEYS]
    alike, nearest = likeness(described, members, keys)

    def dense(name: str, values: Floats) -> Floats:
        result: Floats = values @ layers[f"{name}.weight"] + layers[f"{name}.bias"]
        return result

    state = dense("first", np.hstack([given, nearest[members]]))
    for index in range(ROUNDS):
        own = _unit(state)
        near = convolve(
            own.reshape(1, -1, columns, own.shape[1]), layers[f"near{index}.weight"], 1, 1
        )
        said = dense(f"say{index}", own).reshape(count, HEADS, -1)
        gates = (1 + np.tanh(said[..., :1] / 2)) / 2
        said = np.concatenate([gates, gates * said[..., 1:]], axis=2)
        grid, heard = said.reshape(-1, columns, *said.shape[1:]), np.empty_like(said)
        heard[:, :5] = (alike @ said[keys, :5].transpose(1, 0, 2)).transpose(1, 0, 2)[members]
        spread = heard.reshape(grid.shape)
        spread[:, :, 5] = grid[:, :, 5].sum(axis=1, keepdims=True)
        spread[:, :, 6] = grid[:, :, 6].sum(axis=0, keepdims=True)
        heard[:, 7] = said[:, 7].sum(axis=0)
        mass = heard[..., :1] + np.float32(0.05)
        heard /= mass
        heard[..., :1] = np.log(mass) / 3
        joined = np.hstack([own, near.reshape(count, -1), heard.reshape(count, -1)])
        state += dense(f"update{index}", np.maximum(dense(f"mix{index}", joined), 0))
    return dense("last", _unit(state))


def mask_of(allowed: Sequence[str]) -> Floats:
    """For `inputs`: each cell's possible symbols, or no text where nothing is known, as a table."""
    rows = {text: [symbol in text for symbol in SYMBOLS] for text in set(allowed)}
    return np.array([rows[text] for text in allowed], np.float32)


@cache
def _load(path: Path) -> Mapping[str, Floats]:
    return {name: array.astype(np.float32) for name, array in load_arrays(path).items()}


def _unit(values: Floats) -> Floats:
    """Each row scaled to a root mean square of one."""
    squares = np.einsum("ij,ij->i", values, values)[:, None] / values.shape[1]
    result: Floats = values / np.sqrt(squares + 1e-5)
    return result


def _compressed(levels: Floats) -> Floats:
    """Differences in brightness on a scale where a faint one still shows."""
    result: Floats = np.arcsinh(levels / 3) / 2
    return result
