"""Comparing agents over many games. `protocol` says what a game supplies."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any

from puzzlepilot._registry import game_named
from puzzlepilot._words import quoted
from puzzlepilot.errors import InputError
from puzzlepilot.study.results import Result

__all__ = ["Result", "evaluate"]


def evaluate(
    game: str,
    agents: str | Callable[..., Any] | Iterable[str | Callable[..., Any]] | None = None,
    *,
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    output: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> list[Result]:
    """Let agents play the same seeded games. Returns a result for each agent in each setting.

    An agent is a name, `"module:name"`, or a function at the top level of a module; without any,
    all the game's own play. `settings` are the other flags of `puzzlepilot evaluate GAME`, such
    as `board="beginner"`. With `output`, that folder gets the report, and a run resumes from it.
    Raises `InputError` for a setting that cannot be used, or an agent that fails.
    """
    from puzzlepilot.lab.plan import Plan

    if isinstance(agents, str) or callable(agents):
        agents = [agents]
    names = None if agents is None else [_name_of(agent) for agent in agents]
    given = {"agents": names, "games": games, "seed": seed, "workers": workers, "output": output}
    return Plan(game_named(game), given | settings).run()


def _name_of(agent: str | Callable[..., Any]) -> str:
    if isinstance(agent, str):
        return agent
    name = getattr(agent, "__qualname__", "<")
    if "<" in name or hasattr(agent, "__self__"):
        raise InputError(
            f"define {quoted(agent)} at the top level of a module, for workers to find"
        )
    return f"{agent.__module__}:{name}"
