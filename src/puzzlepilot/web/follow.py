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
from puzzlepilot.pilot.watcher import agree
from puzzlepilot.vision.picture import Picture

_PAUSE, _SECOND_LOOK, _NO_BOARD_PAUSE = 0.06, 0.02, 0.2
"""Seconds between looks: as a rule, before confirming a change, and while no board is in view."""

News = Item | str
"""A board that differs from the last one, or why there is none."""


def windows_of(desktop: Desktop) -> list[Window]:
    """What can be followed."""
    return [*(window for window in desktop.windows() if window.title), *desktop.monitors()]


def follow(window_id: str, games: Sequence[Game]) -> Generator[News | None, None, None]:
    """One value for each look, None if nothing is new. Use it from one thread."""
    with open_desktop() as desktop:
        window = next((w for w in windows_of(desktop) if str(w.id) == window_id), None)
        if window is None:
            raise InputError("that window is closed or minimised; choose another")
        watch = Watch(desktop, window, games)
        while True:
            yield watch.look()
            desktop.sleep(watch.pause)


class Watch:
    """Tells of a board once two looks in a row agree on it, so never of one that is half drawn."""

    def __init__(self, desktop: Desktop, window: Window, games: Sequence[Game]) -> None:
        self._desktop, self._window, self._games = desktop, window, games
        self._shot: Shot | None = None
        self._reading: Reading[Any] | None = None
        self._seen: News | None = None
        self._told: News | None = None
        self.pause = _PAUSE

    def look(self) -> News | None:
        before, self._seen = self._seen, self._see()
        if _alike(self._seen, self._told):
            self.pause = _NO_BOARD_PAUSE if isinstance(self._seen, str) else _PAUSE
            return None
        self.pause = _SECOND_LOOK
        if not _alike(self._seen, before):
            return None
        self._told = self._seen
        return self._told

    def _see(self) -> News:
        before, self._shot = self._shot, None
        try:
            self._shot = self._desktop.capture(self._window)
            if self._seen is not None and self._shot == before:
                return self._seen
            picture = Picture(self._shot.image())
            game, reading = read_picture(picture, self._games, self._reading)
        except WindowGoneError as error:
            return str(error)
        except NoBoardError:
            return f"no board is in view in {quoted(self._window.title, 60)}"
        self._reading = reading
        return item_from_reading(game, picture, reading, self._window.title)


def _alike(one: News | None, other: News | None) -> bool:
    if isinstance(one, Item) and isinstance(other, Item):
        return one is other or agree(one.reading, other.reading)
    return one == other
