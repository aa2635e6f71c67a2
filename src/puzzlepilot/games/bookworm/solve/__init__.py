"""Hints: the best words of a rack, with those that the game surely knows first."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from puzzlepilot.games.bookworm import Settings
from puzzlepilot.games.bookworm.rules.board import EMPTY, BookwormBoard
from puzzlepilot.games.bookworm.rules.damage import OVERKILL, Scoring
from puzzlepilot.games.bookworm.rules.treasures import equipped
from puzzlepilot.games.bookworm.solve.candidates import Candidates
from puzzlepilot.games.bookworm.solve.ranking import WordRanking, move_to_json
from puzzlepilot.games.bookworm.words import loading
from puzzlepilot.games.bookworm.words.lexicon import KNOWN_CHANCE, Lexicon

_LONG_SHOTS = 3
_ABOVE_ANY_MERIT = 2.0**50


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
    scoring = equipped(settings.treasures)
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
        shortest=settings.min_length,
    )


def solve(board: BookwormBoard, prepared: Prepared) -> WordRanking:
    settings, scoring, lexicon = prepared
    rack = Candidates(board.tiles, lexicon, scoring, board.enemy_hearts, settings.spend_plague)
    gaps = "the grid has gaps: tiles that are already in a word are left out"
    if not len(rack):
        message = "these tiles spell no word" + (f"; {gaps}" if EMPTY in board.tiles else "")
        return WordRanking(board, "unsolvable", message=message)
    merit, sure = rack.merit(settings.rank), rack.chances >= KNOWN_CHANCE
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
    return WordRanking(
        board,
        "ok",
        [move_to_json(move) for move in ranking],
        "; ".join(remark for remark, holds in remarks.items() if holds),
        ranking,
        long_shots,
        len(rack),
        settings.overkill or OVERKILL,
    )
