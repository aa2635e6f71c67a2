"""The half of the game protocol that is about playing: what a game asks the pilot to do.

The pilot shows a `Player` one reading after another, and the player answers each with a
decision. A player names cells and controls, never pixels, so it cannot click anywhere else.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from puzzlepilot.game import Board, Reading
from puzzlepilot.geometry import Cell, Point

if TYPE_CHECKING:
    from PIL.Image import Image

Button = Literal["left", "right"]
Direction = Literal["up", "down", "left", "right"]
Result = Literal["won", "lost"]


@dataclass(frozen=True)
class Click:
    """Click a cell, or one of the reading's controls by its name."""

    target: Cell | str
    button: Button = "left"


@dataclass(frozen=True)
class Press:
    """Press a key: a character, `up`, `down`, `left`, `right`, `enter`, `space` or `f1`-`f12`."""

    key: str


@dataclass(frozen=True)
class Swipe:
    """Drag a short way from a cell."""

    start: Cell
    direction: Direction


Action = Click | Press | Swipe


@dataclass(frozen=True)
class Step:
    """Do these actions, then watch until `done` accepts a reading.

    If it accepts none within `patience` seconds, the pilot takes an action to be lost, slows
    down, and asks the player again with what the screen shows then.
    """

    actions: Sequence[Action]
    done: Callable[[Reading[Any]], bool]
    moves: int = 1
    """How many moves of the game this is, for the report."""
    patience: float = 1.0


@dataclass(frozen=True)
class Wait:
    """Look again. The pilot stops, with this reason, after `patience` seconds of waiting."""

    reason: str
    patience: float = 10.0


@dataclass(frozen=True)
class Finish:
    """The game is over."""

    result: Result


@dataclass(frozen=True)
class Stop:
    """The player cannot go on."""

    reason: str


Decision = Step | Wait | Finish | Stop


class Player(Protocol):
    """Plays one game. It may remember earlier readings, but must trust the newest."""

    def decide(self, reading: Reading[Any]) -> Decision: ...

    def restart(self, reading: Reading[Any]) -> Step | None:
        """How to start the next game after this one has finished, if that is known."""


class Controls(Protocol):
    """A game's `controls` part."""

    def player(self, settings: Any) -> Player: ...


class Table(Protocol):
    """A playable copy of a game, for `demo` and for tests. It enforces the rules itself."""

    @property
    def result(self) -> Result | None:
        """How the current game ended, if it has."""

    def frame(self) -> Image:
        """What the game's window shows."""

    def click(self, point: Point, button: Button) -> None: ...

    def press(self, key: str) -> None: ...

    def swipe(self, start: Point, end: Point) -> None: ...


class Simulator(Protocol):
    """A game's `simulate` part. The same seed always gives the same result."""

    def deal(self, seed: int) -> Board:
        """A position worth solving."""

    def table(self, seed: int) -> Table: ...
