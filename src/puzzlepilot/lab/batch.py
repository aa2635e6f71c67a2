"""Playing a run of consecutive games. This is all that a worker does, here or on a cluster."""

from __future__ import annotations

import hashlib
import json
import math
import random
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from puzzlepilot._registry import game_named
from puzzlepilot._version import __version__
from puzzlepilot.errors import InputError, PuzzlePilotError, SetupError
from puzzlepilot.lab import custom_agents
from puzzlepilot.study.protocol import CPU_TIME, Setting, study_of

# Windows counts a thread's time in steps of 16 ms, which is longer than most games.
_clock: Callable[[], float] = time.perf_counter if sys.platform == "win32" else time.thread_time


class Configuration(NamedTuple):
    """One agent in one setting: all that decides how the game of a given number goes."""

    game: str
    agent: str
    setting: Setting
    seed: int
    version: str
    fingerprint: str = ""
    """A hash of the file of a user's agent."""

    @property
    def key(self) -> str:
        """The same text for equal configurations, by which stored games are matched to a run."""
        return json.dumps(self._asdict(), sort_keys=True)


class Batch(NamedTuple):
    """The outcomes of consecutive games, ready for JSON."""

    first: int
    won: str
    """A 1 or a 0 for each game."""
    values: dict[str, list[float | None]]
    busy: float
    """CPU seconds, dealing included."""


def game_seed(seed: int, number: int) -> int:
    """A 63-bit seed for one game. It is a hash, so runs with neighbouring seeds share no games."""
    digest = hashlib.blake2b(f"{seed} {number}".encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def play_batch(configuration: Configuration, first: int, count: int) -> Batch:
    """Play `count` games from number `first` on. Raises `InputError` if a user's agent fails."""
    if configuration.version != __version__:
        raise SetupError(
            f"a worker has puzzlepilot {__version__}; install {configuration.version} on it"
        )
    study = study_of(game_named(configuration.game))
    custom = custom_agents.is_custom(configuration.agent)
    match = study.match(
        custom_agents.load(configuration.agent) if custom else configuration.agent,
        configuration.setting,
    )
    won, rows = [], []
    callers_state = random.getstate()
    began = _clock()
    try:
        for number in range(first, first + count):
            seed = game_seed(configuration.seed, number)
            if custom:  # An agent that draws from the `random` module is repeatable too.
                random.seed(f"agent {seed}")
            dealt = match.deal(seed)
            start = _clock()
            outcome = match.play(dealt)
            rows.append((round(_clock() - start, 6), *outcome.values))
            won.append("1" if outcome.won else "0")
    except (Exception, SystemExit) as error:
        known = isinstance(error, PuzzlePilotError)
        if not (custom or known):
            raise
        cause = str(error) if known else custom_agents.describe(error)
        raise InputError(f"agent {configuration.agent} failed in game {number}: {cause}") from None
    finally:
        if custom:
            random.setstate(callers_state)
    values = {
        measure.name: [None if math.isnan(value) else value for value in column]
        for measure, column in zip(
            (CPU_TIME, *study.measures), zip(*rows, strict=True), strict=True
        )
    }
    return Batch(first, "".join(won), values, round(_clock() - began, 6))
