"""What a strategy is given and returns, and the rule for potions that all strategies share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from puzzlepilot.games.bookworm.rules.board import POTION_HEARTS, BookwormBoard, is_spoiled
from puzzlepilot.games.bookworm.rules.damage import Move, Scoring
from puzzlepilot.games.bookworm.solve.candidates import Candidates
from puzzlepilot.games.bookworm.words.lexicon import Lexicon

LOW_HEARTS = 3.5
"""At this health Lex drinks. Late in the first book an ordinary blow takes this much."""
MANY_SPOILED_TILES = 4
"""From this many, a purify potion is drunk even though a word can be made."""


@dataclass(frozen=True)
class Turn:
    """What a strategy may know. Hearts and potions are on the board, and None where unseen."""

    board: BookwormBoard
    lexicon: Lexicon
    scoring: Scoring
    """Without a power-up, unless one is already active."""
    power_up_factor: float = 1.25
    full_hearts: float | None = None
    """Lex's health when he is unhurt, if that is known."""
    spend_plague: bool = False

    @cached_property
    def candidates(self) -> Candidates:
        board = self.board
        return Candidates(
            board.tiles, self.lexicon, self.scoring, board.enemy_hearts, self.spend_plague
        )

    @cached_property
    def powered_candidates(self) -> Candidates:
        """The same words as `candidates`, scored as after a power-up potion."""
        return self.candidates.powered(self.power_up_factor)

    @property
    def can_power_up(self) -> bool:
        return self.has("power-up") and self.scoring.power == 1

    def has(self, potion: str) -> bool:
        return potion in (self.board.potions or ())

    def kills(self, damage: float) -> bool:
        return self.board.enemy_hearts is not None and damage >= self.board.enemy_hearts


class Choice(NamedTuple):
    """What a strategy does with its turn."""

    move: Move | None
    """None to scramble."""
    power_up: bool = False
    """Whether to drink a power-up first. The move's damage then includes it."""


class Strategy(Protocol):
    """A way of choosing words. Live play and the Arena study use the same objects."""

    def choose(self, turn: Turn) -> Choice:
        """The move for this turn. Live play asks again if the game rejects the word."""


def potion_to_drink(turn: Turn, choice: Choice) -> str | None:
    """The health or purify potion to drink before this choice, whatever the strategy."""
    if choice.move and turn.kills(choice.move.damage):
        return None  # Winning heals Lex and cures the grid.
    hearts = turn.board.hearts
    if turn.has("health") and hearts is not None and hearts <= LOW_HEARTS:
        full = turn.full_hearts
        if full is None or hearts + POTION_HEARTS <= full:
            return "health"
    spoiled = sum(map(is_spoiled, turn.board.tiles))
    if turn.has("purify") and spoiled >= (MANY_SPOILED_TILES if choice.move else 1):
        return "purify"
    return None
