"""From a picture to a board.

`outline` proposes places, `lattice` finds the cells there to a fraction of a pixel, `marbles` says
what each looks like, and `settle` holds that against the rules.
"""

from __future__ import annotations

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.errors import NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.sigmar import lattice, marbles, panel
from puzzlepilot.games.sigmar.marbles import Looks
from puzzlepilot.games.sigmar.rules import CELLS, KINDS, SigmarBoard, board_of
from puzzlepilot.games.sigmar.settle import settle
from puzzlepilot.geometry import Axes, Cell
from puzzlepilot.vision.memory import Examples
from puzzlepilot.vision.picture import Floats, Picture, Pixels

_log = logging.getLogger(__name__)

_STILL = 6
"""A tile has changed if any of its values has moved by more than this."""
_MOST_CHANGED = 10
"""A board that has moved by a whole cell changes 11 tiles, even when it is empty."""


class Details(NamedTuple):
    """What was seen of each cell, kept for the next frame."""

    tiles: Pixels
    ground: Floats
    inputs: Floats
    looks: Looks

    @property
    def selected(self) -> tuple[Cell, ...]:
        """The marbles that have a ring around them."""
        ringed = (self.looks.ringed > 0.5) & (self.looks.kinds.argmax(1) > 0)
        return tuple(CELLS[index] for index in np.flatnonzero(ringed))


def read(
    picture: Picture, previous: Reading[SigmarBoard] | None = None, weights: Path = marbles.WEIGHTS
) -> Reading[SigmarBoard]:
    axes = previous.axes if previous else None
    details = _updated(previous.details, picture, axes, weights) if previous and axes else None
    if axes is None or details is None:
        axes = _locate(picture, axes)
        tiles = marbles.cut(picture, axes)
        details = _seen(tiles, marbles.ground_of(tiles), weights)
    if details.looks.covered.mean() > 0.5:
        raise NoBoardError("no board found: most of its cells are covered")
    verdict = settle(details.looks)
    button = panel.new_game_button(axes)
    shown = button.left >= 0 and button.bottom <= picture.height
    signs = (128 + 63 * details.inputs[..., -1]).astype(np.uint8)
    return Reading(
        board_of(verdict.marbles),
        panel.layout_of(axes),
        confidence=verdict.confidence,
        unsure=verdict.unsure,
        notes=verdict.notes,
        controls={"new game": button} if shown else {},
        axes=axes,
        features=dict(zip(CELLS, signs, strict=True)),
        details=details,
    )


def examples(picture: Picture, board: SigmarBoard) -> dict[str, Examples]:
    tiles = marbles.cut(picture, _locate(picture))
    return {"marbles": Examples(tiles, list(board.labels().values()))}


def _locate(picture: Picture, hint: Axes | None = None) -> Axes:
    axes = lattice.find(picture, hint)
    if axes is None:
        raise NoBoardError("no board found")
    _log.info(
        "middle cell at (%.1f, %.1f), pitch %.2f, row step %.2f",
        *axes.origin,
        axes.across[0],
        axes.down[1],
    )
    return axes


def _seen(tiles: Pixels, ground: Floats, weights: Path) -> Details:
    inputs = marbles.features(tiles, ground)
    looks = marbles.classify(inputs, weights)
    for index, kind in enumerate(marbles.TAUGHT.recall(tiles)):
        if kind in KINDS:
            looks.kinds[index] = [kind == other for other in KINDS]
            looks.lit[index], looks.covered[index] = 0.5, 0
    return Details(tiles, ground, inputs, looks)


def _updated(before: Details, picture: Picture, axes: Axes, weights: Path) -> Details | None:
    """The same cells in a later frame, or None if so much differs that the board may have moved."""
    tiles = marbles.cut(picture, axes)
    difference = np.maximum(tiles, before.tiles) - np.minimum(tiles, before.tiles)
    changed = np.flatnonzero(difference.reshape(len(tiles), -1).max(1) > _STILL)
    if len(changed) > _MOST_CHANGED:
        return None
    fresh = _seen(tiles[changed], before.ground, weights)
    looks = Looks(*(part.copy() for part in before.looks))
    after = Details(before.tiles.copy(), before.ground, before.inputs.copy(), looks)
    after.tiles[changed], after.inputs[changed] = fresh.tiles, fresh.inputs
    for part, new in zip(looks, fresh.looks, strict=True):
        part[changed] = new
    return after
