"""Bookworm Adventures."""

from puzzlepilot.game import Game

GAME = Game(name="bookworm", title="Bookworm Adventures", package=__name__, read_order=20)
