"""Results as tables of text, for the terminal and the report."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from puzzlepilot.study.intervals import Interval
from puzzlepilot.study.protocol import CPU_TIME, Measure, Study
from puzzlepilot.study.results import AgentResult, Spread, by_setting

NOTE = (
    "Brackets hold 95% intervals. The gap to the leader is measured game by game, on the same"
    " boards."
)


class Table(NamedTuple):
    """A table of text. It prints with its columns aligned."""

    caption: str
    rows: list[list[str]]
    """The headings come first."""

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in self.rows
        ]
        return "\n".join([self.caption, *lines])


def tables(results: Sequence[AgentResult], study: Study) -> list[Table]:
    """For each setting an overview, and the spread of what the agents are to minimise."""
    found = []
    for same_setting, name in zip(by_setting(results), setting_names(results), strict=True):
        found.append(Table(name, _overview(same_setting, study)))
        if study.minimise:
            found.append(_spread(same_setting, study.minimise))
    return found


def common_setting(results: Sequence[AgentResult]) -> str:
    """In words, what all the results share."""
    first, varying = results[0], _varying(results)
    shared = [_words(k, v) for k, v in first.setting.items() if k not in varying and v is not None]
    return ", ".join([*shared, f"seed {first.seed}"])


def setting_names(results: Sequence[AgentResult]) -> list[str]:
    """In words, what sets each setting apart from the others."""
    varying = _varying(results)
    return [
        ", ".join(_words(key, value) for key, value in first.setting.items() if key in varying)
        for first, *_ in by_setting(results)
    ]


def _varying(results: Sequence[AgentResult]) -> set[str]:
    """The keys that not all settings have alike."""
    first = results[0].setting
    return {
        key
        for result in results
        for key in (*first, *result.setting)
        if result.setting.get(key) != first.get(key)
    }


def _words(key: str, value: object) -> str:
    if isinstance(value, bool):
        value = "on" if value else "off"
    return f"{key.replace('_', ' ')} {f'{value:g}' if isinstance(value, float) else value}"


def _overview(same_setting: Sequence[AgentResult], study: Study) -> list[list[str]]:
    """The rows of one setting's main table: wins, means and CPU time, by agent."""
    means = [measure for measure in study.measures if measure != study.minimise]
    gap = ["gap to leader"] if len(same_setting) > 1 and not study.minimise else []
    rows = [["agent", "games", "won %", *gap, *(m.label for m in means), "CPU ms"]]
    for result in same_setting:
        summaries = [result.measures.get(measure.name) for measure in means]
        rows.append(
            [
                result.agent,
                f"{result.games:,}",
                _formatted(result.win_rate, result.interval, 100, ".2f"),
                *(_gap(result, 100, ".2f") for _ in gap),
                *(f"{summary.mean:,.1f}" if summary else "-" for summary in summaries),
                f"{result.seconds_per_game * 1000:,.2f}",
            ]
        )
    return rows


def _spread(same_setting: Sequence[AgentResult], measure: Measure) -> Table:
    """One measure's extremes, quantiles and mean, by agent."""
    scale, label = (1000, "CPU ms") if measure == CPU_TIME else (1, measure.label)
    spreads = [(result, result.measures.get(measure.name)) for result in same_setting]
    smallest = min((spread.mean for _, spread in spreads if spread), default=0) * scale
    form = f".{max(0, 3 - math.floor(math.log10(smallest))) if smallest > 0 else 3}f"
    gap = ["gap to leader"] if len(same_setting) > 1 else []
    rows = [[label, "least", "median", "mean", "99%", "most", *gap]]
    rows += [
        [
            result.agent,
            _formatted(spread.least, None, scale, form),
            _formatted(spread.median, spread.median_interval, scale, form),
            _formatted(spread.mean, spread.mean_interval, scale, form),
            _formatted(spread.p99, None, scale, form),
            _formatted(spread.most, None, scale, form),
            *(_gap(result, scale, "+" + form) for _ in gap),
        ]
        for result, spread in spreads
        if isinstance(spread, Spread)
    ]
    return Table("", rows)


def _gap(result: AgentResult, scale: float, form: str) -> str:
    versus = result.versus
    return _formatted(versus.difference, versus.interval, scale, form) if versus else "-"


def _formatted(value: float, interval: Interval | None, scale: float, form: str) -> str:
    """A scaled value, with its interval in brackets if it has one."""
    ends = f" [{interval[0] * scale:{form}}, {interval[1] * scale:{form}}]" if interval else ""
    return f"{value * scale:{form}}{ends}"
