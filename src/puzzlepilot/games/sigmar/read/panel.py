"""Where things are on the game's panel, measured on 1080p screenshots.

A board's place in a picture is an `Axes`: the middle cell, the step to its right-hand neighbour,
and the step to its neighbour below and to the right.
"""

from puzzlepilot.games.sigmar.rules import CELLS, axial
from puzzlepilot.geometry import Axes, Box, Cell, Point

PITCH, ROW_STEP, MARBLE = 66, 57, 52
"""Pixels between neighbours in a row, between rows, and across a marble, at the usual size."""

FRAME = 5.94, 6.0
"""Half the width of the board's hexagonal frame in pitches, and half its height in row steps."""

_NEW_GAME = Box.around((-341, 382), 140, 48)


def upright_axes(middle: Point, pitch: float = PITCH, row_step: float = ROW_STEP) -> Axes:
    return Axes(middle, (pitch, 0.0), (pitch / 2, row_step))


def layout_of(axes: Axes) -> dict[Cell, Box]:
    """A marble's box for each cell."""
    width, height = MARBLE * axes.across[0] / PITCH, MARBLE * axes.down[1] / ROW_STEP
    return {cell: Box.around(axes.at(*axial(cell)), width, height) for cell in CELLS}


def new_game_button(axes: Axes) -> Box:
    wide, high = axes.across[0] / PITCH, axes.down[1] / ROW_STEP
    left, top, right, bottom = _NEW_GAME
    return Box(left * wide, top * high, right * wide, bottom * high).moved(*axes.origin)
