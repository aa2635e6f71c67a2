"""Dealt puzzles, and a playable copy of the game."""

from __future__ import annotations

from dataclasses import replace

from PIL.Image import Image

from puzzlepilot.actions import Button, Direction, Result
from puzzlepilot.games.slide.controls import NEXT_LEVEL, WASD
from puzzlepilot.games.slide.draw import paint
from puzzlepilot.games.slide.rules import STEPS, Maze, SlideBoard, Square
from puzzlepilot.games.slide.simulate.dealer import deal
from puzzlepilot.geometry import Box, Point

__all__ = ["SimulatedLevels", "deal", "table"]

_SIZE = 720, 600
_PITCH, _SIDE = 60, 34
"""Pixels. The window holds the 9 rows and 11 columns of a 12-move puzzle."""


class SimulatedLevels:
    """The game, played by arrow keys, WASD or swipes. After a level, Enter deals the next."""

    def __init__(self, seed: int, solid_locks: bool = False) -> None:
        self._seed, self._solid_locks = seed, solid_locks
        self._start_level()

    def _start_level(self) -> None:
        self.board = self.deal_level(self._seed)
        self._maze = Maze(self.board, self._solid_locks)
        self._state = self._maze.start
        self.result: Result | None = None
        self._frame: Image | None = None

    def deal_level(self, seed: int) -> SlideBoard:
        """The puzzle for this seed. A subclass may supply its own."""
        return deal(seed)

    def frame(self) -> Image:
        if self._frame is None:
            at, opened = self._state
            squares = {
                square.pos: replace(square, type="normal") if square.type == "player" else square
                for square in self.board.squares
                if not self._maze.lock_bits.get(square.pos, 0) & opened
            }
            if self.result != "lost":
                squares[at] = Square(at, "player")
            layout = {
                (row, column): Box.around(((column + 1) * _PITCH, (row + 1) * _PITCH), _SIDE, _SIDE)
                for row, column in squares
            }
            self._frame = paint(squares.values(), layout, _SIZE).finish()
        return self._frame

    def click(self, point: Point, button: Button) -> None:
        """Clicks do nothing."""

    def press(self, key: str) -> None:
        if key == NEXT_LEVEL and self.result:
            self._seed += 1
            self._start_level()
        for direction in STEPS:
            if key in (direction, WASD[direction]):
                self._slide(direction)

    def swipe(self, start: Point, end: Point) -> None:
        across, down = end[0] - start[0], end[1] - start[1]
        self._slide(max(STEPS, key=lambda way: STEPS[way][0] * down + STEPS[way][1] * across))

    def _slide(self, direction: Direction) -> None:
        if self.result:
            return
        self._frame = None
        if slide := self._maze.slide(self._state, direction):
            self._state = slide.end, slide.opened
            self.result = "won" if slide.end in self._maze.goals else None
        else:
            self.result = "lost"


def table(seed: int) -> SimulatedLevels:
    """A playable copy of the game, starting at the level of this seed."""
    return SimulatedLevels(seed)
