"""What is known of a skin beforehand: from `train`, and from what play has shown."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from puzzlepilot.games.minesweeper.read import cells
from puzzlepilot.games.minesweeper.rules import LABELS
from puzzlepilot.vision.memory import Memory
from puzzlepilot.vision.picture import Floats, Pixels

MEMORY = "cells"
_TRAINED = Memory("minesweeper", MEMORY, cells.looks_of, cells.SAME)
_MOST = 400


@dataclass(frozen=True, eq=False)
class Lessons:
    """Looks that play has shown, oldest first, each with the symbols that it can stand for."""

    looks: tuple[Floats, ...] = ()
    symbols: tuple[str, ...] = ()

    def including(self, look: Floats, symbols: str) -> Lessons:
        """Lessons on one look narrow each other down. If they cannot agree, the newer holds."""
        index = self._recall(look[None])[0]
        if index < 0:
            return Lessons((*self.looks[-_MOST:], look), (*self.symbols[-_MOST:], symbols))
        both = "".join(symbol for symbol in self.symbols[index] if symbol in symbols) or symbols
        return Lessons(self.looks, (*self.symbols[:index], both, *self.symbols[index + 1 :]))

    def allowed(self, tiles: Pixels, looks: Floats) -> list[str]:
        """For each cell the symbols that it can show, or no text where nothing is known."""
        played = (*self.symbols, "")
        return [
            played[index] or (trained if trained in LABELS else "")
            for index, trained in zip(self._recall(looks), _TRAINED.recall(tiles), strict=True)
        ]

    def _recall(self, looks: Floats) -> list[int]:
        if not self.looks:
            return [-1] * len(looks)
        distances = cells.distances(looks, np.stack(self.looks))
        indices = np.where(distances.min(axis=1) <= cells.SAME, distances.argmin(axis=1), -1)
        return list(indices.tolist())
