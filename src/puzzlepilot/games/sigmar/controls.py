"""Moves to clicks. Each move is seen to vanish before the next is made.

A lost click leaves one marble of the move selected. Making the same move again is harmless
whichever that is, so the player never depends on seeing the selection's ring, and uses it only to
save clicks.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from puzzlepilot._words import places
from puzzlepilot.actions import Click, Decision, Finish, Player, Step, Stop, Wait
from puzzlepilot.game import Reading
from puzzlepilot.games.sigmar import Settings
from puzzlepilot.games.sigmar.rules import (
    CELLS,
    KINDS,
    QUINTESSENCE_DEAL,
    STANDARD_DEAL,
    Marbles,
    Move,
    SigmarBoard,
    free_cells,
    marbles_of,
)
from puzzlepilot.games.sigmar.solve import solve
from puzzlepilot.geometry import Cell
from puzzlepilot.vision.picture import Picture

_NEW_GAME = "new game"
_MAX_SWAP_ODDS = 0.01
"""An unsure marble of a whole deal is believed if the odds are below this that it was swapped with
another. The counts rule out every other misreading of one or two cells."""
_STILL_SECONDS = 0.7
"""A board that stays the same for this long is not being dealt. The longest pause in a deal is the
0.4 s before its first marble."""
_DEAL_PATIENCE = 15
"""Seconds to wait for a deal to finish: three times what the real game takes."""
_RESTART_PATIENCE = 3
"""Seconds from a click on New Game to the first marble, after which the click counts as lost."""
_MAX_DESELECT_CLICKS = 2
"""Two clicks leave a marble as it was, so a ring that outlasts them is not a real one."""


class SigmarPlayer(Player):
    """Solves the board once and follows that plan, until the board differs from what it expects.

    With `dealing`, New Game has just been pressed, and the player waits for a full board.
    """

    pace = 0.02

    def __init__(self, settings: Settings, dealing: bool = False) -> None:
        self._settings, self._dealing = settings, dealing
        self._watched: SigmarBoard | None = None
        """The last partial board that was watched to see whether it is still being dealt."""
        self._plan: list[tuple[Marbles, Move]] = []
        """Each move that is left, with the position in which it is made."""
        self._tries: Counter[Move] = Counter()
        self._deselect_clicks: Counter[Cell] = Counter()

    def review(self, picture: Picture, reading: Reading[SigmarBoard]) -> Reading[SigmarBoard]:
        """Drop the doubts that are answered by the plan, or by the counts of a whole deal."""
        if not reading.unsure or reading.notes:
            return reading
        marbles = marbles_of(reading.board)
        if any(marbles == position for position, _ in self._plan[:2]):
            return replace(reading, unsure=())
        if Counter(marbles.values()) in (STANDARD_DEAL, QUINTESSENCE_DEAL):
            return replace(reading, unsure=_possibly_swapped(reading))
        return reading

    def decide(self, reading: Reading[SigmarBoard]) -> Decision:
        marbles = marbles_of(reading.board)
        full = len(marbles) == STANDARD_DEAL.total()
        if self._dealing and not full:
            return Wait("the deal is not complete", patience=_DEAL_PATIENCE)
        self._dealing = False
        if len(self._plan) > 1 and self._plan[1][0] == marbles:
            del self._plan[0]
        expected = bool(self._plan) and self._plan[0][0] == marbles
        # A marble that we have clicked ourselves may look odd under its ring.
        clicked = self._plan[0][1] if expected and self._tries[self._plan[0][1]] else ()
        if doubts := [cell for cell in reading.unsure if cell not in clicked]:
            return Wait(reading.notes[0] if reading.notes else f"cannot read {places(doubts)}")
        if expected:
            return self._next_step(reading) if marbles else Finish("won", then="restart")
        if not full and self._watched != reading.board:
            # Part of a deal can look like a game in progress, until it is seen to grow.
            self._watched = reading.board
            return Step(
                [], lambda new: new.board != reading.board, moves=0, patience=_STILL_SECONDS
            )
        if marbles:
            return self._make_plan(reading, full) or self._next_step(reading)
        if self._tries:
            return Finish("won", then="restart")
        return self.restart(reading) or Stop("the board is empty; start a new game")

    def restart(self, reading: Reading[SigmarBoard]) -> Step | None:
        if _NEW_GAME not in reading.controls:
            return None
        return Step(
            [Click(_NEW_GAME)],
            lambda new: bool(marbles_of(new.board)),
            0,
            patience=_RESTART_PATIENCE,
        )

    def successor(self) -> Player:
        return SigmarPlayer(self._settings, dealing=True)

    def _make_plan(self, reading: Reading[SigmarBoard], full: bool) -> Stop | None:
        """Solve the board and keep the plan. Returns a `Stop` that says why, if there is none."""
        solution = solve(reading.board, self._settings)
        if solution.status != "ok":
            misread = full and solution.status == "unsolvable"
            advice = "; every real deal can be won, so a marble was misread" if misread else ""
            return Stop(f"{solution.message or 'no solution was found'}{advice}")
        marbles, self._plan = marbles_of(reading.board), []
        for move in map(tuple, solution.moves):
            self._plan.append((marbles, move))
            marbles = {cell: kind for cell, kind in marbles.items() if cell not in move}
        self._plan.append((marbles, ()))
        return None

    def _next_step(self, reading: Reading[SigmarBoard]) -> Step:
        """The clicks of the plan's next move, or first one that deselects a marble outside it."""
        (marbles, move), (after, _) = self._plan[:2]
        selected = free_cells(marbles).intersection(reading.details.selected)
        stray = sorted(selected.difference(move))
        if stray := [cell for cell in stray if self._deselect_clicks[cell] < _MAX_DESELECT_CLICKS]:
            self._deselect_clicks[stray[0]] += 1
            return Step([Click(stray[0])], lambda new: stray[0] not in new.details.selected, 0)
        # Elements can be selected together only after their quintessence.
        order = sorted(move, key=lambda cell: marbles[cell] != "quintessence")
        self._tries[move] += 1
        # Every second try skips the marbles that seem selected, so a misread ring cannot stall us.
        if self._tries[move] % 2 == 0 or reading.unsure:
            order = [cell for cell in order if cell not in (*selected, *reading.unsure)] or order
        return Step([Click(cell) for cell in order], lambda new: marbles_of(new.board) == after)


def _possibly_swapped(reading: Reading[SigmarBoard]) -> tuple[Cell, ...]:
    """The unsure cells that might have swapped kinds with another, which no count would show."""
    kinds = np.array([KINDS.index(kind) for kind in reading.board.labels().values()])
    probabilities = reading.details.predictions.kinds[:, kinds]
    # Entry (i, j) is the odds that cell i holds the kind that was read in cell j.
    odds = probabilities / probabilities.diagonal()[:, None]
    swaps = np.where(kinds[:, None] == kinds, 0, odds * odds.T).sum(axis=1)
    return tuple(cell for cell in reading.unsure if swaps[CELLS.index(cell)] > _MAX_SWAP_ODDS)


def player(settings: Settings) -> SigmarPlayer:
    return SigmarPlayer(settings)
