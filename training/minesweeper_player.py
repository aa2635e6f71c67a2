"""Learn the two networks of native/minesweeper/judge.hpp by self-play.

    python -m training.minesweeper_judge

It takes half an hour on one core, and 12 GB of memory.

Each round plays with the last round's weights and then fits to all rounds so far. The position
network fits two things: what positions turned out to be worth, and how much better one guess
turned out than a rival that was played on the same mines. The guess network fits the look-ahead.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn

from puzzlepilot.games.minesweeper.rules import LEVELS, Size
from puzzlepilot.games.minesweeper.solve.guess import WEIGHTS, Effort
from training.minesweeper_selfplay import (
    BASE,
    CHANCE,
    FIRST,
    GUESS_TRAITS,
    KIND,
    PAIR,
    POSITION,
    POSITION_TRAITS,
    SHORTLIST,
    TARGET,
    TRAITS,
    Floats,
    practise,
    untrained,
)

BOARDS = [
    (LEVELS["expert"], False, 0.52),
    (LEVELS["expert"], True, 0.22),
    (LEVELS["intermediate"], False, 0.08),
    (LEVELS["beginner"], False, 0.06),
    (Size(8, 8, 10), False, 0.04),
    (Size(9, 9, 18), False, 0.03),
    (Size(16, 16, 60), True, 0.04),
    (Size(40, 30, 230), True, 0.01),
]
"""Size, whether the first click opens an area, and the share of the games."""
FIRST_SEED = 2**62
"""Far from the seeds of any measurement."""
ROUNDS = (20_000, 60_000, 120_000, 240_000)
"""The games of each round."""
EFFORT = Effort(5, 0, 0, 0, 200, 0)
SHORTLIST_GAMES, SHORTLIST_EFFORT = 10_000, EFFORT._replace(candidates=10)


def gather(judge: Floats, effort: Effort, games: int, start: int) -> Floats:
    found = []
    for size, modern, share in BOARDS:
        seeds = range(FIRST_SEED + start, FIRST_SEED + start + round(games * share))
        found.append(practise(judge, effort, size, modern, seeds, learn=True)[1])
        start += len(seeds)
    return np.concatenate(found)


class Network(nn.Module):
    def __init__(self, rows: Floats, inputs: int, wide: int, narrow: int) -> None:
        super().__init__()
        sample = rows[:: len(rows) // 100_000 + 1, TRAITS : TRAITS + inputs]
        self.low, self.high = map(
            torch.tensor, np.quantile(sample, [2e-5, 1 - 2e-5], 0).astype("f4")
        )
        self.mean, self.spread = torch.tensor(sample.mean(0)), torch.tensor(sample.std(0) + 1e-3)
        self.layers = nn.ModuleList(map(nn.Linear, (inputs, wide, narrow), (wide, narrow, 1)))
        nn.init.zeros_(self.layers[2].weight)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        traits = rows[:, TRAITS : TRAITS + len(self.low)].clamp(self.low, self.high)
        first, second, last = self.layers
        hidden = second(first((traits - self.mean) / self.spread).relu()).relu()
        return rows[:, BASE] * last(hidden)[:, 0].exp()

    @torch.no_grad()
    def flat(self) -> Floats:
        """As the kernel lays it out, with the scaling of the inputs folded into the first layer."""
        first, *others = self.layers
        weight = first.weight / self.spread
        parts = [self.low, self.high, weight.T, first.bias - weight @ self.mean]
        parts += [part for layer in others for part in (layer.weight.T, layer.bias)]
        return torch.cat([part.flatten() for part in parts]).numpy()


class Groups:
    """Rows of one kind, in runs that belong together."""

    def __init__(self, rounds: list[Floats], kind: int) -> None:
        self.rows = np.concatenate([rows[rows[:, KIND] == kind] for rows in rounds])
        firsts = self.rows[:, FIRST] if kind != POSITION else np.ones(len(self.rows))
        self.starts = np.append(np.flatnonzero(firsts), len(self.rows))

    def take(self, picks: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """The rows of these runs, and which of the picks each belongs to."""
        starts, sizes = self.starts[picks], self.starts[picks + 1] - self.starts[picks]
        owner = np.repeat(np.arange(len(picks)), sizes)
        within = np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
        return torch.from_numpy(self.rows[starts[owner] + within]), torch.from_numpy(owner)

    def sample(self, count: int) -> tuple[torch.Tensor, torch.Tensor]:
        return self.take(torch.randint(len(self.starts) - 1, (count,)).numpy())


def _sums(values: torch.Tensor, owner: torch.Tensor) -> torch.Tensor:
    return torch.zeros(int(owner[-1]) + 1).index_add(0, owner, values)


def position_loss(network: Network, rows: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
    return (network(rows) - rows[:, TARGET]).square().mean()


def pair_loss(network: Network, rows: torch.Tensor, owner: torch.Tensor) -> torch.Tensor:
    values = torch.where(rows[:, BASE] > 0, network(rows), 1)  # A solved position has no traits.
    errors = _sums(rows[:, CHANCE] * values - rows[:, FIRST] * rows[:, TARGET], owner)
    return errors.square().mean()


def shortlist_loss(network: Network, rows: torch.Tensor, owner: torch.Tensor) -> torch.Tensor:
    errors = network(rows).log() - rows[:, TARGET].clamp(min=1e-6).log()
    means = _sums(errors, owner) / _sums(torch.ones(len(owner)), owner)
    return nn.functional.huber_loss(errors, means[owner], delta=0.01) * 100


def _descend(network: Network, steps: int, loss: Callable[[], torch.Tensor], decay: float) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()


def fit_positions(positions: Groups, pairs: Groups) -> Network:
    network = Network(positions.rows, POSITION_TRAITS, 64, 32)

    def loss() -> torch.Tensor:
        level = position_loss(network, *positions.sample(1024))
        return level + 20 * pair_loss(network, *pairs.sample(256))

    _descend(network, len(positions.rows) // 200, loss, 0.1)
    return network


def fit_guesses(shortlists: Groups) -> Network:
    network = Network(shortlists.rows, GUESS_TRAITS, 16, 16)
    _descend(network, 8000, lambda: shortlist_loss(network, *shortlists.sample(192)), 0.01)
    return network


def with_new_positions(judge: Floats, rounds: list[Floats]) -> Floats:
    weights = fit_positions(Groups(rounds, POSITION), Groups(rounds, PAIR)).flat()
    return np.concatenate([judge[: -len(weights)], weights])


def with_new_guesses(judge: Floats) -> Floats:
    rows = gather(judge, SHORTLIST_EFFORT, SHORTLIST_GAMES, sum(ROUNDS))
    weights = fit_guesses(Groups([rows], SHORTLIST)).flat()
    return np.concatenate([weights, judge[len(weights) :]])


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn the Minesweeper judge by self-play.")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    output = parser.parse_args().output
    torch.manual_seed(0)
    judge, rounds = untrained(), []
    for n, games in enumerate(ROUNDS):
        rounds.append(gather(judge, EFFORT, games, sum(ROUNDS[:n])))
        # The first round's player is too unlike the rest for its rows to be kept.
        judge = with_new_guesses(with_new_positions(judge, rounds[1:] or rounds))
        print(f"round {n + 1} of {len(ROUNDS)}: {games:,} games", flush=True)
    judge.astype("<f4").tofile(output)


if __name__ == "__main__":
    main()
