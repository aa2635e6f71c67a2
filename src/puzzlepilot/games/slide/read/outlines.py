"""Where a picture has square outlines, from its edges alone, so that no colour is assumed.

`empty_boxes` looks at every size for outlines with nothing in them, as the player and each normal
square are. They give the size of the board's squares, and `Outlines` then finds all of that size.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFilter

from puzzlepilot.games.slide.read.tiles import cut
from puzzlepilot.geometry import Axes, Box
from puzzlepilot.vision.picture import Picture, Pixels

_LEVELS = 4
_SIDES = range(7, 14)
"""A square's side in cells, which are 2, 4, 8 and 16 pixels wide: 14 to 224 pixels in all."""
_WEAKEST_EDGE = 7
_BOXES_PER_SIDE = 5
_MOST_BOXES = 2_000

Array = NDArray[Any]


def calmed(picture: Picture) -> Picture:
    """The picture, blurred a little if it is dithered or has as coarse a grain."""
    steps = np.abs(np.diff(picture.grey[::16].astype(np.int16)))
    if 4 * np.count_nonzero(steps >= 4) <= steps.size:
        return picture
    return Picture(picture.image.filter(ImageFilter.GaussianBlur(0.6)))


def empty_boxes(picture: Picture) -> list[Box]:
    """The strongest few empty outlines of each size."""
    level, upright = _edges(picture.grey)
    busy = np.maximum(level, upright)
    found: list[tuple[float, Box]] = []
    for halvings in range(1, _LEVELS + 1):
        # A line must hold all along its length, and may lie anywhere across it.
        level = _halved(level, np.maximum, np.minimum)
        upright = _halved(upright, np.minimum, np.maximum)
        busy = _halved(busy, np.maximum, np.maximum)
        for strength, box in _empty_at_level(level, upright, busy):
            found.append((strength, box.scaled(2**halvings).moved(0.5, 0.5)))
    boxes = apart(box for _, box in sorted(found, reverse=True))
    return apart(outermost(picture, boxes))


def _edges(levels: Pixels) -> tuple[Pixels, Pixels]:
    """The step from each pixel to the one below it, and to the one on its right."""
    here = levels[:-1, :-1]
    down, right = (
        np.maximum(here, there) - np.minimum(here, there)
        for there in (levels[1:, :-1], levels[:-1, 1:])
    )
    return down, right


def _halved(values: Array, down: Callable[..., Array], across: Callable[..., Array]) -> Array:
    rows = down(values[0:-1:2], values[1::2])
    return across(rows[:, 0:-1:2], rows[:, 1::2])


def _run(values: Array, length: int, axis: int, join: Callable[..., Array]) -> Array:
    """Each value joined with those that follow it, by a minimum or a maximum."""
    values, done = values.swapaxes(0, axis), 1
    while done < length:
        step = min(done, length - done)
        values, done = join(values[:-step], values[step:]), done + step
    return values.swapaxes(0, axis)


def _empty_at_level(level: Pixels, upright: Pixels, busy: Pixels) -> Iterator[tuple[float, Box]]:
    tops, lefts = _run(level, 4, 1, np.minimum), _run(upright, 4, 0, np.minimum)
    bottoms, rights = _run(tops, 2, 0, np.maximum), _run(lefts, 2, 1, np.maximum)
    insides = _run(_run(busy, 3, 0, np.maximum), 3, 1, np.maximum)
    for side in _SIDES:
        rows, columns = busy.shape[0] - side - 1, busy.shape[1] - side - 1
        if min(rows, columns) < 1:
            return
        mid = side // 2 - 1
        score = np.minimum(tops[:rows, mid:][:, :columns], bottoms[side:, mid:][:rows, :columns])
        np.minimum(score, lefts[mid:, :columns][:rows], out=score)
        np.minimum(score, rights[mid:, side:][:rows, :columns], out=score)
        spots = np.flatnonzero(score >= _WEAKEST_EDGE)
        ys, xs = np.divmod(spots, columns)
        margins = score.ravel()[spots] - 1.2 * insides[ys + mid, xs + mid]
        for _ in range(_BOXES_PER_SIDE):
            if not len(margins) or margins.max() <= 0:
                break
            best = margins.argmax()
            x, y = int(xs[best]), int(ys[best])
            yield float(margins[best]), Box(x + 0.5, y + 0.5, x + side + 0.7, y + side + 0.7)
            margins[(np.abs(xs - x) < side / 2) & (np.abs(ys - y) < side / 2)] = 0


def apart(boxes: Iterable[Box]) -> list[Box]:
    """The boxes, less each one that nearly repeats an earlier one."""
    kept: list[Box] = []
    for box in boxes:
        (x, y), width = box.centre, box.width
        if not any(
            other.left < x < other.right
            and other.top < y < other.bottom
            and 0.65 < other.width / width < 1.55
            for other in kept
        ):
            kept.append(box)
    return kept


def outermost(picture: Picture, boxes: Sequence[Box]) -> Iterator[Box]:
    """Each box moved onto the outer edge of its frame; it may have been on the inner one."""
    size, span = 56, 1.4
    offsets = (np.arange(size // 2 + 9, size) - size / 2) * span / size
    for box, tile in zip(boxes, cut(picture, boxes, span, size).astype(np.int16), strict=True):
        reaches = []
        for view in (tile[:, ::-1], tile[::-1].swapaxes(0, 1), tile, tile.swapaxes(0, 1)):
            # The median along the side is blind to an antenna.
            lines = np.sort(view[17:39:2, size // 2 + 8 :], 0)[5]
            steps = np.abs(np.diff(lines, axis=0)).sum(1)
            last = np.flatnonzero(steps >= 0.6 * steps.max())[-1]
            near = np.s_[max(last - 1, 0) : last + 2]
            reaches.append(float(np.average(offsets[near], weights=steps[near] + 1e-6)))
        left, top, right, bottom = (reach * box.width for reach in reaches)
        x, y = box.centre
        if 0.8 < (left + right) / (top + bottom) < 1.25:
            yield Box(x - left, y - top, x + right, y + bottom)


class Outlines:
    """The outlines of the models' size that are not far fainter than they are."""

    def __init__(self, picture: Picture, models: Sequence[Box]) -> None:
        self._size = np.median([(box.width, box.height) for box in models], 0).tolist()
        self._factor = max(1, int(self._size[0] / 13))
        across, down = (round(side / self._factor) for side in self._size)
        self._side, self._shift = min(across, down), np.array([across, down]) / 2 - 1
        self._score = _outline_scores(picture.reduced(self._factor), across, down)
        typical = np.median(self._scores_at(np.array([box.centre for box in models])))
        self._least = max(0.14 * float(typical), 12)

    def strongest(self) -> list[Box]:
        """Those that outdo all that overlap them, the strongest first."""
        centres = (_peaks(self._score, self._least, self._side) + self._shift) * self._factor
        return self._boxes(centres)

    def on_lattice(self, axes: Axes) -> list[Box]:
        """Those on a lattice, where the edges of close neighbours may outdo a faint one."""
        ends = (np.array(self._score.shape[::-1]) + self._shift) * self._factor
        pitches = axes.across[0], axes.down[1]
        lines = (np.arange(o % p, e, p) for o, p, e in zip(axes.origin, pitches, ends, strict=True))
        centres = np.stack(np.meshgrid(*lines), -1).reshape(-1, 2)
        scores = self._scores_at(centres)
        return self._boxes(centres[np.argsort(-scores)[: (scores >= self._least).sum()]])

    def _scores_at(self, centres: Array) -> Array:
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
    """By a box's top left corner: the strength of its weakest side."""
    # A margin lets a square touch the picture's edge.
    planes = [_edges(np.pad(np.asarray(band), 3, "edge")) for band in picture.image.split()]
    level, upright = (np.maximum(np.maximum(r, g), b) for r, g, b in zip(*planes, strict=True))
    if level.shape[0] <= down + 2 or level.shape[1] <= across + 2:
        return np.zeros((1, 1), np.uint16)
    return np.minimum(_sides(level, across, down), _sides(upright.T, down, across).T)


def _sides(edges: Pixels, length: int, distance: int) -> NDArray[np.uint16]:
    """By a box's top left corner: the weaker of its top and bottom, summed at six points each."""
    wide = np.maximum(np.maximum(edges[:-2], edges[2:]), edges[1:-1]).astype(np.uint16)
    wide += edges[1:-1] >> 1  # So that the best place is a peak and not a plateau.
    columns = wide.shape[1] - length
    points = np.linspace(0.22 * length + 1.5, 0.78 * length + 1.5, 6).round().astype(int)
    sums = wide[:, points[0] :][:, : columns - 2].copy(order="K")
    for point in points[1:]:
        sums += wide[:, point:][:, : columns - 2]
    weaker: NDArray[np.uint16] = np.minimum(sums[:-distance], sums[distance:])
    return weaker


def _peaks(score: NDArray[np.uint16], least: float, side: int) -> NDArray[np.float64]:
    """x and y of each place that scores best within half a side, strongest first."""
    reach = side // 2
    padded = np.pad(score, reach)
    best = _run(_run(padded, 2 * reach + 1, 0, np.maximum), 2 * reach + 1, 1, np.maximum)
    spots = np.flatnonzero((score == best) & (score >= int(least)))
    ys, xs = np.divmod(spots, score.shape[1])
    order = np.argsort(-score[ys, xs].astype(int), kind="stable")[: 4 * _MOST_BOXES]
    taken = np.zeros(padded.shape, bool)
    steps = np.arange(-2, 3)
    peaks = []
    for y, x in zip(ys[order].tolist(), xs[order].tolist(), strict=True):
        if not taken[y + reach, x + reach]:
            taken[y : y + 2 * reach + 1, x : x + 2 * reach + 1] = True
            around = padded[y + reach - 2 : y + reach + 3, x + reach - 2 : x + reach + 3]
            weights = np.maximum(around - 0.7 * score[y, x], 0)
            weights /= weights.sum()
            peaks.append((x + weights.sum(0) @ steps, y + weights.sum(1) @ steps))
    return np.array(peaks[:_MOST_BOXES]).reshape(-1, 2)
