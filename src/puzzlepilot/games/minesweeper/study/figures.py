"""The study's plots."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from puzzlepilot.games.minesweeper.rules import LEVELS, Size
from puzzlepilot.games.minesweeper.study.agents import MOST_SOLUTIONS
from puzzlepilot.games.minesweeper.study.design import (
    DENSITIES,
    JOKERS,
    LIMITS_BOARD,
    OTHER_LIMITS,
    REVEALED,
    SQUARE_BOARDS,
    STANDARD,
    ResultIndex,
)
from puzzlepilot.study.protocol import CPU_TIME, Figure, Panel, PlotPoint, mean_point, win_point
from puzzlepilot.study.results import AgentResult


def make_figures(results: Sequence[AgentResult]) -> list[Figure]:
    """One figure each for the standard boards, the sizes, the densities and the solution limits."""
    index = ResultIndex(results)
    names = {size: name.capitalize() for name, size in LEVELS.items()}
    found = [
        Figure(name, title, [_row(index, sizes, jokers, label, x) for jokers in (0, JOKERS)])
        for name, title, sizes, label, x in (
            ("standard", "The standard boards", STANDARD, "board", names.__getitem__),
            ("sizes", "Square boards at Beginner's density", SQUARE_BOARDS, "side", _side),
            ("densities", "9x9 boards", DENSITIES, "mines, %", _density),
        )
    ]
    if "constraints" in index.agents:
        limits = sorted((*OTHER_LIMITS, MOST_SOLUTIONS))
        runs = [(f"{n:,}", index.at("constraints", LIMITS_BOARD, limit=n)) for n in limits]
        title = "The most solutions that constraints lists, on Intermediate"
        found.append(Figure("limits", title, [_panels("No jokers", "", {"constraints": runs})]))
    return found


def _side(size: Size) -> float:
    return size.width


def _density(size: Size) -> float:
    return 100 * size.mines / (size.width * size.height)


def _row(
    index: ResultIndex,
    sizes: Sequence[Size],
    jokers: float,
    label: str,
    x: Callable[[Size], float | str],
) -> list[Panel]:
    """One row of a figure: every agent on these boards, each of which `x` places on the axis."""
    runs = {
        agent: [(x(size), index.at(agent, size, jokers)) for size in sizes]
        for agent in index.agents
    }
    return _panels(f"{jokers:.0%} jokers" if jokers else "No jokers", label, runs)


def _panels(
    title: str, label: str, runs: Mapping[str, Sequence[tuple[float | str, AgentResult]]]
) -> list[Panel]:
    """Three panels of the same results: games won, squares revealed and time."""

    def series(mark: Callable[[float | str, AgentResult], PlotPoint]) -> dict[str, list[PlotPoint]]:
        return {agent: [mark(*run) for run in own] for agent, own in runs.items()}

    return [
        Panel(title, label, "won, %", series(win_point)),
        Panel(title, label, REVEALED.label, series(lambda x, r: mean_point(x, r, REVEALED))),
        Panel(
            title, label, "ms a game", series(lambda x, r: mean_point(x, r, CPU_TIME, 1e3)), True
        ),
    ]
