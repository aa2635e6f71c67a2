"""Pixels to a Minesweeper position, in any skin.

`vision.grid` finds the grids in the picture. `cells` names what is drawn on each cell, `settle`
lets like cells and the rules decide the rest, `recognise` turns down what is no Minesweeper, and
`counter` looks for the number of mines.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from puzzlepilot._words import places
from puzzlepilot.errors import InputError, NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper.read import cells, recognise, unruled
from puzzlepilot.games.minesweeper.read.lessons import MEMORY, Lessons
from puzzlepilot.games.minesweeper.read.mine_counter import Tally, Total, find_face, find_total
from puzzlepilot.games.minesweeper.read.settle import Settled, settle
from puzzlepilot.games.minesweeper.read.sheet import Sheet, flags_in, numbers_in
from puzzlepilot.games.minesweeper.read.view import View
from puzzlepilot.games.minesweeper.rules import COVERED, MINE, MinesweeperBoard
from puzzlepilot.geometry import Box, Cell
from puzzlepilot.vision.grid import grids_from
from puzzlepilot.vision.grid.periods import Pyramid, find_seeds
from puzzlepilot.vision.memory import Examples
from puzzlepilot.vision.picture import Picture

_COUNTER_TRIES = 3
"""Frames of one game in which a counter is sought before we do without."""


@dataclass(frozen=True, eq=False)
class _Details:
    view: View
    lessons: Lessons
    allowed: list[str]
    settled: Settled
    total: Total | None = None
    tries: int = 0
    face: Box | None = None


def read(picture: Picture, previous: Reading[Any] | None = None) -> Reading[MinesweeperBoard]:
    before = previous.details if previous and isinstance(previous.details, _Details) else None
    if before and (again := _read_again(picture, before)):
        return _reading(again)
    lessons = before.lessons if before else Lessons()
    found: list[_Details] = []
    reason = "there is no grid of cells"
    for view in _views(picture):
        try:
            details = _read_grid(view, lessons)
        except NoBoardError as refusal:
            reason = str(refusal)
            continue
        found.append(details)
        # A few blank buttons, or a part of the board, must not hide the game itself.
        vouched = details.total or numbers_in(details.settled.symbols).max() > 0
        if vouched and details.view.sheet.size >= 64 and not details.settled.conflicts.any():
            break
    if not found:
        raise NoBoardError(f"no board found: {reason}")
    return _reading(max(found, key=_merit))


def taught(
    picture: Picture, reading: Reading[MinesweeperBoard], symbols: Mapping[Cell, str]
) -> Reading[MinesweeperBoard]:
    """The picture's reading, given for some cells the symbols that they can be, such as "123".

    That holds for all cells that look the same, in every reading that descends from this one.
    """
    before: _Details = reading.details
    view, lessons = before.view, before.lessons
    for (row, column), possible in symbols.items():
        index = row * view.grid.columns + column
        # A cell that the game has not yet redrawn must not teach us that covered cells are open.
        waiting = before.settled.symbols[index] == COVERED and not before.settled.unsure[index]
        if possible and (COVERED in possible or not waiting):
            lessons = lessons.including(view.looks[index], possible)
    allowed = lessons.allowed(view.tiles, view.looks)
    settled = settle(view.sheet, view.scores, view.looks, allowed)
    details = replace(before, lessons=lessons, allowed=allowed, settled=settled)
    if flags_in(settled.symbols) != flags_in(before.settled.symbols) or not details.total:
        details = replace(
            details, total=find_total(picture, view.grid, _tally(view.sheet, settled))
        )
    return _reading(details)


def examples(picture: Picture, board: MinesweeperBoard) -> Mapping[str, Examples]:
    shape = board.height, board.width
    view = next((v for v in _views(picture) if (v.grid.rows, v.grid.columns) == shape), None)
    if view is None:
        raise InputError(f"the picture shows no grid of {board.width}x{board.height} cells")
    tiles, looks, symbols = view.tiles, view.looks, "".join(board.rows)
    # Like tiles vote, so that one slip, or a cell that is held down, teaches nothing.
    votes: dict[int, Counter[str]] = {}
    for leader, symbol in zip(cells.group(looks).tolist(), symbols, strict=True):
        votes.setdefault(leader, Counter())[symbol] += 1
    labels = [vote.most_common(1)[0][0] for vote in votes.values()]
    return {MEMORY: Examples(tiles[list(votes)], labels)}


def _views(picture: Picture) -> Iterator[View]:
    """Every grid in the picture: those with lines or a pattern first."""
    pyramid, known = Pyramid(picture), []
    seeds = find_seeds(pyramid)
    for grid in grids_from(pyramid, seeds):
        view = unruled.extended(View.of(picture, grid))
        known.append(view.grid)
        yield view
    yield from unruled.find_views(picture, seeds, known)


def _read_grid(view: View, lessons: Lessons) -> _Details:
    allowed = lessons.allowed(view.tiles, view.looks)
    if not any(allowed) and recognise.mostly_foreign(view.scores):
        raise NoBoardError("the grid holds marks that are no part of Minesweeper")
    settled = settle(view.sheet, view.scores, view.looks, allowed)
    if objection := recognise.objection(view.sheet, settled):
        raise NoBoardError(objection)
    total = find_total(view.picture, view.grid, _tally(view.sheet, settled))
    if not (
        recognise.has_numbers(settled)
        or all(allowed)
        or recognise.looks_untouched(view.grid, view.tiles, settled, total and total.mines)
    ):
        raise NoBoardError("nothing shows that the blank grid is a minefield")
    return _Details(view, lessons, allowed, settled, total, 1, find_face(view.picture, view.grid))


def _read_again(picture: Picture, before: _Details) -> _Details | None:
    """The same grid in a later frame, or None if it may have moved or been hidden."""
    view = before.view.again(picture)
    if view is None:
        return None
    allowed = before.lessons.allowed(view.tiles, view.looks)
    old = new = before.settled
    if view.looks is not before.view.looks or allowed != before.allowed:
        new = settle(view.sheet, view.scores, view.looks, allowed)
        if recognise.objection(view.sheet, new):
            return None
    details = replace(before, view=view, allowed=allowed, settled=new)

    was_open = (numbers_in(old.symbols) >= 0) & ~old.unsure
    if (new.symbols != old.symbols)[was_open & ~new.unsure].any():  # Another game has begun.
        try:
            return _read_grid(view, before.lessons)
        except NoBoardError:
            return None
    if before.total is None:
        seek = new is not old and before.tries < _COUNTER_TRIES
    else:  # Between games the total may be set anew, with no change to the cells.
        idle = not was_open.any() and not flags_in(new.symbols)
        seek = idle and not view.shows_same(before.view, before.total.box)
    if seek:
        total = find_total(picture, view.grid, _tally(view.sheet, new))
        return replace(details, total=total, tries=1 if before.total else before.tries + 1)
    if before.tries == 1 and new is not old and not flags_in(new.symbols):
        # The total may come from a half-drawn frame, which still had the last game's flags.
        total = find_total(picture, view.grid, _tally(view.sheet, new))
        return replace(details, total=total or before.total, tries=2)
    return details


def _tally(sheet: Sheet, settled: Settled) -> Tally:
    symbols = settled.symbols
    deduced, sure = sheet.deduce(symbols), not settled.unsure.any()
    least = int(deduced.mines.sum())
    most = int((deduced.mines | deduced.unknown).sum())
    if (symbols == MINE).sum() > 1 and sure:  # The game has shown every mine that has no mark.
        most = int((deduced.mines | (symbols != COVERED) & deduced.unknown).sum())
    if settled.conflicts.any():
        least, most = 1, sheet.size
    # A game that shows just the fatal mine may have put another number in the counter's place.
    trusted = (sure or _flags_are_plain(settled)) and (symbols == MINE).sum() != 1
    return Tally(flags_in(symbols), max(least, 1), most, bool(trusted))


def _flags_are_plain(settled: Settled) -> bool:
    """Whether no more than a stray cell is in doubt, and that one no flag."""
    return settled.unsure.sum() <= 2 and not flags_in(settled.symbols[settled.unsure])


def _merit(details: _Details) -> float:
    sure = ~details.settled.unsure
    numbers = numbers_in(details.settled.symbols) > 0
    return float(sure.sum() + 3 * (sure & numbers).sum()) * (2 if details.total else 1)


def _reading(details: _Details) -> Reading[MinesweeperBoard]:
    view, settled = details.view, details.settled
    layout = view.grid.layout
    order = list(layout)
    notes = []
    if broken := [order[index] for index in np.flatnonzero(settled.conflicts)]:
        notes.append(f"The numbers as read do not fit together at {places(broken)}.")
    return Reading(
        MinesweeperBoard(view.sheet.text(settled.symbols), details.total and details.total.mines),
        layout,
        dict(zip(order, settled.confidence.tolist(), strict=True)),
        tuple(order[index] for index in np.flatnonzero(settled.unsure)),
        tuple(notes),
        {"face": details.face} if details.face else {},
        view.grid.axes,
        dict(zip(order, view.tiles, strict=True)),
        details,
    )
