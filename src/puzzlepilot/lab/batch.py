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
from puzzlepilot.lab import own_agents
from puzzlepilot.study.protocol import CPU_TIME, Setting, study_of

# Windows counts a thread's time in steps of 16 ms, which is longer than most games.
_clock: Callable[[], float] = time.perf_counter if sys.platform == "win32" else time.thread_time


class Point(NamedTuple):
    """Everything that decides how a game of a given number goes."""

    game: str
    agent: str
    setting: Setting
    seed: int
    version: str
    fingerprint: str = ""

    @property
    def key(self) -> str:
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
    """63 bits. Runs with neighbouring seeds share no games."""
    digest = hashlib.blake2b(f"{seed} {number}".encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def play_batch(point: Point, first: int, count: int) -> Batch:
    if point.version != __version__:
        raise SetupError(f"a worker has puzzlepilot {__version__}; install {point.version} on it")
    study = study_of(game_named(point.game))
    own = own_agents.is_own(point.agent)
    match = study.match(own_agents.load(point.agent) if own else point.agent, point.setting)
    won, rows = [], []
    callers_state = random.getstate()
    began = _clock()
    try:
        for number in range(first, first + count):
            seed = game_seed(point.seed, number)
            if own:  # An agent that draws from the `random` module is repeatable too.
                random.seed(f"agent {seed}")
            dealt = match.deal(seed)
            start = _clock()
            outcome = match.play(dealt)
            rows.append((round(_clock() - start, 6), *outcome.values))
            won.append("1" if outcome.won else "0")
    except (Exception, SystemExit) as error:
        known = isinstance(error, PuzzlePilotError)
        if not (own or known):
            raise
        cause = str(error) if known else own_agents.describe(error)
        raise InputError(f"agent {point.agent} failed in game {number}: {cause}") from None
    finally:
        if own:
            random.setstate(callers_state)
    values = {
        measure.name: [None if math.isnan(value) else value for value in column]
        for measure, column in zip(
            (CPU_TIME, *study.measures), zip(*rows, strict=True), strict=True
        )
    }
    return Batch(first, "".join(won), values, round(_clock() - began, 6))
