"""The fast search, checked against every choice of tiles for every word."""

from itertools import permutations
from random import Random

import pytest

from puzzlepilot.games.bookworm import formats
from puzzlepilot.games.bookworm.rules.board import EMPTY, GEMS, RAINBOW, Tile
from puzzlepilot.games.bookworm.rules.damage import Scoring
from puzzlepilot.games.bookworm.rules.treasures import scoring_with
from puzzlepilot.games.bookworm.solve.candidates import Candidates
from puzzlepilot.games.bookworm.words.lexicon import Lexicon

WORDS = [
    "tea",
    "eat",
    "ate",
    "tee",
    "teat",
    "tease",
    "state",
    "estate",
    "seat",
    "sets",
    "quest",
    "quests",
    "squat",
    "equate",
    "axe",
    "taxes",
]
LEXICON = Lexicon.of([*WORDS, "at", "qat", "it's"])


def candidates_of(text, **options):
    tiles = formats.from_text(text + " ." * (16 - len(text.split()))).tiles
    return Candidates(tiles, LEXICON, options.pop("scoring", Scoring()), **options)


def move_of(candidates, word):
    return next(move for move in candidates.best(candidates.rank_keys(), 99) if move.word == word)


def most_damage(word, tiles, scoring):
    letters = ["QU" if letter == "Q" else letter for letter in word.upper().replace("QU", "Q")]
    usable = [tile for tile in tiles if tile.usable]
    damages = [
        scoring.damage(way)
        for way in permutations(usable, len(letters))
        if all(tile.letter in (letter, "?") for tile, letter in zip(way, letters, strict=True))
    ]
    return max(damages, default=None)


@pytest.mark.parametrize("seed", range(60))
def test_every_word_is_found_with_its_most_damage(seed):
    random = Random(seed)
    kinds = ["normal"] * 8 + [*GEMS, "plague", "smashed", "locked"] * 1 + ["plague", "smashed"]
    letters = random.sample([*"EEETTTAASSX", "QU"], 7)
    tiles = [Tile(letter, random.choice(kinds)) for letter in letters]
    tiles[: seed % 2] = [RAINBOW] * (seed % 2)
    scoring = scoring_with(random.sample(["arch", "hammer", "scimitar"], seed % 3))
    candidates = Candidates([*tiles, *[EMPTY] * 9], LEXICON, scoring)
    moves = candidates.best(candidates.rank_keys(), 99)
    expected = {word.upper(): most_damage(word, tiles, scoring) for word in WORDS}
    assert {move.word: move.damage for move in moves} == {
        word: damage for word, damage in expected.items() if damage is not None
    }
    for move in moves:
        used = [tiles[index] for index in move.tiles]
        assert len(set(move.tiles)) == len(used) and all(tile.usable for tile in used)
        assert scoring.damage(used) == move.damage
    assert [move.damage for move in moves] == sorted((m.damage for m in moves), reverse=True)


def test_words_that_no_tiles_spell_are_left_out():
    assert len(LEXICON) == len(WORDS)


def test_a_gem_is_kept_when_the_enemy_falls_without_it():
    assert 0 in move_of(candidates_of("T:diamond T E A"), "TEA").tiles
    assert 0 not in move_of(candidates_of("T:diamond T E A", enemy_hearts=0.5), "TEA").tiles


def test_plague_is_spent_when_that_is_free_or_asked_for():
    text = "T T:plague E A S E"
    assert 1 not in move_of(candidates_of(text), "TEASE").tiles
    assert 1 in move_of(candidates_of(text, enemy_hearts=0.5), "TEASE").tiles
    assert 1 in move_of(candidates_of(text, spend_plague=True), "TEASE").tiles


def test_the_signet_needs_no_word_list():
    plain, signed = (
        candidates_of("S Qu A T E", scoring=scoring_with(held)) for held in ([], ["signet"])
    )
    assert move_of(signed, "SQUAT").damage == 1.5 * move_of(plain, "SQUAT").damage
    assert move_of(signed, "QUEST").damage == move_of(plain, "QUEST").damage
