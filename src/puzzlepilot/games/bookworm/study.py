"""Bookworm for `evaluate`: the strategies in the Arena, and whether our guesses decide the race."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from puzzlepilot._words import counted
from puzzlepilot.games.bookworm.arena_rules import Conditions
from puzzlepilot.options import flag
from puzzlepilot.study.protocol import (
    Experiment,
    Figure,
    Finding,
    Mark,
    Match,
    Measure,
    Outcome,
    Panel,
    Setting,
    Study,
    mean_mark,
)
from puzzlepilot.study.results import Result, by_setting

TIME = Measure("arena_seconds", "Arena seconds", spread=True)
BASELINE = "most-damage"

CHANGES: Sequence[tuple[str, Any]] = (
    ("click_seconds", 0.05),
    ("click_seconds", 0.5),
    ("turn_seconds", 4.0),
    ("potion_seconds", 2.0),
    ("entry_seconds", 5.0),
    ("attack_every", 4.0),
    ("attack_every", 16.0),
    ("attack_seconds", 4.0),
    ("attack_hearts", 6.0),
    ("spoiled_tiles", 6),
    ("plague_spread", 1.0),
    ("lex_hearts", 7.0),
    ("levelling", 0.5),
    ("potions", 10),
    ("potion_chance", 0.0),
    ("power_up_factor", 2.0),
    ("poison_hearts", 0.0),
    ("overkill_scale", 2.0),
    ("gemless_foes", 5),
    ("treasures", "none"),
)
"""The study makes each of these changes alone."""


def settings(conditions: Conditions) -> list[Setting]:
    if conditions.words.lower() != "packaged":
        from puzzlepilot.games.bookworm import words

        words.indexed(Path(conditions.words))  # A bad list is refused before any worker starts.
    return [asdict(conditions)]


def study_settings(conditions: Conditions) -> list[Setting]:
    changed = (replace(conditions, **{name: value}) for name, value in CHANGES)
    return [*settings(conditions), *(asdict(other) for other in changed if other != conditions)]


def match(agent: Any, setting: Setting) -> Match:
    from puzzlepilot.games.bookworm.agents import STRATEGIES
    from puzzlepilot.games.bookworm.arena import Run

    strategy, conditions = STRATEGIES[agent](), Conditions(**setting)

    def play(run: Run) -> Outcome:
        won = run.play()
        return Outcome(won, (run.clock, run.turns, run.wasted) if won else (math.nan,) * 3)

    return Match(play, lambda seed: Run(strategy, conditions, seed))


def _by_change(results: Sequence[Result]) -> dict[str, dict[str, Result]]:
    """Each setting's results by agent, under the name of what was changed. No time, no result."""
    first = results[0].setting
    return {
        _change(first, rivals[0].setting): {r.agent: r for r in rivals if TIME.name in r.measures}
        for rivals in by_setting(results)
    }


def _change(first: Setting, other: Setting) -> str:
    for name, value in other.items():
        if value != first[name]:
            return f"{flag(name)} {value if isinstance(value, str) else format(value, 'g')}"
    return "unchanged"


def _mean(result: Result) -> float:
    return result.measures[TIME.name].mean


def figures(results: Sequence[Result]) -> list[Figure]:
    seconds: dict[str, list[Mark]] = {}
    shares: dict[str, list[Mark]] = {}
    for change, rivals in _by_change(results).items():
        for agent, result in rivals.items():
            seconds.setdefault(agent, []).append(mean_mark(change, result, TIME))
            if BASELINE in rivals:
                share = mean_mark(change, result, TIME, 100 / _mean(rivals[BASELINE]))
                shares.setdefault(agent, []).append(share)
    panels = [
        Panel("Mean time of a finished run", "", "seconds", seconds),
        Panel(f"Beside {BASELINE}", "", "% of its mean time", shares),
    ]
    shown = [panel for panel in panels if panel.series]
    title = "The Arena, with one guess changed at a time (95% intervals)"
    return [Figure("arena", title, [shown])] if shown else []


def findings(results: Sequence[Result]) -> list[Finding]:
    groups = _by_change(results)
    claims = (
        ("best", "save-gems"),
        ("best", BASELINE),
        ("save-gems", BASELINE),
        ("dump-awkward", BASELINE),
        (BASELINE, "longest"),
    )
    found = []
    for agent, rival in claims:
        gains = {
            change: 1 - _mean(rivals[agent]) / _mean(rivals[rival])
            for change, rivals in groups.items()
            if agent in rivals and rival in rivals
        }
        if gains:
            found.append(_finding(f"{agent} is faster than {rival}", gains))
    return found


def _finding(claim: str, gains: Mapping[str, float]) -> Finding:
    ahead = sum(gain > 0 for gain in gains.values())
    least, most = min(gains, key=gains.__getitem__), max(gains, key=gains.__getitem__)
    evidence = (
        f"Its mean time is lower in {ahead} of {counted(len(gains), 'setting')}; it saves from"
        f" {gains[least]:.1%} ({least}) to {gains[most]:.1%} ({most})."
    )
    if ahead == len(gains):
        return Finding(claim, "holds", evidence)
    return Finding(claim, "holds in part" if ahead else "does not hold", evidence)


STUDY = Study(
    flags=Conditions,
    agents={
        "longest": "the longest word",
        "most-damage": "the word that hurts most",
        "save-gems": "spells around its gems until they make a long word or a kill",
        "dump-awkward": "sheds K, V and the like in short words, then a long one with a power-up",
        "best": "prices the clicks, the tiles that it leaves and the hearts that are left",
    },
    settings=settings,
    match=match,
    measures=(TIME, Measure("turns", "turns"), Measure("wasted", "hearts wasted")),
    minimise=TIME,
    experiment=Experiment(
        description="the Arena, with each of its unknown numbers changed in turn",
        settings=study_settings,
        games=100,
        figures=figures,
        findings=findings,
    ),
)
