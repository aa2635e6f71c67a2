"""Minesweeper."""

from puzzlepilot.game import Game

GAME = Game(name="minesweeper", title="Minesweeper", package=__name__, read_order=30)
