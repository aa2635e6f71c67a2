"""A grid that the user has marked: its typed form, and whether it suits a picture."""

from __future__ import annotations

import re
from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

from puzzlepilot._words import quoted
from puzzlepilot.errors import InputError
from puzzlepilot.geometry import Box

if TYPE_CHECKING:
    from puzzlepilot.vision.grid import Grid
    from puzzlepilot.vision.picture import Picture

GridValue: TypeAlias = "str | Sequence[float] | Grid"
"""The flag's text, or `(left, top, right, bottom, columns, rows)`, or a `Grid`."""

GRID_FORM = "LEFT,TOP,RIGHT,BOTTOM,COLUMNSxROWS"
_TYPED = re.compile(r"([^,]+),([^,]+),([^,]+),([^,]+),\s*(\d{1,9})\s*[xX\xd7]\s*(\d{1,9})\s*")
_SMALLEST_CELL = 5
"""Pixels. The smallest legible digit is five high."""
_MOST_CELLS = 40_000
"""More than a 4K screen holds of cells that are 16 pixels wide."""
_MOST_OVERHANG = 0.25
"""Cells by which a grid may pass the picture's edge, as when a tight crop cut its outer line."""


def marked_grid(value: GridValue | None) -> Grid | None:
    """The grid that a flag or a keyword describes, if any. Raises `InputError`."""
    if value is None:
        return None
    from puzzlepilot.vision.grid import Grid

    if isinstance(value, Grid):
        return value
    parts: Any = value
    if isinstance(value, str) and (match := _TYPED.fullmatch(value)):
        parts = [*map(_number, match.groups())]
    if not _are_numbers(parts, 6) or parts[4] % 1 or parts[5] % 1:
        raise InputError(
            f"--grid: {quoted(str(value))} is not {GRID_FORM}, such as 12,55,492,311,30x16"
        )
    try:
        return grid_in(parts[:4], int(parts[5]), int(parts[4]))
    except InputError as error:
        raise InputError(f"--grid: {error}") from None


def grid_in(edges: Any, rows: int, columns: int) -> Grid:
    """The even grid that fills a box, given as four numbers. Raises `InputError`."""
    from puzzlepilot.vision.grid import Grid

    if not _are_numbers(edges, 4):
        raise InputError("it must be four numbers: [left, top, right, bottom]")
    box = Box(*map(float, edges))
    if box.width <= 0 or box.height <= 0:
        raise InputError("right must exceed left, and bottom top; they are edges, not sizes")
    if min(rows, columns) < 1 or rows * columns > _MOST_CELLS:
        raise InputError(f"a grid has 1 to {_MOST_CELLS:,} cells, not {columns}x{rows}")
    across, down = box.width / columns, box.height / rows
    if min(across, down) < _SMALLEST_CELL:
        raise InputError(
            f"its cells would be {across:.2g} by {down:.2g} pixels;"
            f" they must be at least {_SMALLEST_CELL} each way"
        )
    return Grid(
        tuple(box.left + across * column for column in range(columns + 1)),
        tuple(box.top + down * row for row in range(rows + 1)),
    )


def require_inside(grid: Grid, picture: Picture) -> None:
    """Raise `InputError` unless the grid lies in the picture."""
    (left, top, right, bottom), (across, down) = grid.box, grid.pitch
    sideways, upright = max(-left, right - picture.width), max(-top, bottom - picture.height)
    if max(sideways / across, upright / down) > _MOST_OVERHANG:
        raise InputError(
            f"the marked grid {typed_form(grid)} reaches outside the picture,"
            f" which is {picture.width}x{picture.height} pixels"
        )


def box_of(grid: Grid) -> list[float]:
    """The grid's edges, as the `box` of a board file."""
    edges = (round(float(edge), 3) for edge in grid.box)
    return [int(edge) if edge.is_integer() else edge for edge in edges]


def typed_form(grid: Grid) -> str:
    """The grid as the value of `--grid`."""
    return ",".join([*map(str, box_of(grid)), f"{grid.columns}x{grid.rows}"])


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _are_numbers(values: Any, count: int) -> bool:
    """Whether this is a sequence of so many numbers, each of a size that a picture could have."""
    return (
        isinstance(values, Sequence)
        and len(values) == count
        and all(isinstance(value, Real) and not isinstance(value, bool) for value in values)
        and all(abs(value) < 1e10 for value in values)
    )
