"""From a picture to a board.

`outline` proposes places, `lattice` finds the cells there to a fraction of a pixel, `marbles` says
what each looks like, and `settle` holds that against the rules. `frame` spares most of this work
when a picture follows another. Every picture of every game comes here first, so the later stages
are imported only once a board is found.
"""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from puzzlepilot.errors import NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.sigmar.read import locate, panel
from puzzlepilot.games.sigmar.rules import CELLS, SigmarBoard, board_of
from puzzlepilot.geometry import Axes
from puzzlepilot.vision.picture import Picture

if TYPE_CHECKING:
    from puzzlepilot.games.sigmar.read.detection import Frame
    from puzzlepilot.vision.memory import Examples

_log = logging.getLogger(__name__)


def read(picture: Picture, previous: Reading[SigmarBoard] | None = None) -> Reading[SigmarBoard]:
    frame = previous.details.updated(picture) if previous else None
    axes = frame.axes if frame else _locate(picture, previous.axes if previous else None)
    from puzzlepilot.games.sigmar.read.detection import Frame
    from puzzlepilot.games.sigmar.read.repair import SURE

    readings = [reading_of(picture, frame or Frame.of(picture, axes))]
    # Measured from a rough place, the outer cells can be two pixels off, which blurs their kinds.
    faint = any(readings[0].confidence[cell] < SURE for cell in readings[0].unsure)
    if faint and (closer := locate.find(picture, axes)):
        readings.append(reading_of(picture, Frame.of(picture, closer)))
    return max(readings, key=lambda reading: sum(reading.confidence.values()))


def reading_of(picture: Picture, frame: Frame) -> Reading[SigmarBoard]:
    from puzzlepilot.games.sigmar.read.repair import settle

    if frame.looks.covered.mean() > 0.5:
        raise NoBoardError("no board found: most of its cells are covered")
    verdict = settle(frame.looks)
    button = panel.new_game_button(frame.axes)
    shown = button.centre[0] >= 0 and button.centre[1] < picture.height
    return Reading(
        board_of(verdict.marbles),
        panel.layout_of(frame.axes),
        confidence=verdict.confidence,
        unsure=verdict.unsure,
        notes=verdict.notes,
        controls={"new game": button} if shown else {},
        axes=frame.axes,
        features=dict(zip(CELLS, frame.looks.signs, strict=True)),
        details=frame,
    )


def examples(picture: Picture, board: SigmarBoard) -> dict[str, Examples]:
    from puzzlepilot.games.sigmar.read.classify import cut
    from puzzlepilot.vision.memory import Examples

    return {"marbles": Examples(cut(picture, _locate(picture)), list(board.labels().values()))}


def _locate(picture: Picture, hint: Axes | None = None) -> Axes:
    axes = locate.find(picture, hint)
    if axes is None:
        raise NoBoardError("no board found")
    steps = axes.across[0], axes.down[1]
    _log.info("middle cell at (%.1f, %.1f), pitch %.2f, row step %.2f", *axes.origin, *steps)
    return axes
