"""What the user has taught of tiles, laid over what the network sees.

A tile just like a taught one gets its label. A kind carries over to other letters by the tile's
rim, which no letter reaches.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from puzzlepilot.games.bookworm.rules.board import TAUGHT_KINDS, Tile
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.picture import Floats, Pixels

MEMORY = "tiles"

_RIM = np.ones((8, 8), np.bool_)
_RIM[2:7, 1:7] = _RIM[6:, 6:] = False  # The letter, and the dot or the countdown.


class Verdict(NamedTuple):
    tile: Tile
    letter_chance: float = 1.0
    kind_chance: float = 1.0


def label(tile: Tile) -> str:
    return f"{tile.letter or ''} {tile.kind}"


def _pooled(crops: Pixels, side: int) -> Floats:
    block = crops.shape[1] // side
    pooled: Floats = crops.reshape(-1, side, block, side, block, 3).mean((2, 4), np.float32)
    return pooled


def _scaled(values: Floats) -> Floats:
    """So that a distance is the root mean square difference, in grey levels."""
    rows = values.reshape(len(values), -1)
    return rows / np.float32(rows.shape[1] ** 0.5)


def _whole(crops: Pixels) -> Floats:
    return _scaled(_pooled(crops, 16))


def _rim(crops: Pixels) -> Floats:
    return _scaled(_pooled(crops, 8)[:, _RIM])


def _rim_colours(crops: Pixels) -> Floats:
    """Wherever they lie, since flames and swirls move."""
    return _scaled(np.sort(_pooled(crops, 8)[:, _RIM], axis=1))


_SAME_TILE = Memory("bookworm", MEMORY, _whole, 11)
_SAME_RIM = Memory("bookworm", MEMORY, _rim, 13)
_LIKE_RIM = Memory("bookworm", MEMORY, _rim_colours, 26)


def with_lessons(crops: Pixels, verdicts: list[Verdict], sure: float) -> list[Verdict]:
    if not _SAME_TILE:
        return verdicts
    recalled = (memory.recall(crops) for memory in (_SAME_TILE, _SAME_RIM, _LIKE_RIM))
    better = []
    for verdict, same, rim, like in zip(verdicts, *recalled, strict=True):
        tile = verdict.tile
        rim_kind, like_kind = ((found or "").partition(" ")[2] for found in (rim, like))
        doubtful = tile.kind == "unknown" or verdict.kind_chance < sure
        kind = None
        if rim_kind in TAUGHT_KINDS or (doubtful and rim_kind):
            kind = rim_kind
        elif doubtful and like_kind in TAUGHT_KINDS:
            kind = like_kind
        if same:
            letter, _, kind = same.partition(" ")
            verdict = Verdict(Tile(letter or None, kind))
        # Chains hardly change a rim, so no rim may speak against them.
        elif kind not in (None, "empty", "rainbow") and tile.usable:
            verdict = Verdict(Tile(tile.letter, str(kind)), verdict.letter_chance)
        better.append(verdict)
    return better
