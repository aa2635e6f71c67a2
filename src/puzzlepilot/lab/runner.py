"""Handing out the games that are still to play.

The configuration that is least far along goes next, so that the progress shown is a fair share of
the work. Batches grow until each takes the time that the pool asks for.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from puzzlepilot.lab.batch import Batch, Configuration
from puzzlepilot.lab.scores import Scores
from puzzlepilot.lab.workers import WorkerPool

GROWTH = 4
"""A batch has at most this many times the games timed so far, as an early estimate is poor."""


class _Backlog:
    """One configuration's unplayed games, and the time that its played ones took."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self.missing = scores.missing()
        self.left = sum(map(len, self.missing))
        self.timed = 0
        self.busy = 0.0

    def take(self, seconds: float, pool_size: int) -> range:
        """The next games: about `seconds` of work, and at most one worker's share of all."""
        affordable = seconds * self.timed / self.busy if self.busy else math.inf
        fair = self.scores.games / pool_size
        count = max(1, int(min(affordable, fair, GROWTH * self.timed)))
        games, self.missing[0] = self.missing[0][:count], self.missing[0][count:]
        if not self.missing[0]:
            del self.missing[0]
        self.left -= len(games)
        return games


def play_missing(
    all_scores: Sequence[Scores], pool: WorkerPool
) -> Iterator[tuple[Configuration, Batch]]:
    """Fill in the scores. Yields each batch as it comes."""
    backlogs = [_Backlog(scores) for scores in all_scores]
    running: dict[Future[Batch], _Backlog] = {}
    while running or any(backlog.left for backlog in backlogs):
        size = pool.size()
        while len(running) < size:
            backlog = max(backlogs, key=lambda backlog: backlog.left / backlog.scores.games)
            if not backlog.left:
                break
            games = backlog.take(pool.batch_seconds, size)
            running[pool.submit(backlog.scores.configuration, games.start, len(games))] = backlog
        # Windows does not let Ctrl-C end a wait that has no time limit.
        for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
            backlog, batch = running.pop(future), future.result()
            backlog.scores.add(batch)
            backlog.timed += len(batch.won)
            backlog.busy += batch.busy
            yield backlog.scores.configuration, batch
