"""The boards and settings that `evaluate --study` plays, and a way to look up their results."""

from __future__ import annotations

from collections.abc import Sequence

from puzzlepilot.games.minesweeper.rules import LEVELS, Size
from puzzlepilot.games.minesweeper.study.agents import MOST_SOLUTIONS
from puzzlepilot.study.protocol import Measure
from puzzlepilot.study.results import AgentResult

STANDARD = tuple(LEVELS.values())
SQUARE_BOARDS = tuple(Size(side, side, round(side * side * 10 / 81)) for side in (5, 7, 9, 12, 16))
"""Five sizes at Beginner's density."""
DENSITIES = tuple(Size(9, 9, round(81 * percent / 100)) for percent in range(5, 31, 5))
"""9x9 with from 5% to 30% mines."""
BOARDS = tuple(dict.fromkeys(STANDARD + SQUARE_BOARDS + DENSITIES))
JOKERS = 0.05
"""The share of the squares that may be opened without risk, in the games with jokers."""
OTHER_LIMITS = (30, 300, 30_000)
"""Values of `--solutions` that `constraints` also plays with, on `LIMITS_BOARD`."""
LIMITS_BOARD = LEVELS["intermediate"]
REVEALED = Measure("revealed", "squares revealed")


class ResultIndex:
    """The study's results, by agent and setting."""

    def __init__(self, results: Sequence[AgentResult]) -> None:
        self.agents = list(dict.fromkeys(result.agent for result in results))
        self._found = {
            (r.agent, r.setting["board"], r.setting["jokers"], r.setting["solutions"]): r
            for r in results
        }

    def at(
        self, agent: str, size: Size, jokers: float = 0, limit: int = MOST_SOLUTIONS
    ) -> AgentResult:
        """The result of one agent on one board, with this share of jokers and `--solutions`."""
        return self._found[agent, str(size), jokers, limit]
