"""The rules of movement.

A *place* is a cell on which the player can rest. A *state* is a place and the locks opened so
far, held as one bit for each lock id. The next square in each direction is looked up in a table,
so a slide costs one step, and one more for each opened lock on the way.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from puzzlepilot.games.slide.rules import STEPS, SlideBoard, cells_of, check_playable, linked
from puzzlepilot.geometry import Cell

if TYPE_CHECKING:
    from puzzlepilot.actions import Direction

State = tuple[Cell, int]

_FACE_ENTERED = {"up": "down", "down": "up", "left": "right", "right": "left"}


class Slide(NamedTuple):
    """One move. `landing` and `end` differ when a teleporter takes the player on."""

    direction: Direction
    start: Cell
    landing: Cell
    end: Cell
    opened: int


class Maze:
    """A playable board, ready for sliding."""

    def __init__(self, board: SlideBoard, solid_locks: bool = False) -> None:
        check_playable(board)
        self.solid_locks = solid_locks
        self.start: State = cells_of(board, "player")[0], 0
        self.goals = frozenset(cells_of(board, "goal"))
        keys, locks = linked(board, "key"), linked(board, "lock")
        bits = {link: 1 << n for n, link in enumerate(sorted(keys.keys() & locks.keys()))}
        self.key_bits = {cell: bit for link, bit in bits.items() for cell in keys[link]}
        self.lock_bits = {cell: bit for link, bit in bits.items() for cell in locks[link]}
        self._partners: dict[Cell, Cell] = {}
        for one, other in linked(board, "teleporter").values():
            self._partners |= {one: other, other: one}
        self._walls = frozenset(cells_of(board, "lock") if solid_locks else ())
        sides = {square.pos: square.side for square in board.squares}
        beside = {(r + dr, c + dc) for r, c in self._walls for dr, dc in STEPS.values()}
        places = sides.keys() | beside
        self._ahead = {way: _next_squares(places, sides, way) for way in STEPS}

    def slide(self, state: State, direction: Direction) -> Slide | None:
        """Make one move. None means that the player flies off the grid."""
        start, opened = state
        ahead = self._ahead[direction]
        met = ahead[start]
        while met in self.lock_bits and self.lock_bits[met] & opened:
            met = ahead[met]
        if met is None:
            return None
        landing, end = self._arrival(met, direction)
        if met in self.key_bits:
            opened |= self.key_bits[met]
        return Slide(direction, start, landing, end, opened)

    def slides(self, state: State) -> Iterator[Slide]:
        """The moves that the player survives."""
        for direction in STEPS:
            if slide := self.slide(state, direction):
                yield slide

    def possible_ends(self, place: Cell) -> Iterator[Cell]:
        """Where one move might end if each lock with a key could be open or closed at will."""
        for direction, ahead in self._ahead.items():
            met = ahead[place]
            while met is not None:
                yield self._arrival(met, direction)[1]
                met = ahead[met] if met in self.lock_bits else None

    def _arrival(self, met: Cell, direction: Direction) -> tuple[Cell, Cell]:
        if met in self._walls:
            down, across = STEPS[direction]
            front = met[0] - down, met[1] - across
            return front, front
        return met, self._partners.get(met, met)


def _next_squares(
    places: set[Cell], sides: dict[Cell, str | None], direction: Direction
) -> dict[Cell, Cell | None]:
    """For each place the first square that way, not counting portals that let the player pass."""
    down, across = STEPS[direction]
    line = 1 if down else 0
    backwards = sorted(places, key=lambda cell: (cell[line], -cell[0] * down - cell[1] * across))
    table: dict[Cell, Cell | None] = {}
    for _, cells in groupby(backwards, key=lambda cell: cell[line]):
        met = None
        for cell in cells:
            table[cell] = met
            if cell in sides and sides[cell] != _FACE_ENTERED[direction]:
                met = cell
    return table
