"""The `best` strategy: the word after which the whole run is expected to end soonest.

A word costs the time to spell it, and then the time that its consequences will take: the hearts
that the foe has left, the letters that stay on the grid, the gems kept and earned, and a power-up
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

PRICES = Path(__file__).with_name("arena_prices.json")

NEEDS = (0, 1, 2, 3, 4.5, 6, 8, 11, 16, 32, 2000)
"""The base damages, needed for a kill, that have a price. Between them it is interpolated."""
PRICED_COPIES = 3
"""A letter's first, second and any further copy on the grid have their own prices."""
UNSEEN_HEARTS = 30
"""What a foe whose hearts cannot be read is taken to have, if no word deals more."""

_LANDING = np.array(LANDING_SECONDS)
_GEM_WORTH = np.array([0, *GEMS.values()]) / 100

Prices = Mapping[str, NDArray[Any]]


class Best:
    def __init__(self, prices: Prices | None = None) -> None:
        self.prices = prices or _fitted_prices()

    def choose(self, turn: Turn) -> Choice:
        rack = turn.rack
        if not rack.damage.any() and not (turn.can_power_up and turn.powered_rack.damage.any()):
            return Choice(None)
        spelling = self._spelling(turn, rack)
        seconds = spelling + self._fighting(turn, rack)
        if turn.can_power_up:
            potion = POTION_SECONDS + self.prices["power_up"][0]
            powered = spelling + self._fighting(turn, turn.powered_rack) + potion
            if powered.min() < seconds.min():
                return Choice(turn.powered_rack.move(int(powered.argmin())), power_up=True)
        return Choice(rack.move(int(seconds.argmin())))

    def _spelling(self, turn: Turn, rack: Candidates) -> Numbers:
        """The price of the clicks, and of the letters that stay."""
        held = Counter(str(tile.letter) for tile in turn.board.tiles if tile.letter in LETTERS)
        shed, sorts = {}, {}
        for letter, count in held.items():
            prices = self.prices["letters"][LETTERS.index(letter)].tolist()
            bonus = self.prices["weight"][0] * extra_weight(turn, letter)
            shed[letter] = [
                bonus + prices[min(n, PRICED_COPIES - 1)] for n in reversed(range(count))
            ]
            sorts[letter] = [16.0 if letter in VOWELS else 1.0] * count
        vowels = sum(held[letter] for letter in VOWELS)
        vowels_used, others_used = np.divmod(rack.letter_sum(sorts).astype(np.intp), 16)
        kept = vowels - vowels_used, held.total() - vowels - others_used
        clicks = CLICK_SECONDS * (vowels_used + others_used)
        # A word that the game rejects has been clicked for nothing.
        clicks = clicks * (100 / np.maximum(rack.chances, 1))
        seconds: Numbers = clicks + _LANDING[rack.lengths] - rack.letter_sum(shed)
        seconds += self.prices["mix"] @ mix_terms(*kept)
        return seconds

    def _fighting(self, turn: Turn, rack: Candidates) -> Numbers:
        """The price of the hearts that are left, and of the gems."""
        need, gems = aftermath(turn, rack)
        seconds: Numbers = np.interp(need, NEEDS, self.prices["need"]) * (need > 0)
        seconds += gems * (gem_terms(turn) @ self.prices["gems"])
        return seconds


def aftermath(turn: Turn, rack: Candidates) -> tuple[Numbers, Numbers]:
    """For each word, the base damage that a kill then needs, and the bonus of the grid's gems."""
    scoring = turn.scoring
    hearts = turn.board.enemy_hearts or max(UNSEEN_HEARTS, rack.damage.max() + 1)
    left = hearts - rack.damage
    need = np.maximum(left + scoring.armour - scoring.flat_bonus, 0.01) * (left > 0)
    by_weight = np.ceil(rack.weight).astype(np.intp) - (LIGHTEST_GEM_WORD - 1)
    earned = _GEM_WORTH.take(np.maximum(by_weight, np.searchsorted(OVERKILL, -left)), mode="clip")
    kept = (sum(map(scoring.percent, turn.board.tiles)) - rack.gems) / 100
    return need / (1 + scoring.attack_bonus / 100), kept + earned


def extra_weight(turn: Turn, letter: str) -> float:
    """What treasures add to a letter."""
    return turn.scoring.weights[letter] - LETTER_WEIGHTS[letter]


def mix_terms(vowels: Any, consonants: Any) -> Numbers:
    """The terms of a quadratic in the tiles that stay, which prices a lopsided grid."""
    terms: Numbers = np.array([vowels * vowels, vowels * consonants, consonants * consonants]) / 10
    return terms


def gem_terms(turn: Turn) -> Numbers:
    """Lex's attack bonus does not multiply a gem's, so gems count for less as he grows."""
    return np.array([1, 1 / (1 + turn.scoring.attack_bonus / 100)])


@cache
def _fitted_prices() -> Prices:
    return {
        name: np.array(prices) for name, prices in json.loads(PRICES.read_text("ascii")).items()
    }
