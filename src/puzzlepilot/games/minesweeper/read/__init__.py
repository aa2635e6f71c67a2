"""Pixels to a Minesweeper position, with no knowledge of the skin.

`locate` finds lattices of cells, and `extent` the board on a lattice, if there is one. `naming`
says what each cell shows and which are in doubt, and `mine_counter` looks for the number of mines.
`classify` holds the networks behind both `extent` and `naming`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from puzzlepilot._words import listed, places
from puzzlepilot.errors import InputError, NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper.read import lessons, locate
from puzzlepilot.games.minesweeper.read.cells import Cells
from puzzlepilot.games.minesweeper.read.classify import SYMBOLS
from puzzlepilot.games.minesweeper.read.deduction import among, around, rows_of
from puzzlepilot.games.minesweeper.read.extent import SIDES, Extent, find_extent
from puzzlepilot.games.minesweeper.read.mine_counter import Tally, Total, find_face, find_total
from puzzlepilot.games.minesweeper.read.naming import Position, name_position, renamed
from puzzlepilot.games.minesweeper.read.pitch import with_exact_pitch
from puzzlepilot.games.minesweeper.rules import (
    COVERED,
    FLAG,
    MINE,
    NUMBERS,
    WRONG_FLAG,
    MinesweeperBoard,
)
from puzzlepilot.geometry import Box, Cell
from puzzlepilot.vision.grid import Grid, find_grids
from puzzlepilot.vision.memory import Examples
from puzzlepilot.vision.picture import Picture
from puzzlepilot.vision.tracking import FrameTracker

_MOST_LATTICES = 6
_SURE_EDGE = 0.85
"""The least probability of a side of the board that is not in doubt."""
_MOST_CONFLICTS = 0.25
"""The share of a game's numbers that may break the rules. One misread cell spoils several."""
_MOST_BLANK_DOUBT = 0.1
"""The share of unsure cells in a grid that has no number to vouch for it."""
_MOST_MOVED = 0.05
"""The share of the strip around the board that may change between frames, as under a pointer."""
_SMALL_BOARD = 25
"""In fewer cells than this, one or two numbers that fit prove nothing."""
_COUNTER_TRIES = 3
"""Frames of one game in which a counter is sought before we do without."""


@dataclass(frozen=True, eq=False)
class _Frame:
    """This game's `Reading.details`: what was seen in one picture."""

    picture: Picture
    cells: Cells
    tracker: FrameTracker
    played: lessons.Played
    position: Position
    doubted_sides: tuple[str, ...] = ()
    marked: bool = False
    """Whether the user gave the grid."""
    total: Total | None = None
    counter_tries: int = 1
    face: Box | None = None

    @property
    def numbers(self) -> int:
        """How many cells surely count some mines."""
        return int((among(self.position.symbols, NUMBERS[1:]) & ~self.position.unsure).sum())

    @property
    def tentative(self) -> bool:
        """Whether it could as well be a grid of blank buttons, or a game of 2048 that has begun."""
        fewest = 1 if self.position.symbols.size >= _SMALL_BOARD else 3
        return self.numbers < fewest and not (self.total or self.face or self.marked)


def read(picture: Picture, previous: Reading[Any] | None = None) -> Reading[MinesweeperBoard]:
    before = previous.details if previous and isinstance(previous.details, _Frame) else None
    if before and (again := _read_again(picture, before)):
        return _reading(again)
    played = before.played if before else lessons.Played()
    found: list[tuple[tuple[bool, float], _Frame]] = []
    reason = "there is no grid that looks like a minefield"
    for extent in _extents(picture):
        frame = _first_frame(picture, extent.cells, played)
        if objection := _objection(frame):
            reason = objection
            continue
        doubted = [
            side for side, odds in zip(SIDES, extent.sides, strict=True) if odds < _SURE_EDGE
        ]
        frame = _with_controls(replace(frame, doubted_sides=tuple(doubted)))
        evidence = frame.position.confidence.sum() + 10 * frame.numbers
        found.append(((not frame.tentative, evidence * extent.certainty), frame))
        if (frame.numbers > 2 or frame.total) and not doubted and frame.position.unsure.sum() <= 2:
            break
    if not found:
        raise NoBoardError(f"no board found: {reason}")
    return _reading(max(found, key=lambda pair: pair[0])[1])


def read_marked(picture: Picture, grid: Grid) -> Reading[MinesweeperBoard]:
    """The board in a grid that the user has marked. What cannot be read is unsure."""
    frame = _first_frame(picture, _marked_cells(picture, grid), lessons.Played())
    return _reading(_with_controls(replace(frame, marked=True)))


def taught(
    picture: Picture, reading: Reading[MinesweeperBoard], symbols: Mapping[Cell, str]
) -> Reading[MinesweeperBoard]:
    """The picture's reading, given for some cells the symbols that they can be, such as "123".

    That holds for all cells that look the same, in every reading that descends from this one.
    """
    before: _Frame = reading.details
    played, appearances = before.played, before.cells.appearances.reshape(*before.cells.shape, -1)
    for cell, possible in symbols.items():
        # A cell that the game has not yet redrawn must not teach us that covered cells are open.
        waiting = before.position.symbols[cell] == COVERED and not before.position.unsure[cell]
        if possible and (COVERED in possible or not waiting):
            played = played.including(appearances[cell], possible)
    if played.symbols == before.played.symbols:
        return reading
    position = _position(picture, before.cells, played, before.position.aside)
    frame = replace(before, played=played, position=position)
    if _flags(frame.position) != _flags(before.position) or not frame.total:
        frame = replace(frame, total=_total(frame))
    return _reading(frame)


def examples(
    picture: Picture, board: MinesweeperBoard, grid: Grid | None = None
) -> Mapping[str, Examples]:
    """For `train`. `grid` is where the user has marked the board.

    A skin that needs teaching may not pass for a game yet, so any grid of the right size will do.
    """
    found = chain((extent.cells.grid for extent in _extents(picture)), find_grids(picture))
    shape, fitting = (board.height, board.width), [grid] if grid else found
    grid = next((one for one in fitting if (one.rows, one.columns) == shape), None)
    if grid is None:
        size = f"{board.width}x{board.height}"
        raise InputError(f"the picture shows no grid of {size} cells; mark it with --grid")
    cells = _marked_cells(picture, grid)
    nothing = np.zeros((len(cells.tiles), len(SYMBOLS)), np.float32)
    seen = name_position(picture, cells, nothing).symbols
    truth = np.array([list(row) for row in board.rows])
    return {lessons.MEMORY: lessons.examples_of(picture, cells.grid, truth, seen)}


def _extents(picture: Picture) -> Iterator[Extent]:
    """The boards on the picture's lattices."""
    lattices = islice(locate.find_lattices(picture), _MOST_LATTICES)
    return filter(None, (find_extent(picture, lattice) for lattice in lattices))


def _marked_cells(picture: Picture, grid: Grid) -> Cells:
    return Cells.of(picture, with_exact_pitch(picture, locate.snapped(picture, grid)))


def _first_frame(picture: Picture, cells: Cells, played: lessons.Played) -> _Frame:
    grid = cells.grid
    # The outer cells may end a little beyond the grid. The strip around them shows a move.
    xs, ys = (
        (lines[0] - pitch / 8, *lines[1:-1], lines[-1] + pitch / 8)
        for lines, pitch in zip((grid.xs, grid.ys), grid.pitch, strict=True)
    )
    watched = grid.box.grown(max(6, min(grid.pitch) / 2.5))
    tracker = FrameTracker.of(picture, Grid(xs, ys).layout.values(), watched)
    return _Frame(picture, cells, tracker, played, _position(picture, cells, played))


def _with_controls(frame: _Frame) -> _Frame:
    face = find_face(frame.picture, frame.cells.grid)
    return replace(frame, total=_total(frame), counter_tries=1, face=face)


def _position(
    picture: Picture, cells: Cells, played: lessons.Played, aside: tuple[Cells, ...] = ()
) -> Position:
    allowed = played.allowed(cells.appearances)
    position = name_position(picture, cells, allowed, aside)
    trained = lessons.trained(picture, cells.grid, position)
    if not trained.any():
        return position
    known = np.where(allowed.any(axis=1, keepdims=True), allowed, trained)
    return name_position(picture, cells, known, position.aside)


def _objection(frame: _Frame) -> str | None:
    """Why these cells are no position of Minesweeper."""
    position = frame.position
    if (
        position.deduced.conflicts.sum()
        > _MOST_CONFLICTS * among(position.symbols, NUMBERS[1:]).sum() + 1
    ):
        return "the grid's numbers do not count mines"
    zeros, doubted = position.symbols == "0", position.unsure.mean()
    lone = zeros & (around(position.symbols == COVERED) > 0)
    if doubted and lone.sum() == zeros.sum() > 1:  # A game would have opened around its zeros.
        return "the grid's numbers do not count mines"
    if position.confidence.mean() < 0.5 or (not frame.numbers and doubted > _MOST_BLANK_DOUBT):
        return "too much of the grid cannot be made out"
    return None


def _read_again(picture: Picture, before: _Frame) -> _Frame | None:
    """The same grid in a later frame, or None if it may have moved or been hidden."""
    changes = before.tracker.compare(picture)
    if changes is None or (changes.outside > _MOST_MOVED and not before.marked):
        return None
    frame = replace(before, picture=picture, tracker=changes.tracker)
    if changed := changes.cells.any():
        cells = before.cells.updated(picture, changes.cells)
        position = renamed(before.position, before.cells, cells, changes.cells)
        if position is None:
            aside = tuple(one.updated(picture, changes.cells) for one in before.position.aside)
            position = _position(picture, cells, before.played, aside)
        frame = replace(frame, cells=cells, position=position)
        if _objection(frame) and not before.marked:
            return None
    old, new = before.position, frame.position
    was_open = among(old.symbols, NUMBERS) & ~old.unsure
    if (new.symbols != old.symbols)[was_open & ~new.unsure].any():  # Another game has begun.
        return _with_controls(frame) if before.marked or changes.cells.mean() < 0.9 else None
    if before.total is None:
        if changed and before.counter_tries < _COUNTER_TRIES:
            return replace(frame, total=_total(frame), counter_tries=before.counter_tries + 1)
    elif not was_open.any() and not _flags(new) and not _same_counter(before, picture):
        return _with_controls(frame)  # Between games the total may be set anew.
    elif before.counter_tries == 1 and changed and not _flags(new):
        # The total may come from a half-drawn frame, which still had the last game's flags.
        return replace(frame, total=_total(frame) or before.total, counter_tries=2)
    return frame


def _same_counter(before: _Frame, picture: Picture) -> bool:
    assert before.total
    changes = FrameTracker.of(before.picture, [before.total.box]).compare(picture)
    return changes is not None and not changes.cells.any()


def _flags(position: Position) -> int:
    """The flags that a game's counter has counted."""
    return int(among(position.symbols, FLAG + WRONG_FLAG).sum())


def _total(frame: _Frame) -> Total | None:
    symbols, _, unsure, deduced, _ = frame.position
    least, most = int(deduced.mines.sum()), int((deduced.mines | deduced.unknown).sum())
    shown = int((symbols == MINE).sum())
    if shown > 1 and not unsure.any():  # The game has shown every mine that has no mark.
        most = int((deduced.mines | (symbols != COVERED) & deduced.unknown).sum())
    if deduced.conflicts.any():
        least, most = 1, symbols.size
    flags_known = unsure.sum() <= 2 and not among(symbols[unsure], FLAG + WRONG_FLAG).any()
    # A game that shows just the fatal mine may have put another number in the counter's place.
    tally = Tally(_flags(frame.position), max(least, 1), most, bool(flags_known) and shown != 1)
    return find_total(frame.picture, frame.cells.grid, tally)


def _reading(frame: _Frame) -> Reading[MinesweeperBoard]:
    grid, (symbols, confidence, unsure, deduced, _) = frame.cells.grid, frame.position
    notes = []
    if broken := [(row, column) for row, column in np.argwhere(deduced.conflicts).tolist()]:
        notes.append(f"The numbers as read do not fit together at {places(broken)}.")
    if frame.doubted_sides:
        unsure, edges = unsure.copy(), (np.s_[:, 0], np.s_[0], np.s_[:, -1], np.s_[-1])
        for side in frame.doubted_sides:
            unsure[edges[SIDES.index(side)]] = True
        where = listed(frame.doubted_sides)
        notes.append(f"It is not clear where the board ends at the {where}; --grid marks it.")
    return Reading(
        MinesweeperBoard(rows_of(symbols), frame.total and frame.total.mines),
        grid.layout,
        dict(zip(grid.layout, confidence.ravel().tolist(), strict=True)),
        tuple((row, column) for row, column in np.argwhere(unsure).tolist()),
        tuple(notes),
        {"face": frame.face} if frame.face else {},
        grid.axes,
        dict(zip(grid.layout, frame.cells.tiles, strict=True)),
        frame,
        tentative=frame.tentative,
    )
