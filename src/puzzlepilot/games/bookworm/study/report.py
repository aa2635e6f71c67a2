"""The study's charts, and its findings on which strategy is faster than which."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from puzzlepilot._words import counted
from puzzlepilot.options import flag
from puzzlepilot.study.protocol import (
    Figure,
    Finding,
    Measure,
    Panel,
    PlotPoint,
    Setting,
    mean_point,
)
from puzzlepilot.study.results import AgentResult, by_setting

TIME = Measure("arena_seconds", "Arena seconds", spread=True)
BASELINE = "most-damage"


def _by_change(results: Sequence[AgentResult]) -> dict[str, dict[str, AgentResult]]:
    """Results by the flag that was changed, then by agent. One that finished no run is left out."""
    first = results[0].setting
    return {
        _change(first, group[0].setting): {r.agent: r for r in group if TIME.name in r.measures}
        for group in by_setting(results)
    }


def _change(first: Setting, other: Setting) -> str:
    """The flag, with its value, in which a setting differs from the first."""
    for name, value in other.items():
        if value != first[name]:
            return f"{flag(name)} {value if isinstance(value, str) else format(value, 'g')}"
    return "unchanged"


def _mean(result: AgentResult) -> float:
    return result.measures[TIME.name].mean


def figures(results: Sequence[AgentResult]) -> list[Figure]:
    """Each strategy's mean time under each change, in seconds and relative to the baseline."""
    seconds: dict[str, list[PlotPoint]] = {}
    shares: dict[str, list[PlotPoint]] = {}
    for change, agents in _by_change(results).items():
        for agent, result in agents.items():
            seconds.setdefault(agent, []).append(mean_point(change, result, TIME))
            if BASELINE in agents:
                share = mean_point(change, result, TIME, 100 / _mean(agents[BASELINE]))
                shares.setdefault(agent, []).append(share)
    panels = [
        Panel("Mean time of a finished run", "", "seconds", seconds),
        Panel(f"Beside {BASELINE}", "", "% of its mean time", shares),
    ]
    shown = [panel for panel in panels if panel.series]
    title = "The Arena, with one guess changed at a time (95% intervals)"
    return [Figure("arena", title, [shown])] if shown else []


def findings(results: Sequence[AgentResult]) -> list[Finding]:
    """For some pairs of strategies, whether the first is faster under every change."""
    groups = _by_change(results)
    claims = (
        ("best", "save-gems"),
        ("best", BASELINE),
        ("save-gems", BASELINE),
        ("dump-awkward", BASELINE),
        (BASELINE, "longest"),
    )
    found = []
    for agent, other_agent in claims:
        gains = {
            change: 1 - _mean(agents[agent]) / _mean(agents[other_agent])
            for change, agents in groups.items()
            if agent in agents and other_agent in agents
        }
        if gains:
            found.append(_finding(f"{agent} is faster than {other_agent}", gains))
    return found


def _finding(claim: str, gains: Mapping[str, float]) -> Finding:
    """The verdict on a claim, from the share of time saved under each change."""
    ahead = sum(gain > 0 for gain in gains.values())
    least, most = min(gains, key=gains.__getitem__), max(gains, key=gains.__getitem__)
    evidence = (
        f"Its mean time is lower in {ahead} of {counted(len(gains), 'setting')}; it saves from"
        f" {gains[least]:.1%} ({least}) to {gains[most]:.1%} ({most})."
    )
    if ahead == len(gains):
        return Finding(claim, "holds", evidence)
    return Finding(claim, "holds in part" if ahead else "does not hold", evidence)
