"""The board in our own artwork, and a solution as numbered lines between matching marbles."""

from __future__ import annotations

from puzzlepilot.drawing.canvas import BLACK, GREEN, ORANGE, PURPLE, SKY, WHITE, YELLOW, Canvas
from puzzlepilot.games.sigmar.draw.artwork import render
from puzzlepilot.games.sigmar.solve import SigmarSolution
from puzzlepilot.geometry import Box, Layout, Point, cell_size

__all__ = ["overlay", "render"]

_COLOURS = (YELLOW, SKY, ORANGE, GREEN, PURPLE, WHITE)
"""Moves take these in turn, so that the next number is quick to find."""


def overlay(canvas: Canvas, layout: Layout, solution: SigmarSolution) -> None:
    """Join the marbles of each move, and number each one: 27 crossing lines are hard to follow."""
    size = cell_size(layout)
    moves = [
        (number, _COLOURS[(number - 1) % len(_COLOURS)], [_badge_centre(layout[c]) for c in cells])
        for number, cells in enumerate(solution.moves, 1)
    ]
    for _, colour, (first, *others) in reversed(moves):
        for other in others:
            canvas.line([first, other], (*BLACK[:3], 110), size / 15)
            canvas.line([first, other], (*colour[:3], 215), size / 30)
    for number, colour, points in moves:
        for point in points:
            canvas.badge(point, str(number), 0.23 * size, colour)


def _badge_centre(box: Box) -> Point:
    """Where a marble's number goes: up and left of its middle, so that its glyph stays in view."""
    x, y = box.centre
    return x - 0.24 * box.width, y - 0.24 * box.height
