"""Finding the grid. From one tile a lattice is grown, and the best four by four of it is taken.

Each cell of the lattice is a tile, a *gap* where a tile was, or something else. A battle grid is
sixteen tiles and gaps with no tile next to them; the mini-games' layouts all run on further.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from puzzlepilot.errors import NoBoardError
from puzzlepilot.games.bookworm.read import classify
from puzzlepilot.games.bookworm.read.proposals import seeds
from puzzlepilot.games.bookworm.rules.board import CELLS, SIDE
from puzzlepilot.games.bookworm.rules.screen import STEP, TILE, Placement
from puzzlepilot.geometry import Box, Cell
from puzzlepilot.vision.picture import Picture

MOST_HIDDEN = 2
"""Cells of a grid that may show something else, such as the pointer or a tile in flight."""
_BATCH, _MOST_BATCHES, _MOST_TRIES = 12, 6, 8
_WIDEST_STEP = 1.1
"""In tile widths. Link n' Spell sets its tiles 1.2 apart."""
_NO_GRID = "no four by four grid of Bookworm tiles"


class _Candidate(NamedTuple):
    merit: float
    placement: Placement


def look(picture: Picture, placement: Placement, cells: Sequence[Cell] = CELLS) -> classify.Glance:
    return classify.glance(picture.tiles(map(placement.tile, cells), classify.CROP_SIZE))


def find_grid(picture: Picture) -> Placement:
    waiting, found = seeds(picture), []
    tries = _MOST_TRIES
    for _ in range(_MOST_BATCHES):
        boxes, waiting = waiting[:_BATCH], waiting[_BATCH:]
        if not boxes:
            break
        glance = classify.glance(picture.tiles(boxes, classify.CROP_SIZE))
        known = glance.tile_chance - glance.looks[:, classify.UNKNOWN_CLASS] / 4
        corrected = glance.corrected(boxes)
        starts = [corrected[n] for n in np.argsort(-known) if glance.tile_chance[n] > 0.8]
        if not starts:
            break
        while starts and tries:
            candidate, members = _grow(picture, starts.pop(0), early=tries > _MOST_TRIES - 2)
            tries -= 1
            if candidate:
                found.append(candidate)
                if candidate.merit > len(CELLS) / 2:
                    return _polished(picture, candidate.placement)
            starts, waiting = (
                [box for box in group if not any(m.contains(box.centre) for m in members)]
                for group in (starts, waiting)
            )
    if not found:
        raise NoBoardError(_NO_GRID)
    return _polished(picture, max(found).placement)


def _grow(picture: Picture, seed: Box, early: bool) -> tuple[_Candidate | None, list[Box]]:
    """The grid around a tile, if there is one, and all the tiles that were met."""
    placement = Placement.of(seed.centre, seed.width, seed.height * STEP[1] / TILE)
    members = [seed]
    whole = Box(0, 0, picture.width, picture.height)
    for reach in (0, 1, SIDE):
        span = range(-reach, reach + 1)
        bounds = whole.grown(0.25 * seed.width)
        cells = [cell for cell in product(span, span) if _within(placement.tile(cell), bounds)]
        if not cells:
            return None, members
        glance = look(picture, placement, cells)
        if not (glance.tile_chance > 0.5).any():
            return None, members
        placement, members = _fitted(placement, cells, glance)
        if reach == 1 and not _promising(glance, early):
            return None, members
    if placement.tile((0, 0)).width > _WIDEST_STEP * np.median([box.width for box in members]):
        return None, members

    def table(values: NDArray[np.floating]) -> NDArray[np.float64]:
        """Each window of six by six cells that has the seed in its middle four by four."""
        square = np.zeros((2 * SIDE + 1, 2 * SIDE + 1))
        square[tuple(np.transpose(cells) + SIDE)] = values
        return sliding_window_view(square, (SIDE + 2, SIDE + 2)).reshape(-1, SIDE + 2, SIDE + 2)

    tile, gap = table(glance.tile_chance), table(glance.looks[:, classify.EMPTY_CLASS])
    slots = (tile + 0.9 * gap)[:, 1:-1, 1:-1].sum(axis=(1, 2))
    second, best = np.argsort(slots)[-2:]
    filled, inner = tile[best] > 0.5, np.s_[1:-1, 1:-1]
    if (filled | (gap[best] > 0.5))[inner].sum() < len(CELLS) - MOST_HIDDEN:
        return None, members
    if not table(np.ones(len(cells)))[best][inner].all() or _beside(filled).any():
        return None, members
    spanned = all(filled[inner].any(axis=axis)[[0, -1]].all() for axis in (0, 1))
    # Tiles that do not reach all four sides leave it to the frame to say where the grid is.
    if not spanned and (slots[best] - slots[second] < 1 or _beside(gap[best]).sum() > SIDE):
        return None, members
    first = placement.tile((best // SIDE - SIDE + 1, best % SIDE - SIDE + 1))
    strange = table(
        glance.looks[:, classify.UNKNOWN_CLASS] + glance.looks[:, classify.DIMMED_CLASS]
    )
    merit = float((tile - 0.9 * strange)[best][inner].sum())
    across, down = placement.axes.across[0], placement.axes.down[1]
    return _Candidate(merit, Placement.of(first.centre, across, down)), members


def _promising(glance: classify.Glance, early: bool) -> bool:
    """Whether a seed and its neighbours are worth the look at a whole lattice, nine times as many.

    Other games' digits pass for tiles, but hardly ever for a sure one of a known kind. Only the
    likeliest seeds get the benefit of the doubt.
    """
    dimmed = glance.looks[:, classify.DIMMED_CLASS]
    known = glance.tile_chance - glance.looks[:, classify.UNKNOWN_CLASS] - dimmed
    return bool(known.max() > (0.5 if early else 0.95) or dimmed.max() > 0.99)


def _within(box: Box, bounds: Box) -> bool:
    return bounds.contains(box[:2]) and bounds.contains(box[2:])


def _beside(window: NDArray[np.generic]) -> NDArray[np.generic]:
    return np.concatenate([window[0, 1:-1], window[-1, 1:-1], window[1:-1, 0], window[1:-1, -1]])


def _polished(picture: Picture, placement: Placement) -> Placement:
    glance = look(picture, placement)
    return _fitted(placement, CELLS, glance)[0] if (glance.tile_chance > 0.5).any() else placement


def _fitted(
    placement: Placement, cells: Sequence[Cell], glance: classify.Glance
) -> tuple[Placement, list[Box]]:
    """The lattice that best fits the tiles among these cells, and where those tiles are."""
    boxes = glance.corrected([placement.tile(cell) for cell in cells])
    chosen = np.flatnonzero(glance.tile_chance > 0.5)
    boxes = [boxes[n] for n in chosen]
    rows, columns = np.array(cells)[chosen].T
    left, top, right, bottom = np.array(boxes).T
    trust = 1 - 0.9 * glance.looks[chosen, classify.UNKNOWN_CLASS]
    x, across = _line(columns, (left + right) / 2, np.median(right - left), trust)
    y, down = _line(rows, (top + bottom) / 2, np.median(bottom - top) * STEP[1] / TILE, trust)
    return Placement.of((x, y), across, down), boxes


def _line(
    counts: NDArray[np.intp], places: NDArray[np.float64], size: float, trust: NDArray[np.floating]
) -> tuple[float, float]:
    """A start and a step. The tiles' own size settles the step where they all lie in one line."""
    weights = trust
    for _ in range(3):
        mean_count, mean_place = (np.average(v, weights=weights) for v in (counts, places))
        spread = weights * (counts - mean_count)
        step = (spread @ (places - mean_place) + 0.1 * size) / (
            spread @ (counts - mean_count) + 0.1
        )
        start = mean_place - step * mean_count
        weights = trust / (1 + ((places - start - step * counts) / (0.03 * size)) ** 2)
    return float(start), float(np.clip(step, 0.7 * size, 1.4 * size))
