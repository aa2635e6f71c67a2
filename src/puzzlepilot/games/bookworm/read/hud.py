"""What surrounds the grid: the Attack button, the potions and the Arena's clock."""

from __future__ import annotations

import numpy as np

from puzzlepilot.games.bookworm.read.hearts import shows
from puzzlepilot.games.bookworm.rules.screen import BOTTLES, CLOCK, CONTROLS, Placement
from puzzlepilot.geometry import Box, Point
from puzzlepilot.vision.picture import Floats, Picture

_FIXTURES = (Box(60, 560, 240, 596), Box(566, 560, 746, 596))
"""Around Scramble and Menu. A dialog dims them, and a stun does not."""


class Hud:
    def __init__(self, picture: Picture, placement: Placement) -> None:
        self._picture, self._placement = picture, placement

    def attack_lit(self) -> bool | None:
        """Judged at the button's two ends, clear of its caption. A gleam may whiten one of them."""
        x, y = CONTROLS["attack"].centre
        if self._patch(Box.around((x, y), 96, 20), 48, 10)[..., 1].std() < 4:
            return None
        ends = [self._colour((x + side * 78, y), 10, 6) for side in (-1, 1)]
        greenness = [(green, green - max(red, blue)) for red, green, blue in ends]
        if any(level > 170 and excess > 80 for level, excess in greenness):
            return True
        dull = all(100 < level < 190 and 14 < excess < 65 for level, excess in greenness)
        return False if dull else None

    def potions(self) -> tuple[str, ...] | None:
        """None unless the three stands are in view."""
        held = []
        for name, box in BOTTLES.items():
            x = box.centre[0]
            stand, beside = self._colour((x, 366), 12, 4), self._colour((x - 24, 364), 8, 4)
            if not (55 < stand[1] < 170 and stand[1] > beside[1] + 25 and np.ptp(stand) < 60):
                return None
            red, green, _ = self._colour((x, 340), 18, 18)
            if (red if name == "health" else green) > 115:
                held.append(name)
        return tuple(held)

    def has_clock(self) -> bool:
        red, green, blue = self._patch(CLOCK, 12, 12).transpose(2, 0, 1)
        return bool(((red > 175) & (green > 140) & (blue < green - 60)).mean() > 0.15)

    def fixtures(self) -> Floats:
        return np.stack([self._patch(box, 45, 9) for box in _FIXTURES])

    def _colour(self, centre: Point, width: int, height: int) -> list[float]:
        colour: list[float] = self._patch(Box.around(centre, width, height), 1, 1)[0, 0].tolist()
        return colour

    def _patch(self, box: Box, width: int, height: int) -> Floats:
        """Black where the picture does not show all of it."""
        box = self._placement.box(box)
        if not shows(self._picture, box):
            return np.zeros((height, width, 3), np.float32)
        return self._picture.resample(box, width, height).astype(np.float32)


def same_fixtures(before: Floats, now: Floats) -> bool:
    """Whether the battle screen is still there, unmoved and undimmed."""
    patterned = before.std(axis=(1, 2)).max(axis=1) > 20
    return bool((patterned & (np.abs(now - before).mean(axis=(1, 2, 3)) < 4)).any())
