"""Hints: the best words of a rack, with those that the game surely knows first.

`prepare` loads the word list, and `solve` is then a pure function. `candidates` is the search, and
`strategies` chooses among its words in play.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from puzzlepilot.games.bookworm import Settings
from puzzlepilot.games.bookworm.rules.board import EMPTY, BookwormBoard
from puzzlepilot.games.bookworm.rules.damage import OVERKILL, Scoring
from puzzlepilot.games.bookworm.rules.treasures import scoring_with
from puzzlepilot.games.bookworm.solve.candidates import Candidates
from puzzlepilot.games.bookworm.solve.ranking import WordRanking, move_to_json
from puzzlepilot.games.bookworm.words import loading
from puzzlepilot.games.bookworm.words.lexicon import KNOWN_CHANCE, Lexicon

_MAX_LONG_SHOTS = 3
"""How many words to mention that would beat the first hint if the game knew them."""
_ABOVE_ANY_RANK_KEY = 2.0**50
"""Added to a word's key, it puts the word before all those without it."""


class Prepared(NamedTuple):
    """The user's settings, with the scoring and the word list that they ask for."""

    settings: Settings
    scoring: Scoring
    lexicon: Lexicon


def prepare(settings: Settings) -> Prepared:
    """Load the words for `solve`. This is the only function of the solver that touches files."""
    scoring = scoring_of(settings)
    return Prepared(settings, scoring, loading.lexicon_for(settings, scoring))


def scoring_of(settings: Settings) -> Scoring:
    """The scoring that the user's treasures and other flags add up to."""
    scoring = scoring_with(settings.treasures)
    return replace(
        scoring,
        weights={**scoring.weights, **dict(settings.letter_weights)},
        attack_bonus=settings.attack_bonus,
        flat_bonus=scoring.flat_bonus + settings.flat_bonus,
        gem_bonus=scoring.gem_bonus + settings.gem_bonus,
        power=settings.power_up_factor if settings.power_up else 1,
        class_factors={**scoring.class_factors, **dict(settings.class_bonus)},
        weaknesses=dict(settings.weakness),
        armour=settings.armour,
        min_length=settings.min_length,
    )


def solve(board: BookwormBoard, prepared: Prepared) -> WordRanking:
    """The rack's words in the order of `--rank`. A rack without a word is unsolvable."""
    settings, scoring, lexicon = prepared
    candidates = Candidates(
        board.tiles, lexicon, scoring, board.enemy_hearts, settings.spend_plague
    )
    gaps = "the grid has gaps: tiles that are already in a word are left out"
    if not len(candidates):
        message = "these tiles spell no word" + (f"; {gaps}" if EMPTY in board.tiles else "")
        return WordRanking(board, "unsolvable", message=message)
    keys, known = candidates.rank_keys(settings.rank), candidates.chances >= KNOWN_CHANCE
    ranking = candidates.best(keys + _ABOVE_ANY_RANK_KEY * known, settings.top)
    long_shots = []
    if known.any():
        score = candidates.damage if settings.rank == "damage" else candidates.lengths
        better = score > score[known].max()
        if count := min(_MAX_LONG_SHOTS, int(better.sum())):
            long_shots = candidates.best(better * (score * (candidates.chances + 1.0)), count)
    remarks = {
        gaps: EMPTY in board.tiles,
        "no word does any harm: purify or scramble": not candidates.damage.any(),
    }
    return WordRanking(
        board,
        "ok",
        [move_to_json(move) for move in ranking],
        "; ".join(remark for remark, holds in remarks.items() if holds),
        ranking,
        long_shots,
        len(candidates),
        settings.overkill or OVERKILL,
    )
