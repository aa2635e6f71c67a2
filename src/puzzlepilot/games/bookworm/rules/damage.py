"""The damage of a word, and the gem that it earns.

A word's *weight* is the sum of its letters' weights. It sets the *base* damage, which gems,
treasures and the enemy then change, and also the gem that the word earns.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from puzzlepilot.games.bookworm.rules.board import GEMS, MIN_WORD_LENGTH, WEIGHTLESS, WILDCARD, Tile

LETTER_WEIGHTS = {
    letter: weight
    for weight, letters in {
        1.0: "ADEGILNORSTU",
        1.25: "BCFHMP",
        1.5: "VWY",
        1.75: "JK",
        2.0: "XZ",
        2.75: ["QU"],
    }.items()
    for letter in letters
} | {WILDCARD: 1.0}

BASE_HEARTS = (0, 0.25, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.75, 3.5, 4.5, 5.5, 6.75, 8, 9.5, 11, 13)
"""By the word's weight, rounded half up. Heavier words get the last entry."""

LIGHTEST_GEM_WORD = 6
"""The weight, rounded up, that earns the first gem. Each further 1 earns the next."""


class Move(NamedTuple):
    """A word, the numbers of its tiles in order, its damage in hearts, and its weight."""

    word: str
    tiles: tuple[int, ...]
    damage: float
    weight: float
    chance: int = 100
    """How likely the game is to know the word, in percent."""


@dataclass(frozen=True)
class Scoring:
    """Everything besides the tiles that decides a word's damage. `treasures` fills it in."""

    weights: Mapping[str, float] = field(default_factory=lambda: LETTER_WEIGHTS)
    attack_bonus: float = 0
    """Lex's attack bonus, in percent."""
    gem_bonus: int = 0
    """Points added to each gem's percentage."""
    flat_bonus: float = 0
    """Hearts added to every word."""
    power: float = 1
    """The power-up's factor, while one is active."""
    class_factors: Mapping[str, float] = field(default_factory=dict)
    """Lex's factors for the words of a class, such as `colors`."""
    weaknesses: Mapping[str, float] = field(default_factory=dict)
    """The enemy's factors for the words of a class. They also multiply `flat_bonus`."""
    armour: float = 0
    """In hearts."""
    min_length: int = MIN_WORD_LENGTH
    """Shorter words do this enemy no harm."""

    def weight(self, tile: Tile) -> float:
        """What the tile adds to a word's weight."""
        return 0 if tile.kind in WEIGHTLESS or not tile.letter else self.weights[tile.letter]

    def gem_percent(self, tile: Tile) -> int:
        """What the tile adds to a word's damage, in percent of the base damage."""
        return GEMS[tile.kind] + self.gem_bonus if tile.kind in GEMS else 0

    def hit(
        self,
        base: Any,
        percent: Any,
        class_factor: Any = 1,
        weakness: Any = 1,
        floor: Any = math.floor,
    ) -> Any:
        """Hearts taken, from the base hearts and the gems' percentages. Arrays need `floor`."""
        quarters = 4 * base
        gems = floor((quarters * percent + 99) / 100)  # Rounded up.
        raw = (quarters * (1 + self.attack_bonus / 100) + gems) * (class_factor * self.power)
        # The small term keeps a product such as 20 x 1.15 from being rounded down to 22.
        hearts = floor((raw + 4 * self.flat_bonus) * weakness + 1e-9) / 4 - self.armour
        return (hearts + abs(hearts)) / 2

    def damage(self, tiles: Sequence[Tile], classes: Collection[str] = ()) -> float:
        """Hearts taken by a word that is spelt with these tiles and is in these word classes."""
        if sum(len(tile.letter or "") for tile in tiles) < self.min_length:
            return 0.0
        factors = (
            math.prod(factor for name, factor in table.items() if name in classes)
            for table in (self.class_factors, self.weaknesses)
        )
        base = base_hearts(sum(map(self.weight, tiles)))
        return float(self.hit(base, sum(map(self.gem_percent, tiles)), *factors))


def base_hearts(weight: float) -> float:
    """The damage of a word of this weight, before any bonus."""
    return BASE_HEARTS[min(math.floor(weight + 0.5), len(BASE_HEARTS) - 1)]


OVERKILL = (1.75, 3.0, 5.0, 8.0, 11.0, 14.0, 20.0)
"""A killing blow earns each gem if it wastes more hearts than this. The sources disagree."""


def earned_gem(
    weight: float, wasted: float = 0, thresholds: Sequence[float] = OVERKILL
) -> str | None:
    """The better of the gems for the word's weight and for the hearts that a last blow wasted."""
    rank = max(
        math.ceil(weight) - LIGHTEST_GEM_WORD,
        sum(wasted > threshold for threshold in thresholds) - 1,
    )
    return None if rank < 0 else list(GEMS)[min(rank, len(GEMS) - 1)]
