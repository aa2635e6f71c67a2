"""Every word that a rack can spell, scored all at once.

Where a letter is there twice, a word first takes the copy that hurts most: the *damage order*. That
fixes a tile for each slot (see `words.lexicon`), so a word is sixteen bits, and two table look-ups
give its weight and gems. Then, letter by letter, a word turns to the *saving order*, which spends
plague and keeps gems, if the enemy loses just as much that way.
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
    MAX_WORD_LENGTH,
    MIN_WORD_LENGTH,
    WEIGHTLESS,
    WILDCARD,
    Tile,
)
from puzzlepilot.games.bookworm.rules.damage import BASE_HEARTS, Move, Scoring, base_hearts
from puzzlepilot.games.bookworm.rules.treasures import QUA
from puzzlepilot.games.bookworm.words.lexicon import (
    FIRST_SLOT,
    LETTER_OF_SLOT,
    SLOTS,
    SLOTS_PER_LETTER,
    Indices,
    Lexicon,
)

Numbers = NDArray[np.float64]

_KEEP_VALUE = {"plague": -2, "smashed": -1, "fire": 1, "warped": 1, "unknown": 1, "cursed": 999}
_KEEP_VALUE |= GEMS
"""The saving order spends low values first. A normal tile has 0, and a cursed one hurts Lex."""

# A tile is packed into one integer with four bit fields, so that one sum adds them all up:
# weight in quarters, gem percentage, wildcards needed, and weightless tiles.
_PERCENT_SHIFT, _WILDCARD_SHIFT, _WEIGHTLESS_SHIFT = 16, 32, 40
_BASE_BY_QUARTERS = np.array([base_hearts(n / 4) for n in range(4 * len(BASE_HEARTS))])
_ONES = np.ones(MAX_WORD_LENGTH, np.float32)
_BITS_OF_BYTE = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(np.float64)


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
        self._hearts_to_kill = enemy_hearts or np.inf
        self._damage_order = self._order_for_damage(spend_plague)
        self._wildcards = self._damage_order.pop(WILDCARD, [])
        copies = {letter: len(order) for letter, order in self._damage_order.items()}
        self.indices = lexicon.spellable(copies, len(self._wildcards))
        self.slots = lexicon.slots.take(self.indices, axis=0)
        self.lengths = lexicon.lengths[self.indices]
        self.chances = lexicon.chances[self.indices]
        self._factors = [
            self._class_factor(scoring.class_factors),
            self._class_factor(scoring.weaknesses),
        ]

        # A slot that the rack has is its tile's bit. Above those bits, the others are counted.
        bits = np.full(SLOTS, 1 << len(CELLS), np.float32)
        bits[0] = 0
        for letter, order in self._damage_order.items():
            for slot, index in enumerate(order[:SLOTS_PER_LETTER], FIRST_SLOT[letter]):
                bits[slot] = 1 << index
        used = (bits.take(self.slots) @ _ONES).astype(np.intp)
        self._low_byte, self._high_byte = used & 0xFF, used >> 8 & 0xFF
        self._packed_tiles = list(map(self._pack, tiles))
        self._damage_order_sums = self._tile_sum(self._packed_tiles).astype(np.int64)
        if self._wildcards:
            needed = used >> len(CELLS)
            self._wildcard_sums = np.cumsum([0, *(self._packed_tiles[n] for n in self._wildcards)])
            self._wildcard_sums %= 1 << _WILDCARD_SHIFT
            self._damage_order_sums += self._wildcard_sums[needed] + (needed << _WILDCARD_SHIFT)
        self._saving_options = self._orders_for_saving()
        self._score()

    def powered(self, factor: float) -> Candidates:
        """The same words in the same order, after a power-up potion."""
        powered = copy.copy(self)
        powered.scoring = replace(self.scoring, power=factor)
        powered._score()
        return powered

    def __len__(self) -> int:
        return len(self.indices)

    @property
    def weight(self) -> Numbers:
        return (self._sums & 0xFFFF) / 4

    @property
    def gems(self) -> NDArray[np.int64]:
        return self._sums >> _PERCENT_SHIFT & 0xFFFF

    def letter_sum(self, values: Mapping[str, Sequence[float]]) -> Numbers:
        """For each word, the sum of its letters' values.

        `values` has a list for each letter: the value of the first copy that a word uses, of the
        second, and so on.
        """
        by_tile = [0.0] * len(CELLS)
        for letter, each in values.items():
            for index, value in zip(self._damage_order.get(letter, ()), each, strict=False):
                by_tile[index] = value
        return self._tile_sum(by_tile)

    def rank_keys(self, rank: str = "damage") -> Numbers:
        """A number for each word that is larger for better words.

        They rank by `damage` or `length`, then by the other of those, by weight and by chance.
        """
        damage, lengths = np.minimum(self.damage, 2.0**16), self.lengths.astype(np.float64)
        first = damage * 128 + lengths if rank == "damage" else lengths * 2**19 + damage * 4
        keys: Numbers = (first * 2**16 + (self._sums & 0xFFFF)) * 128 + self.chances
        return keys

    def best(self, keys: Numbers, count: int = 1) -> list[Move]:
        """The `count` words with the largest keys, best first. Ties are in alphabetical order."""
        if count == 1 and len(self):
            return [self.move(int(keys.argmax()))]
        chosen: Indices = np.arange(len(self))
        if count < len(self):
            chosen = np.flatnonzero(keys >= np.partition(keys, -count)[-count])
        order = np.argsort(-keys[chosen], kind="stable")[:count]
        return [self.move(entry) for entry in chosen[order].tolist()]

    def move(self, entry: int) -> Move:
        """The word at this place in the arrays, with its tiles."""
        wildcards = iter(self._wildcards)
        letters, tiles = [], []
        for slot in self.slots[entry].tobytes().rstrip(b"\0"):
            letter, nth = LETTER_OF_SLOT[slot], (slot - 1) % SLOTS_PER_LETTER
            order = self._damage_order.get(letter, ())
            if letter in self._saving and self._saving[letter][1][entry]:
                order = self._saving[letter][0]
            letters.append(letter)
            tiles.append(order[nth] if nth < len(order) else next(wildcards))
        if self._substitutions is not None:
            spent = [n for n, index in enumerate(tiles) if self.tiles[index].kind in WEIGHTLESS]
            spent.sort(key=lambda n: self.tiles[tiles[n]].kind == "plague")
            for place in spent[: self._substitutions[entry]]:
                tiles[place] = next(wildcards)
        weight = (self._sums.item(entry) & 0xFFFF) / 4
        damage, chance = self.damage.item(entry), self.chances.item(entry)
        return Move("".join(letters), tuple(tiles), damage, weight, chance)

    def _order_for_damage(self, spend_plague: bool) -> dict[str, list[int]]:
        """For each letter, its usable tiles in the damage order."""

        def priority(index: int) -> tuple[float, ...]:
            tile = self.tiles[index]
            if tile.kind == "normal":
                return (True, False, 0, 0)
            spent_first = spend_plague and tile.kind == "plague"
            keep_value = _KEEP_VALUE.get(tile.kind, 0)
            return (not spent_first, tile.kind in WEIGHTLESS, -GEMS.get(tile.kind, 0), keep_value)

        orders: dict[str, list[int]] = {}
        for index in sorted(range(len(self.tiles)), key=priority):
            tile = self.tiles[index]
            if tile.letter and tile.usable:
                orders.setdefault(tile.letter, []).append(index)
        return orders

    def _pack(self, tile: Tile) -> int:
        """The tile's weight, gem percentage and weightlessness as bit fields."""
        fields = (
            self.scoring.gem_percent(tile) << _PERCENT_SHIFT
            | (tile.kind in WEIGHTLESS) << _WEIGHTLESS_SHIFT
        )
        return round(4 * self.scoring.weight(tile)) | fields

    def _tile_sum(self, values: Sequence[float]) -> Numbers:
        """For each word, the sum of these sixteen values over its tiles in the damage order."""
        first, second = np.array(values, np.float64).reshape(2, -1) @ _BITS_OF_BYTE
        sums: Numbers = first.take(self._low_byte) + second.take(self._high_byte)
        return sums

    def _score(self) -> None:
        """Choose each word's tiles, and set `damage` and the packed sums to match."""
        self._sums = self._damage_order_sums
        self.damage = self._damage(self._sums)
        self._substitutions = self._substitute_wildcards()
        self._saving = {
            letter: (order, self._apply_if_better(change, if_equal=True))
            for letter, order, change in self._saving_options
        }

    def _class_factor(self, factors: Mapping[str, float]) -> Any:
        """For each word, the product of the factors of the classes that it is in."""
        product: Any = 1
        for name, factor in factors.items():
            if name == QUA:
                letters = (self.slots + (SLOTS_PER_LETTER - 1)) // SLOTS_PER_LETTER - 1
                pairs = (letters[:, :-1] == LETTERS.index("QU")) & (letters[:, 1:] == 0)
                members = pairs.any(axis=1)
            else:
                members = self.lexicon.classes[name][self.indices]
            product = product * np.where(members, factor, 1)
        return product

    def _damage(self, sums: NDArray[np.int64]) -> Numbers:
        """Each word's damage in hearts, from its packed sum."""
        base = _BASE_BY_QUARTERS.take(sums & 0xFFFF, mode="clip")
        percent = (sums >> _PERCENT_SHIFT & 0xFFFF).astype(np.float64)
        class_factor, weakness = self._factors
        damage: Numbers = self.scoring.hit(base, percent, class_factor, weakness, np.floor)
        if self.scoring.min_length > MIN_WORD_LENGTH:
            damage[self.lengths < self.scoring.min_length] = 0
        return damage

    def _apply_if_better(self, change: NDArray[np.int64], if_equal: bool) -> NDArray[np.bool_]:
        """Add `change` to the sums of the words that gain by it, and return a mask of those.

        Damage beyond a kill is no gain. With `if_equal`, it is enough that a word loses nothing.
        """
        damage = self._damage(self._sums + change)
        enough = self._hearts_to_kill
        gain = np.minimum(damage, enough) - np.minimum(self.damage, enough)
        applied = gain >= 0 if if_equal else gain > 0
        self._sums = self._sums + change * applied
        self.damage = np.where(applied, damage, self.damage)
        return applied

    def _substitute_wildcards(self) -> NDArray[np.int64] | None:
        """How many weightless tiles each word replaces with wildcards that it has to spare."""
        if not self._wildcards:
            return None
        needed = self._sums >> _WILDCARD_SHIFT & 0xFF
        extra = np.minimum(len(self._wildcards) - needed, self._sums >> _WEIGHTLESS_SHIFT)
        if not extra.any():
            return None
        change = self._wildcard_sums[needed + extra] - self._wildcard_sums[needed]
        substitutions: NDArray[np.int64] = extra * self._apply_if_better(change, if_equal=False)
        return substitutions

    def _orders_for_saving(self) -> list[tuple[str, list[int], NDArray[np.int64]]]:
        """For each letter with unlike copies: its saving order, and the change to each sum."""

        def keep_value(index: int) -> int:
            return _KEEP_VALUE.get(self.tiles[index].kind, 0)

        orders = {
            letter: order
            for letter, damage_order in self._damage_order.items()
            if len(damage_order) > 1
            and (order := sorted(damage_order, key=keep_value)) != damage_order
        }

        def priority(letter: str) -> tuple[int, int]:
            """Damage to spare is given up first to spend plague, then to keep the best gem."""
            return keep_value(orders[letter][0]), -keep_value(orders[letter][-1])

        options = []
        for letter in sorted(orders, key=priority):
            pairs = zip(orders[letter], self._damage_order[letter], strict=True)
            steps = [self._packed_tiles[new] - self._packed_tiles[old] for new, old in pairs]
            change = self.letter_sum({letter: steps}).astype(np.int64)
            options.append((letter, orders[letter], change))
        return options
