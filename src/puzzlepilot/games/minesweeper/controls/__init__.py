"""Moves to clicks: every safe cell, or else the one best guess.

Unsure cells count as covered and are never clicked, so no move rests on them. Nothing is guessed
while there are any, except for a few that are known to be open: play may yet prove their number.
"""

from __future__ import annotations

import logging
from collections.abc import Sequence

from puzzlepilot._words import place, places
from puzzlepilot.actions import Click, Decision, Finish, Player, Press, Step, Wait
from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper import Settings
from puzzlepilot.games.minesweeper.controls.evidence import Notebook
from puzzlepilot.games.minesweeper.read import taught
from puzzlepilot.games.minesweeper.rules import (
    COVERED,
    FLAG,
    MINE,
    NUMBERS,
    QUESTION,
    UNOPENED,
    MinesweeperBoard,
    neighbours,
    result,
    symbols,
)
from puzzlepilot.games.minesweeper.solve import MinesweeperSolution, solve
from puzzlepilot.geometry import Cell
from puzzlepilot.vision.picture import Picture

_log = logging.getLogger(__name__)

Seen = Reading[MinesweeperBoard]

_FACE = Click("face")
_NEW_GAME_KEYS = ("f2", "n", "ctrl+r")
_MOST_UNREAD = 8
_FLAG_TRIES = 3
"""Rounds of right clicks without one new flag, after which the game is taken to have no flags."""


class MinesweeperPlayer(Player):
    pace = 0.001

    def __init__(self, settings: Settings, restarts: Sequence[Click | Press] = ()) -> None:
        self._settings = settings
        self._restarts = list(restarts)
        """Ways to start a game, the next to try first."""
        self._restart_tries = 2 if restarts else 1
        """Left for the first of them. One that has worked gets two, as a press can be lost."""
        self._notebook = Notebook()
        self._picture: Picture | None = None
        self._watched: MinesweeperBoard | None = None
        self._opened_on: MinesweeperBoard | None = None
        self._guess: tuple[Cell, float] | None = None
        self._clicked: set[Cell] = set()
        self._flag_tries = self._flags_seen = 0

    def review(self, picture: Picture, reading: Seen) -> Seen:
        before, self._picture = self._picture, picture
        # Only a picture that comes twice has lasted: a passing one may show a cell held down.
        lasting = before is None or before.image == picture.image
        lessons = self._notebook.lessons(reading) if lasting else {}
        return taught(picture, reading, lessons) if lessons else reading

    def decide(self, reading: Seen) -> Decision:
        if finish := self._finish(reading):
            return self._round_off(finish, reading) if finish.result == "won" else finish
        board = self._trusted(reading)
        if _unfinished(board) and self._watched != reading.board:
            return self._doubt(reading, "an opening is not complete")
        solution = solve(board, self._settings)
        if mines := [cell for cell, symbol in symbols(reading.board.rows) if symbol == MINE]:
            return self._doubt(reading, f"cannot read {places(mines)}")
        if solution.status != "ok":
            total = "" if self._settings.mines is None else ", or --mines is wrong"
            return self._doubt(reading, f"the board was misread{total}: {solution.message}")
        if _is_fresh(board):  # The user may have started again.
            self._notebook = Notebook()
        self._notebook.safe.update(solution.safe)
        self._notebook.mines = set(solution.certain_mines)
        if step := self._flag(reading):
            return step
        if safe := sorted(set(solution.safe).difference(reading.unsure)):
            self._guess = None
            return self._open(safe, reading)
        guesses = self._despite_doubt(solution, reading) if reading.unsure else solution.moves
        if not guesses:
            return self._doubt(reading, f"cannot read {places(reading.unsure) or 'the board'}")
        self._guess = guesses[0], _risk(solution, guesses[0])
        _log.info("%s", self._guess_in_words())
        return self._open([guesses[0]], reading)

    def unseen(self) -> Wait:
        after = f" after {self._guess_in_words()}" if self._guess else ""
        return Wait(f"the board went out of view{after}", patience=4)

    def restart(self, reading: Seen) -> Step:
        if not self._restarts:
            key = self._settings.new_game_key
            self._restarts = [Press(key)] if key else [_FACE, *map(Press, _NEW_GAME_KEYS)]
        elif self._restart_tries <= 0:
            self._restarts.append(self._restarts.pop(0))
        if self._restarts[0] == _FACE and _FACE.target not in reading.controls:
            self._restarts.append(self._restarts.pop(0))
        self._restart_tries -= 1

        def done(new: Seen) -> bool:
            # Not always a fresh board: some games make the first opening themselves.
            text = "".join(new.board.rows)
            begun = set(text) <= set(COVERED + NUMBERS) and not self._finish(new)
            return begun and new.board.rows != reading.board.rows

        return Step(self._restarts[:1], done, moves=0, patience=3)

    def successor(self) -> Player:
        return MinesweeperPlayer(self._settings, self._restarts)

    def _trusted(self, reading: Seen) -> MinesweeperBoard:
        rows = [list(row) for row in reading.board.rows]
        for row, column in reading.unsure:
            rows[row][column] = COVERED
        total = reading.board.mines if self._settings.mines is None else self._settings.mines
        return MinesweeperBoard(list(map("".join, rows)), total)

    def _finish(self, reading: Seen) -> Finish | None:
        end = result(self._trusted(reading))
        if end is None or (reading.unsure and end != result(reading.board)):
            return None
        if end == "won":
            return Finish(end)
        if self._clicked and "".join(reading.board.rows).count(MINE) == 1:
            hit = (_at(reading, cell) == MINE for cell in self._clicked if cell in reading.layout)
            if not any(hit):  # A lone mine where we never clicked is a blemish.
                return None
        blame = self._guess_in_words() if self._guess else "a cell that was read as safe"
        return Finish(end, f"{blame} hit a mine")

    def _despite_doubt(self, solution: MinesweeperSolution, reading: Seen) -> list[Cell]:
        """Guesses, the safest first, if a second look left only a few open numbers in doubt."""
        unsure = reading.unsure
        if self._watched != reading.board or reading.notes or len(unsure) > _MOST_UNREAD:
            return []
        if len(self._notebook.unread_numbers(reading)) < len(unsure):
            return []
        risks = sorted((_risk(solution, cell), cell) for cell in reading.layout.keys() - unsure)
        return [cell for risk, cell in risks if 0 < risk < 1]

    def _round_off(self, finish: Finish, reading: Seen) -> Step | Finish:
        """Most games flag the last mines themselves. Some count a win only once we have."""
        bare = {
            cell for cell, symbol in symbols(reading.board.rows) if symbol in COVERED + QUESTION
        }
        if bare and not self._settings.flags:
            return Finish("won", "every safe cell is open; --flags would mark the mines too")
        self._notebook.mines |= bare
        return self._flag(reading) or finish

    def _guess_in_words(self) -> str:
        assert self._guess
        return f"a guess at {place(self._guess[0])} with a risk of {self._guess[1]:.0%}"

    def _doubt(self, reading: Seen, reason: str) -> Step | Wait:
        """Give the picture time to change. If it does not, it is reviewed once more."""
        if self._watched == reading.board:
            return Wait(reason, patience=3)
        self._watched = reading.board
        return Step([], lambda new: new.board != reading.board, moves=0, patience=0.5)

    def _flag(self, reading: Seen) -> Step | None:
        if not self._settings.flags:
            return None
        flags = "".join(reading.board.rows).count(FLAG)
        if flags > self._flags_seen:
            self._flags_seen, self._flag_tries = flags, 0
        mines = sorted(self._notebook.mines.difference(reading.unsure))
        bare = [cell for cell in mines if _at(reading, cell) in COVERED + QUESTION]
        if not bare or self._flag_tries >= _FLAG_TRIES:
            return None
        self._flag_tries += 1
        bare = bare if flags else bare[:1]
        self._notebook.note_clicks(bare, reading)
        return _marking(bare, reading)

    def _open(self, cells: list[Cell], reading: Seen) -> Step:
        if flagged := [cell for cell in cells if _at(reading, cell) == FLAG]:
            return _marking(flagged, reading)
        # A cell that touches no known mine may open others, or win the game. A later click would
        # then fall on an open number, which most games take as a command, or on a dialog.
        height, width, mines = reading.board.height, reading.board.width, self._notebook.mines
        wide = [cell for cell in cells if mines.isdisjoint(neighbours(cell, height, width))]
        cells = [cell for cell in cells if cell not in wide] + wide[:1]
        if self._opened_on in (None, reading.board):  # No answer yet: it may be only a picture.
            cells = cells[:1]
        self._opened_on = reading.board
        self._notebook.note_clicks(cells, reading)
        self._clicked.update(cells)

        def done(new: Seen) -> bool:
            if new.layout.keys() != reading.layout.keys():
                return False
            shown = all(_at(new, cell) in NUMBERS for cell in cells) and not _unfinished(new.board)
            return shown or self._finish(new) is not None

        return Step([Click(cell) for cell in cells], done, len(cells))


def player(settings: Settings) -> MinesweeperPlayer:
    return MinesweeperPlayer(settings)


def _at(reading: Seen, cell: Cell) -> str:
    return reading.board.rows[cell[0]][cell[1]]


def _risk(solution: MinesweeperSolution, cell: Cell) -> float:
    assert solution.probabilities
    return solution.probabilities[cell[0]][cell[1]] or 0.0


def _marking(cells: Sequence[Cell], reading: Seen) -> Step:
    """One right click each. Another could undo it, so the next waits for a new look."""

    def done(new: Seen) -> bool:
        return all(cell in new.layout and _at(new, cell) != _at(reading, cell) for cell in cells)

    return Step([Click(cell, "right") for cell in cells], done, moves=0)


def _unfinished(board: MinesweeperBoard) -> bool:
    """Whether a blank touches a covered cell: an opening half drawn, or a cell held down."""
    rows = board.rows
    return any(
        COVERED in near[max(column - 1, 0) : column + 2]
        for (row, column), symbol in symbols(rows)
        if symbol == "0"
        for near in rows[max(row - 1, 0) : row + 2]
    )


def _is_fresh(board: MinesweeperBoard) -> bool:
    return set("".join(board.rows)) <= set(UNOPENED)
