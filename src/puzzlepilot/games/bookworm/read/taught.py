"""Correcting the network with the tiles that the user has taught.

A tile just like a taught one gets its label. A taught kind also carries over to other letters, by
the tile's rim, which no letter reaches.
"""

from __future__ import annotations

import numpy as np

from puzzlepilot.games.bookworm.read.classify import LETTER_CLASSES, MIN_CONFIDENCE, TileReading
from puzzlepilot.games.bookworm.rules.board import KINDS, TAUGHT_KINDS, Tile
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.picture import Floats, Pixels

MEMORY = "tiles"
"""The name of the taught tiles in the user's model file."""

# The radii are root mean square differences, in levels of 255.
_SAME_TILE_RADIUS = 11
"""It allows for scaling and JPEG. It must stay small, as a match also overrules the letter."""
_SAME_RIM_RADIUS = 13
"""The same background under another letter. A wider one would mix up kinds of like colour."""
_SIMILAR_RIM_RADIUS = 26
"""Another frame of an animated kind. It is this loose because it only settles doubtful tiles."""

_TILE_BLOCKS, _RIM_BLOCKS = 16, 8
"""Blocks along a side, averaged to forgive small shifts. A letter needs finer ones than a rim."""
_RIM = np.ones((_RIM_BLOCKS, _RIM_BLOCKS), np.bool_)
_RIM[2:7, 1:7] = _RIM[6:, 6:] = False  # The letter, and the dot or the countdown.

_TAUGHT_KINDS_ONLY = [kind if kind in TAUGHT_KINDS else None for kind in KINDS]


def label(tile: Tile) -> str:
    """A tile's label in the model file, such as `E fire`. An empty slot's starts with a space."""
    return f"{tile.letter or ''} {tile.kind}"


def _pooled(crops: Pixels, side: int) -> Floats:
    """The crops, averaged down to `side` by `side` blocks."""
    block = crops.shape[1] // side
    pooled: Floats = crops.reshape(-1, side, block, side, block, 3).mean((2, 4), np.float32)
    return pooled


def _as_vectors(values: Floats) -> Floats:
    """A row for each crop, scaled so that a distance is the root mean square difference."""
    rows = values.reshape(len(values), -1)
    return rows / np.float32(rows.shape[1] ** 0.5)


def _tile_features(crops: Pixels) -> Floats:
    return _as_vectors(_pooled(crops, _TILE_BLOCKS))


def _rim_features(crops: Pixels) -> Floats:
    return _as_vectors(_pooled(crops, _RIM_BLOCKS)[:, _RIM])


def _rim_colour_features(crops: Pixels) -> Floats:
    """The rim's colours, sorted so that their places do not count: flames and swirls move."""
    return _as_vectors(np.sort(_pooled(crops, _RIM_BLOCKS)[:, _RIM], axis=1))


_SAME_TILE = Memory("bookworm", MEMORY, _tile_features, _SAME_TILE_RADIUS)
_SAME_RIM = Memory("bookworm", MEMORY, _rim_features, _SAME_RIM_RADIUS)
_SIMILAR_RIM = Memory("bookworm", MEMORY, _rim_colour_features, _SIMILAR_RIM_RADIUS)


def with_lessons(crops: Pixels, readings: list[TileReading]) -> list[TileReading]:
    """The network's readings of these crops, overruled where a taught tile matches."""
    if not _SAME_TILE:
        return readings
    letters = np.zeros((len(crops), len(LETTER_CLASSES)))
    kinds = np.zeros((len(crops), len(KINDS)))
    # From the loosest match to the closest, since each overrules those before it.
    similar_rim = _SIMILAR_RIM.apply(crops, kinds, _TAUGHT_KINDS_ONLY)
    same_rim = _SAME_RIM.apply(crops, kinds, KINDS)
    same_tile = _SAME_TILE.apply(crops, kinds, KINDS)
    has_letter = _SAME_TILE.apply(crops, letters, LETTER_CLASSES)
    corrected = []
    for n, reading in enumerate(readings):
        tile, kind = reading.tile, KINDS[kinds[n].argmax()]
        if tile.kind == "unknown" or reading.kind_confidence < MIN_CONFIDENCE:
            rim_decides = same_rim[n] or similar_rim[n]
        else:  # The network is sure, but it has never seen the kinds that must be taught.
            rim_decides = same_rim[n] and kind in TAUGHT_KINDS
        if same_tile[n]:
            letter = LETTER_CLASSES[letters[n].argmax()] if has_letter[n] else None
            reading = TileReading(Tile(letter, kind))
        # Chains hardly change a rim, so no rim overrules a locked tile.
        elif rim_decides and kind not in ("empty", "rainbow") and tile.usable:
            reading = TileReading(Tile(tile.letter, kind), reading.letter_confidence)
        corrected.append(reading)
    return corrected
