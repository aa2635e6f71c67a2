"""Hints: the best words of a rack, with those that the game surely knows first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from puzzlepilot.game import Hint, Solution
from puzzlepilot.games.bookworm import Settings, words
from puzzlepilot.games.bookworm.lexicon import SURE
from puzzlepilot.games.bookworm.rack import Rack
from puzzlepilot.games.bookworm.rules import CELLS, EMPTY, OVERKILL, BookwormBoard, Move, earned_gem
from puzzlepilot.games.bookworm.treasures import scoring_of

_LONG_SHOTS = 3
_ABOVE_ANY_MERIT = 2.0**50


@dataclass(frozen=True)
class Words(Solution[BookwormBoard]):
    ranking: Sequence[Move] = ()
    long_shots: Sequence[Move] = ()
    """Words that beat the first hint, but that the game may not know."""
    found: int = 0
    overkill: Sequence[float] = OVERKILL

    ranked = True

    def hints(self) -> Sequence[Hint]:
        return [Hint(self._text(move), [CELLS[i] for i in move.tiles]) for move in self.ranking]

    def extras(self) -> dict[str, Any]:
        return {
            "words_found": self.found,
            "chances": [move.chance / 100 for move in self.ranking],
            "long_shots": [
                _as_json(move) | {"chance": move.chance / 100} for move in self.long_shots
            ],
        }

    def describe(self) -> str:
        width = max((len(move.word) for move in self.ranking), default=0)
        lines = [
            f"{rank:3}. {move.word:{width}} {move.damage:6.2f} hearts"
            f"  tiles {' '.join(map(str, move.tiles))}{self._remarks(move)}"
            for rank, move in enumerate(self.ranking, 1)
        ]
        if self.long_shots:
            shots = (f"{move.word} {move.damage:g} ({move.chance}%)" for move in self.long_shots)
            lines.append(f"Better if the game knows them: {', '.join(shots)}")
        return "\n".join(lines)

    def _text(self, move: Move) -> str:
        return f"{move.word}: {move.damage:g} {'heart' if move.damage == 1 else 'hearts'}" + (
            self._remarks(move)
        )

    def _remarks(self, move: Move) -> str:
        enemy = self.board.enemy_hearts
        wasted = move.damage - enemy if enemy else -1
        gem = earned_gem(move.weight, wasted, self.overkill)
        remarks = {
            "wins": wasted >= 0,
            f"earns {gem}": gem,
            f"{move.chance}% likely to be known": move.chance < SURE,
        }
        said = [remark for remark, holds in remarks.items() if holds]
        return f" ({', '.join(said)})" if said else ""


def solve(board: BookwormBoard, settings: Settings) -> Words:
    scoring = scoring_of(settings)
    lexicon = words.lexicon_for(settings, scoring)
    rack = Rack(board.tiles, lexicon, scoring, board.enemy_hearts, settings.spend_plague)
    gaps = "the grid has gaps: tiles that are already in a word are left out"
    if not len(rack):
        message = "these tiles spell no word" + (f"; {gaps}" if EMPTY in board.tiles else "")
        return Words(board, "unsolvable", message=message)
    merit, sure = rack.merit(settings.rank), rack.chances >= SURE
    ranking = rack.best(merit + _ABOVE_ANY_MERIT * sure, settings.top)
    long_shots = []
    if sure.any():
        score = rack.damage if settings.rank == "damage" else rack.lengths
        better = score > score[sure].max()
        if count := min(_LONG_SHOTS, int(better.sum())):
            long_shots = rack.best(better * (score * (rack.chances + 1.0)), count)
    remarks = {
        gaps: EMPTY in board.tiles,
        "no word does any harm: purify or scramble": not rack.damage.any(),
    }
    return Words(
        board,
        "ok",
        [_as_json(move) for move in ranking],
        "; ".join(remark for remark, holds in remarks.items() if holds),
        ranking,
        long_shots,
        len(rack),
        settings.overkill or OVERKILL,
    )


def _as_json(move: Move) -> dict[str, Any]:
    return {"word": move.word, "tiles": list(move.tiles), "damage": move.damage}
