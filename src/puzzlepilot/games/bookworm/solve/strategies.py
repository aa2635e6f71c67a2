"""The simple strategies, and every strategy by name, for `play --strategy` and for the Arena."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from puzzlepilot.games.bookworm.rules.board import CELLS, GEMS, Tile
from puzzlepilot.games.bookworm.rules.damage import LETTER_WEIGHTS, Move
from puzzlepilot.games.bookworm.solve.best import Best
from puzzlepilot.games.bookworm.solve.candidates import Candidates
from puzzlepilot.games.bookworm.solve.turn import Choice, Strategy, Turn

LONG_WORD = 10
"""From this many letters, a word is worth spending gems or a power-up on."""
SHORT_WORD = 5
"""The most letters that are spent on getting rid of awkward ones."""
AWKWARD = ("J", "K", "QU", "V", "W", "X", "Z")


@dataclass(frozen=True)
class Greedy:
    """The best word by `damage` or by `length`, with a power-up if that makes it a kill."""

    rank: str

    def choose(self, turn: Turn) -> Choice:
        move = self._best_move(turn.candidates)
        if turn.can_power_up and not (move and turn.kills(move.damage)):
            powered = self._best_move(turn.powered_candidates)
            if powered and turn.kills(powered.damage):
                return Choice(powered, power_up=True)
        return Choice(move)

    def _best_move(self, candidates: Candidates) -> Move | None:
        harmful = candidates.damage > 0
        return (
            candidates.best(candidates.rank_keys(self.rank) * harmful)[0] if harmful.any() else None
        )


_MOST_DAMAGE = Greedy("damage")


class SaveGems:
    """Spell around the gems until they go into a long word, or win the fight."""

    def choose(self, turn: Turn) -> Choice:
        spending = _MOST_DAMAGE.choose(turn)
        if not _spends_gems(turn, spending):
            return spending
        saving = _MOST_DAMAGE.choose(_without_gems(turn))
        if _kills(turn, saving) or (saving.move and not _kills_or_is_long(turn, spending)):
            return saving
        return spending


class DumpAwkward:
    """Get rid of awkward letters in short words without gems; then a long word, powered up."""

    def choose(self, turn: Turn) -> Choice:
        strongest = _MOST_DAMAGE.choose(turn)
        if not strongest.move:
            return strongest
        dump = self._dump(turn)
        if _kills(turn, dump) or (dump.move and not _kills_or_is_long(turn, strongest)):
            return dump
        if turn.can_power_up and not _kills(turn, strongest):
            return Choice(
                turn.powered_candidates.best(turn.powered_candidates.rank_keys())[0], power_up=True
            )
        return strongest

    def _dump(self, turn: Turn) -> Choice:
        """The short word without gems that uses up most awkward letters, if there is one."""
        # A letter that a treasure makes heavier is worth keeping.
        awkward = {
            x: [1.0] * len(CELLS) for x in AWKWARD if turn.scoring.weights[x] <= LETTER_WEIGHTS[x]
        }
        if not any(tile.letter in awkward for tile in turn.board.tiles):
            return Choice(None)
        candidates = _without_gems(turn).candidates
        dumped = candidates.letter_sum(awkward) * (candidates.lengths <= SHORT_WORD)
        if not dumped.any():
            return Choice(None)
        return Choice(candidates.best(candidates.rank_keys() * (dumped == dumped.max()))[0])


def _without_gems(turn: Turn) -> Turn:
    """The turn with its gems locked, so that no word uses them."""
    if not any(tile.kind in GEMS for tile in turn.board.tiles):
        return turn
    tiles = [
        Tile(tile.letter, "locked") if tile.kind in GEMS else tile for tile in turn.board.tiles
    ]
    return replace(turn, board=replace(turn.board, tiles=tuple(tiles)))


def _spends_gems(turn: Turn, choice: Choice) -> bool:
    return bool(choice.move and any(turn.board.tiles[i].kind in GEMS for i in choice.move.tiles))


def _kills(turn: Turn, choice: Choice) -> bool:
    return choice.move is not None and turn.kills(choice.move.damage)


def _kills_or_is_long(turn: Turn, choice: Choice) -> bool:
    return _kills(turn, choice) or bool(choice.move and len(choice.move.word) >= LONG_WORD)


STRATEGIES: Mapping[str, Callable[[], Strategy]] = {
    "longest": lambda: Greedy("length"),
    "most-damage": lambda: _MOST_DAMAGE,
    "save-gems": SaveGems,
    "dump-awkward": DumpAwkward,
    "best": Best,
}
