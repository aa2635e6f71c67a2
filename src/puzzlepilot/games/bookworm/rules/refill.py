"""How the game deals letters: by frequency, with caps on copies, on vowels and on consonants."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate
from random import Random

from puzzlepilot.games.bookworm.rules.board import CELLS, GEMS, LETTERS, SIDE, VOWELS, Tile

# fmt: off
FREQUENCIES = dict(zip(LETTERS, (
    9420, 2200, 2000, 4200, 12700, 2000, 2500, 2000, 7330, 700, 700, 4000, 2300,
    6000, 7330, 2300, 600, 6900, 5600, 6000, 4400, 1600, 1500, 500, 2100, 500,
), strict=True))
# fmt: on
MAX_COPIES = dict(zip(LETTERS, map(int, "43344343422434342444433232"), strict=True))
"""Of each letter on the grid."""
MAX_VOWELS_OR_CONSONANTS = 9
"""No vowel is dealt once the grid has this many, and likewise no consonant."""

_SHARES_BY_CAP = {2: (1, 1), 3: (1, 1, 2 / 3), 4: (1, 1, 5 / 6, 3 / 4)}
"""By a letter's cap: the share of its frequency that is left with 0, 1, ... copies on the grid."""
_SHARE_LEFT = {
    letter: _SHARES_BY_CAP[cap] + (0,) * len(CELLS) for letter, cap in MAX_COPIES.items()
}
_RUNNING_TOTALS = list(accumulate(FREQUENCIES.values()))


def draw_letters(random: Random, kept: Sequence[str | None], count: int) -> list[str]:
    """`count` new letters for a grid on which the `kept` ones remain."""
    copies = Counter(letter for letter in kept if letter in _SHARE_LEFT)
    vowels = sum(copies[letter] for letter in VOWELS)
    on_grid = [copies.total() - vowels, vowels]
    drawn: list[str] = []
    while len(drawn) < count:
        # Drawn by frequency alone, and then kept with the share that the caps leave it.
        letter = LETTERS[bisect(_RUNNING_TOTALS, random.random() * _RUNNING_TOTALS[-1])]
        if (
            on_grid[letter in VOWELS] < MAX_VOWELS_OR_CONSONANTS
            and random.random() < _SHARE_LEFT[letter][copies[letter]]
        ):
            drawn.append(letter)
            copies[letter] += 1
            on_grid[letter in VOWELS] += 1
    return drawn


def new_tiles(random: Random) -> tuple[Tile, ...]:
    """A whole rack of normal tiles."""
    return tuple(map(Tile, draw_letters(random, (), len(CELLS))))


def fall_sources(used: Collection[int]) -> list[int | None]:
    """For each place, the tile that falls there once the used ones have gone; None if it is new."""
    columns = []
    for column in range(SIDE):
        kept = [index for index in range(column, len(CELLS), SIDE) if index not in used]
        columns.append([None] * (SIDE - len(kept)) + kept)
    return [columns[column][row] for row, column in CELLS]


def refilled(
    random: Random, tiles: Sequence[Tile], used: Collection[int], gem: str | None = None
) -> tuple[Tile, ...]:
    """The grid after a word. Where the game puts the earned gem is unknown: we use a new tile."""
    sources = fall_sources(used)
    kept = [tiles[source].letter for source in sources if source is not None]
    new = list(map(Tile, draw_letters(random, kept, len(CELLS) - len(kept))))
    if gem and new:
        chosen = random.randrange(len(new))
        new[chosen] = Tile(new[chosen].letter, gem)
    return tuple(new.pop() if source is None else tiles[source] for source in sources)


def scrambled(random: Random, tiles: Sequence[Tile]) -> tuple[Tile, ...]:
    """All new letters. The gems stay where they are."""
    return tuple(
        Tile(new.letter, old.kind) if old.kind in GEMS else new
        for old, new in zip(tiles, new_tiles(random), strict=True)
    )
