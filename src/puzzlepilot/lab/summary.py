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


def summarise(rivals: Sequence[Scores], study: Study) -> list[AgentResult]:
    """The results of the agents that played one setting."""
    leader = min(rivals, key=lambda scores: _rank(scores, study.minimise))
    results = []
    for scores in rivals:
        point, wins = scores.point, int(scores.won.sum())
        measures = {
            measure.name: _summary(values, measure.spread)
            for measure in (*study.measures, CPU_TIME)
            if len(values := _given(scores.values[measure.name]))
        }
        results.append(
            AgentResult(
                game=point.game,
                agent=point.agent,
                setting=point.setting,
                seed=point.seed,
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
    if minimise is None:
        return -float(scores.won.mean())
    values = _given(scores.values[minimise.name])
    return float(values.mean(dtype=float)) if len(values) else np.inf


def _compare(scores: Scores, leader: Scores, minimise: Measure | None) -> Comparison | None:
    agent = leader.point.agent
    if minimise is None:
        gained, lost = int((scores.won > leader.won).sum()), int((scores.won < leader.won).sum())
        interval = intervals.of_paired_shares(gained, lost, scores.games)
        return Comparison(
            agent, "win_rate", (gained - lost) / scores.games, interval, gained + lost
        )
    gaps = _given(scores.values[minimise.name] - leader.values[minimise.name])
    if not len(gaps):
        return None
    gap = _summary(gaps, spread=False)
    return Comparison(agent, minimise.name, gap.mean, gap.mean_interval, int((gaps != 0).sum()))


def _summary(values: NDArray[Any], spread: bool) -> Summary:
    mean, interval = _tidy(values.mean(dtype=float)), _tidy_pair(intervals.of_mean(values))
    if not spread:
        return Summary(mean, interval)
    ordered = np.sort(values)
    least, p1, median, p90, p99, most = map(_tidy, np.percentile(ordered, (0, 1, 50, 90, 99, 100)))
    return Spread(
        mean=mean,
        mean_interval=interval,
        least=least,
        p1=p1,
        p1_interval=_tidy_pair(intervals.of_quantile(ordered, 0.01)),
        median=median,
        median_interval=_tidy_pair(intervals.of_quantile(ordered, 0.5)),
        p90=p90,
        p99=p99,
        most=most,
    )


def _given(values: NDArray[Any]) -> NDArray[Any]:
    return values[np.isfinite(values)]  # type: ignore[no-any-return]


def _tidy(value: Any) -> float:
    """Without the digits that single precision makes up."""
    return float(f"{value:.6g}")


def _tidy_pair(interval: Interval | None) -> Interval | None:
    return None if interval is None else (_tidy(interval[0]), _tidy(interval[1]))
