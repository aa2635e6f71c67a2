"""What `evaluate` returns: one `AgentResult` for each agent in each setting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from puzzlepilot.study.intervals import Interval

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Setting = Mapping[str, Any]
"""The conditions that an agent plays under, such as the board's size, as flat JSON."""


@dataclass(frozen=True)
class Summary:
    """One measure over many games. Intervals are 95%, and None where the games are too few."""

    mean: float
    mean_interval: Interval | None


@dataclass(frozen=True)
class Spread(Summary):
    """A summary with the extremes and percentiles."""

    least: float
    p1: float
    p1_interval: Interval | None
    median: float
    median_interval: Interval | None
    p90: float
    p99: float
    most: float


@dataclass(frozen=True)
class Comparison:
    """An agent's win rate or mean minus the leading agent's, on the same boards."""

    agent: str
    measure: str
    difference: float
    interval: Interval | None
    differing_games: int


@dataclass(frozen=True)
class AgentResult:
    """How one agent did in one setting. `interval` is the 95% interval of `win_rate`, 0 to 1."""

    game: str
    agent: str
    setting: Setting
    seed: int
    games: int
    wins: int
    interval: Interval
    seconds_per_game: float
    """CPU time."""
    measures: Mapping[str, Summary]
    """By name. A measure that no game gave is left out."""
    versus: Comparison | None
    """None for the leader of the setting."""

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    def to_dict(self) -> dict[str, Any]:
        """The line that `evaluate --json` prints."""
        return {
            "game": self.game,
            "agent": self.agent,
            **self.setting,
            "seed": self.seed,
            "games": self.games,
            "wins": self.wins,
            "win_rate": self.win_rate,
            "interval": list(self.interval),
            "seconds_per_game": self.seconds_per_game,
            **{name: _plain(summary) for name, summary in self.measures.items()},
            "versus": _plain(self.versus) if self.versus else None,
        }


def by_setting(results: Sequence[AgentResult]) -> list[list[AgentResult]]:
    """The results of each setting, in the order of their first appearance."""
    groups: dict[str, list[AgentResult]] = {}
    for result in results:
        groups.setdefault(repr(result.setting), []).append(result)
    return list(groups.values())


def _plain(record: DataclassInstance) -> dict[str, Any]:
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in asdict(record).items()
    }
