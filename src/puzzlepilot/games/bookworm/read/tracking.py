"""What has changed on a battle screen since it was last read: which tiles, and the screen itself.

The Scramble and Menu buttons stand for the screen. A stun covers the grid and leaves them as they
are, while a dialog dims them, and a moved window takes them along.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from puzzlepilot.games.bookworm.read.classify import Predictions, predict_cells
from puzzlepilot.games.bookworm.read.hud import Hud
from puzzlepilot.games.bookworm.rules.board import CELLS
from puzzlepilot.games.bookworm.rules.screen import Placement
from puzzlepilot.vision.picture import Picture
from puzzlepilot.vision.tracking import FrameTracker


class Update(NamedTuple):
    """A later frame, compared with a `TrackedScreen`."""

    predictions: Predictions
    """For the sixteen places where the tiles were."""
    tracker: FrameTracker | None
    """The pixels behind `predictions`; None if they all come from the later frame."""
    same_screen: bool
    """Whether the battle screen is still there, unmoved and undimmed."""


class TrackedScreen(NamedTuple):
    """The network's predictions for a grid, and the pixels of its tiles and buttons."""

    predictions: Predictions
    tiles: FrameTracker
    buttons: FrameTracker | None
    """None if no button is in view."""

    @classmethod
    def of(
        cls,
        picture: Picture,
        placement: Placement,
        predictions: Predictions,
        tiles: FrameTracker | None = None,
    ) -> TrackedScreen:
        """Track a screen that has just been read. `tiles` goes on from an earlier frame."""
        buttons = Hud(picture, placement).static_buttons()
        return cls(
            predictions,
            tiles or FrameTracker.of(picture, placement.layout.values()),
            FrameTracker.of(picture, buttons) if buttons else None,
        )

    def update(self, picture: Picture, placement: Placement) -> Update:
        """Run the network on those tiles of a later frame that have changed."""
        changes = self.tiles.compare(picture)
        if changes is None:
            return Update(predict_cells(picture, placement), None, False)
        changed = np.flatnonzero(changes.cells)
        fresh = predict_cells(picture, placement, [CELLS[index] for index in changed])
        predictions = Predictions._make(map(np.copy, self.predictions))
        for rows, fresh_rows in zip(predictions, fresh, strict=True):
            rows[changed] = fresh_rows
        buttons = self.buttons.compare(picture) if self.buttons else None
        # One unchanged button is enough, since the pointer may be on the other.
        return Update(predictions, changes.tracker, bool(buttons and not buttons.cells.all()))
