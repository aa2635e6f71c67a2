"""A battle screen, or any part of it that holds the grid, to a board."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from puzzlepilot._words import places
from puzzlepilot.errors import NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.bookworm.read import classify, taught
from puzzlepilot.games.bookworm.read.hearts import read_hearts, shows
from puzzlepilot.games.bookworm.read.hud import Hud, same_fixtures
from puzzlepilot.games.bookworm.read.locate import MOST_HIDDEN, find_grid, look
from puzzlepilot.games.bookworm.read.taught import Verdict
from puzzlepilot.games.bookworm.rules.board import (
    CELLS,
    EMPTY,
    RAINBOW,
    WILDCARD,
    BookwormBoard,
    Tile,
)
from puzzlepilot.games.bookworm.rules.screen import CONTROLS, Placement
from puzzlepilot.vision.memory import Examples

if TYPE_CHECKING:
    from puzzlepilot.vision.picture import Floats, Picture

MIN_CONFIDENCE = 0.9
_MOST_ASTRAY = 0.12
"""In tile widths. A tile further from its place is still falling."""
_NEVER_STRANGE = ("normal", "locked")
"""Any other kind gives way to `unknown` on a suspicion, as a new kind may be gem-coloured."""


class Details(NamedTuple):
    placement: Placement
    fixtures: Floats
    arena: bool
    covered: bool = False
    """The fight is in view but its grid is not, as under a stun. The tiles are the last seen."""


def read(
    picture: Picture, previous: Reading[BookwormBoard] | None = None
) -> Reading[BookwormBoard]:
    if previous and (reading := _read_again(picture, previous)):
        return reading
    placement = find_grid(picture)
    return _reading(picture, placement, look(picture, placement))


def examples(picture: Picture, board: BookwormBoard) -> Mapping[str, Examples]:
    crops = look(picture, find_grid(picture)).crops
    kept = [index for index, tile in enumerate(board.tiles) if tile.kind != "unknown"]
    return {taught.MEMORY: Examples(crops[kept], [taught.label(board.tiles[n]) for n in kept])}


def _read_again(
    picture: Picture, previous: Reading[BookwormBoard]
) -> Reading[BookwormBoard] | None:
    """The reading where the grid was, unless it may have moved."""
    details: Details = previous.details
    placement = details.placement
    glance = look(picture, placement)
    errors = glance.errors[glance.tile_chance > 0.5]
    in_place = len(errors) and np.abs(np.median(errors, axis=0)).max() < 0.03
    if not in_place and not _same_screen(picture, details):
        return None
    try:
        return _reading(picture, placement, glance)
    except NoBoardError:
        if not _same_screen(picture, details):
            return None
    return replace(
        previous,
        board=_board(picture, placement, previous.board.tiles),
        confidence=dict.fromkeys(CELLS, 0.0),
        unsure=CELLS,
        notes=("The grid is covered.",),
        details=details._replace(covered=True),
    )


def _same_screen(picture: Picture, details: Details) -> bool:
    return same_fixtures(details.fixtures, Hud(picture, details.placement).fixtures())


def _reading(
    picture: Picture, placement: Placement, glance: classify.Glance
) -> Reading[BookwormBoard]:
    crops, glance = glance.crops, classify.untinted(glance)
    looks = glance.looks.argmax(axis=1)
    if (looks == classify.OTHER_CLASS).sum() > MOST_HIDDEN:
        raise NoBoardError("the grid is partly hidden")
    verdicts = taught.with_lessons(crops, verdicts_of(glance), MIN_CONFIDENCE)
    unknown = np.array([verdict.tile.kind == "unknown" for verdict in verdicts])
    present = sum(verdict.tile != EMPTY for verdict in verdicts)
    if 2 * (unknown & (looks == classify.DIMMED_CLASS)).sum() > present:
        raise NoBoardError("the grid is dimmed; close the game's dialog")
    if 4 * unknown.sum() > 3 * present:
        raise NoBoardError("these tiles are not Bookworm's")

    astray = (np.abs(glance.errors[:, :2]).max(axis=1) > _MOST_ASTRAY) & (
        looks != classify.EMPTY_CLASS
    )
    confidence = {
        cell: min(verdict.letter_chance, verdict.kind_chance, 0.5 if off else 1)
        for cell, verdict, off in zip(CELLS, verdicts, astray, strict=True)
    }
    strange = [cell for cell, is_unknown in zip(CELLS, unknown, strict=True) if is_unknown]
    note = f"The kind of tile at {places(strange)} is not known; 'train' can learn it."
    panel = Hud(picture, placement)
    controls = {name: placement.box(box) for name, box in CONTROLS.items()}
    return Reading(
        _board(picture, placement, tuple(verdict.tile for verdict in verdicts)),
        placement.layout,
        confidence,
        unsure=tuple(
            cell for cell in CELLS if confidence[cell] < MIN_CONFIDENCE or cell in strange
        ),
        notes=(note,) if strange else (),
        controls={name: box for name, box in controls.items() if shows(picture, box)},
        axes=placement.axes,
        features=dict(zip(CELLS, crops, strict=True)),
        details=Details(placement, panel.fixtures(), panel.has_clock()),
    )


def _board(picture: Picture, placement: Placement, rack: tuple[Tile, ...]) -> BookwormBoard:
    hearts, enemy_hearts = read_hearts(picture, placement)
    panel = Hud(picture, placement)
    return BookwormBoard(rack, enemy_hearts, hearts, panel.potions(), panel.attack_lit())


def verdicts_of(glance: classify.Glance) -> list[Verdict]:
    """The network's answers as tiles that the rules allow."""
    verdicts = []
    for faces, looks in zip(glance.faces, glance.looks, strict=True):
        letter, kind = classify.FACES[faces.argmax()], classify.LOOKS[looks.argmax()]
        letter_chance, kind_chance = float(faces.max()), float(looks.max())
        if kind == "empty":
            verdict = Verdict(EMPTY, 1, kind_chance)
        elif kind == "other":
            verdict = Verdict(Tile(letter, "unknown"), 0, 0)
        elif kind == "dimmed" or (
            kind not in _NEVER_STRANGE and looks[classify.UNKNOWN_CLASS] > 1 - MIN_CONFIDENCE
        ):
            verdict = Verdict(Tile(letter, "unknown"), letter_chance, kind_chance)
        elif kind == "rainbow":
            verdict = Verdict(RAINBOW, float(faces[-1]), kind_chance)
        else:
            odd = letter == WILDCARD and kind not in ("locked", "unknown")
            verdict = Verdict(Tile(letter, kind), 0.5 if odd else letter_chance, kind_chance)
        verdicts.append(verdict)
    return verdicts
