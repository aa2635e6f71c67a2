"""Every word that a rack can spell, scored all at once.

Where a letter is there twice, a word first takes the copy that hurts most: the *strong* order.
That fixes a tile for each slot, so a word is sixteen bits, and two table look-ups give its weight
and gems. Then, letter by letter, a word turns to the *thrifty* order, which spends plague and
keeps gems, if the enemy loses just as much that way.
"""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.games.bookworm.rules.board import (
    CELLS,
    GEMS,
    LETTERS,
    LONGEST,
    SHORTEST,
    WEIGHTLESS,
    WILDCARD,
    Tile,
)
from puzzlepilot.games.bookworm.rules.damage import BASE_HEARTS, Move, Scoring
from puzzlepilot.games.bookworm.rules.treasures import QUA
from puzzlepilot.games.bookworm.words.lexicon import (
    COPIES,
    FIRST_SLOT,
    LETTER_OF_SLOT,
    SLOTS,
    Indices,
    Lexicon,
)

Numbers = NDArray[np.float64]

_WORTH_KEEPING = {"plague": -2, "smashed": -1, "fire": 1, "warped": 1, "unknown": 1, "cursed": 999}
_WORTH_KEEPING |= GEMS
"""The thrifty order. A cursed tile hurts Lex, so it goes last; a normal one counts 0."""

# A slot's share of a word is one number with four fields, so that one sum adds them all up:
# weight in quarters, gem percentage, wildcards needed, and weightless tiles.
_PERCENT, _WILD, _WEIGHTLESS = 16, 32, 40
_BASE = np.array(BASE_HEARTS)[np.minimum((np.arange(4 * len(BASE_HEARTS)) + 2) // 4, 16)]
_ONES = np.ones(LONGEST, np.float32)
_BITS = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(np.float64)


class Candidates:
    """The words of one rack. The arrays have an entry for each, in alphabetical order.

    `damage` is in hearts, `weight` is the sum of the letter weights, `gems` the sum of the
    percentages of the gems spent, `lengths` counts Qu as two, and `chances` is in percent.
    """

    def __init__(
        self,
        tiles: Sequence[Tile],
        lexicon: Lexicon,
        scoring: Scoring,
        enemy_hearts: float | None = None,
        spend_plague: bool = False,
    ) -> None:
        self.tiles, self.lexicon, self.scoring = tiles, lexicon, scoring
        self._enough = enemy_hearts or np.inf
        self._strong = self._strong_order(spend_plague)
        self._wildcards = self._strong.pop(WILDCARD, [])
        copies = {letter: len(order) for letter, order in self._strong.items()}
        self.indices = lexicon.spellable(copies, len(self._wildcards))
        self.slots = lexicon.slots.take(self.indices, axis=0)
        self.lengths = lexicon.lengths[self.indices]
        self.chances = lexicon.chances[self.indices]
        self._factors = [self._factor(scoring.class_factors), self._factor(scoring.weaknesses)]

        bits = np.full(SLOTS, 1 << len(CELLS), np.float32)  # Past the tiles, wildcards are counted.
        bits[0] = 0
        for letter, order in self._strong.items():
            for slot, index in enumerate(order[:COPIES], FIRST_SLOT[letter]):
                bits[slot] = 1 << index
        used = (bits.take(self.slots) @ _ONES).astype(np.intp)
        self._first_half, self._second_half = used & 0xFF, used >> 8 & 0xFF
        self._shares = list(map(self._share, tiles))
        self._strong_sums = self._tile_sum(self._shares).astype(np.int64)
        if self._wildcards:
            needed = used >> len(CELLS)
            self._wild_sums = np.cumsum([0, *(self._shares[n] for n in self._wildcards)])
            self._wild_sums %= 1 << _WILD
            self._strong_sums += self._wild_sums[needed] + (needed << _WILD)
        self._spared = self._thrifty_orders()
        self._score()

    def powered(self, factor: float) -> Candidates:
        """The same words in the same order, after a power-up potion."""
        rack = copy.copy(self)
        rack.scoring = replace(self.scoring, power=factor)
        rack._score()
        return rack

    def __len__(self) -> int:
        return len(self.indices)

    @property
    def weight(self) -> Numbers:
        return (self._sums & 0xFFFF) / 4

    @property
    def gems(self) -> NDArray[np.int64]:
        return self._sums >> _PERCENT & 0xFFFF

    def letter_sum(self, values: Mapping[str, Sequence[float]]) -> Numbers:
        """For each word, a sum over its letters: the value of the first copy, of the second..."""
        by_tile = [0.0] * len(CELLS)
        for letter, each in values.items():
            for index, value in zip(self._strong.get(letter, ()), each, strict=False):
                by_tile[index] = value
        return self._tile_sum(by_tile)

    def merit(self, rank: str = "damage") -> Numbers:
        """Larger for better words: by `damage` or `length`, then the other, weight and chance."""
        damage, lengths = np.minimum(self.damage, 2.0**16), self.lengths.astype(np.float64)
        first = damage * 128 + lengths if rank == "damage" else lengths * 2**19 + damage * 4
        merit: Numbers = (first * 2**16 + (self._sums & 0xFFFF)) * 128 + self.chances
        return merit

    def best(self, merit: Numbers, count: int = 1) -> list[Move]:
        """The words of greatest merit, best first, with ties in alphabetical order."""
        if count == 1 and len(self):
            return [self.move(int(merit.argmax()))]
        chosen: Indices = np.arange(len(self))
        if count < len(self):
            chosen = np.flatnonzero(merit >= np.partition(merit, -count)[-count])
        order = np.argsort(-merit[chosen], kind="stable")[:count]
        return [self.move(entry) for entry in chosen[order].tolist()]

    def move(self, entry: int) -> Move:
        """The word at this place in the arrays, with its tiles."""
        wildcards = iter(self._wildcards)
        letters, tiles = [], []
        for slot in self.slots[entry].tobytes().rstrip(b"\0"):
            letter, nth = LETTER_OF_SLOT[slot], (slot - 1) % COPIES
            order = self._strong.get(letter, ())
            if letter in self._thrifty and self._thrifty[letter][1][entry]:
                order = self._thrifty[letter][0]
            letters.append(letter)
            tiles.append(order[nth] if nth < len(order) else next(wildcards))
        if self._stand_ins is not None:
            spent = [n for n, index in enumerate(tiles) if self.tiles[index].kind in WEIGHTLESS]
            spent.sort(key=lambda n: self.tiles[tiles[n]].kind == "plague")
            for place in spent[: self._stand_ins[entry]]:
                tiles[place] = next(wildcards)
        weight = (self._sums.item(entry) & 0xFFFF) / 4
        damage, chance = self.damage.item(entry), self.chances.item(entry)
        return Move("".join(letters), tuple(tiles), damage, weight, chance)

    def _strong_order(self, spend_plague: bool) -> dict[str, list[int]]:
        def weakness(index: int) -> tuple[float, ...]:
            tile = self.tiles[index]
            if tile.kind == "normal":
                return (True, False, 0, 0)
            spent_first = spend_plague and tile.kind == "plague"
            worth = _WORTH_KEEPING.get(tile.kind, 0)
            return (not spent_first, tile.kind in WEIGHTLESS, -GEMS.get(tile.kind, 0), worth)

        orders: dict[str, list[int]] = {}
        for index in sorted(range(len(self.tiles)), key=weakness):
            tile = self.tiles[index]
            if tile.letter and tile.usable:
                orders.setdefault(tile.letter, []).append(index)
        return orders

    def _share(self, tile: Tile) -> int:
        fields = self.scoring.percent(tile) << _PERCENT | (tile.kind in WEIGHTLESS) << _WEIGHTLESS
        return round(4 * self.scoring.weight(tile)) | fields

    def _tile_sum(self, values: Sequence[float]) -> Numbers:
        first, second = np.array(values, np.float64).reshape(2, -1) @ _BITS
        sums: Numbers = first.take(self._first_half) + second.take(self._second_half)
        return sums

    def _score(self) -> None:
        self._sums = self._strong_sums
        self.damage = self._damage(self._sums)
        self._stand_ins = self._stand_in_for_weightless()
        self._thrifty = {
            letter: (order, self._adopt(change, if_equal=True))
            for letter, order, change in self._spared
        }

    def _factor(self, factors: Mapping[str, float]) -> Any:
        product: Any = 1
        for name, factor in factors.items():
            if name == QUA:
                letters = (self.slots + (COPIES - 1)) // COPIES - 1
                pairs = (letters[:, :-1] == LETTERS.index("QU")) & (letters[:, 1:] == 0)
                members = pairs.any(axis=1)
            else:
                members = self.lexicon.classes[name][self.indices]
            product = product * np.where(members, factor, 1)
        return product

    def _damage(self, sums: NDArray[np.int64]) -> Numbers:
        base = _BASE.take(sums & 0xFFFF, mode="clip")
        percent = (sums >> _PERCENT & 0xFFFF).astype(np.float64)
        class_factor, weakness = self._factors
        damage: Numbers = self.scoring.hit(base, percent, class_factor, weakness, np.floor)
        if self.scoring.shortest > SHORTEST:
            damage[self.lengths < self.scoring.shortest] = 0
        return damage

    def _adopt(self, change: NDArray[np.int64], if_equal: bool) -> NDArray[np.bool_]:
        """Change the sums of the words whose useful damage rises, or at least stays."""
        damage = self._damage(self._sums + change)
        gain = np.minimum(damage, self._enough) - np.minimum(self.damage, self._enough)
        adopted = gain >= 0 if if_equal else gain > 0
        self._sums = self._sums + change * adopted
        self.damage = np.where(adopted, damage, self.damage)
        return adopted

    def _stand_in_for_weightless(self) -> NDArray[np.int64] | None:
        """How many weightless tiles each word replaces with wildcards that it has to spare."""
        if not self._wildcards:
            return None
        needed = self._sums >> _WILD & 0xFF
        extra = np.minimum(len(self._wildcards) - needed, self._sums >> _WEIGHTLESS)
        if not extra.any():
            return None
        change = self._wild_sums[needed + extra] - self._wild_sums[needed]
        stand_ins: NDArray[np.int64] = extra * self._adopt(change, if_equal=False)
        return stand_ins

    def _thrifty_orders(self) -> list[tuple[str, list[int], NDArray[np.int64]]]:
        """For each letter with unlike copies: the thrifty order, and what it does to the sums."""

        def worth(index: int) -> int:
            return _WORTH_KEEPING.get(self.tiles[index].kind, 0)

        orders = {
            letter: order
            for letter, strong in self._strong.items()
            if len(strong) > 1 and (order := sorted(strong, key=worth)) != strong
        }
        thrifty = []
        # What can be spared goes to spending plague first, and then to keeping the best gem.
        for letter in sorted(orders, key=lambda x: (worth(orders[x][0]), -worth(orders[x][-1]))):
            pairs = zip(orders[letter], self._strong[letter], strict=True)
            steps = [self._shares[new] - self._shares[old] for new, old in pairs]
            change = self.letter_sum({letter: steps}).astype(np.int64)
            thrifty.append((letter, orders[letter], change))
        return thrifty
