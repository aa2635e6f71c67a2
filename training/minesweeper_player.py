"""Learn the two networks of native/minesweeper/value_networks.hpp by self-play.

    python -m training.minesweeper_player

It takes half an hour on one core, and 12 GB of memory.

Each round plays games with the last round's weights, and then fits new networks. The position
network fits two things: the returns of positions, and how much better one guess turned out than a
rival that was played on the same mines. The guess network fits the look-ahead's values.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from puzzlepilot.games.minesweeper.rules import LEVELS, Size
from puzzlepilot.games.minesweeper.solve.guess import WEIGHTS, Effort
from training.minesweeper_selfplay import (
    BASELINE,
    CHANCE,
    FEATURES,
    FIRST,
    GUESS_FEATURES,
    KIND,
    PAIR,
    POSITION,
    POSITION_FEATURES,
    SHORTLIST,
    TARGET,
    Floats,
    self_play,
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
"""The games that each round plays for the guess network, with a longer shortlist to learn from."""
SHORTLIST_STEPS = 8000
ROWS_PER_STEP = 200
"""The position network takes one optimiser step for every so many positions."""


def collect_rows(weights: Floats, effort: Effort, games: int, start: int) -> Floats:
    """The training rows of so many games, shared among `BOARDS`, from seed number `start` on."""
    found = []
    for size, modern, share in BOARDS:
        seeds = range(FIRST_SEED + start, FIRST_SEED + start + round(games * share))
        found.append(self_play(weights, effort, size, modern, seeds, learn=True)[1])
        start += len(seeds)
    return np.concatenate(found)


class Network(nn.Module):
    """The torch form of `Network` in value_networks.hpp. `rows` set the range of each feature."""

    def __init__(self, rows: Floats, inputs: int, first_size: int, second_size: int) -> None:
        super().__init__()
        sample = rows[:: len(rows) // 100_000 + 1, FEATURES : FEATURES + inputs]
        self.low, self.high = map(
            torch.tensor, np.quantile(sample, [2e-5, 1 - 2e-5], 0).astype("f4")
        )
        self.mean, self.deviation = torch.tensor(sample.mean(0)), torch.tensor(sample.std(0) + 1e-3)
        self.layers = nn.ModuleList(
            map(nn.Linear, (inputs, first_size, second_size), (first_size, second_size, 1))
        )
        nn.init.zeros_(self.layers[2].weight)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        features = rows[:, FEATURES : FEATURES + len(self.low)].clamp(self.low, self.high)
        first, second, last = self.layers
        hidden = second(first((features - self.mean) / self.deviation).relu()).relu()
        return rows[:, BASELINE] * last(hidden)[:, 0].exp()

    @torch.no_grad()
    def flat(self) -> Floats:
        """The weights in the kernel's order, with input scaling folded into the first layer."""
        first, *others = self.layers
        weight = first.weight / self.deviation
        parts = [self.low, self.high, weight.T, first.bias - weight @ self.mean]
        parts += [part for layer in others for part in (layer.weight.T, layer.bias)]
        return torch.cat([part.flatten() for part in parts]).numpy()


class RowGroups:
    """The rows of one kind, in groups that belong together: one position, pair or shortlist."""

    def __init__(self, rounds: list[Floats], kind: int) -> None:
        self.rows = np.concatenate([rows[rows[:, KIND] == kind] for rows in rounds])
        firsts = self.rows[:, FIRST] if kind != POSITION else np.ones(len(self.rows))
        self.starts = np.append(np.flatnonzero(firsts), len(self.rows))

    def take(self, picks: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """The rows of these groups, and for each row the index of its group in `picks`."""
        starts, sizes = self.starts[picks], self.starts[picks + 1] - self.starts[picks]
        owner = np.repeat(np.arange(len(picks)), sizes)
        within = np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
        return torch.from_numpy(self.rows[starts[owner] + within]), torch.from_numpy(owner)

    def sample(self, count: int) -> tuple[torch.Tensor, torch.Tensor]:
        """As `take`, for `count` groups drawn at random."""
        return self.take(torch.randint(len(self.starts) - 1, (count,)).numpy())


def _sums(values: torch.Tensor, owner: torch.Tensor) -> torch.Tensor:
    """The sum of the values in each group."""
    return torch.zeros(int(owner[-1]) + 1).index_add(0, owner, values)


def position_loss(network: Network, rows: torch.Tensor, _: torch.Tensor) -> torch.Tensor:
    """The squared error of the positions' predicted returns."""
    return (network(rows) - rows[:, TARGET]).square().mean()


def pair_loss(network: Network, rows: torch.Tensor, owner: torch.Tensor) -> torch.Tensor:
    """The squared error of how much better one guess is predicted to be than its rival."""
    # A solved position has no features, and is worth 1.
    values = torch.where(rows[:, BASELINE] > 0, network(rows), 1)
    errors = _sums(rows[:, CHANCE] * values - rows[:, FIRST] * rows[:, TARGET], owner)
    return errors.square().mean()


def shortlist_loss(network: Network, rows: torch.Tensor, owner: torch.Tensor) -> torch.Tensor:
    """The error of the log scores, less each shortlist's mean error: only their order counts."""
    errors = network(rows).log() - rows[:, TARGET].clamp(min=1e-6).log()
    means = _sums(errors, owner) / _sums(torch.ones(len(owner)), owner)
    return nn.functional.huber_loss(errors, means[owner], delta=0.01) * 100


def _optimise(network: Network, steps: int, loss: Callable[[], torch.Tensor], decay: float) -> None:
    """Minimise `loss` with AdamW on a one-cycle schedule."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()


def fit_positions(positions: RowGroups, pairs: RowGroups) -> Network:
    network = Network(positions.rows, POSITION_FEATURES, 64, 32)

    def loss() -> torch.Tensor:
        value_loss = position_loss(network, *positions.sample(1024))
        return value_loss + 20 * pair_loss(network, *pairs.sample(256))

    _optimise(network, len(positions.rows) // ROWS_PER_STEP, loss, 0.1)
    return network


def fit_guesses(shortlists: RowGroups) -> Network:
    network = Network(shortlists.rows, GUESS_FEATURES, 16, 16)
    _optimise(
        network, SHORTLIST_STEPS, lambda: shortlist_loss(network, *shortlists.sample(192)), 0.01
    )
    return network


def refit_position_network(weights: Floats, rounds: list[Floats]) -> Floats:
    """The weights, with a position network fitted to the rows of these rounds."""
    fitted = fit_positions(RowGroups(rounds, POSITION), RowGroups(rounds, PAIR)).flat()
    return np.concatenate([weights[: -len(fitted)], fitted])


def refit_guess_network(weights: Floats) -> Floats:
    """The weights, with a guess network fitted to the look-ahead of their position network."""
    rows = collect_rows(weights, SHORTLIST_EFFORT, SHORTLIST_GAMES, sum(ROUNDS))
    fitted = fit_guesses(RowGroups([rows], SHORTLIST)).flat()
    return np.concatenate([fitted, weights[len(fitted) :]])


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Learn the Minesweeper player's networks.")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    output = parser.parse_args(arguments).output
    torch.manual_seed(0)
    weights, rounds = untrained(), []
    for n, games in enumerate(ROUNDS):
        rounds.append(collect_rows(weights, EFFORT, games, sum(ROUNDS[:n])))
        # The first round's player is too unlike the rest for its rows to be kept.
        weights = refit_guess_network(refit_position_network(weights, rounds[1:] or rounds))
        print(f"round {n + 1} of {len(ROUNDS)}: {games:,} games", flush=True)
    weights.astype("<f4").tofile(output)


if __name__ == "__main__":
    main()
