"""A desktop that is one window, showing a game's playable copy. Its clock runs only in `sleep`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

from PIL.Image import Image

from puzzlepilot.actions import Button, SimulatedGame
from puzzlepilot.desktop.base import Desktop, Probe, Shot, Window
from puzzlepilot.errors import SetupError
from puzzlepilot.geometry import Box, Point

_LEAST_DRAG = 8
"""Pixels that the pointer must travel, while pressed, for a swipe."""


def deliver(table: SimulatedGame, button: Button, pressed: Point, released: Point) -> None:
    """Give a simulated game the click or the swipe that a press and a release amount to."""
    if math.dist(pressed, released) < _LEAST_DRAG:
        table.click(pressed, button)
    else:
        table.swipe(pressed, released)


def let_time_pass(table: SimulatedGame, seconds: float) -> None:
    """Advance a simulated game's animation, if it has any."""
    if advance := getattr(table, "advance", None):
        advance(seconds)


class SimulatedDesktop(Desktop):
    """Shows `table`, a simulated game, with its top left at `corner`, and passes it the input."""

    name = "simulated"
    window = Window(1, "simulated game")

    def __init__(self, table: SimulatedGame) -> None:
        super().__init__()
        self.table = table
        self.corner: Point = (0, 0)
        self._clock = 0.0
        self._pointer: Point = (-1, -1)
        self._down: dict[Button, Point] = {}
        self._encoded: tuple[Image, bytes] | None = None

    def windows(self) -> list[Window]:
        return [self.window]

    def monitors(self) -> list[Window]:
        return []

    def focused(self) -> int | None:
        return self.window.id

    def area(self, window: Window) -> Box:
        return Box(0, 0, *self.table.frame().size).moved(*self.corner)

    def capture(self, window: Window) -> Shot:
        image = self.table.frame()
        if self._encoded is None or self._encoded[0] is not image:
            self._encoded = image, image.convert("RGB").tobytes()
        return Shot(self.area(window), image.size, self._encoded[1], "RGB")

    def activate(self, window: Window) -> None:
        """The one window always has the focus."""

    def reaches(self, window: Window, point: Point) -> bool:
        return self.area(window).contains(point)

    def pointer(self) -> Point | None:
        return self._pointer

    def move(self, point: Point) -> None:
        self._pointer = point

    def button(self, button: Button, down: bool) -> None:
        here = self._pointer[0] - self.corner[0], self._pointer[1] - self.corner[1]
        if down:
            self._down[button] = here
        elif button in self._down:
            deliver(self.table, button, self._down.pop(button), here)

    def keys(self, keys: Sequence[str], hold: float) -> None:
        self.table.press("+".join(keys))
        self.sleep(hold)

    def held(self) -> bool:
        return bool(self._down)

    def listen(self, keys: Sequence[str]) -> AbstractContextManager[Callable[[], bool]]:
        return nullcontext(lambda: False)

    def probe(self) -> AbstractContextManager[Probe]:
        raise SetupError("the simulated screen has room for one window only")

    def now(self) -> float:
        return self._clock

    def sleep(self, seconds: float) -> None:
        self._clock += seconds
        let_time_pass(self.table, seconds)
