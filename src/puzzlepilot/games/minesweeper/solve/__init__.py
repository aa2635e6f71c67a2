"""A position's safe cells, mines and risks, and the move to make."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from puzzlepilot.game import Hint, Remark, Solution
from puzzlepilot.games.minesweeper import Settings
from puzzlepilot.games.minesweeper.rules import (
    FLAG,
    LEVELS,
    MINE,
    UNOPENED,
    WRONG_FLAG,
    MinesweeperBoard,
    result,
)
from puzzlepilot.games.minesweeper.solve.count_layouts import DENSITY, Count, Misfit, Risks, count
from puzzlepilot.games.minesweeper.solve.guess import Guess, choose, first_click, safest
from puzzlepilot.geometry import Cell

_STANDARD = {(8, 8): ("Beginner", 10)} | {
    sides: (name.capitalize(), size.mines)
    for name, size in LEVELS.items()
    for sides in ((size.width, size.height), (size.height, size.width))
}
_UNPROVED = 1e-12
"""How far from 0 or 1 a risk stays, if only an assumed total makes it certain."""
_MOST_LOCAL_PROOFS = 100


@dataclass(frozen=True)
class MinesweeperSolution(Solution[MinesweeperBoard]):
    safe: Sequence[Cell] = ()
    certain_mines: Sequence[Cell] = ()
    probabilities: Risks | None = None
    exact: bool = True
    guess: Guess | None = None
    """What the search found. It is the move only if no cell is safe."""
    conflict: Sequence[Cell] = ()
    assumed: Mapping[str, float] = field(default_factory=dict)
    """`mines` or `density`, if the total was not given."""

    def risk(self, cell: Cell) -> float:
        """The chance of a mine on an unopened cell."""
        return (self.probabilities and self.probabilities[cell[0]][cell[1]]) or 0.0

    @cached_property
    def wrong_flags(self) -> list[Cell]:
        return [(r, c) for r, c in self.safe if self.board.rows[r][c] == FLAG]

    def hints(self) -> Sequence[Hint]:
        from puzzlepilot.games.minesweeper.solve.explain import hints

        return hints(self)

    def remarks(self) -> Mapping[Cell, Remark]:
        from puzzlepilot.games.minesweeper.solve.explain import remarks

        return remarks(self)

    def describe(self) -> str:
        from puzzlepilot.games.minesweeper.solve.explain import describe

        return describe(self)

    def extras(self) -> dict[str, Any]:
        from puzzlepilot.games.minesweeper.solve.explain import extras

        return extras(self)


def solve(board: MinesweeperBoard, settings: Settings) -> MinesweeperSolution:
    if settings.mines is not None:
        board = MinesweeperBoard(board.rows, settings.mines)
    found = count(board.rows, board.mines)
    if isinstance(found, Misfit):
        from puzzlepilot.games.minesweeper.solve.proofs import conflict_of

        cells, message = conflict_of(board, found)
        return MinesweeperSolution(board, "unsolvable", message=message, conflict=cells)
    notes: list[str] = []
    assumed: dict[str, float] = {}
    total = board.mines
    if total is None:
        found, assumed, note = _assume(board, found)
        total = int(assumed["mines"]) if "mines" in assumed else None
        notes.append(note)
    if not found.exact:
        found = _prove_likely(board.rows, found)
        notes.append("the position is too hard to count, so the risks are estimates")

    guess, moves = None, found.safe
    ended = result(board) if _may_have_ended(board, found) else None
    if ended:
        moves, notes = [], [f"the game is already {ended}"]
    elif assumed and not found.safe and any(_UNPROVED in row for row in found.risks):
        guess = safest(found.risks)  # Safe, if the assumed total is right.
        moves = [guess.cell] if guess else []
    else:
        guess = choose(board.rows, total, found, settings.effort)
        if guess and guess.win_probability is None and _untouched(board):
            modern = settings.first_click == "modern"
            guess = Guess(first_click(board.width, board.height, modern=modern), "opening")
        if guess and assumed:
            guess = guess._replace(win_probability=None)
        if guess and not moves:
            moves = [guess.cell]
    return MinesweeperSolution(
        board,
        "ok",
        moves,
        "; ".join(notes),
        safe=found.safe,
        certain_mines=found.mines,
        probabilities=found.risks,
        exact=found.exact,
        guess=guess,
        assumed=assumed,
    )


def _untouched(board: MinesweeperBoard) -> bool:
    return not any(row.strip(UNOPENED) for row in board.rows)


def _may_have_ended(board: MinesweeperBoard, found: Count) -> bool:
    text = "".join(board.rows)
    return MINE in text or WRONG_FLAG in text or not found.safe


def _assume(board: MinesweeperBoard, free: Count) -> tuple[Count, dict[str, float], str]:
    """Risks for a board with no total. What is certain stays as `free` found it with none."""
    advice = "give the total with --mines"
    if standard := _STANDARD.get((board.width, board.height)):
        name, total = standard
        found = count(board.rows, total)
        if isinstance(found, Count):
            for r, c in {*found.safe, *found.mines}.difference(free.safe, free.mines):
                found.risks[r][c] = 1 - _UNPROVED if found.risks[r][c] else _UNPROVED
            note = f"the risks assume {name}'s {total} mines; {advice}"
            return Count(found.risks, free.safe, free.mines, found.exact), {"mines": total}, note
    return free, {"density": DENSITY}, f"the risks assume a density of {DENSITY:.0%}; {advice}"


def _prove_likely(rows: Sequence[str], found: Count) -> Count:
    """Where a whole part was too hard, nearby numbers may still settle its likeliest cells."""
    from puzzlepilot.games.minesweeper.solve.proofs import prove

    likely = (
        (min(risk, 1 - risk), r, c, risk > 0.5)
        for r, row in enumerate(found.risks)
        for c, risk in enumerate(row)
        if risk and risk < 1 and not 0.05 < risk < 0.95
    )
    for _, r, c, mine in heapq.nsmallest(_MOST_LOCAL_PROOFS, likely):
        if prove(rows, (r, c), mine=mine, reaches=(2, 4)):
            found.risks[r][c] = float(mine)
            (found.mines if mine else found.safe).append((r, c))
    return found._replace(safe=sorted(found.safe), mines=sorted(found.mines))
