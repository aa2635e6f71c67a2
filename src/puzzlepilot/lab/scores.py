"""The outcome of every game of one configuration, by game number."""

from collections.abc import Iterable

import numpy as np

from puzzlepilot.lab.batch import Batch, Configuration


class Scores:
    """Arrays by game number, filled from batches that may be unordered, overlap or run over."""

    def __init__(self, configuration: Configuration, games: int, measures: Iterable[str]) -> None:
        self.configuration = configuration
        self.games = games
        self.played = np.zeros(games, bool)
        self.won = np.zeros(games, bool)
        self.values = {name: np.zeros(games, np.float32) for name in measures}

    def add(self, batch: Batch) -> None:
        """Raises `ValueError`, `TypeError` or `KeyError`, and counts nothing, if malformed."""
        won = np.frombuffer(batch.won.encode("ascii"), np.uint8) - ord("0")
        columns = {name: np.array(batch.values[name], np.float32) for name in self.values}
        if batch.first < 0 or won.max() > 1 or any(c.shape != won.shape for c in columns.values()):
            raise ValueError("malformed batch")
        wanted = max(0, min(len(won), self.games - batch.first))
        place = slice(batch.first, batch.first + wanted)
        self.won[place] = won[:wanted]
        for name, column in columns.items():
            self.values[name][place] = column[:wanted]
        self.played[place] = True

    def missing(self) -> list[range]:
        """The runs of games that are still to play."""
        edges = np.flatnonzero(np.diff(self.played, prepend=True, append=True)).tolist()
        return [range(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
