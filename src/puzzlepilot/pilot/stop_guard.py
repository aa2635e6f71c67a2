"""The user's ways to stop a run. Every wait in the loop goes through here."""

from __future__ import annotations

import math
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from puzzlepilot.desktop import Desktop
from puzzlepilot.geometry import Point
from puzzlepilot.pilot.records import Halt

_NUDGE = 4
"""Desktop units by which the pointer may stray, as when the desk is bumped."""
_SLICE = 0.02
_TRAIL = 6
"""Our last few moves. A busy desktop may report one of them late, and that is not the user."""


class StopGuard:
    def __init__(self, desktop: Desktop, escape: Callable[[], bool]) -> None:
        self._desktop, self._escape = desktop, escape
        self._trail: deque[Point] = deque(maxlen=_TRAIL)

    @property
    def left_at(self) -> Point | None:
        """Where we put the pointer. Until we first move it, it is the user's to move."""
        return self._trail[-1] if self._trail else None

    def note(self, point: Point) -> None:
        self._trail.append(point)

    def check(self) -> None:
        if self._escape():
            raise Halt("Esc was pressed", "user")
        pointer = self._trail and self._desktop.pointer()
        if pointer and all(math.dist(pointer, point) > _NUDGE for point in self._trail):
            raise Halt("the mouse was moved", "user")

    def sleep(self, seconds: float) -> None:
        slices = max(1, math.ceil(seconds / _SLICE))
        for _ in range(slices):
            self._desktop.sleep(seconds / slices)
            self.check()


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Hold back Ctrl-C and its kin until the block ends, so that every press gets its release."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    arrived: list[int] = []
    numbers = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
    # A handler that was not set from Python reads as None, and could not be put back.
    before = {
        number: handler for number in numbers if (handler := signal.getsignal(number)) is not None
    }
    for number in before:
        signal.signal(number, lambda got, _: arrived.append(got))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for number in arrived:
            signal.raise_signal(number)
