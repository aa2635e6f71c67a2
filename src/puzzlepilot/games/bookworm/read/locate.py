"""Finding the grid. A lattice is grown from one proposed tile, and its best four by four is taken.

Each cell of the lattice is a tile, a *gap* where a tile was, or something else. A battle grid is
sixteen tiles and gaps with no tile next to them; the mini-games' layouts all run on further.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from puzzlepilot.errors import BoardError, NoBoardError
from puzzlepilot.games.bookworm.read.classify import (
    CROP_SIZE,
    DIMMED_CLASS,
    EMPTY_CLASS,
    LIKELY,
    UNKNOWN_CLASS,
    Predictions,
    predict,
    predict_cells,
)
from puzzlepilot.games.bookworm.read.proposals import propose_tiles
from puzzlepilot.games.bookworm.rules.board import CELLS, SIDE
from puzzlepilot.games.bookworm.rules.screen import STEP, TILE, Placement
from puzzlepilot.geometry import Box, Cell
from puzzlepilot.vision.picture import Picture

if TYPE_CHECKING:
    from puzzlepilot.vision.grid import Grid

MAX_HIDDEN_CELLS = 2
"""Cells of a grid that may show something else, such as the pointer or a tile in flight."""

# These bound the time that a picture of another game costs.
_BATCH_SIZE, _MAX_BATCHES = 12, 6
"""Proposals that the network checks at once, and how often. A batch without a tile ends it."""
_MAX_LATTICES = 8
"""Tiles from which to grow a lattice. Each may cost 91 crops."""
_LENIENT_LATTICES = 2
"""The first and likeliest of those, which go on even if no tile is clearly of a known kind."""
_MIN_START_PROBABILITY = 0.8
"""That a proposal is a tile, for a lattice to start there. Half would waste tries on clutter."""
_UNKNOWN_START_PENALTY = 0.25
"""How far an unknown kind puts a start back: other games' digits mostly pass as that kind."""
_CLEARLY_KNOWN = 0.95
"""The probability of a known kind that other games' digits hardly ever reach."""
_CLEARLY_DIMMED = 0.99
"""From it a dimmed tile is followed up too, so that the error can name the dialog."""

_MAX_OVERHANG = 0.25
"""In tile widths, past the picture's edge. A tight crop cuts into the outer tiles."""
_MAX_STEP = 1.1
"""In tile widths. A battle's tiles touch, while Link n' Spell sets its own 1.2 apart."""
_GAP_WEIGHT = 0.9
"""What a gap counts beside a tile. Any dark patch looks like a gap, so tiles win a tie."""
_UNKNOWN_DISCOUNT = 0.9
"""How much less a tile of an unknown kind is trusted. The rest keeps a grid of them findable."""
_MIN_WINDOW_LEAD = 1
"""In cells: the lead of the best four by four over the next, where tiles do not mark its sides."""
_CONVINCING_SCORE = len(CELLS) / 2
"""With more known tiles than this, a grid is taken without looking for a better one."""

_FIT_ROUNDS = 3
"""Of reweighted least squares: one plain fit, and two that discount the outliers."""
_OUTLIER_SCALE = 0.03
"""In tile widths. A tile this far off the line counts half, and a falling one hardly at all."""
_SIZE_PRIOR_WEIGHT = 0.1
"""Of the tiles' own size as the step. It decides only where they all lie in one row or column."""
_STEP_RANGE = (0.7, 1.4)
"""In tile widths. It keeps a fit to a few false tiles from collapsing or exploding the lattice."""
_MAX_MARK_ERROR = 0.25
"""In tile widths. A mark is good to a tenth, so a fit that moves a tile this far has gone wrong."""


class _FoundGrid(NamedTuple):
    """A four by four that passed every check."""

    score: float
    """About the number of its tiles that are of a known kind."""
    placement: Placement


def find_grid(picture: Picture) -> Placement:
    """Where the battle screen lies in the picture, judged by its grid. Raises `NoBoardError`."""
    proposals, grids, tried = propose_tiles(picture), [], 0
    for _ in range(_MAX_BATCHES):
        batch, proposals = proposals[:_BATCH_SIZE], proposals[_BATCH_SIZE:]
        starts = _confirmed_tiles(picture, batch)
        if not starts:
            break
        while starts and tried < _MAX_LATTICES:
            grid, met = _grow_lattice(picture, starts.pop(0), lenient=tried < _LENIENT_LATTICES)
            tried += 1
            if grid:
                grids.append(grid)
                if grid.score > _CONVINCING_SCORE:
                    return _refined(picture, grid.placement)
            starts, proposals = (
                [box for box in boxes if not any(tile.contains(box.centre) for tile in met)]
                for boxes in (starts, proposals)
            )
    if not grids:
        raise NoBoardError("no four by four grid of Bookworm tiles")
    return _refined(picture, max(grids).placement)


def marked_placement(picture: Picture, grid: Grid) -> Placement:
    """Where the battle screen lies, judged by a marked grid, and by its tiles where they agree."""
    if (grid.rows, grid.columns) != (SIDE, SIDE):
        raise BoardError(f"Bookworm's grid is {SIDE}x{SIDE}, not {grid.columns}x{grid.rows}")
    marked = Placement.of(grid.axes.origin, *grid.pitch)
    fitted = _refined(picture, _refined(picture, marked))
    moved = max(math.dist(marked.tile(cell).centre, fitted.tile(cell).centre) for cell in CELLS)
    return fitted if moved < _MAX_MARK_ERROR * min(grid.pitch) else marked


def _confirmed_tiles(picture: Picture, boxes: Sequence[Box]) -> list[Box]:
    """The corrected boxes of the proposals that the network takes for tiles, best first."""
    if not boxes:
        return []
    predictions = predict(picture.tiles(boxes, CROP_SIZE))
    probability, corrected = predictions.tile_probability, predictions.corrected(boxes)
    score = probability - _UNKNOWN_START_PENALTY * predictions.kinds[:, UNKNOWN_CLASS]
    return [corrected[n] for n in np.argsort(-score) if probability[n] > _MIN_START_PROBABILITY]


def _grow_lattice(
    picture: Picture, start: Box, lenient: bool
) -> tuple[_FoundGrid | None, list[Box]]:
    """The grid around a tile, if there is one, and the boxes of all the tiles that were met.

    The lattice is fitted to that tile, then to its neighbours, then to nine by nine cells.
    """
    placement = Placement.of(start.centre, start.width, start.height * STEP[1] / TILE)
    met = [start]
    bounds = Box(0, 0, picture.width, picture.height).grown(_MAX_OVERHANG * start.width)
    for reach in (0, 1, SIDE):
        span = range(-reach, reach + 1)
        cells = [cell for cell in product(span, span) if _within(placement.tile(cell), bounds)]
        if not cells:
            return None, met
        predictions = predict_cells(picture, placement, cells)
        if not predictions.is_tile.any():
            return None, met
        placement, met = _fit_lattice(placement, cells, predictions)
        if reach == 1 and not _worth_growing(predictions, lenient):
            return None, met
    if placement.tile((0, 0)).width > _MAX_STEP * np.median([box.width for box in met]):
        return None, met
    return _best_window(placement, cells, predictions), met


def _worth_growing(predictions: Predictions, lenient: bool) -> bool:
    """Whether a tile and its neighbours justify classifying a lattice of nine times as many."""
    dimmed = predictions.kinds[:, DIMMED_CLASS]
    known = predictions.tile_probability - predictions.kinds[:, UNKNOWN_CLASS] - dimmed
    needed = LIKELY if lenient else _CLEARLY_KNOWN
    return bool(known.max() > needed or dimmed.max() > _CLEARLY_DIMMED)


def _best_window(
    placement: Placement, cells: Sequence[Cell], predictions: Predictions
) -> _FoundGrid | None:
    """The four by four with most tiles and gaps that holds cell (0, 0), if it is a battle grid."""

    def windows(values: NDArray[np.floating]) -> NDArray[np.float64]:
        """The cells' values in each such four by four, with a border of one cell around it."""
        square = np.zeros((2 * SIDE + 1, 2 * SIDE + 1))
        square[tuple(np.transpose(cells) + SIDE)] = values
        return sliding_window_view(square, (SIDE + 2, SIDE + 2)).reshape(-1, SIDE + 2, SIDE + 2)

    kinds = predictions.kinds
    tile, gap = windows(predictions.tile_probability), windows(kinds[:, EMPTY_CLASS])
    totals = (tile + _GAP_WEIGHT * gap)[:, 1:-1, 1:-1].sum(axis=(1, 2))
    second, best = np.argsort(totals)[-2:]
    is_tile, inner = tile[best] > LIKELY, np.s_[1:-1, 1:-1]
    if (is_tile | (gap[best] > LIKELY))[inner].sum() < len(CELLS) - MAX_HIDDEN_CELLS:
        return None
    all_in_view = windows(np.ones(len(cells)))[best][inner].all()
    if not all_in_view or _border(is_tile).any():
        return None
    # Where tiles do not reach all four sides, the frame around the gaps must mark the grid.
    spanned = all(is_tile[inner].any(axis=axis)[[0, -1]].all() for axis in (0, 1))
    lead = totals[best] - totals[second]
    if not spanned and (lead < _MIN_WINDOW_LEAD or _border(gap[best]).sum() > SIDE):
        return None
    first = placement.tile((best // SIDE - SIDE + 1, best % SIDE - SIDE + 1))
    unknown = windows(kinds[:, UNKNOWN_CLASS] + kinds[:, DIMMED_CLASS])
    score = float((tile - _UNKNOWN_DISCOUNT * unknown)[best][inner].sum())
    across, down = placement.axes.across[0], placement.axes.down[1]
    return _FoundGrid(score, Placement.of(first.centre, across, down))


def _within(box: Box, bounds: Box) -> bool:
    return bounds.contains(box[:2]) and bounds.contains(box[2:])


def _border(window: NDArray[np.generic]) -> NDArray[np.generic]:
    """The sixteen cells of a six by six that touch a side of its inner four by four."""
    return np.concatenate([window[0, 1:-1], window[-1, 1:-1], window[1:-1, 0], window[1:-1, -1]])


def _refined(picture: Picture, placement: Placement) -> Placement:
    """The placement, fitted once more to the grid's own sixteen cells."""
    predictions = predict_cells(picture, placement)
    if not predictions.is_tile.any():
        return placement
    return _fit_lattice(placement, CELLS, predictions)[0]


def _fit_lattice(
    placement: Placement, cells: Sequence[Cell], predictions: Predictions
) -> tuple[Placement, list[Box]]:
    """The lattice that best fits the tiles among these cells, and where those tiles are."""
    boxes = predictions.corrected([placement.tile(cell) for cell in cells])
    chosen = np.flatnonzero(predictions.is_tile)
    boxes = [boxes[n] for n in chosen]
    rows, columns = np.array(cells)[chosen].T
    left, top, right, bottom = np.array(boxes).T
    trust = 1 - _UNKNOWN_DISCOUNT * predictions.kinds[chosen, UNKNOWN_CLASS]
    x, across = _fit_axis(columns, (left + right) / 2, np.median(right - left), trust)
    y, down = _fit_axis(rows, (top + bottom) / 2, np.median(bottom - top) * STEP[1] / TILE, trust)
    return Placement.of((x, y), across, down), boxes


def _fit_axis(
    indices: NDArray[np.intp],
    centres: NDArray[np.float64],
    size: float,
    trust: NDArray[np.floating],
) -> tuple[float, float]:
    """The origin and step of a robust line through the tiles' centres, by row or column index."""
    weights = trust
    for _ in range(_FIT_ROUNDS):
        mean_index, mean_centre = (np.average(v, weights=weights) for v in (indices, centres))
        spread = weights * (indices - mean_index)
        step = (spread @ (centres - mean_centre) + _SIZE_PRIOR_WEIGHT * size) / (
            spread @ (indices - mean_index) + _SIZE_PRIOR_WEIGHT
        )
        origin = mean_centre - step * mean_index
        weights = trust / (1 + ((centres - origin - step * indices) / (_OUTLIER_SCALE * size)) ** 2)
    return float(origin), float(np.clip(step, _STEP_RANGE[0] * size, _STEP_RANGE[1] * size))
