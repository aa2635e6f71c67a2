"""Counting hearts, a quarter at a time. A heart is red while it lasts, and navy once it is lost.

Hearts fill from the screen's edge inward, so the count is where the red ends. That also holds
when an enemy's head hides some of them. Of up to three rows, the *current* one is being emptied,
and the others are drawn flat. Lengths are in the game's pixels, and colours in levels of 255.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from puzzlepilot.games.bookworm.read.hud import in_view
from puzzlepilot.games.bookworm.rules import screen
from puzzlepilot.games.bookworm.rules.screen import HEART_ROWS, HEARTS_IN_A_ROW, QUARTERS
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Floats, Picture

_CORNER_WIDTH, _CORNER_HEIGHT = 250, 96
"""Room for three rows of ten hearts, and for `_MAX_SHIFT`."""
_MAX_SHIFT = 5
"""Pixels by which the hearts may be off. They lie nine tiles from the grid that gives the scale."""
_MIN_IN_VIEW = 12
"""The square around a side's first heart that the picture must show, for a count to be given."""

_RED_MIN_LEVEL, _RED_MIN_EXCESS = 135, 60
"""Red, and its lead over the other channels. They keep out dark red scenery, and skin or sand."""
_RED_MAX_HUE_SHIFT = 50
"""Between green and blue. More is orange or purple."""
_HIGHLIGHT_MIN_EXCESS = 20
"""The lead of red in the gleam on a heart, which a small palette turns orange or pink."""
_NAVY_MIN_BLUE_OVER_RED = 25
"""It tells a lost heart from black and grey."""
_NAVY_MAX_BLUE, _NAVY_MAX_RED = 140, 70
"""They tell it from a day sky and other bright blues."""
_NAVY_MAX_HUE_SHIFT = 16
"""Between red and green. More is teal or purple."""

_QUARTER_PROBES = np.array(
    [(side * (4 if down < 0 else 3), down * 3 - 0.5) for side, down in QUARTERS]
)
"""From a heart's middle to each quarter's. The lower two are closer, as it narrows to its tip."""
_LOWER_HALF = [down > 0 for _, down in QUARTERS]
_OUTSIDE_PROBES = np.array([(-8, 8), (8, 8)])
"""Either side of the tip. If both have the heart's colour, it is scenery and not a heart."""
_FLAT_INSIDE_PROBES, _FLAT_OUTSIDE_PROBES = np.array([(-3, 0), (3, 0)]), np.array([(0, -6), (0, 6)])
"""The two lobes of a flat heart, and the places just above and below it."""
_HALF = 0.5
"""Of a probe's four pixels. It takes three to make a colour, and a tie is neither."""
_FLAT_MIN_SHARE = 0.45
"""Two pixels of the four are enough in a flat heart, which is only a few pixels high."""
_HIDDEN_VOTE = -0.4
"""For a quarter of neither colour, against 1 for red: a red one outweighs two hidden before it."""

_TEMPLATE_SIZE = 24
"""A heart of 20 pixels, with a margin of background."""
_LOBE_X, _LOBE_Y, _LOBE_RADIUS = 5, -3, 5.2
_TIP_Y, _HALF_WIDTH = 9.6, 10
"""The template's outline, from its middle: two discs, and below them a wedge."""
_MIN_TEMPLATE_FIT = 0.65
"""The red share inside the template, less that around it. Half a heart gives about 0.5."""


class _HeartRows:
    """The hearts in one top corner of the screen. The enemy's are mirrored to lie as Lex's do."""

    def __init__(self, picture: Picture, placement: screen.Placement, enemy: bool) -> None:
        size = _CORNER_WIDTH, _CORNER_HEIGHT
        box = Box(0, 0, *size).moved((screen.SIZE[0] - _CORNER_WIDTH) * enemy, 0)
        pixels = picture.resample(placement.box(box), *size)[:, :: -1 if enemy else 1]
        red, green, blue = pixels.transpose(2, 0, 1).astype(np.int16)
        bright, excess = red > _RED_MIN_LEVEL, red - np.maximum(green, blue)
        self._red = bright & (excess > _RED_MIN_EXCESS) & (abs(green - blue) < _RED_MAX_HUE_SHIFT)
        self._highlight = bright & (excess > _HIGHLIGHT_MIN_EXCESS)
        self._navy = (
            (blue - red > _NAVY_MIN_BLUE_OVER_RED)
            & (blue < _NAVY_MAX_BLUE)
            & (red < _NAVY_MAX_RED)
            & (abs(red - green) < _NAVY_MAX_HUE_SHIFT)
        )

    def measure_shift(self) -> NDArray[np.intp] | None:
        """How far, in x and y, the first red heart is from its place. None unless it is whole."""
        template = _heart_template()
        reach = _TEMPLATE_SIZE // 2 + _MAX_SHIFT
        for row in range(HEART_ROWS):
            x, y = _centres(row, row)[0]
            patch = self._red[y - reach : y + reach, x - reach : x + reach].astype(np.float32)
            fit = np.einsum("yxij,ij->yx", sliding_window_view(patch, template.shape), template)
            if fit.max() > _MIN_TEMPLATE_FIT:
                down, across = divmod(int(fit.argmax()), fit.shape[1])
                return np.array([across - _MAX_SHIFT, down - _MAX_SHIFT])
        return None

    def count(self, shift: NDArray[np.intp]) -> float | None:
        """The hearts that are left; None if no red one is seen."""
        for current in range(HEART_ROWS):
            centres = _centres(current, current) + shift
            shaped = _probe(self._red, centres, _OUTSIDE_PROBES).min(axis=1) < _HALF
            red = (_probe(self._red, centres, _QUARTER_PROBES) > _HALF) & shaped[:, None]
            lost = _probe(self._navy, centres, _QUARTER_PROBES) > _HALF
            # The looser colour of the gleam counts only above a lower half that is clearly a heart.
            is_heart = (red | lost)[:, _LOWER_HALF].all(axis=1, keepdims=True)
            red |= is_heart & (_probe(self._highlight, centres, _QUARTER_PROBES) > _HALF)
            quarters = _leading_red(red.ravel(), lost.ravel())
            if quarters and not lost[0, 0]:
                return quarters / 4 + self._count_flat(current, shift)
        return None

    def all_lost(self, shift: NDArray[np.intp], in_a_fight: bool) -> bool:
        """Whether the heart that goes last is navy.

        A night sky has that colour too, so outside a fight it must also have a heart's shape.
        """
        centres = np.array([_centres(row, row)[0] for row in range(HEART_ROWS)]) + shift
        lost = _probe(self._navy, centres, _QUARTER_PROBES).min(axis=1) > _HALF
        shaped = _probe(self._navy, centres, _OUTSIDE_PROBES).max(axis=1) < _HALF
        return bool((lost & (shaped | in_a_fight)).any())

    def _count_flat(self, current: int, shift: NDArray[np.intp]) -> int:
        """The hearts in the rows below the current one. All but the lowest of those are full."""
        total = 0
        for row in reversed(range(current + 1, HEART_ROWS)):
            centres = _centres(row, current) + shift
            inside = _probe(self._red, centres, _FLAT_INSIDE_PROBES).max(axis=1)
            outside = _probe(self._red, centres, _FLAT_OUTSIDE_PROBES).min(axis=1)
            red = (inside > _FLAT_MIN_SHARE) & (outside < _HALF)
            total += HEARTS_IN_A_ROW if total else _leading_red(red, np.zeros_like(red))
        return total


def read_hearts(picture: Picture, placement: screen.Placement) -> list[float | None]:
    """Lex's hearts and the enemy's; None where they are not in view."""
    sides = [_HeartRows(picture, placement, enemy) for enemy in (False, True)]
    measured = [shift for side in sides if (shift := side.measure_shift()) is not None]
    # An error of scale moves both corners alike, as one of them is mirrored.
    shifts = [measured[n] if measured else np.zeros(2, np.intp) for n in (0, -1)]
    counts = [side.count(shift) for side, shift in zip(sides, shifts, strict=True)]
    in_a_fight = any(counts)
    for n, enemy in enumerate((False, True)):
        first = Box.around(screen.heart_centre(enemy, 0, 0, 0), _MIN_IN_VIEW, _MIN_IN_VIEW)
        if not in_view(picture, placement.box(first)):
            counts[n] = None
        elif counts[n] is None and sides[n].all_lost(shifts[n], in_a_fight):
            counts[n] = 0.0
    return counts


def _centres(row: int, current: int) -> NDArray[np.intp]:
    """The x and y of each heart in one of Lex's rows."""
    places = range(HEARTS_IN_A_ROW)
    return np.array([screen.heart_centre(False, n, row, current) for n in places], np.intp)


def _probe(mask: NDArray[np.bool_], centres: NDArray[np.intp], offsets: NDArray[Any]) -> Floats:
    """Hearts by offsets: the share of the four pixels around each such point that are set."""
    x, y = np.floor(centres[:, None] + offsets).astype(np.intp).transpose(2, 0, 1)
    share: Floats = np.mean([mask[y - dy, x - dx] for dy in (0, 1) for dx in (0, 1)], axis=0)
    return share


def _leading_red(red: NDArray[np.bool_], lost: NDArray[np.bool_]) -> int:
    """The length of the red start of a row. What is neither red nor lost may only be hidden."""
    votes = np.where(red, 1, np.where(lost, -1, _HIDDEN_VOTE))
    return int(np.argmax(np.cumsum([0, *votes])))


@cache
def _heart_template() -> Floats:
    """Weights that sum to 1 over a heart, and to -1 around it."""
    y, x = np.mgrid[:_TEMPLATE_SIZE, :_TEMPLATE_SIZE] - (_TEMPLATE_SIZE - 1) / 2
    lobes = np.hypot(abs(x) - _LOBE_X, y - _LOBE_Y) < _LOBE_RADIUS
    inside = lobes | ((y > _LOBE_Y) & (abs(x) + y < _TIP_Y) & (abs(x) < _HALF_WIDTH))
    weights: Floats = np.where(inside, 1 / inside.sum(), -1 / (~inside).sum()).astype(np.float32)
    return weights
