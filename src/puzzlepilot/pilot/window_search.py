"""Finding the window that shows a game."""

from __future__ import annotations

import logging
from collections.abc import Sequence

from puzzlepilot._reading import read_picture
from puzzlepilot._words import quoted
from puzzlepilot.desktop import Desktop, Window, WindowGoneError
from puzzlepilot.desktop.titles import listing, windows_titled
from puzzlepilot.errors import NoBoardError
from puzzlepilot.game import Game
from puzzlepilot.vision.picture import Picture

_log = logging.getLogger(__name__)


def find_game(desktop: Desktop, title: str | None, games: Sequence[Game]) -> tuple[Window, Game]:
    """The first window that shows a game: the focused one, then the rest, then the monitors."""
    if title is None:
        focused = desktop.focused()
        windows = sorted(desktop.windows(), key=lambda window: window.id != focused)
        windows += desktop.monitors()
    else:
        windows = windows_titled(desktop, title)
    for window in windows:
        try:
            game, _ = read_picture(Picture(desktop.capture(window).image()), games, None)
        except (NoBoardError, WindowGoneError) as error:
            _log.info("%s: %s", quoted(window.title), error)
        else:
            _log.info("%s shows %s", quoted(window.title), game.title)
            return window, game
    wanted = games[0].title if len(games) == 1 else "game"
    raise NoBoardError(f"no {wanted} is in view; tried {listing(desktop, windows)}")
