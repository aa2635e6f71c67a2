"""From a picture to a board, in four stages.

`outline` proposes rough places for the board, `locate` finds the cells there to a fraction of a
pixel, `classify` says what each cell shows, and `repair` checks that against the rules. A
`Detection` keeps the result, so that in the next frame only the cells that changed are classified.

Every picture of every game comes to this reader first, so the stages after `locate` are imported
only once a board is found.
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
    from puzzlepilot.games.sigmar.read.detection import Detection
    from puzzlepilot.vision.memory import Examples

_log = logging.getLogger(__name__)

_MAX_COVERED_SHARE = 0.5
"""With more of its cells covered than this, what shows is too little to be called a board."""


def read(picture: Picture, previous: Reading[SigmarBoard] | None = None) -> Reading[SigmarBoard]:
    """The board in the picture. `previous`, the reading of an earlier frame, only saves time."""
    detection = previous.details.updated(picture) if previous else None
    axes = detection.axes if detection else _locate(picture, previous.axes if previous else None)
    from puzzlepilot.games.sigmar.read.detection import Detection
    from puzzlepilot.games.sigmar.read.repair import MIN_CONFIDENCE

    readings = [reading_of(picture, detection or Detection.of(picture, axes))]
    # Located from a rough place, the outer cells can be two pixels off, which lowers their
    # confidence. Locating again from the first result corrects that.
    doubtful = any(readings[0].confidence[cell] < MIN_CONFIDENCE for cell in readings[0].unsure)
    if doubtful and (refined := locate.find_axes(picture, axes)):
        readings.append(reading_of(picture, Detection.of(picture, refined)))
    return max(readings, key=lambda reading: sum(reading.confidence.values()))


def reading_of(picture: Picture, detection: Detection) -> Reading[SigmarBoard]:
    """The reading that the classified cells give, once checked against the rules."""
    from puzzlepilot.games.sigmar.read.repair import repair

    if detection.predictions.covered.mean() > _MAX_COVERED_SHARE:
        raise NoBoardError("no board found: most of its cells are covered")
    repaired = repair(detection.predictions)
    button = panel.new_game_button(detection.axes)
    button_in_view = button.centre[0] >= 0 and button.centre[1] < picture.height
    return Reading(
        board_of(repaired.marbles),
        panel.layout_of(detection.axes),
        confidence=repaired.confidence,
        unsure=repaired.unsure,
        notes=repaired.notes,
        controls={"new game": button} if button_in_view else {},
        axes=detection.axes,
        features=dict(zip(CELLS, detection.predictions.glyphs, strict=True)),
        details=detection,
    )


def examples(picture: Picture, board: SigmarBoard) -> dict[str, Examples]:
    """The picture's tiles, labelled from the true board, for teaching."""
    from puzzlepilot.games.sigmar.read.classify import cut_tiles
    from puzzlepilot.vision.memory import Examples

    tiles = cut_tiles(picture, _locate(picture))
    return {"marbles": Examples(tiles, list(board.labels().values()))}


def _locate(picture: Picture, hint: Axes | None = None) -> Axes:
    axes = locate.find_axes(picture, hint)
    if axes is None:
        raise NoBoardError("no board found")
    steps = axes.across[0], axes.down[1]
    _log.info("middle cell at (%.1f, %.1f), pitch %.2f, row step %.2f", *axes.origin, *steps)
    return axes
