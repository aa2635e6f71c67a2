"""The strongest player, over whole seeded games."""

from __future__ import annotations

from typing import NamedTuple

from puzzlepilot import _kernels
from puzzlepilot.games.minesweeper import DEFAULT_EFFORT
from puzzlepilot.games.minesweeper.rules import Size
from puzzlepilot.games.minesweeper.simulate.field import Field
from puzzlepilot.games.minesweeper.solve.count_layouts import Count, count
from puzzlepilot.games.minesweeper.solve.guess import EFFORTS, first_click, player, safest


class Played(NamedTuple):
    won: bool
    revealed: int


def play_game(
    size: Size, seed: int, *, modern: bool = False, effort: int = DEFAULT_EFFORT, jokers: int = 0
) -> Played:
    """One game, on the board that `Field` deals from the seed."""
    row, column = first_click(size.width, size.height, modern=modern)
    start = row * size.width + column
    if (levels := EFFORTS[effort]) and _kernels.compiled():
        return Played(*player().play(size, start, modern, seed % 2**64, levels, jokers))
    return _play_plainly(Field(size, seed, modern=modern), start, jokers)


def _play_plainly(field: Field, start: int, jokers: int) -> Played:
    """Exact risks, no look-ahead, and a joker on every guess."""
    width, shown = field.size.width, field.shown
    known: set[int] = set()
    waiting = field.open(start)
    while not (field.won or field.lost):
        while waiting:  # A count is slow, so first open what single numbers allow.
            number = waiting.pop()
            if shown[number] == len(known.intersection(field.around[number])):
                for index in field.around[number]:
                    if shown[index] is None and index not in known:
                        waiting += field.open(index)
        text = "".join("*" if i in known else s for i, s in enumerate("".join(field.board().rows)))
        found = count(
            [text[at : at + width] for at in range(0, len(text), width)], field.size.mines
        )
        assert isinstance(found, Count)
        known.update(row * width + column for row, column in found.mines)
        for row, column in found.safe:
            waiting += field.open(row * width + column)
        if not found.safe and (guess := safest(found.risks)):
            index = guess.cell[0] * width + guess.cell[1]
            if jokers and index in field.mines:
                known.add(index)
            else:
                waiting += field.open(index)
            jokers = max(jokers - 1, 0)
    return Played(field.won, field.revealed)
