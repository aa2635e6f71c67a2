"""The installed games, found through their entry points."""

import logging
from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from puzzlepilot._words import did_you_mean, quoted
from puzzlepilot.errors import InputError
from puzzlepilot.game import Game
from puzzlepilot.options import options_of

_log = logging.getLogger(__name__)


@cache
def games() -> tuple[Game, ...]:
    """Every game, in the order in which their readers try a picture."""
    found: dict[str, Game] = {}
    for entry in entry_points(group="puzzlepilot.games"):
        try:
            game = entry.load()
            found.setdefault(game.name, game)
        except Exception as error:  # Somebody else's broken package must not stop our games.
            _log.warning("the game %r is installed but does not load: %s", entry.name, error)
    return tuple(sorted(found.values(), key=lambda game: (game.read_order, game.name)))


def game_named(name: object) -> Game:
    """The game of this name, in any letter case."""
    by_name = {game.name: game for game in games()}
    key = str(name).strip().lower()
    if key not in by_name:
        raise InputError(f"there is no game {quoted(name)}{did_you_mean(key, by_name)}")
    return by_name[key]


def candidates(name: str | None) -> tuple[Game, ...]:
    """The one game that was asked for, or else all of them."""
    return games() if name is None else (game_named(name),)


def check_setting_names(given: Mapping[str, Any]) -> None:
    """Refuse a keyword that no game declares, so that a misspelt one is not ignored."""
    known = {name for game in games() for name in options_of(game.settings)}
    for name in given.keys() - known:
        raise InputError(f"there is no setting {name!r}{did_you_mean(name, sorted(known))}")
