"""The `best` strategy: the word after which the whole run is expected to end soonest.

A word costs the time to spell it, and then the time that its consequences will take: the hearts
that the enemy has left, the letters that stay on the grid, the gems kept and earned, and a power-up
if it drinks one. Each has a price in seconds. Damage past a kill buys nothing but the gem that it
may earn, so the last blow of a fight is a short word that tidies the grid.

training/arena_prices.py fits the prices to simulated runs, and writes arena_prices.json.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.games.bookworm.rules.arena import CLICK_SECONDS, LANDING_SECONDS, POTION_SECONDS
from puzzlepilot.games.bookworm.rules.board import GEMS, LETTERS, VOWELS
from puzzlepilot.games.bookworm.rules.damage import LETTER_WEIGHTS, LIGHTEST_GEM_WORD, OVERKILL
from puzzlepilot.games.bookworm.solve.candidates import Candidates, Numbers
from puzzlepilot.games.bookworm.solve.turn import Choice, Turn

PRICES_FILE = Path(__file__).with_name("arena_prices.json")

NEEDED_DAMAGE_KNOTS = (0, 1, 2, 3, 4.5, 6, 8, 11, 16, 32, 2000)
"""Base damages that a kill may still need. Each has a price, interpolated between them."""
PRICED_COPIES = 3
"""A letter's first, second and any further copy on the grid have their own prices."""
ASSUMED_ENEMY_HEARTS = 30
"""What an enemy whose hearts cannot be read is taken to have, if no word deals more."""

_VOWEL_UNIT = 16
"""A vowel counts this and a consonant 1, so that one sum counts both."""
_LANDING = np.array(LANDING_SECONDS)
_GEM_BONUSES = np.array([0, *GEMS.values()]) / 100

Prices = Mapping[str, NDArray[Any]]
"""Seconds, by what is priced: `letters`, `weight`, `mix`, `need`, `gems` and `power_up`."""


class Best:
    """Plays the word with the lowest price in seconds. The shipped prices are the default."""

    def __init__(self, prices: Prices | None = None) -> None:
        self.prices = prices or read_prices(PRICES_FILE)

    def choose(self, turn: Turn) -> Choice:
        candidates = turn.candidates
        if not candidates.damage.any() and not (
            turn.can_power_up and turn.powered_candidates.damage.any()
        ):
            return Choice(None)
        spelling = self._spelling_seconds(turn, candidates)
        seconds = spelling + self._fighting_seconds(turn, candidates)
        if turn.can_power_up:
            potion = POTION_SECONDS + self.prices["power_up"][0]
            powered = spelling + self._fighting_seconds(turn, turn.powered_candidates) + potion
            if powered.min() < seconds.min():
                return Choice(turn.powered_candidates.move(int(powered.argmin())), power_up=True)
        return Choice(candidates.move(int(seconds.argmin())))

    def _spelling_seconds(self, turn: Turn, candidates: Candidates) -> Numbers:
        """For each word, the price of its clicks and of the letters that it leaves."""
        held = Counter(str(tile.letter) for tile in turn.board.tiles if tile.letter in LETTERS)
        letter_prices, packed_counts = {}, {}
        for letter, count in held.items():
            prices = self.prices["letters"][LETTERS.index(letter)].tolist()
            bonus = self.prices["weight"][0] * extra_weight(turn, letter)
            letter_prices[letter] = [
                bonus + prices[min(n, PRICED_COPIES - 1)] for n in reversed(range(count))
            ]
            packed_counts[letter] = [_VOWEL_UNIT if letter in VOWELS else 1] * count
        vowels = sum(held[letter] for letter in VOWELS)
        vowels_used, others_used = np.divmod(
            candidates.letter_sum(packed_counts).astype(np.intp), _VOWEL_UNIT
        )
        kept = vowels - vowels_used, held.total() - vowels - others_used
        clicks = CLICK_SECONDS * (vowels_used + others_used)
        # A word that the game rejects has been clicked for nothing.
        clicks = clicks * (100 / np.maximum(candidates.chances, 1))
        seconds: Numbers = (
            clicks + _LANDING[candidates.lengths] - candidates.letter_sum(letter_prices)
        )
        seconds += self.prices["mix"] @ vowel_balance_terms(*kept)
        return seconds

    def _fighting_seconds(self, turn: Turn, candidates: Candidates) -> Numbers:
        """For each word, the price of the enemy's remaining hearts and of the gems."""
        need, gems = state_after(turn, candidates)
        seconds: Numbers = np.interp(need, NEEDED_DAMAGE_KNOTS, self.prices["need"]) * (need > 0)
        seconds += gems * (gem_terms(turn) @ self.prices["gems"])
        return seconds


def state_after(turn: Turn, candidates: Candidates) -> tuple[Numbers, Numbers]:
    """For each word, the base damage that a kill then needs, and the bonus of the grid's gems."""
    scoring = turn.scoring
    hearts = turn.board.enemy_hearts or max(ASSUMED_ENEMY_HEARTS, candidates.damage.max() + 1)
    left = hearts - candidates.damage
    need = np.maximum(left + scoring.armour - scoring.flat_bonus, 0.01) * (left > 0)
    by_weight = np.ceil(candidates.weight).astype(np.intp) - (LIGHTEST_GEM_WORD - 1)
    earned = _GEM_BONUSES.take(np.maximum(by_weight, np.searchsorted(OVERKILL, -left)), mode="clip")
    kept = (sum(map(scoring.gem_percent, turn.board.tiles)) - candidates.gems) / 100
    return need / (1 + scoring.attack_bonus / 100), kept + earned


def extra_weight(turn: Turn, letter: str) -> float:
    """What Lex's treasures add to a letter's weight."""
    return turn.scoring.weights[letter] - LETTER_WEIGHTS[letter]


def vowel_balance_terms(vowels: Any, consonants: Any) -> Numbers:
    """The terms of a quadratic in the tiles that stay, which prices a lopsided grid."""
    terms: Numbers = np.array([vowels * vowels, vowels * consonants, consonants * consonants]) / 10
    return terms


def gem_terms(turn: Turn) -> Numbers:
    """The terms that price a gem. It counts for less as Lex's attack bonus grows."""
    return np.array([1, 1 / (1 + turn.scoring.attack_bonus / 100)])


@cache
def read_prices(path: Path) -> Prices:
    """The prices in a file that training/arena_prices.py wrote."""
    return {name: np.array(prices) for name, prices in json.loads(path.read_text("ascii")).items()}
