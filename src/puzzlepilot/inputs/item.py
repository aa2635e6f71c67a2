"""One board from an input, or the reason why there is none."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from puzzlepilot._reading import read_picture
from puzzlepilot.errors import BoardError
from puzzlepilot.game import Board, Game, Origin, Reading

if TYPE_CHECKING:
    from puzzlepilot.vision.picture import Picture


@dataclass(frozen=True)
class Item:
    game: Game
    board: Board
    picture: Picture | None = None
    reading: Reading[Any] | None = None
    locate: Callable[[BoardError], BoardError] = lambda error: error
    """Adds the line of the file to an error about this board."""

    @property
    def origin(self) -> Origin:
        return self.board._origin


@dataclass(frozen=True)
class Failure:
    origin: Origin
    error: Exception
    game: Game | None = None


def item_from_picture(
    load: Callable[[], Picture], source: str | None, games: Sequence[Game]
) -> Item:
    start = time.perf_counter()
    picture = load()
    game, reading = read_picture(picture, games)
    origin = Origin(
        source,
        seconds=time.perf_counter() - start,
        unsure=tuple((int(row), int(column)) for row, column in reading.unsure),
        notes=tuple(reading.notes),
        layout=reading.layout,
    )
    return Item(game, reading.board._from(origin), picture, reading)
