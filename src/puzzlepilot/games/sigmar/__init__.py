"""Sigmar's Garden."""

from puzzlepilot.game import Game

GAME = Game(name="sigmar", title="Sigmar's Garden", package=__name__, read_order=10)
