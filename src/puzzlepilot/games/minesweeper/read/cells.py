"""What is drawn on each cell, by a network that has seen only made-up skins.

A *tile* is a cell's picture at a fixed size. Its *look* is the tile at half that size, as one
vector, scaled so that the distance between two looks is their root-mean-square difference in
levels of 255. Whether a blank cell is covered or empty does not show in one tile of an unknown
skin; `blanks` settles that.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from puzzlepilot.geometry import Box
from puzzlepilot.vision.network import Network, softmax
from puzzlepilot.vision.picture import Floats, Picture, Pixels
from puzzlepilot.vision.regions import Indices

SIDE = 24
"""Of a tile, in pixels."""
BLANK, FOREIGN = " ", "~"
LABELS = (BLANK, *"012345678F?*X", FOREIGN)
WEIGHTS = Path(__file__).with_name("cells.npy")
SAME = 3.5
"""Looks this close show the same thing. The closest unlike cells that we know are 8 apart."""

_PLAIN = 0.97
_MOST_CLOSE_LOOKS = 40
_LEAST_CONTRAST = 40
"""Fainter marks are not stretched to full strength, so that noise on a blank stays faint."""
_HALF = SIDE // 2
_SCALE = np.float32((3 * _HALF**2) ** -0.5)
_INNER = np.pad(np.ones((_HALF - 4, _HALF - 4, 3), bool), ((2, 2), (2, 2), (0, 0))).ravel()
_RIM = ~(_INNER | np.pad(np.ones((_HALF, 4, 3), bool), ((0, 0), (4, 4), (0, 0))).ravel())


def scores(picture: Picture, boxes: Sequence[Box], tiles: Pixels, looks: Floats) -> Floats:
    """The log probability of each label for each tile. Like tiles are judged once.

    A tile in doubt is cut again, closer around its mark: some games draw tiny glyphs.
    """
    leaders, members = np.unique(group(looks), return_inverse=True)
    network, whole = Network.load(WEIGHTS), inputs(tiles[leaders])
    opinions = network(whole)
    doubted = np.flatnonzero(softmax(opinions).max(axis=1) < _PLAIN)[:_MOST_CLOSE_LOOKS]
    zooms = (_extents(whole[doubted]) + 0.25).clip(0.5, 0.88)
    closer = [
        Box.around(boxes[cell].centre, zoom * boxes[cell].width, zoom * boxes[cell].height)
        for cell, zoom in zip(leaders[doubted].tolist(), zooms.tolist(), strict=True)
    ]
    if closer:
        shares = np.where(zooms < 0.75, 0.75, 0.5)[:, None]
        second = network(inputs(picture.tiles(closer, SIDE)))
        opinions[doubted] += shares * (second - opinions[doubted])
    result: Floats = np.log(softmax(opinions) + np.float32(2e-4))[members]
    return result


def _extents(inputs: Floats) -> Floats:
    """The side of the centred square that holds each tile's mark, as a share of the tile's."""
    offsets = np.abs(np.arange(3, SIDE - 3, dtype=np.float32) - (SIDE - 1) / 2) + 0.5
    reach = np.maximum.outer(offsets, offsets) * (inputs[:, 3:-3, 3:-3, 3] > 0.45)
    result: Floats = np.where(reach.any(axis=(1, 2)), reach.max(axis=(1, 2)) / _HALF, 1)
    return result


def inputs(tiles: Pixels) -> Floats:
    """Each pixel's difference from its tile's ground: red, green, blue and the mean size."""
    samples = np.sort(tiles[:, 3:-3:2, 3:-3:2].reshape(len(tiles), -1, 3), axis=1, kind="stable")
    ground = samples[:, samples.shape[1] // 2].astype(np.float32)
    result = np.empty((*tiles.shape[:3], 4), np.float32)
    colours = tiles.reshape(len(tiles), SIDE, -1) - np.tile(ground, SIDE)[:, None]
    result[..., :3] = colours.reshape(tiles.shape)
    result[..., 3] = np.abs(colours).reshape(tiles.shape) @ np.full(3, 1 / 3, np.float32)
    contrast = np.maximum(result[:, 5:-5, 5:-5, 3].max(axis=(1, 2)), _LEAST_CONTRAST)
    result /= contrast[:, None, None, None]
    return result.clip(-2, 2, out=result)


def looks_of(tiles: Pixels) -> Floats:
    rows = np.add(tiles[:, ::2], tiles[:, 1::2], dtype=np.uint16).reshape(-1, 6)
    quarters = np.stack([rows[:, channel] + rows[:, channel + 3] for channel in range(3)], axis=1)
    # Centred on grey, so that squared lengths stay small enough for single precision.
    return (quarters.reshape(len(tiles), -1).astype(np.float32) - 512) * (_SCALE / 4)


def colours(looks: Floats) -> Floats:
    """Looks as small pictures again, in levels from 0 to 255."""
    return (looks / _SCALE + 128).reshape(len(looks), _HALF, _HALF, 3)


def rims(looks: Floats) -> Floats:
    """The outer sixth of each look, but for where a tall glyph may reach."""
    return looks[:, _RIM] * np.float32(_RIM.mean() ** -0.5)


def middles(looks: Floats) -> Floats:
    """Each look without its outer sixth."""
    return looks[:, _INNER] * np.float32(_INNER.mean() ** -0.5)


def boldness(middles: Floats) -> Floats:
    """How far each middle is from its own mean colour."""
    sums = middles @ np.tile(np.eye(3, dtype=np.float32), (middles.shape[1] // 3, 1))
    result: Floats = np.sqrt(
        np.maximum(_squared(middles) - _squared(sums) * 3 / middles.shape[1], 0)
    )
    return result


def distances(looks: Floats, others: Floats) -> Floats:
    squares = _squared(others) - 2 * (looks @ others.T) + _squared(looks)[:, None]
    result: Floats = np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    return result


def nearest(looks: Floats, others: Floats) -> Floats:
    """How far each look is from the nearest of the others; further than any can be, if none."""
    if not len(others):
        return np.full(len(looks), 255, np.float32)
    result: Floats = distances(looks, others[:: len(others) // 120 + 1]).min(axis=1)
    return result


def group(looks: Floats, reach: Floats | float = SAME) -> Indices:
    """For each look its leader: the first one that has it within its own reach."""
    leaders = np.arange(len(looks))
    waiting, lengths = leaders.copy(), _squared(looks)
    limits = np.broadcast_to(np.square(reach), len(looks))
    while len(waiting):
        first = waiting[:48]
        squares = lengths[first, None] + lengths[waiting] - 2 * looks[first] @ looks[waiting].T
        near = squares <= limits[first, None]
        free = np.ones(len(waiting), bool)
        for place, leader in enumerate(first.tolist()):
            if free[place]:
                joining = near[place] & free
                joining[place] = True
                leaders[waiting[joining]] = leader
                free ^= joining
        waiting = waiting[free]
    return leaders


def _squared(looks: Floats) -> Floats:
    result: Floats = np.einsum("ij,ij->i", looks, looks)
    return result
