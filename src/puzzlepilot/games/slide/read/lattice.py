"""Rows and columns for the detections, leaving out those around the board that do not fit.

A *line* is a row or a column that holds a square. The *pitch* is the longest step that puts every
line on an even lattice; the steps between two lines say how many empty ones lie there. Lengths
are in square sizes unless they say otherwise.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from math import remainder
from statistics import fmean
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.slide.read.classify import Detection, count_recognised, tiles_of
from puzzlepilot.games.slide.read.tiles import backgrounds
from puzzlepilot.geometry import Axes, Box, Cell

_SAME_LINE = 0.3
"""Centres this near share a line. Less splits a line at a badly placed box; more joins a button to
a line that it only passes."""
_TOLERANCE = 0.1
"""How far a square may be from its line. Boxes are found to within a pixel of a reduced picture in
which a square is at least 13 wide; with more, buttons fit by chance."""
_LINE_SPREAD = 1.6 * _TOLERANCE
"""The range within which all lines must lie about the lattice. It is less than a tolerance each
way, because a line is the mean of its squares."""
_LEAST_PITCH = 1.08
"""Squares have a gap between them, and a short enough pitch would fit any lines at all."""
_PITCH_RATIO = 0.6, 1.67
"""The pitch across over the pitch down, where no single pitch fits. It stays short of a half and of
double, where two unrelated pitches are more likely than a stretched grid."""

_MOST_TRIMMED_LINES = 2
"""Lines with recognised squares that may be dropped on each side: a title bar and a row of buttons.
Each one more multiplies the subsets to try."""
_MOST_TRIMMED_SHARE = 0.5
"""The share of recognised squares that may be dropped. Past it, what is left is not the board."""
_LONGER_PITCH = 1.2
"""A subset replaces a larger one only if its pitch is so many times longer: a whole step, such as
3 to 2, and not the same lattice measured again."""
_MANY_SQUARES, _EXTRA_TRIMMED = 12, 3
"""That so many squares fit a longer pitch is no accident, so this many more recognised outlines may
be dropped for it. On a smaller board they are as likely to be real squares."""

_TOOLBAR_GAP = 2.2
"""An outer line is tested for being a toolbar only this far from the next, centre to centre. Nearer
lines are within the usual pitch of a board, which is 1.3 to 2.3 in the styles that we train on."""
_TOOLBAR_SHARE, _FEWEST_BUTTONS = 0.6, 2
"""A line is a toolbar if this share of it, and this many, hold unknown symbols or spare players.
One alone may be a real square that was misread."""
_FEWEST_BACKGROUNDS = 5
"""Squares needed to tell the board's background colour and how much it varies."""
_OTHER_BACKGROUND = 40
"""The distance in RGB levels from which a background is another colour, as a title bar's is, and
not the board's with noise or glow."""
_BACKGROUND_QUANTILE, _BACKGROUND_SPREADS = 0.8, 4
"""To that is added this many times the distance that this share of the board's squares stay within.
A gradient goes on changing beyond the board, and must not cost it a far row."""


class Placement(NamedTuple):
    """The detections that belong to the board, by their row and column."""

    detections: dict[Cell, Detection]
    axes: Axes | None
    """None if the lines are not evenly spaced, and were only counted."""
    ignored: int = 0
    """How many outlines look like the puzzle's squares but lie off its lattice."""


class _Lines(NamedTuple):
    """The rows, or the columns, that some detections form."""

    positions: list[float]
    """In pixels, ascending."""
    indices: list[int]
    """The line of each detection."""


def fit_lattice(detections: Sequence[Detection]) -> Placement:
    """Fit a lattice to the sure squares, and then add the other detections that lie on it."""
    detections = _without_toolbars(detections)
    placement = _best_placement([d for d in detections if d.is_surely_square])
    kept = {d.box: d for d in placement.detections.values()}
    rest = [d for d in detections if d.box not in kept]
    buttons = [d.box for d in rest if d.is_surely_square and not _fits_free_cell(d.box, placement)]
    added = [
        d
        for d in rest
        if _fits_free_cell(d.box, placement)
        and (not _in_line(d.box, buttons) or _at_crossing(d.box, list(kept)))
    ]
    if not added:
        return placement
    ignored = placement.ignored - count_recognised(added)
    return _best_placement([*kept.values(), *added])._replace(ignored=ignored)


def _without_toolbars(detections: Sequence[Detection]) -> Sequence[Detection]:
    """The detections, less each outer line that stands apart and looks like a row of buttons."""
    size, buttons = detections[0].box.width, set[int]()
    for lines in _lines(detections, size):
        gaps = [after - before for before, after in pairwise(lines.positions)]
        for line, gap in ((0, gaps[0]), (len(gaps), gaps[-1])) if gaps else ():
            members = [n for n, index in enumerate(lines.indices) if index == line]
            rest = [d for d, index in zip(detections, lines.indices, strict=True) if index != line]
            if gap > _TOOLBAR_GAP * size and _is_toolbar([detections[n] for n in members], rest):
                buttons.update(members)
    kept = [d for n, d in enumerate(detections) if n not in buttons]
    return kept if count_recognised(kept) else detections


def _is_toolbar(line: Sequence[Detection], rest: Sequence[Detection]) -> bool:
    """Whether a line is mostly unknown symbols and spare players, or has its own background."""
    players = sum(d.symbol == "player" for d in rest)
    odd = ("other", "player") if players == 1 else ("other",)
    if sum(d.symbol in odd for d in line) >= max(_FEWEST_BUTTONS, _TOOLBAR_SHARE * len(line)):
        return True
    plain = all(d.symbol in ("blank", *odd) for d in line)
    if len(rest) < _FEWEST_BACKGROUNDS or not players or not plain:
        return False
    own, others = backgrounds(tiles_of(line)), backgrounds(tiles_of(rest))
    usual = np.median(others, 0)
    spread = np.quantile(np.linalg.norm(others - usual, axis=1), _BACKGROUND_QUANTILE)
    distance = np.linalg.norm(own - usual, axis=1).min()
    return bool(distance > _OTHER_BACKGROUND + _BACKGROUND_SPREADS * spread)


def _fits_free_cell(box: Box, placement: Placement) -> bool:
    """Whether the box overlaps no placed square, and is on the lattice or, without one, a line."""
    others = [d.box for d in placement.detections.values()]
    if any(other.grown(box.width / 2).contains(box.centre) for other in others):
        return False
    if not placement.axes:
        return _in_line(box, others)
    pitches = placement.axes.across[0], placement.axes.down[1]
    return all(
        abs(remainder(at - origin, pitch)) < _TOLERANCE * box.width
        for at, origin, pitch in zip(box.centre, placement.axes.origin, pitches, strict=True)
    )


def _best_placement(detections: Sequence[Detection]) -> Placement:
    """The even lattice that drops the fewest recognised squares, or else the lines in order."""
    size = detections[0].box.width
    best: Placement | None = None
    for kept in _trimmed_subsets(detections, size):
        ignored = count_recognised(detections) - count_recognised(kept)
        if best and ignored > best.ignored + _EXTRA_TRIMMED * (len(kept) >= _MANY_SQUARES):
            break
        placement = _even_placement(kept, size)
        if placement and (not best or _pitch(placement) > _LONGER_PITCH * _pitch(best)):
            best = placement._replace(ignored=ignored)
    if best:
        return best
    recognised = [d.box for d in detections if d.is_recognised]
    board = Box.enclosing(recognised).grown(size)
    kept = [d for d in detections if board.contains(d.box.centre) or _in_line(d.box, recognised)]
    columns, rows = _lines(kept, size)
    return Placement(_by_cell(kept, rows.indices, columns.indices), None)


def _pitch(placement: Placement) -> float:
    """The shorter of the two pitches, in pixels."""
    return min(placement.axes.across[0], placement.axes.down[1]) if placement.axes else 0


def _in_line(box: Box, others: Sequence[Box]) -> bool:
    """Whether the box shares its row or its column with one of the others."""
    near = _TOLERANCE * box.width
    return any(min(abs(box.left - o.left), abs(box.top - o.top)) < near for o in others)


def _at_crossing(box: Box, others: Sequence[Box]) -> bool:
    """Whether the box shares both its row and its column with some of the others."""
    near = _TOLERANCE * box.width
    return all(any(abs(box[edge] - other[edge]) < near for other in others) for edge in (0, 1))


def _trimmed_subsets(detections: Sequence[Detection], size: float) -> Iterator[list[Detection]]:
    """The detections less some outer lines, those that lose the fewest recognised squares first."""
    columns, rows = _lines(detections, size)
    recognised = {n for n, d in enumerate(detections) if d.is_recognised}
    everything = frozenset(range(len(detections)))

    def outer(lines: _Lines) -> list[frozenset[int]]:
        # Lines outside all recognised squares go at no cost, however many there are.
        first, last = (end(lines.indices[n] for n in recognised) for end in (min, max))
        lows = {0, 1, *range(first, first + _MOST_TRIMMED_LINES + 1)}
        count = len(lines.positions)
        highs = {count - 1, count - 2, *range(last - _MOST_TRIMMED_LINES, last + 1)}
        return [
            frozenset(n for n in everything if not low <= lines.indices[n] <= high)
            for low, high in product(lows, highs)
        ]

    trims = {across | down for across, down in product(outer(columns), outer(rows))}
    for trim in sorted(trims, key=lambda lost: (len(lost & recognised), len(lost), sorted(lost))):
        kept = [detections[n] for n in sorted(everything - trim)]
        lost = [detections[n] for n in trim & recognised]
        if len(lost) > _MOST_TRIMMED_SHARE * len(recognised):
            return
        # If most of the lost squares are in line with the board's, they are part of it, however
        # unevenly it is spaced.
        boxes = [d.box for d in kept]
        if 2 * sum(_in_line(d.box, boxes) for d in lost) <= len(lost) + (len(lost) > 1):
            needed = {d.symbol for d in lost} & {"player", "goal"}
            if needed <= {d.symbol for d in kept}:
                yield kept


def _lines(detections: Sequence[Detection], size: float) -> list[_Lines]:
    """The columns and the rows."""
    both = []
    for values in zip(*(d.box.centre for d in detections), strict=True):
        groups: list[list[float]] = []
        line_of = {}
        for value in sorted(values):
            if not groups or value - groups[-1][0] > _SAME_LINE * size:
                groups.append([])
            groups[-1].append(value)
            line_of[value] = len(groups) - 1
        both.append(_Lines([fmean(group) for group in groups], [line_of[v] for v in values]))
    return both


def _even_placement(detections: Sequence[Detection], size: float) -> Placement | None:
    """All the detections on one even lattice, if there is one. Square cells are tried first."""
    columns, rows = _lines(detections, size)
    across = down = _even_pitch([columns.positions, rows.positions], size)
    if not across:
        across, down = (_even_pitch([lines.positions], size) for lines in (columns, rows))
        if not (across and down and _PITCH_RATIO[0] < across / down < _PITCH_RATIO[1]):
            return None
    assert down
    row_steps, column_steps = _steps(rows.positions, down), _steps(columns.positions, across)
    cells = _by_cell(
        detections, [row_steps[n] for n in rows.indices], [column_steps[n] for n in columns.indices]
    )
    return Placement(cells, Axes((columns.positions[0], rows.positions[0]), (across, 0), (0, down)))


def _steps(positions: Sequence[float], pitch: float) -> list[int]:
    """How many pitches each line is from the first."""
    return list(accumulate((round((b - a) / pitch) for a, b in pairwise(positions)), initial=0))


def _even_pitch(axes: Sequence[Sequence[float]], size: float) -> float | None:
    """The longest step, in pixels, that suits the lines of all these axes."""
    gaps = [after - before for positions in axes for before, after in pairwise(positions)]
    if not gaps:
        return 2 * size  # Any pitch suits a single line.
    for parts in range(1, int(min(gaps) / (_LEAST_PITCH * size)) + 1):
        # Short gaps first: each makes the pitch exact enough to count the steps in the next.
        length, count = min(gaps), parts
        for gap in sorted(gaps)[1:]:
            length, count = length + gap, count + round(gap * count / length)
        pitch = length / count
        origins = [
            [at - pitch * step for at, step in zip(line, _steps(line, pitch), strict=True)]
            for line in axes
        ]
        if all(max(implied) - min(implied) < _LINE_SPREAD * size for implied in origins):
            return pitch
    return None


def _by_cell(
    detections: Sequence[Detection], rows: Sequence[int], columns: Sequence[int]
) -> dict[Cell, Detection]:
    """The detections under their cells, row by row."""
    cells = zip(rows, columns, strict=True)
    return dict(sorted(zip(cells, detections, strict=True), key=lambda entry: entry[0]))
