"""The protocol that a game fills in.

A game is a `Game` record, published under the `puzzlepilot.games` entry point. It names a
package, and the modules of that package are its *parts*:

    formats    boards to and from JSON and text       (`Formats`)
    read       pixels to a board                      (`Reader`)
    solve      a board to moves                       (`Solver`)
    draw       a board and its solution to pixels     (`Artist`)
    controls   moves to clicks or keys                (`puzzlepilot.actions.Controls`)
    simulate   dealt boards and a playable copy       (`puzzlepilot.actions.Simulator`)
    study      agents to compare; optional            (`puzzlepilot.lab`)

A part is imported when it is first needed, so a command pays only for what it uses. A small game
may define all the functions in the one module that it names. No part touches the operating
system's screen, mouse or clock.
"""

from __future__ import annotations

import copy
import io
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    Literal,
    NamedTuple,
    Protocol,
    Self,
    TypeVar,
    cast,
)

from puzzlepilot.geometry import Axes, Box, Cell, Layout
from puzzlepilot.options import NoSettings

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

    from puzzlepilot.actions import Controls, Simulator
    from puzzlepilot.drawing.canvas import Canvas
    from puzzlepilot.vision.memory import Examples
    from puzzlepilot.vision.picture import Picture

Status = Literal["ok", "unsolvable", "undecided"]


class Origin(NamedTuple):
    """Where a board came from, and how far its reading can be trusted."""

    source: str | None = None
    line: int | None = None
    """Where it starts in a file of many boards."""
    seconds: float = 0.0
    unsure: tuple[Cell, ...] = ()
    notes: tuple[str, ...] = ()
    layout: Layout | None = None


class Board(ABC):
    """One position. Subclasses are frozen dataclasses that raise `BoardError` when malformed."""

    game: ClassVar[str]
    _origin = Origin()

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The board file's JSON, `game` included."""

    @abstractmethod
    def __str__(self) -> str:
        """A diagram for the terminal."""

    @abstractmethod
    def labels(self) -> Mapping[Cell, str]:
        """What each cell holds: one word for each entry of `choices`, joined by spaces."""

    @abstractmethod
    def choices(self) -> Mapping[str, Sequence[str]]:
        """The words that a label may use, by what they say: `{"letter": [...], "kind": [...]}`."""

    @abstractmethod
    def edited(self, cell: Cell, label: str) -> Self:
        """A copy in which one cell holds something else."""

    @property
    def unsure(self) -> tuple[Cell, ...]:
        """The cells whose reading is in doubt, if the board was read from a picture."""
        return self._origin.unsure

    def _from(self, origin: Origin) -> Self:
        board = copy.copy(self)
        object.__setattr__(board, "_origin", origin)
        return board

    def _repr_png_(self) -> bytes:
        from puzzlepilot._registry import game_named

        stream = io.BytesIO()
        game_named(self.game).draw.render(self).image.save(stream, "PNG")
        return stream.getvalue()


B = TypeVar("B", bound=Board)


@dataclass(frozen=True)
class Reading(Generic[B]):
    """What a reader saw in one picture. Boxes and axes are in that picture's pixels."""

    board: B
    layout: Layout
    confidence: Mapping[Cell, float] = field(default_factory=dict)
    """From 0 to 1. A cell that is left out is certain."""
    unsure: tuple[Cell, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences for the user, such as why a cell is unsure."""
    controls: Mapping[str, Box] = field(default_factory=dict)
    """Buttons by name. The pilot clicks on nothing but these and the cells."""
    axes: Axes | None = None
    features: Mapping[Cell, NDArray[Any]] = field(default_factory=dict)
    """What the classifier saw of each cell, as a small grey or RGB array, for `debug`."""
    details: Any = None
    """The game's own record: what its controls need, or what speeds up the next reading."""


class Hint(NamedTuple):
    """One move in words, and the cells that it touches, in order."""

    text: str
    cells: Sequence[Cell] = ()


class Remark(NamedTuple):
    """What the solver knows of one cell: a few characters to print on it, and the reason."""

    mark: str
    reason: str = ""
    tone: Literal["good", "bad", "neutral"] = "neutral"


@dataclass(frozen=True)
class Solution(Generic[B]):
    """A solver's result. A game subclasses it to explain its moves and to add JSON keys."""

    board: B
    status: Status
    moves: Sequence[Any] = ()
    """Ready for JSON. Tuples are written as lists."""
    message: str = ""
    """One line: why there is no solution, or what was assumed."""

    ranked: ClassVar[bool] = False
    """True if the moves are alternatives, best first, and not steps to make in turn."""

    def hints(self) -> Sequence[Hint]:
        """One hint for each move."""
        return [Hint(str(move)) for move in self.moves]

    def remarks(self) -> Mapping[Cell, Remark]:
        """Notes on single cells, for the review page."""
        return {}

    def extras(self) -> dict[str, Any]:
        """The game's own keys in the `--json` line."""
        return {}

    def describe(self) -> str:
        """The text that `solve` prints between the board and the message."""
        return "\n".join(f"{n:3}. {hint.text}" for n, hint in enumerate(self.hints(), 1))


class Rendering(NamedTuple):
    """A board in our own artwork, and where its cells are."""

    image: Image
    layout: Layout


class Formats(Protocol):
    """Malformed input raises `BoardError`. Text arrives decoded, with `\\n` line ends."""

    def recognise(self, content: str | Mapping[str, Any]) -> float:
        """How much a text, or JSON without `game`, looks like this game: 0 (not at all) to 1.

        The highest scorer gets to parse it, so a board with a mistake should still score.
        """

    def is_whole_line(self, line: str) -> bool:
        """True if this line is a board by itself, so that a file of them holds many boards."""

    def from_dict(self, data: Mapping[str, Any]) -> Board:
        """The board that `Board.to_dict` wrote. Keys arrive in lower case; ignore unknown ones."""

    def from_text(self, text: str) -> Board:
        """The board in any of the game's text forms."""

    def to_text(self, board: Any, suffix: str = "") -> str:
        """The board as text, in the form that goes with one of `Game.text_suffixes`, if given."""


class Reader(Protocol):
    def read(self, picture: Picture, previous: Reading[Any] | None = None) -> Reading[Any]:
        """Find and read the board, or raise `NoBoardError` soon: other games wait their turn.

        `previous` is the reading of an earlier frame of the same window. The board has probably
        not moved since, but it may have.
        """

    def examples(self, picture: Picture, board: Any) -> Mapping[str, Examples]:
        """For `train`, and optional: the picture's tiles, labelled from the true board.

        The keys name the game's memories (see `puzzlepilot.vision.memory`).
        """


class Solver(Protocol):
    def solve(self, board: Any, settings: Any) -> Solution[Any]:
        """Solve the board, and touch no file. `settings` is an instance of `Game.settings`.

        A game that needs files, such as a word list, also defines `prepare(settings)`. That loads
        them, and `solve` is then given its result in place of the settings.
        """


class Artist(Protocol):
    def render(self, board: Any) -> Rendering:
        """Draw the board in our own artwork, which the game's reader can read back."""

    def overlay(self, canvas: Canvas, layout: Layout, solution: Any) -> None:
        """Draw a solution over a screenshot or a rendering."""


@dataclass(frozen=True)
class Game:
    """What shared code knows of a game. Creating one must import nothing heavy."""

    name: str
    title: str
    package: str
    """The package that holds the parts, or the one module that stands for all of them."""
    settings: type[Any] = NoSettings
    """A frozen dataclass of `puzzlepilot.options.option` fields: the game's own flags."""
    text_suffixes: tuple[str, ...] = ()
    """File endings, besides `.txt`, for which `parse -o` writes text and not JSON."""
    read_order: int = 0
    """Readers try a picture from the lowest number up, and the first to find a board wins.

    The more kinds of picture a reader accepts, the later it should come.
    """

    def part(self, name: str) -> ModuleType:
        """The module of this name in the game's package, or else the package itself."""
        package = import_module(self.package)
        if hasattr(package, "__path__") and find_spec(f"{self.package}.{name}"):
            return import_module(f"{self.package}.{name}")
        return package

    def has(self, part: str, function: str) -> bool:
        """Whether the game fills in an optional function."""
        return callable(getattr(self.part(part), function, None))

    def prepared(self, settings: Any) -> Any:
        """What the solver takes as its settings: these, or what its `prepare` loads for them."""
        return self.part("solve").prepare(settings) if self.has("solve", "prepare") else settings

    @cached_property
    def formats(self) -> Formats:
        return cast(Formats, self.part("formats"))

    @cached_property
    def read(self) -> Reader:
        return cast(Reader, self.part("read"))

    @cached_property
    def solve(self) -> Solver:
        return cast(Solver, self.part("solve"))

    @cached_property
    def draw(self) -> Artist:
        return cast(Artist, self.part("draw"))

    @cached_property
    def controls(self) -> Controls:
        return cast("Controls", self.part("controls"))

    @cached_property
    def simulate(self) -> Simulator:
        return cast("Simulator", self.part("simulate"))

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers look the game up again: the cached modules above cannot be pickled.
        from puzzlepilot._registry import game_named

        return game_named, (self.name,)
