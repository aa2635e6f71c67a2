"""Watching a window while the user plays. Nothing here raises it, moves the mouse or clicks."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import Any

from puzzlepilot._reading import read_picture
from puzzlepilot._words import quoted
from puzzlepilot.desktop import Desktop, Shot, Window, WindowGoneError, open_desktop
from puzzlepilot.errors import InputError, NoBoardError
from puzzlepilot.game import Game, Reading
from puzzlepilot.inputs.item import Item, item_from_reading
from puzzlepilot.pilot.watcher import readings_agree
from puzzlepilot.vision.picture import Picture

_PAUSE, _SECOND_LOOK, _NO_BOARD_PAUSE = 0.06, 0.02, 0.2
"""Seconds between looks: as a rule, before confirming a change, and while no board is in view."""

Update = Item | str
"""A board that differs from the last one, or a sentence on why there is none."""


def windows_of(desktop: Desktop) -> list[Window]:
    """The windows and monitors that can be followed."""
    return [*(window for window in desktop.windows() if window.title), *desktop.monitors()]


def follow(window_id: str, games: Sequence[Game]) -> Generator[Update | None, None, None]:
    """One value for each look, None if nothing is new. Use it from one thread."""
    with open_desktop() as desktop:
        window = next((w for w in windows_of(desktop) if str(w.id) == window_id), None)
        if window is None:
            raise InputError("that window is closed or minimised; choose another")
        follower = Follower(desktop, window, games)
        while True:
            yield follower.look()
            desktop.sleep(follower.pause)


class Follower:
    """Reports a board once two looks in a row agree on it, so never one that is half drawn."""

    def __init__(self, desktop: Desktop, window: Window, games: Sequence[Game]) -> None:
        self._desktop, self._window, self._games = desktop, window, games
        self._shot: Shot | None = None
        self._reading: Reading[Any] | None = None
        self._seen: Update | None = None
        self._reported: Update | None = None
        self.pause = _PAUSE

    def look(self) -> Update | None:
        """Capture the window once. None unless a change has just been confirmed."""
        before, self._seen = self._seen, self._see()
        if _same(self._seen, self._reported):
            self.pause = _NO_BOARD_PAUSE if isinstance(self._seen, str) else _PAUSE
            return None
        self.pause = _SECOND_LOOK
        if not _same(self._seen, before):
            return None
        self._reported = self._seen
        return self._reported

    def _see(self) -> Update:
        before, self._shot = self._shot, None
        try:
            self._shot = self._desktop.capture(self._window)
            if self._seen is not None and self._shot == before:
                return self._seen
            picture = Picture(self._shot.image())
            # The user chose this window, so any game is expected in it.
            game, reading = read_picture(picture, self._games, self._reading, self._games)
        except WindowGoneError as error:
            return str(error)
        except NoBoardError:
            return f"no board is in view in {quoted(self._window.title, 60)}"
        self._reading = reading
        return item_from_reading(game, picture, reading, self._window.title)


def _same(one: Update | None, other: Update | None) -> bool:
    if isinstance(one, Item) and isinstance(other, Item):
        return one is other or readings_agree(one.reading, other.reading)
    return one == other
