"""The grid through an Arena run: its tiles, and how long each spoiled one stays so."""

from collections.abc import Collection
from random import Random

from puzzlepilot.games.bookworm.rules import refill
from puzzlepilot.games.bookworm.rules.board import CELLS, Tile, cured, is_spoiled

_BESIDE = [
    [index for index, (r, c) in enumerate(CELLS) if abs(r - row) + abs(c - column) == 1]
    for row, column in CELLS
]


class ArenaGrid:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self.tiles = list(refill.new_tiles(chance))
        self._turns_left = [0.0] * len(CELLS)

    def spoil(self, kind: str, count: int, turns: float, spared: Collection[int]) -> None:
        """A gem that is hit is lost. `spared` tiles are in a word, and so off the grid."""
        sound = [i for i, tile in enumerate(self.tiles) if not (is_spoiled(tile) or i in spared)]
        for index in self._chance.sample(sound, min(count, len(sound))):
            self._set(index, kind, turns)

    def cure(self) -> None:
        self.tiles = list(cured(self.tiles))
        self._turns_left = [0.0] * len(CELLS)

    def scramble(self) -> None:
        self.tiles = list(refill.scrambled(self._chance, self.tiles))
        self._turns_left = [0.0] * len(CELLS)

    def refill(self, used: Collection[int], gem: str | None) -> None:
        self.tiles = list(refill.refilled(self._chance, self.tiles, used, gem))
        self._turns_left = [0 if i is None else self._turns_left[i] for i in refill.fallen(used)]

    def age(self, plague_spread: float) -> None:
        """One turn passes."""
        for index in [i for i, turns in enumerate(self._turns_left) if turns]:
            turns, kind = self._turns_left[index] - 1, self.tiles[index].kind
            self._set(index, kind if turns else "normal", turns)
            if kind == "plague" and self._chance.random() < plague_spread:
                beside = self._chance.choice(_BESIDE[index])
                if not is_spoiled(self.tiles[beside]):
                    self._set(beside, kind, turns)

    def _set(self, index: int, kind: str, turns: float) -> None:
        self.tiles[index] = Tile(self.tiles[index].letter, kind)
        self._turns_left[index] = turns
