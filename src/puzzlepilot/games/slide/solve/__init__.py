"""A board to its shortest route, in words. `search` explains the method."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from puzzlepilot._words import counted, place, places
from puzzlepilot.game import Hint, Remark, Solution
from puzzlepilot.games.slide import Settings
from puzzlepilot.games.slide.rules import Maze, Slide, SlideBoard, diagram, linked, oddities
from puzzlepilot.games.slide.solve.search import (
    explore,
    loose_distances,
    loose_moves,
    shortest_route,
)
from puzzlepilot.geometry import Cell

_log = logging.getLogger(__name__)

_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_MOST_ODDITIES = 5


@dataclass(frozen=True)
class SlideSolution(Solution[SlideBoard]):
    route: Sequence[Slide] = ()
    reachable: Sequence[Cell] = ()
    """For an unsolvable puzzle: where the player can come to rest."""
    reachable_exact: bool = True
    """False if `reachable` may hold places that cannot be reached."""

    def opened_locks(self) -> list[list[Cell]]:
        """For each move, the locks that it opens."""
        locks = linked(self.board, "lock")
        keys = {cell: link for link, cells in linked(self.board, "key").items() for cell in cells}
        return [locks.pop(keys[s.end], []) if s.end in keys else [] for s in self.route]

    def hints(self) -> list[Hint]:
        squares = self.board.labels()
        hints = []
        for slide, locks in zip(self.route, self.opened_locks(), strict=True):
            text = f"{_ARROWS[slide.direction]} {slide.direction:5} to {place(slide.landing)}"
            if slide.end != slide.landing:
                text += f", teleport to {place(slide.end)}"
            if locks:
                text += f", the key opens {places(locks)}"
            if squares.get(slide.end) == "goal":
                text += ", the goal"
            cells = dict.fromkeys((slide.start, slide.landing, slide.end))
            hints.append(Hint(text, [cell for cell in cells if cell in squares]))
        return hints

    def remarks(self) -> dict[Cell, Remark]:
        squares = self.board.labels()
        reason = "the player can get here" if self.reachable_exact else "the player may get here"
        return {cell: Remark("*", reason) for cell in self.reachable if cell in squares}

    def extras(self) -> dict[str, Any]:
        if self.status != "unsolvable":
            return {}
        cells = [list(cell) for cell in self.reachable]
        return {"reachable": cells, "reachable_exact": self.reachable_exact}

    def describe(self) -> str:
        if self.status == "ok":
            arrows = " ".join(_ARROWS[move] for move in self.moves)
            return f"{counted(len(self.moves), 'move')}: {arrows}\n{super().describe()}"
        if not self.reachable:
            return ""
        signs = {square.pos: square.sign for square in self.board.squares}
        signs |= {cell: signs.get(cell, "") + "*" for cell in self.reachable}
        verb = "can" if self.reachable_exact else "may be able to"
        return f"* marks where the player {verb} stop:\n{diagram(signs)}"


def solve(board: SlideBoard, settings: Settings) -> SlideSolution:
    maze = Maze(board, settings.solid_locks)
    loose = loose_moves(maze)
    bounds = loose_distances(loose, maze.goals)
    explored = explore(maze, len(loose))
    hopeless = explored.complete and not maze.goals & explored.reached
    if maze.start[0] in bounds and not hopeless:
        found = shortest_route(maze, bounds, settings.max_states)
        _log.info("searched %s", counted(found.states, "state"))
        if found.route:
            moves = [slide.direction for slide in found.route]
            return SlideSolution(board, "ok", moves, _message(board), found.route)
        if not found.complete:
            reason = f"gave up after {counted(settings.max_states, 'state')}; raise --max-states"
            return SlideSolution(board, "undecided", (), _message(board, reason))
    reachable = sorted(explored.reached if explored.complete else loose.keys() - maze.goals)
    count = len(board.labels().keys() & reachable)
    reason = (
        f"no route to the goal at {places(sorted(maze.goals))}: the player can reach"
        f" {'' if explored.complete else 'at most '}{count:,} of {len(board.squares):,} squares"
    )
    return SlideSolution(
        board, "unsolvable", (), _message(board, reason), (), reachable, explored.complete
    )


def _message(board: SlideBoard, *reasons: str) -> str:
    odd = oddities(board)
    if len(odd) > _MOST_ODDITIES:
        odd[_MOST_ODDITIES:] = [f"and {len(odd) - _MOST_ODDITIES:,} more like these"]
    return "; ".join([*reasons, *odd])
