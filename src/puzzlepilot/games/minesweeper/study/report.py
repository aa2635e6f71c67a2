"""The study's boards and its plots."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from puzzlepilot.games.minesweeper.rules import LEVELS, Size
from puzzlepilot.games.minesweeper.study.agents import MOST_SOLUTIONS
from puzzlepilot.study.protocol import CPU_TIME, Figure, Mark, Measure, Panel, mean_mark, win_mark
from puzzlepilot.study.results import Result

STANDARD = tuple(LEVELS.values())
SQUARES = tuple(Size(side, side, round(side * side * 10 / 81)) for side in (5, 7, 9, 12, 16))
DENSITIES = tuple(Size(9, 9, round(81 * percent / 100)) for percent in range(5, 31, 5))
BOARDS = tuple(dict.fromkeys(STANDARD + SQUARES + DENSITIES))
JOKERS = 0.05
OTHER_LIMITS = (30, 300, 30_000)
"""For `constraints` on Intermediate, to show what cutting the list of solutions short does."""
LIMITS_BOARD = LEVELS["intermediate"]
REVEALED = Measure("revealed", "squares revealed")


class Table:
    """The study's results, by agent and setting."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.agents = list(dict.fromkeys(result.agent for result in results))
        self._found = {
            (r.agent, r.setting["board"], r.setting["jokers"], r.setting["solutions"]): r
            for r in results
        }

    def at(self, agent: str, size: Size, jokers: float = 0, limit: int = MOST_SOLUTIONS) -> Result:
        return self._found[agent, str(size), jokers, limit]


def figures(results: Sequence[Result]) -> list[Figure]:
    table = Table(results)
    names = {size: name.capitalize() for name, size in LEVELS.items()}
    found = [
        Figure(name, title, [_row(table, sizes, jokers, label, x) for jokers in (0, JOKERS)])
        for name, title, sizes, label, x in (
            ("standard", "The standard boards", STANDARD, "board", names.__getitem__),
            ("sizes", "Square boards at Beginner's density", SQUARES, "side", _side),
            ("densities", "9x9 boards", DENSITIES, "mines, %", _density),
        )
    ]
    if "constraints" in table.agents:
        limits = sorted((*OTHER_LIMITS, MOST_SOLUTIONS))
        runs = [(f"{n:,}", table.at("constraints", LIMITS_BOARD, limit=n)) for n in limits]
        title = "The most solutions that constraints lists, on Intermediate"
        found.append(Figure("limits", title, [_panels("No jokers", "", {"constraints": runs})]))
    return found


def _side(size: Size) -> float:
    return size.width


def _density(size: Size) -> float:
    return 100 * size.mines / (size.width * size.height)


def _row(
    table: Table, sizes: Sequence[Size], jokers: float, label: str, x: Callable[[Size], float | str]
) -> list[Panel]:
    runs = {
        agent: [(x(size), table.at(agent, size, jokers)) for size in sizes]
        for agent in table.agents
    }
    return _panels(f"{jokers:.0%} jokers" if jokers else "No jokers", label, runs)


def _panels(
    title: str, label: str, runs: Mapping[str, Sequence[tuple[float | str, Result]]]
) -> list[Panel]:
    def series(mark: Callable[[float | str, Result], Mark]) -> dict[str, list[Mark]]:
        return {agent: [mark(*run) for run in own] for agent, own in runs.items()}

    return [
        Panel(title, label, "won, %", series(win_mark)),
        Panel(title, label, REVEALED.label, series(lambda x, r: mean_mark(x, r, REVEALED))),
        Panel(title, label, "ms a game", series(lambda x, r: mean_mark(x, r, CPU_TIME, 1e3)), True),
    ]
