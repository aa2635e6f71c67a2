"""From the outcomes of single games to results."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.lab.scores import Scores
from puzzlepilot.study import intervals
from puzzlepilot.study.intervals import Interval
from puzzlepilot.study.protocol import CPU_TIME, Measure, Study
from puzzlepilot.study.results import AgentResult, Comparison, Spread, Summary


def summarise(same_setting: Sequence[Scores], study: Study) -> list[AgentResult]:
    """The results of the agents that played one setting."""
    leader = min(same_setting, key=lambda scores: _rank(scores, study.minimise))
    results = []
    for scores in same_setting:
        configuration, wins = scores.configuration, int(scores.won.sum())
        measures = {
            measure.name: _summary(values, measure.spread)
            for measure in (*study.measures, CPU_TIME)
            if len(values := _finite(scores.values[measure.name]))
        }
        results.append(
            AgentResult(
                game=configuration.game,
                agent=configuration.agent,
                setting=configuration.setting,
                seed=configuration.seed,
                games=scores.games,
                wins=wins,
                interval=intervals.of_share(wins, scores.games),
                seconds_per_game=measures[CPU_TIME.name].mean,
                measures=measures,
                versus=None if scores is leader else _compare(scores, leader, study.minimise),
            )
        )
    return results


def _rank(scores: Scores, minimise: Measure | None) -> float:
    """A sort key that is lowest for the best agent."""
    if minimise is None:
        return -float(scores.won.mean())
    values = _finite(scores.values[minimise.name])
    return float(values.mean(dtype=float)) if len(values) else np.inf


def _compare(scores: Scores, leader: Scores, minimise: Measure | None) -> Comparison | None:
    """The gap to the leader, game by game: in wins, or in the measure to minimise."""
    agent = leader.configuration.agent
    if minimise is None:
        gained, lost = int((scores.won > leader.won).sum()), int((scores.won < leader.won).sum())
        interval = intervals.of_paired_shares(gained, lost, scores.games)
        return Comparison(
            agent, "win_rate", (gained - lost) / scores.games, interval, gained + lost
        )
    gaps = _finite(scores.values[minimise.name] - leader.values[minimise.name])
    if not len(gaps):
        return None
    gap = _summary(gaps, spread=False)
    return Comparison(agent, minimise.name, gap.mean, gap.mean_interval, int((gaps != 0).sum()))


def _summary(values: NDArray[Any], spread: bool) -> Summary:
    mean, interval = (
        _rounded(values.mean(dtype=float)),
        _rounded_interval(intervals.of_mean(values)),
    )
    if not spread:
        return Summary(mean, interval)
    ordered = np.sort(values)
    least, p1, median, p90, p99, most = map(
        _rounded, np.percentile(ordered, (0, 1, 50, 90, 99, 100))
    )
    return Spread(
        mean=mean,
        mean_interval=interval,
        least=least,
        p1=p1,
        p1_interval=_rounded_interval(intervals.of_quantile(ordered, 0.01)),
        median=median,
        median_interval=_rounded_interval(intervals.of_quantile(ordered, 0.5)),
        p90=p90,
        p99=p99,
        most=most,
    )


def _finite(values: NDArray[Any]) -> NDArray[Any]:
    return values[np.isfinite(values)]  # type: ignore[no-any-return]


def _rounded(value: Any) -> float:
    """Six significant digits: the values are stored in single precision."""
    return float(f"{value:.6g}")


def _rounded_interval(interval: Interval | None) -> Interval | None:
    return None if interval is None else (_rounded(interval[0]), _rounded(interval[1]))
