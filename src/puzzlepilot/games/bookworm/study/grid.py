"""The grid through an Arena run: its tiles, and how long each spoiled one stays so."""

from collections.abc import Collection
from random import Random

from puzzlepilot.games.bookworm.rules import refill
from puzzlepilot.games.bookworm.rules.board import CELLS, Tile, cured, is_spoiled

_NEIGHBOURS = [
    [index for index, (r, c) in enumerate(CELLS) if abs(r - row) + abs(c - column) == 1]
    for row, column in CELLS
]


class ArenaGrid:
    """The tiles, and for each the turns until it recovers, which is 0 if it is not spoiled."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self.tiles = list(refill.new_tiles(random))
        self._turns_left = [0.0] * len(CELLS)

    def spoil(self, kind: str, count: int, turns: float, in_word: Collection[int]) -> None:
        """Turn random tiles into `kind`, but none that is `in_word`. A gem that is hit is lost."""
        unspoiled = [
            i for i, tile in enumerate(self.tiles) if not (is_spoiled(tile) or i in in_word)
        ]
        for index in self._random.sample(unspoiled, min(count, len(unspoiled))):
            self._set(index, kind, turns)

    def cure(self) -> None:
        self.tiles = list(cured(self.tiles))
        self._turns_left = [0.0] * len(CELLS)

    def scramble(self) -> None:
        self.tiles = list(refill.scrambled(self._random, self.tiles))
        self._turns_left = [0.0] * len(CELLS)

    def refill(self, used: Collection[int], gem: str | None) -> None:
        """Replace the tiles of a word. One of the new ones becomes `gem`."""
        self.tiles = list(refill.refilled(self._random, self.tiles, used, gem))
        self._turns_left = [
            0 if i is None else self._turns_left[i] for i in refill.fall_sources(used)
        ]

    def age(self, plague_spread: float) -> None:
        """Let one turn pass: tiles recover, and each plague may spread to a neighbour."""
        for index in [i for i, turns in enumerate(self._turns_left) if turns]:
            turns, kind = self._turns_left[index] - 1, self.tiles[index].kind
            self._set(index, kind if turns else "normal", turns)
            if kind == "plague" and self._random.random() < plague_spread:
                neighbour = self._random.choice(_NEIGHBOURS[index])
                if not is_spoiled(self.tiles[neighbour]):
                    self._set(neighbour, kind, turns)

    def _set(self, index: int, kind: str, turns: float) -> None:
        self.tiles[index] = Tile(self.tiles[index].letter, kind)
        self._turns_left[index] = turns
