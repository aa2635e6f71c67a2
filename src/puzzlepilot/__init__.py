"""Read a puzzle game off the screen, solve it and play it.

    board = puzzlepilot.parse("shot.png")
    answer = puzzlepilot.solve(board)

The names here are public and stay so, as do the parts for adding a game that docs/library.md
lists. Everything else is private. Names are imported on first use, to keep start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from puzzlepilot.errors import (
    BoardError,
    InputError,
    NoBoardError,
    OutputError,
    PuzzlePilotError,
    SetupError,
)

if TYPE_CHECKING:
    from puzzlepilot._answer import Answer
    from puzzlepilot._library import parse, solve
    from puzzlepilot.game import Board
    from puzzlepilot.games.bookworm.rules import BookwormBoard
    from puzzlepilot.games.minesweeper.rules import MinesweeperBoard
    from puzzlepilot.games.sigmar.rules import SigmarBoard
    from puzzlepilot.games.slide.rules import SlideBoard
    from puzzlepilot.lab import evaluate
    from puzzlepilot.pilot import play

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Board",
    "BoardError",
    "BookwormBoard",
    "InputError",
    "MinesweeperBoard",
    "NoBoardError",
    "OutputError",
    "PuzzlePilotError",
    "SetupError",
    "SigmarBoard",
    "SlideBoard",
    "evaluate",
    "parse",
    "play",
    "solve",
]

_HOMES = {
    "Answer": "_answer",
    "Board": "game",
    "parse": "_library",
    "solve": "_library",
    "play": "pilot",
    "evaluate": "lab",
}

if not TYPE_CHECKING:  # A checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'puzzlepilot' has no attribute {name!r}")
        home = _HOMES.get(name) or f"games.{name.removesuffix('Board').lower()}.rules"
        return getattr(import_module(f"puzzlepilot.{home}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
