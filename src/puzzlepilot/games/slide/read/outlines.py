"""Where a picture has square outlines, from its edges alone, so that no colour is assumed.

`empty_boxes` looks at every size for outlines with nothing in them, as the player and each normal
square are. They give the size of the board's squares, and `OutlineMap` then finds all of that size.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFilter

from puzzlepilot.games.slide.read.tiles import cut_tiles
from puzzlepilot.geometry import Axes, Box
from puzzlepilot.vision.picture import Picture, Pixels

# Noise.
_NOISE_ROW_STEP = 16
"""Noise covers the whole picture, so one row in so many is enough to measure it."""
_NOISE_LEVELS, _NOISY_SHARE = 4, 0.25
"""A picture is noisy if more than this share of neighbouring pixels differ by so many grey levels.
A gradient takes smaller steps, and the edges of a clean drawing are far fewer."""
_BLUR_RADIUS = 0.6
"""Pixels. It evens out dithering; a wider blur would also fade frames that are one pixel wide."""

# Empty outlines of any size. They are sought in a pyramid, whose *blocks* double at each level.
_LEVELS = 4
_SIDES = range(7, 14)
"""A square's side in blocks, which are 2, 4, 8 and 16 pixels wide: 14 to 224 pixels in all."""
_SIDE_RUN = 4
"""Blocks for which an edge must hold in the middle of each side. A longer run would reach the
rounded corners of a square of 7 blocks; a shorter one accepts circles and letters."""
_SIDE_SLACK = 2
"""Blocks in which the bottom and right sides may lie, since a side is no whole number of blocks."""
_FAR_SIDE_OFFSET = 0.7
"""Blocks from the first of those to the edge of the box. The near sides are put mid-block, at 0.5,
and the far ones a little further for their slack. `fit_to_frames` then corrects all four."""
_EMPTY_BLOCKS = 3
"""The side of the middle part that must be empty. More would touch the frame of a small square."""
_WEAKEST_EDGE = 7
"""Grey levels. Weaker steps are common in JPEG noise and gradients; a higher limit loses faint
frames."""
_EDGE_OVER_INSIDE = 1.2
"""How many times stronger the weakest side must be than any edge in the middle. At 1 or less any
even texture passes; much more rejects frames on a noisy background."""
_BOXES_PER_SIDE = 5
"""Outlines kept of each size. They only have to suggest the size, and each costs a tile."""
_SAME_SIZE = 0.65, 1.55
"""The ratios of width between which overlapping boxes are one outline, such as a frame's inner and
outer edges. Beyond them one is a square within another, such as a portal's symbol or a panel."""

# Fitting a box to its frame.
_FIT_PIXELS, _FIT_SPAN = 56, 1.4
"""The side of the tile that is searched, in pixels and in box sizes: the box is 40 pixels wide, and
the frame may lie 0.2 of it further out. A wider tile would take in close neighbours."""
_FIT_FROM = 8
"""Pixels from the tile's middle at which the search starts, to keep clear of most symbols."""
_FIT_ROWS = np.s_[17:39:2]
"""Eleven rows across the middle of a side, where it is straight. Their median hides an antenna."""
_OUTER_EDGE_SHARE = 0.6
"""The outer edge is the last step with this share of the strongest one. With less, a glow or a
shadow is taken for it; with more, the inner edge is, where that is the sharper."""
_SQUARE_ASPECT = 0.8, 1.25
"""Width over height. It allows for a stretched screenshot, and rejects letters and wide buttons."""

# Outlines of one known size.
_SCORED_SIDE = 13
"""The picture is reduced until a square is this many pixels wide, or up to twice as many. Smaller
is quicker, but merges the frame with the symbol and the neighbours."""
_WEAKEST_SHARE = 0.14
"""The weakest outline kept, as a share of the examples' score. It is low because the examples may
be solid, like the player, and the rest thin or dimly coloured; lower only adds texture."""
_WEAKEST_SCORE = 12
"""The floor under that limit: a step of two grey levels at each of the `_SIDE_POINTS`."""
_SIDE_POINTS, _SIDE_STRETCH = 6, (0.22, 0.78)
"""How many points of a side are summed, and between which shares of its length. The ends are left
out because corners may be rounded."""
_PADDING = 3
"""Pixels added round the reduced picture, so that a square may touch its edge."""
_PEAK_FLOOR = 0.7
"""Scores above this share of a peak are averaged to place it within a pixel. With less, the edges
of neighbours pull it aside; with more, it snaps to whole pixels of the reduced picture."""
_MOST_BOXES = 2_000
_MOST_PEAKS = 4 * _MOST_BOXES
"""These bound the time spent on a textured picture. A flat peak counts once for each pixel."""

Array = NDArray[Any]


def denoised(picture: Picture) -> Picture:
    """The picture, blurred a little if it is dithered or as noisy as that."""
    steps = np.abs(np.diff(picture.grey[::_NOISE_ROW_STEP].astype(np.int16)))
    if np.count_nonzero(steps >= _NOISE_LEVELS) <= _NOISY_SHARE * steps.size:
        return picture
    return Picture(picture.image.filter(ImageFilter.GaussianBlur(_BLUR_RADIUS)))


def empty_boxes(picture: Picture) -> list[Box]:
    """The strongest few empty outlines of each size."""
    horizontal, vertical = _edges(picture.grey)
    either = np.maximum(horizontal, vertical)
    found: list[tuple[float, Box]] = []
    for level in range(1, _LEVELS + 1):
        # A line must hold all along a block, and may lie anywhere across it.
        horizontal = _halved(horizontal, np.maximum, np.minimum)
        vertical = _halved(vertical, np.minimum, np.maximum)
        either = _halved(either, np.maximum, np.maximum)
        for strength, box in _empty_at_level(horizontal, vertical, either):
            found.append((strength, box.scaled(2**level).moved(0.5, 0.5)))
    boxes = without_duplicates(box for _, box in sorted(found, reverse=True))
    return without_duplicates(fit_to_frames(picture, boxes))


def _edges(levels: Pixels) -> tuple[Pixels, Pixels]:
    """The step from each pixel to the one below it, and to the one on its right."""
    here = levels[:-1, :-1]
    down, right = (
        np.maximum(here, there) - np.minimum(here, there)
        for there in (levels[1:, :-1], levels[:-1, 1:])
    )
    return down, right


def _halved(values: Array, down: Callable[..., Array], across: Callable[..., Array]) -> Array:
    """Each 2 by 2 block as one value: its rows joined by `down`, and its columns by `across`."""
    rows = down(values[0:-1:2], values[1::2])
    return across(rows[:, 0:-1:2], rows[:, 1::2])


def _running(join: Callable[..., Array], values: Array, length: int, axis: int) -> Array:
    """The minimum or maximum of each window of this length along an axis."""
    values, done = values.swapaxes(0, axis), 1
    while done < length:
        step = min(done, length - done)
        values, done = join(values[:-step], values[step:]), done + step
    return values.swapaxes(0, axis)


def _window_maximum(values: Array, side: int) -> Array:
    """The maximum of each square window, by its top left corner."""
    return _running(np.maximum, _running(np.maximum, values, side, 0), side, 1)


def _empty_at_level(
    horizontal: Pixels, vertical: Pixels, either: Pixels
) -> Iterator[tuple[float, Box]]:
    """The empty outlines in one level's edges, in blocks, each with its lead over its inside."""
    tops = _running(np.minimum, horizontal, _SIDE_RUN, 1)
    lefts = _running(np.minimum, vertical, _SIDE_RUN, 0)
    bottoms = _running(np.maximum, tops, _SIDE_SLACK, 0)
    rights = _running(np.maximum, lefts, _SIDE_SLACK, 1)
    insides = _window_maximum(either, _EMPTY_BLOCKS)
    for side in _SIDES:
        rows, columns = either.shape[0] - side - 1, either.shape[1] - side - 1
        if min(rows, columns) < 1:
            return
        mid = side // 2 - 1
        score = np.minimum(tops[:rows, mid:][:, :columns], bottoms[side:, mid:][:rows, :columns])
        np.minimum(score, lefts[mid:, :columns][:rows], out=score)
        np.minimum(score, rights[mid:, side:][:rows, :columns], out=score)
        corners = np.flatnonzero(score >= _WEAKEST_EDGE)
        ys, xs = np.divmod(corners, columns)
        leads = score.ravel()[corners] - _EDGE_OVER_INSIDE * insides[ys + mid, xs + mid]
        for _ in range(_BOXES_PER_SIDE):
            if not len(leads) or leads.max() <= 0:
                break
            best = leads.argmax()
            x, y = int(xs[best]), int(ys[best])
            right, bottom = x + side + _FAR_SIDE_OFFSET, y + side + _FAR_SIDE_OFFSET
            yield float(leads[best]), Box(x + 0.5, y + 0.5, right, bottom)
            leads[(np.abs(xs - x) < side / 2) & (np.abs(ys - y) < side / 2)] = 0


def without_duplicates(boxes: Iterable[Box]) -> list[Box]:
    """The boxes, less each one whose centre lies in an earlier one of about its size."""
    kept: list[Box] = []
    smallest, largest = _SAME_SIZE
    for box in boxes:
        (x, y), width = box.centre, box.width
        if not any(
            other.left < x < other.right
            and other.top < y < other.bottom
            and smallest < other.width / width < largest
            for other in kept
        ):
            kept.append(box)
    return kept


def fit_to_frames(picture: Picture, boxes: Sequence[Box]) -> Iterator[Box]:
    """Each box moved onto the outer edge of its frame. One that is then not square is dropped."""
    start = _FIT_PIXELS // 2 + _FIT_FROM
    offsets = (np.arange(start + 1, _FIT_PIXELS) - _FIT_PIXELS / 2) * _FIT_SPAN / _FIT_PIXELS
    tiles = cut_tiles(picture, boxes, _FIT_SPAN, _FIT_PIXELS).astype(np.int16)
    for box, tile in zip(boxes, tiles, strict=True):
        distances = []
        # Each side in turn is brought to the right of the tile.
        for turned in (tile[:, ::-1], tile[::-1].swapaxes(0, 1), tile, tile.swapaxes(0, 1)):
            rows = np.sort(turned[_FIT_ROWS, start:], 0)
            steps = np.abs(np.diff(rows[len(rows) // 2], axis=0)).sum(1)
            last = np.flatnonzero(steps >= _OUTER_EDGE_SHARE * steps.max())[-1]
            near = np.s_[max(last - 1, 0) : last + 2]
            distances.append(float(np.average(offsets[near], weights=steps[near] + 1e-6)))
        left, top, right, bottom = (distance * box.width for distance in distances)
        x, y = box.centre
        if _SQUARE_ASPECT[0] < (left + right) / (top + bottom) < _SQUARE_ASPECT[1]:
            yield Box(x - left, y - top, x + right, y + bottom)


class OutlineMap:
    """How strong an outline of the examples' size is at each place in a picture."""

    def __init__(self, picture: Picture, examples: Sequence[Box]) -> None:
        self._size = np.median([(box.width, box.height) for box in examples], 0).tolist()
        self._factor = max(1, int(self._size[0] / _SCORED_SIDE))
        across, down = (round(side / self._factor) for side in self._size)
        self._side, self._shift = min(across, down), np.array([across, down]) / 2 - 1
        self._score = _outline_scores(picture.reduced(self._factor), across, down)
        typical = np.median(self._scores_at(np.array([box.centre for box in examples])))
        self._least = max(_WEAKEST_SHARE * float(typical), _WEAKEST_SCORE)

    def strongest(self) -> list[Box]:
        """The outlines that are stronger than all that overlap them, the strongest first."""
        centres = (_peaks(self._score, self._least, self._side) + self._shift) * self._factor
        return self._boxes(centres)

    def on_lattice(self, axes: Axes) -> list[Box]:
        """The outlines at a lattice's points, the strongest first.

        This finds a faint square that `strongest` loses to the edges of its close neighbours.
        """
        ends = (np.array(self._score.shape[::-1]) + self._shift) * self._factor
        pitches = axes.across[0], axes.down[1]
        lines = (np.arange(o % p, e, p) for o, p, e in zip(axes.origin, pitches, ends, strict=True))
        centres = np.stack(np.meshgrid(*lines), -1).reshape(-1, 2)
        scores = self._scores_at(centres)
        return self._boxes(centres[np.argsort(-scores)[: (scores >= self._least).sum()]])

    def _scores_at(self, centres: Array) -> Array:
        """The best score within one reduced pixel of each centre."""
        xs, ys = (centres / self._factor - self._shift).round().astype(int).T
        height, width = self._score.shape
        near = [
            self._score[(ys + dy).clip(0, height - 1), (xs + dx).clip(0, width - 1)]
            for dx, dy in product((-1, 0, 1), repeat=2)
        ]
        best: Array = np.max(near, 0).astype(int)
        return best

    def _boxes(self, centres: Array) -> list[Box]:
        return [Box.around((x, y), *self._size) for x, y in centres.tolist()]


def _outline_scores(picture: Picture, across: int, down: int) -> NDArray[np.uint16]:
    """The strength of the weakest side of each box of this size, by its top left corner."""
    planes = [_edges(np.pad(np.asarray(band), _PADDING, "edge")) for band in picture.image.split()]
    horizontal, vertical = (
        np.maximum(np.maximum(r, g), b) for r, g, b in zip(*planes, strict=True)
    )
    if horizontal.shape[0] <= down + 2 or horizontal.shape[1] <= across + 2:
        return np.zeros((1, 1), np.uint16)
    return np.minimum(
        _weaker_side(horizontal, across, down), _weaker_side(vertical.T, down, across).T
    )


def _weaker_side(edges: Pixels, length: int, distance: int) -> NDArray[np.uint16]:
    """The strength of the weaker of each box's top and bottom, by its top left corner."""
    # An edge counts within a pixel of its row, and half as much again on it, so that the best
    # place is a peak and not a plateau.
    wide = np.maximum(np.maximum(edges[:-2], edges[2:]), edges[1:-1]).astype(np.uint16)
    wide += edges[1:-1] >> 1
    columns = wide.shape[1] - length
    # Because of the padding, a corner with index i lies at x = i - 1, and the middle of column i
    # of `wide` at x = i - 2.5.
    first, last = (share * length + 1.5 for share in _SIDE_STRETCH)
    points = np.linspace(first, last, _SIDE_POINTS).round().astype(int)
    sums = wide[:, points[0] :][:, : columns - 2].copy(order="K")
    for point in points[1:]:
        sums += wide[:, point:][:, : columns - 2]
    weaker: NDArray[np.uint16] = np.minimum(sums[:-distance], sums[distance:])
    return weaker


def _peaks(score: NDArray[np.uint16], least: float, side: int) -> NDArray[np.float64]:
    """x and y of each place that scores best within half a side, strongest first."""
    reach = side // 2
    padded = np.pad(score, reach)
    best = _window_maximum(padded, 2 * reach + 1)
    ys, xs = np.divmod(np.flatnonzero((score == best) & (score >= int(least))), score.shape[1])
    order = np.argsort(-score[ys, xs].astype(int), kind="stable")[:_MOST_PEAKS]
    taken = np.zeros(padded.shape, bool)
    steps = np.arange(-2, 3)
    peaks = []
    for y, x in zip(ys[order].tolist(), xs[order].tolist(), strict=True):
        if not taken[y + reach, x + reach]:
            taken[y : y + 2 * reach + 1, x : x + 2 * reach + 1] = True
            # The centre of mass of the 5 by 5 scores around the peak.
            around = padded[y + reach - 2 : y + reach + 3, x + reach - 2 : x + reach + 3]
            weights = np.maximum(around - _PEAK_FLOOR * score[y, x], 0)
            weights /= weights.sum()
            peaks.append((x + weights.sum(0) @ steps, y + weights.sum(1) @ steps))
    return np.array(peaks[:_MOST_BOXES]).reshape(-1, 2)
