"""A test of each finding of Marina Maznikova's study of 2011, against our results."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from puzzlepilot.games.minesweeper.study.agents import MOST_SOLUTIONS
from puzzlepilot.games.minesweeper.study.report import (
    BOARDS,
    DENSITIES,
    JOKERS,
    LIMITS_BOARD,
    OTHER_LIMITS,
    STANDARD,
    Table,
)
from puzzlepilot.study.protocol import Finding
from puzzlepilot.study.results import Result

_BACKTRACKERS = ("constraints", "simple-constraints")
_OTHERS = ("random", "simple", "greedy")
_GUESSERS = ("simple", "greedy", *_BACKTRACKERS)


def findings(results: Sequence[Result]) -> list[Finding]:
    table = Table(results)
    if not {*_OTHERS, *_BACKTRACKERS} <= set(table.agents):
        return []
    return [test(table) for test in (_backtracking, _greedy, _density, _time, _jokers)]


def _finding(claim: str, checks: Sequence[bool], evidence: str) -> Finding:
    if all(checks):
        return Finding(claim, "holds", evidence)
    return Finding(claim, "holds in part" if any(checks) else "does not hold", evidence)


def _beats(one: Result, other: Result) -> bool:
    """By more than their intervals."""
    return one.interval[0] > other.interval[1]


def _backtracking(table: Table) -> Finding:
    costs = [
        table.at("constraints", size).seconds_per_game / table.at("simple", size).seconds_per_game
        for size in STANDARD
    ]
    few, many = (
        table.at("constraints", LIMITS_BOARD, limit=n) for n in (OTHER_LIMITS[0], OTHER_LIMITS[-1])
    )
    usual = table.at("constraints", LIMITS_BOARD)
    return _finding(
        "Backtracking is costly, and suffers from too many solutions",
        [min(costs) > 1.2, _beats(many, few)],
        f"On the standard boards constraints takes {min(costs):.1f} to {max(costs):.1f} times as "
        f"long as simple. On Intermediate it wins {few.win_rate:.1%} with {OTHER_LIMITS[0]} "
        f"solutions, {usual.win_rate:.1%} with {MOST_SOLUTIONS:,} and {many.win_rate:.1%} with "
        f"{OTHER_LIMITS[-1]:,}.",
    )


def _greedy(table: Table) -> Finding:
    pairs = [(table.at("simple", size), table.at("greedy", size)) for size in BOARDS]
    worse = sum(_beats(simple, greedy) for simple, greedy in pairs)
    better = sum(_beats(greedy, simple) for simple, greedy in pairs)
    gaps = [table.at("greedy", s).win_rate - table.at("simple", s).win_rate for s in DENSITIES]
    return _finding(
        "Greedy is poor, above all with few mines",
        [worse > len(BOARDS) / 2, min(gaps[:2]) < min(0, *gaps[3:])],
        f"Greedy is clearly worse than simple on {worse} of {len(BOARDS)} boards, and clearly "
        f"better on {better}. On 9x9, from 5% to 30% mines, its lead in points is "
        f"{', '.join(f'{100 * gap:+.1f}' for gap in gaps)}.",
    )


def _density(table: Table) -> Finding:
    steps = [
        (table.at(agent, sparse, jokers), table.at(agent, dense, jokers))
        for agent in table.agents
        for jokers in (0, JOKERS)
        for sparse, dense in pairwise(DENSITIES)
    ]
    falls = sum(_beats(sparse, dense) for sparse, dense in steps)
    rises = sum(_beats(dense, sparse) for sparse, dense in steps)
    return _finding(
        "Higher density lowers every win rate",
        [falls > len(steps) / 2, rises == 0],
        f"Of {len(steps)} steps up in density, {falls} clearly lower an agent's win rate and "
        f"{rises} clearly raise it. The others are too close to tell.",
    )


def _time(table: Table) -> Finding:
    growth = {
        agent: table.at(agent, DENSITIES[-1]).seconds_per_game
        / table.at(agent, DENSITIES[0]).seconds_per_game
        for agent in (*_BACKTRACKERS, *_OTHERS)
    }
    return _finding(
        "More mines cost the constraint agents time, and save the others time",
        [(factor > 1) == (agent in _BACKTRACKERS) for agent, factor in growth.items()],
        "From 5% to 30% mines on 9x9, the time of a game is multiplied by "
        f"{', '.join(f'{factor:.2f} for {agent}' for agent, factor in growth.items())}.",
    )


def _jokers(table: Table) -> Finding:
    gains = [
        table.at(agent, size, JOKERS).win_rate - table.at(agent, size).win_rate
        for agent in _GUESSERS
        for size in BOARDS
    ]

    def spreads(jokers: float) -> list[float]:
        rates = ([table.at(a, size, jokers).win_rate for a in _GUESSERS] for size in BOARDS)
        return [max(own) - min(own) for own in rates]

    narrower = sum(
        after < before for before, after in zip(spreads(0), spreads(JOKERS), strict=True)
    )
    return _finding(
        "Jokers help, and make the way of guessing matter less",
        [min(gains) >= 0, narrower > len(BOARDS) * 0.75],
        f"Jokers change the win rates of the four reasoning agents by {100 * min(gains):+.1f} to "
        f"{100 * max(gains):+.1f} points. The gap between the best and the worst of them narrows "
        f"on {narrower} of {len(BOARDS)} boards.",
    )
