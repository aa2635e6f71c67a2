"""A playable copy of the game: it deals marble by marble, and takes only legal moves."""

from __future__ import annotations

import math
from collections import Counter

from PIL.Image import Image

from puzzlepilot.actions import Button, Result
from puzzlepilot.games.sigmar.draw import artwork
from puzzlepilot.games.sigmar.read import panel
from puzzlepilot.games.sigmar.deal import deal
from puzzlepilot.games.sigmar.rules import (
    ELEMENTS,
    MIDDLE,
    SigmarBoard,
    board_of,
    free_cells,
    is_legal,
    marbles_of,
)
from puzzlepilot.geometry import Cell, Point

__all__ = ["Garden", "deal", "table"]

_PAUSE, _DEALING = 0.4, 4.3
"""Seconds from New Game to the first marble, and from there to the last, as in the real game."""
_STAR_GROUP = Counter((*ELEMENTS, "quintessence"))


class Garden:
    """The first board is there at once. A subclass may replace `axes`, `dealt` and `painted`."""

    axes = artwork.AXES

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._layout = panel.layout_of(self.axes)
        self.marbles = marbles_of(self.dealt(seed))
        self.selected: list[Cell] = []
        self._to_come: list[tuple[float, Cell, str]] = []
        self._clock = 0.0
        self._frame: Image | None = None

    def dealt(self, seed: int) -> SigmarBoard:
        return deal(seed)

    def painted(self) -> Image:
        return artwork.render(board_of(self.marbles), self.selected).image

    @property
    def result(self) -> Result | None:
        return None if self.marbles or self._to_come else "won"

    def frame(self) -> Image:
        if self._frame is None:
            self._frame = self.painted()
        return self._frame

    def advance(self, seconds: float) -> None:
        self._clock += seconds
        while self._to_come and self._to_come[0][0] <= self._clock:
            _, cell, kind = self._to_come.pop(0)
            self.marbles[cell], self._frame = kind, None

    def click(self, point: Point, button: Button) -> None:
        if button != "left":
            return
        if panel.new_game_button(self.axes).contains(point):
            self._deal_again()
        elif not self._to_come:
            for cell in free_cells(self.marbles):
                if math.dist(point, self._layout[cell].centre) <= self._layout[cell].width / 2:
                    self._pick(cell)

    def press(self, key: str) -> None:
        """The game has no keys."""

    def swipe(self, start: Point, end: Point) -> None:
        """Marbles cannot be dragged."""

    def _deal_again(self) -> None:
        self._seed += 1
        marbles = marbles_of(self.dealt(self._seed))
        middle = self._layout[MIDDLE].centre
        order = sorted(marbles, key=lambda cell: math.dist(self._layout[cell].centre, middle))
        self._to_come = [
            (self._clock + _PAUSE + _DEALING * number / len(order), cell, marbles[cell])
            for number, cell in enumerate(order)
        ]
        self.marbles, self.selected, self._frame = {}, [], None

    def _pick(self, cell: Cell) -> None:
        """A marble is let go, completes a move, joins a quintessence, or is held in their place."""
        self._frame = None
        group = [*self.selected, cell]
        kinds = Counter(self.marbles[member] for member in group)
        if cell in self.selected:
            self.selected.remove(cell)
        elif move := next((move for move in (group, [cell]) if is_legal(self.marbles, move)), None):
            for member in move:
                del self.marbles[member]
            self.selected = []
        else:
            self.selected = group if kinds["quintessence"] and kinds <= _STAR_GROUP else [cell]


def table(seed: int) -> Garden:
    return Garden(seed)
