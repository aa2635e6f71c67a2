"""Which game a picture shows, and what its board is."""

from __future__ import annotations

import logging
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from puzzlepilot._registry import outside_faults
from puzzlepilot.errors import NoBoardError
from puzzlepilot.game import Game, Reading

if TYPE_CHECKING:
    from puzzlepilot.vision.picture import Picture

_log = logging.getLogger(__name__)
_NO_BOARD = "no board found"
_FEW_UNSURE = 3
"""A reading with more unsure cells than this is weak."""


def read_picture(
    picture: Picture, games: Sequence[Game], previous: Reading[Any] | None = None
) -> tuple[Game, Reading[Any]]:
    """The first of these games that finds its board, and its reading.

    A weak reading (see `_is_weak`) counts only if no other game finds a better one.
    `previous` is the reading of an earlier frame of the same window; its game is tried first.
    """
    last = previous.board.game if previous else None
    reason = ""
    weak: list[tuple[Game, Reading[Any]]] = []
    for game in sorted(games, key=lambda game: game.name != last):
        start = time.perf_counter()
        try:
            with outside_faults(game, "on a picture", alone=len(games) == 1, expected=NoBoardError):
                if not game.has("read", "read"):
                    reason = f"{game.title} cannot be read from a picture"
                    continue
                reading = game.read.read(picture, previous if game.name == last else None)
                if not isinstance(reading, Reading):
                    raise TypeError("read must return a Reading, or raise NoBoardError")
                _log.info("read %s in %.0f ms", game.title, _milliseconds_since(start))
                if game.name == last or not _is_weak(reading):
                    return game, reading
                weak.append((game, reading))
        except NoBoardError as refusal:
            reason = str(refusal).removeprefix(_NO_BOARD).lstrip(":; ")
            _log.info("not %s: %s (%.0f ms)", game.title, refusal, _milliseconds_since(start))
    if weak:
        return weak[0]
    raise NoBoardError(f"{_NO_BOARD}: {reason}" if reason and len(games) == 1 else _NO_BOARD)


def _is_weak(reading: Reading[Any]) -> bool:
    """Whether a reading may be of another game's picture: many cells unsure, or all alike."""
    return len(reading.unsure) > _FEW_UNSURE or len(set(reading.board.labels().values())) == 1


def _milliseconds_since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)
