"""A test of each finding of Marina Maznikova's study of 2011, against our results."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from puzzlepilot.games.minesweeper.study.agents import MOST_SOLUTIONS
from puzzlepilot.games.minesweeper.study.design import (
    BOARDS,
    DENSITIES,
    JOKERS,
    LIMITS_BOARD,
    OTHER_LIMITS,
    STANDARD,
    ResultIndex,
)
from puzzlepilot.study.protocol import Finding
from puzzlepilot.study.results import AgentResult

_BACKTRACKERS = ("constraints", "simple-constraints")
_OTHERS = ("random", "simple", "greedy")
_REASONING_AGENTS = ("simple", "greedy", *_BACKTRACKERS)


def check_findings(results: Sequence[AgentResult]) -> list[Finding]:
    """A verdict on each finding. None is given unless all five of the study's agents played."""
    index = ResultIndex(results)
    if not {*_OTHERS, *_BACKTRACKERS} <= set(index.agents):
        return []
    return [test(index) for test in (_backtracking, _greedy, _density, _time, _jokers)]


def _finding(claim: str, checks: Sequence[bool], evidence: str) -> Finding:
    """The claim holds if all its checks pass, and holds in part if some do."""
    if all(checks):
        return Finding(claim, "holds", evidence)
    return Finding(claim, "holds in part" if any(checks) else "does not hold", evidence)


def _clearly_beats(one: AgentResult, other: AgentResult) -> bool:
    """Whether one win rate is higher than the other, with no overlap of their intervals."""
    return one.interval[0] > other.interval[1]


def _backtracking(index: ResultIndex) -> Finding:
    costs = [
        index.at("constraints", size).seconds_per_game / index.at("simple", size).seconds_per_game
        for size in STANDARD
    ]
    few, many = (
        index.at("constraints", LIMITS_BOARD, limit=n) for n in (OTHER_LIMITS[0], OTHER_LIMITS[-1])
    )
    usual = index.at("constraints", LIMITS_BOARD)
    return _finding(
        "Backtracking is costly, and suffers from too many solutions",
        [min(costs) > 1.2, _clearly_beats(many, few)],
        f"On the standard boards constraints takes {min(costs):.1f} to {max(costs):.1f} times as "
        f"long as simple. On Intermediate it wins {few.win_rate:.1%} with {OTHER_LIMITS[0]} "
        f"solutions, {usual.win_rate:.1%} with {MOST_SOLUTIONS:,} and {many.win_rate:.1%} with "
        f"{OTHER_LIMITS[-1]:,}.",
    )


def _greedy(index: ResultIndex) -> Finding:
    pairs = [(index.at("simple", size), index.at("greedy", size)) for size in BOARDS]
    worse = sum(_clearly_beats(simple, greedy) for simple, greedy in pairs)
    better = sum(_clearly_beats(greedy, simple) for simple, greedy in pairs)
    gaps = [index.at("greedy", s).win_rate - index.at("simple", s).win_rate for s in DENSITIES]
    return _finding(
        "Greedy is poor, above all with few mines",
        [worse > len(BOARDS) / 2, min(gaps[:2]) < min(0, *gaps[3:])],
        f"Greedy is clearly worse than simple on {worse} of {len(BOARDS)} boards, and clearly "
        f"better on {better}. On 9x9, from 5% to 30% mines, its lead in points is "
        f"{', '.join(f'{100 * gap:+.1f}' for gap in gaps)}.",
    )


def _density(index: ResultIndex) -> Finding:
    steps = [
        (index.at(agent, sparse, jokers), index.at(agent, dense, jokers))
        for agent in index.agents
        for jokers in (0, JOKERS)
        for sparse, dense in pairwise(DENSITIES)
    ]
    falls = sum(_clearly_beats(sparse, dense) for sparse, dense in steps)
    rises = sum(_clearly_beats(dense, sparse) for sparse, dense in steps)
    return _finding(
        "Higher density lowers every win rate",
        [falls > len(steps) / 2, rises == 0],
        f"Of {len(steps)} steps up in density, {falls} clearly lower an agent's win rate and "
        f"{rises} clearly raise it. The others are too close to tell.",
    )


def _time(index: ResultIndex) -> Finding:
    growth = {
        agent: index.at(agent, DENSITIES[-1]).seconds_per_game
        / index.at(agent, DENSITIES[0]).seconds_per_game
        for agent in (*_BACKTRACKERS, *_OTHERS)
    }
    return _finding(
        "More mines cost the constraint agents time, and save the others time",
        [(factor > 1) == (agent in _BACKTRACKERS) for agent, factor in growth.items()],
        "From 5% to 30% mines on 9x9, the time of a game is multiplied by "
        f"{', '.join(f'{factor:.2f} for {agent}' for agent, factor in growth.items())}.",
    )


def _jokers(index: ResultIndex) -> Finding:
    gains = [
        index.at(agent, size, JOKERS).win_rate - index.at(agent, size).win_rate
        for agent in _REASONING_AGENTS
        for size in BOARDS
    ]

    def spreads(jokers: float) -> list[float]:
        rates = ([index.at(a, size, jokers).win_rate for a in _REASONING_AGENTS] for size in BOARDS)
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
