"""A solution as numbered lines between the marbles that go together."""

from __future__ import annotations

from puzzlepilot.drawing.canvas import BLACK, GREEN, ORANGE, PURPLE, SKY, WHITE, YELLOW, Canvas
from puzzlepilot.games.sigmar.draw.artwork import render
from puzzlepilot.games.sigmar.solve import SigmarSolution
from puzzlepilot.geometry import Box, Layout, Point, cell_size

__all__ = ["overlay", "render"]

_COLOURS = (YELLOW, SKY, ORANGE, GREEN, PURPLE, WHITE)
"""Moves take these in turn, so that the next number is quick to find."""


def overlay(canvas: Canvas, layout: Layout, solution: SigmarSolution) -> None:
    """Both marbles of a move carry its number: among 27 crossing lines, a line alone is lost."""
    size = cell_size(layout)
    moves = [
        (number, _COLOURS[(number - 1) % len(_COLOURS)], [_shoulder(layout[c]) for c in cells])
        for number, cells in enumerate(solution.moves, 1)
    ]
    for _, colour, (first, *others) in reversed(moves):
        for other in others:
            canvas.line([first, other], (*BLACK[:3], 110), size / 15)
            canvas.line([first, other], (*colour[:3], 215), size / 30)
    for number, colour, points in moves:
        for point in points:
            canvas.badge(point, str(number), 0.23 * size, colour)


def _shoulder(box: Box) -> Point:
    """Up and to the left of the middle, which leaves most of the marble's sign in view."""
    x, y = box.centre
    return x - 0.24 * box.width, y - 0.24 * box.height
