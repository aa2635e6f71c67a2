"""Rows and columns for the squares that were seen, leaving out buttons and icons around them.

A *line* is a row or a column that holds a square. The *pitch* is the longest step that puts every
line on an even lattice; the steps between two lines say how many empty ones lie there.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from math import remainder
from statistics import fmean
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.slide.read.classify import Sight
from puzzlepilot.games.slide.read.tiles import grounds
from puzzlepilot.geometry import Axes, Box, Cell

_SAME_LINE = 0.3
_TOLERANCE = 0.1
_LEAST_PITCH = 1.08
"""All three in square sizes."""
_MOST_PEELED = 2
"""Lines on each side of the board that may be chrome."""
_MANY_SQUARES = 12


class Placing(NamedTuple):
    sights: dict[Cell, Sight]
    axes: Axes | None
    """None if the lines are not evenly spaced, and were only counted."""
    ignored: int = 0
    """How many outlines look like the puzzle's squares but lie off its lattice."""


class _Lines(NamedTuple):
    places: list[float]
    """In pixels, ascending."""
    of: list[int]
    """The line of each sight."""


def place(sights: Sequence[Sight]) -> Placing:
    """What may be no square at all has no say in the lattice, and stays only if it lies on it."""
    sights = _without_toolbars(sights)
    placing = _place([sight for sight in sights if sight.is_firm])
    kept = {sight.box: sight for sight in placing.sights.values()}
    rest = [sight for sight in sights if sight.box not in kept]
    chrome = [s.box for s in rest if s.is_firm and not _has_room(s.box, placing)]
    more = [
        sight
        for sight in rest
        if _has_room(sight.box, placing)
        and (not _in_line(sight.box, chrome) or _at_crossing(sight.box, list(kept)))
    ]
    if not more:
        return placing
    return _place([*kept.values(), *more])._replace(ignored=placing.ignored - _familiar(more))


def _without_toolbars(sights: Sequence[Sight]) -> Sequence[Sight]:
    """Less each outer line that stands apart and looks like buttons."""
    size, buttons = sights[0].box.width, set[int]()
    for lines in _lines(sights, size):
        gaps = [after - before for before, after in pairwise(lines.places)]
        for line, gap in ((0, gaps[0]), (len(gaps), gaps[-1])) if gaps else ():
            members = [n for n, of in enumerate(lines.of) if of == line]
            rest = [sight for sight, of in zip(sights, lines.of, strict=True) if of != line]
            if gap > 2.2 * size and _is_toolbar([sights[n] for n in members], rest):
                buttons.update(members)
    kept = [sight for n, sight in enumerate(sights) if n not in buttons]
    return kept if _familiar(kept) else sights


def _is_toolbar(line: Sequence[Sight], rest: Sequence[Sight]) -> bool:
    """Whether a line holds mostly strange symbols and spare players, or lies on another ground."""
    players = sum(sight.mark == "player" for sight in rest)
    odd = ("other", "player") if players == 1 else ("other",)
    if sum(sight.mark in odd for sight in line) >= max(2, 0.6 * len(line)):
        return True
    if len(rest) < 5 or not players or any(sight.mark not in ("blank", *odd) for sight in line):
        return False
    own, others = (grounds(np.stack([sight.tile for sight in part])) for part in (line, rest))
    usual = np.median(others, 0)
    spread = np.quantile(np.linalg.norm(others - usual, axis=1), 0.8)
    return bool(np.linalg.norm(own - usual, axis=1).min() > 40 + 4 * spread)


def _has_room(box: Box, placing: Placing) -> bool:
    others = [sight.box for sight in placing.sights.values()]
    if any(other.grown(box.width / 2).contains(box.centre) for other in others):
        return False
    if not placing.axes:
        return _in_line(box, others)
    pitches = placing.axes.across[0], placing.axes.down[1]
    return all(
        abs(remainder(at - origin, pitch)) < _TOLERANCE * box.width
        for at, origin, pitch in zip(box.centre, placing.axes.origin, pitches, strict=True)
    )


def _place(sights: Sequence[Sight]) -> Placing:
    size = sights[0].box.width
    fallback: Placing | None = None
    for kept in _choices(sights, size):
        ignored = _familiar(sights) - _familiar(kept)
        # Many lines that all skip a step are no accident, so a few icons may go to allow that.
        if fallback and ignored > fallback.ignored + 3 * (len(kept) >= _MANY_SQUARES):
            break
        placing = _on_lattice(kept, size)
        if placing and (not fallback or _pitch(placing) > 1.2 * _pitch(fallback)):
            fallback = placing._replace(ignored=ignored)
    if fallback:
        return fallback
    familiar = [sight.box for sight in sights if sight.is_familiar]
    hull = Box.enclosing(familiar).grown(size)
    kept = [s for s in sights if hull.contains(s.box.centre) or _in_line(s.box, familiar)]
    columns, rows = _lines(kept, size)
    return Placing(_by_cell(kept, rows.of, columns.of), None)


def _familiar(sights: Sequence[Sight]) -> int:
    return sum(sight.is_familiar for sight in sights)


def _pitch(placing: Placing) -> float:
    return min(placing.axes.across[0], placing.axes.down[1]) if placing.axes else 0


def _in_line(box: Box, others: Sequence[Box]) -> bool:
    near = _TOLERANCE * box.width
    return any(min(abs(box.left - o.left), abs(box.top - o.top)) < near for o in others)


def _at_crossing(box: Box, others: Sequence[Box]) -> bool:
    """Whether it shares both its row and its column."""
    near = _TOLERANCE * box.width
    return all(any(abs(box[edge] - other[edge]) < near for other in others) for edge in (0, 1))


def _choices(sights: Sequence[Sight], size: float) -> Iterator[list[Sight]]:
    """The sights less some outer lines, those that lose the fewest familiar squares first."""
    columns, rows = _lines(sights, size)
    familiar = {n for n, sight in enumerate(sights) if sight.is_familiar}
    everything = frozenset(range(len(sights)))

    def outer(lines: _Lines) -> list[frozenset[int]]:
        # Lines outside all familiar squares go at no cost, however many there are.
        first, last = (end(lines.of[n] for n in familiar) for end in (min, max))
        lows = {0, 1, *range(first, first + _MOST_PEELED + 1)}
        count = len(lines.places)
        highs = {count - 1, count - 2, *range(last - _MOST_PEELED, last + 1)}
        return [
            frozenset(n for n in everything if not low <= lines.of[n] <= high)
            for low, high in product(lows, highs)
        ]

    peels = {across | down for across, down in product(outer(columns), outer(rows))}
    for peeled in sorted(peels, key=lambda lost: (len(lost & familiar), len(lost), sorted(lost))):
        kept = [sights[n] for n in sorted(everything - peeled)]
        lost = [sights[n] for n in peeled & familiar]
        if len(lost) > 0.5 * len(familiar):
            return
        # Squares in line with the board's are part of it, however unevenly it is spaced.
        boxes = [sight.box for sight in kept]
        if 2 * sum(_in_line(sight.box, boxes) for sight in lost) <= len(lost) + (len(lost) > 1):
            ends = {sight.mark for sight in lost} & {"player", "goal"}
            if ends <= {sight.mark for sight in kept}:
                yield kept


def _lines(sights: Sequence[Sight], size: float) -> list[_Lines]:
    """The columns and the rows."""
    both = []
    for values in zip(*(sight.box.centre for sight in sights), strict=True):
        groups: list[list[float]] = []
        line_of = {}
        for value in sorted(values):
            if not groups or value - groups[-1][0] > _SAME_LINE * size:
                groups.append([])
            groups[-1].append(value)
            line_of[value] = len(groups) - 1
        both.append(_Lines([fmean(group) for group in groups], [line_of[v] for v in values]))
    return both


def _on_lattice(sights: Sequence[Sight], size: float) -> Placing | None:
    columns, rows = _lines(sights, size)
    across = down = _even_pitch([columns.places, rows.places], size)
    if not across:
        across, down = (_even_pitch([lines.places], size) for lines in (columns, rows))
        if not (across and down and 0.6 < across / down < 1.67):
            return None
    assert down
    row_steps, column_steps = _steps(rows.places, down), _steps(columns.places, across)
    cells = _by_cell(sights, [row_steps[n] for n in rows.of], [column_steps[n] for n in columns.of])
    return Placing(cells, Axes((columns.places[0], rows.places[0]), (across, 0), (0, down)))


def _steps(places: Sequence[float], pitch: float) -> list[int]:
    return list(accumulate((round((b - a) / pitch) for a, b in pairwise(places)), initial=0))


def _even_pitch(axes: Sequence[Sequence[float]], size: float) -> float | None:
    """The longest step that suits the lines of all these axes."""
    gaps = [after - before for places in axes for before, after in pairwise(places)]
    if not gaps:
        return 2 * size
    for parts in range(1, int(min(gaps) / (_LEAST_PITCH * size)) + 1):
        # Short gaps first: each makes the pitch exact enough to count the steps in the next.
        length, count = min(gaps), parts
        for gap in sorted(gaps)[1:]:
            length, count = length + gap, count + round(gap * count / length)
        pitch = length / count
        slack = [
            [at - pitch * step for at, step in zip(places, _steps(places, pitch), strict=True)]
            for places in axes
        ]
        if all(max(offsets) - min(offsets) < 1.6 * _TOLERANCE * size for offsets in slack):
            return pitch
    return None


def _by_cell(
    sights: Sequence[Sight], rows: Sequence[int], columns: Sequence[int]
) -> dict[Cell, Sight]:
    return dict(
        sorted(zip(zip(rows, columns, strict=True), sights, strict=True), key=lambda e: e[0])
    )
