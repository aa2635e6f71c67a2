"""Sliding squares."""

from puzzlepilot.game import Game

GAME = Game(name="slide", title="Sliding squares", package=__name__, read_order=40)
