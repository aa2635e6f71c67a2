"""Counting hearts, a quarter at a time.

Hearts fill from the screen's edge inward, so the count is where the red ends. That also holds
when an enemy's head hides some of them.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from puzzlepilot.games.bookworm.rules import screen
from puzzlepilot.games.bookworm.rules.screen import HEART_ROWS, HEARTS_IN_A_ROW, QUARTERS
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Floats, Picture

_WIDTH, _HEIGHT = 250, 96
_PLAY = 5
"""Pixels by which the hearts may be off. They lie nine tiles from the grid that gives the scale."""
_QUARTER_SPOTS = np.array(
    [(side * (4 if down < 0 else 3), down * 3 - 0.5) for side, down in QUARTERS]
)
_LOWER_HALF = [down > 0 for _, down in QUARTERS]
_SPOTS_OUTSIDE = np.array([(-8, 8), (8, 8)])


class _Corner:
    """One top corner of the screen, in the game's pixels. The enemy's is mirrored."""

    def __init__(self, picture: Picture, placement: screen.Placement, enemy: bool) -> None:
        box = Box(0, 0, _WIDTH, _HEIGHT).moved((screen.SIZE[0] - _WIDTH) * enemy, 0)
        pixels = picture.resample(placement.box(box), _WIDTH, _HEIGHT)[:, :: -1 if enemy else 1]
        red, green, blue = pixels.transpose(2, 0, 1).astype(np.int16)
        self._red = (red > 135) & (red - np.maximum(green, blue) > 60) & (abs(green - blue) < 50)
        self._warm = (red > 135) & (red - np.maximum(green, blue) > 20)
        self._navy = (blue - red > 25) & (blue < 140) & (red < 70) & (abs(red - green) < 16)
        self.shift = self._whole_heart()

    def count(self, shift: NDArray[np.intp]) -> float | None:
        for current in range(HEART_ROWS):
            centres = self._centres(current, current) + shift
            shaped = _share(self._red, centres, _SPOTS_OUTSIDE).min(axis=1) < 0.5
            red = (_share(self._red, centres, _QUARTER_SPOTS) > 0.5) & shaped[:, None]
            lost = _share(self._navy, centres, _QUARTER_SPOTS) > 0.5
            # With few colours in the picture, the gleam on a heart's upper half is orange or pink.
            in_view = (red | lost)[:, _LOWER_HALF].all(axis=1, keepdims=True)
            red |= in_view & (_share(self._warm, centres, _QUARTER_SPOTS) > 0.5)
            quarters = _run(red.ravel(), lost.ravel())
            if quarters and not lost[0, 0]:
                return quarters / 4 + self._flat_hearts(current, shift)
        return None

    def is_spent(self, shift: NDArray[np.intp], in_a_fight: bool) -> bool:
        """Whether a lost heart is where the last one would be. A night sky looks much like one."""
        centres = np.array([self._centres(row, row)[0] for row in range(HEART_ROWS)]) + shift
        lost = _share(self._navy, centres, _QUARTER_SPOTS).min(axis=1) > 0.5
        shaped = _share(self._navy, centres, _SPOTS_OUTSIDE).max(axis=1) < 0.5
        return bool((lost & (shaped | in_a_fight)).any())

    def _flat_hearts(self, current: int, shift: NDArray[np.intp]) -> int:
        total = 0
        for row in reversed(range(current + 1, HEART_ROWS)):
            centres = self._centres(row, current) + shift
            inside = _share(self._red, centres, np.array([(-3, 0), (3, 0)])).max(axis=1)
            outside = _share(self._red, centres, np.array([(0, -6), (0, 6)])).min(axis=1)
            red = (inside > 0.45) & (outside < 0.5)
            total += HEARTS_IN_A_ROW if total else _run(red, np.zeros_like(red))
        return total

    def _whole_heart(self) -> NDArray[np.intp] | None:
        """How far the first red heart is from its place, if it is whole."""
        shape = _heart_shape()
        reach = len(shape) // 2 + _PLAY
        for row in range(HEART_ROWS):
            x, y = self._centres(row, row)[0]
            patch = self._red[y - reach : y + reach, x - reach : x + reach].astype(np.float32)
            fit = np.einsum("yxij,ij->yx", sliding_window_view(patch, shape.shape), shape)
            if fit.max() > 0.65:
                down, across = divmod(int(fit.argmax()), fit.shape[1])
                return np.array([across - _PLAY, down - _PLAY])
        return None

    @staticmethod
    def _centres(row: int, current: int) -> NDArray[np.intp]:
        places = range(HEARTS_IN_A_ROW)
        return np.array([screen.heart_centre(False, n, row, current) for n in places], np.intp)


def read_hearts(picture: Picture, placement: screen.Placement) -> list[float | None]:
    """Lex's hearts and the enemy's; None where they are not in view."""
    corners = [_Corner(picture, placement, enemy) for enemy in (False, True)]
    measured = [corner.shift for corner in corners if corner.shift is not None]
    # An error of scale moves both corners alike, as one of them is mirrored.
    shifts = [measured[side] if measured else np.zeros(2, np.intp) for side in (0, -1)]
    counts = [corner.count(shift) for corner, shift in zip(corners, shifts, strict=True)]
    in_a_fight = any(counts)
    for side, enemy in enumerate((False, True)):
        first = Box.around(screen.heart_centre(enemy, 0, 0, 0), 12, 12)
        if not shows(picture, placement.box(first)):
            counts[side] = None
        elif counts[side] is None and corners[side].is_spent(shifts[side], in_a_fight):
            counts[side] = 0.0
    return counts


def shows(picture: Picture, box: Box) -> bool:
    whole = Box(0, 0, picture.width, picture.height)
    return whole.contains(box[:2]) and whole.contains(box[2:])


def _share(mask: NDArray[np.bool_], centres: NDArray[np.intp], spots: NDArray[Any]) -> Floats:
    """Hearts by spots: the share of the four pixels around each spot that are set."""
    x, y = np.floor(centres[:, None] + spots).astype(np.intp).transpose(2, 0, 1)
    share: Floats = np.mean([mask[y - dy, x - dx] for dy in (0, 1) for dx in (0, 1)], axis=0)
    return share


def _run(red: NDArray[np.bool_], lost: NDArray[np.bool_]) -> int:
    """The length of the red start of a row. What is neither red nor lost may only be hidden."""
    votes = np.where(red, 1, np.where(lost, -1, -0.4))
    return int(np.argmax(np.cumsum([0, *votes])))


@cache
def _heart_shape() -> Floats:
    """Sums to 1 over a heart, and to -1 around it."""
    y, x = np.mgrid[-11.5:12, -11.5:12]
    inside = (np.hypot(abs(x) - 5, y + 3) < 5.2) | ((y > -3) & (abs(x) + y < 9.6) & (abs(x) < 10))
    shape: Floats = np.where(inside, 1 / inside.sum(), -1 / (~inside).sum()).astype(np.float32)
    return shape
