"""What each part of the Minesweeper player is worth, on classic Expert and the same boards.

python -m benchmarks.minesweeper_strength [--games N] [--played-out] [VERSION...]

Each game is scored by its return from training/minesweeper_selfplay.cpp, whose mean is the win rate
and which is far less noisy than a win or a loss. --played-out plays ordinary games instead.
"""

import argparse
import time

import numpy as np
from numpy.typing import NDArray

from puzzlepilot._native import MinesPlayer
from puzzlepilot.games.minesweeper import DEFAULT_EFFORT
from puzzlepilot.games.minesweeper.rules import LEVELS
from puzzlepilot.games.minesweeper.solve.guess import EFFORTS, WEIGHTS, Effort
from training.minesweeper_selfplay import Floats, self_play

EXPERT = LEVELS["expert"]
FIRST_SEED = 2**61
"""Far from the seeds of training and of tuning."""


def versions() -> dict[str, tuple[Floats, Effort]]:
    """The weights and the search limits of each version of the player, by name."""
    weights, usual = np.fromfile(WEIGHTS, "<f4"), EFFORTS[DEFAULT_EFFORT]
    assert usual
    return {
        "default": (weights, usual),
        "hand-made-scores": (np.zeros_like(weights), usual),
        "no-look-ahead": (weights, usual._replace(candidates=1)),
        "no-endgames": (weights, usual._replace(endgame_layouts=0, playout_layouts=0)),
        "larger-endgames": (
            weights,
            usual._replace(endgame_layouts=10_000, playout_layouts=100_000),
        ),
    } | {
        f"effort-{level}": (weights, effort)
        for level, effort in enumerate(EFFORTS)
        if effort and effort != usual
    }


def wins(weights: Floats, effort: Effort, seeds: range) -> NDArray[np.float64]:
    """1 for each game that is won, and 0 for each that is lost."""
    player = MinesPlayer(weights.tobytes())
    return np.array([player.play(EXPERT, 0, False, seed, effort, 0)[0] for seed in seeds], float)


def returns(weights: Floats, effort: Effort, seeds: range) -> NDArray[np.float64]:
    """Each game's low-variance estimate of the chance to win."""
    return self_play(weights, effort, EXPERT, False, seeds)[0]


def points(values: NDArray[np.float64]) -> str:
    """The mean in percentage points, with its 95% interval."""
    return f"{100 * values.mean():6.2f} ±{196 * values.std() / len(values) ** 0.5:.2f}"


def main() -> None:
    known = versions()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="VERSION", help=", ".join(known))
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--played-out", action="store_true")
    arguments = parser.parse_args()
    measure = wins if arguments.played_out else returns
    seeds = range(FIRST_SEED, FIRST_SEED + arguments.games)
    usual = measure(*known.pop("default"), seeds)
    print(f"{'default':18} {points(usual)}", flush=True)
    for name in arguments.names or known:
        start = time.process_time()
        lead = measure(*known[name], seeds) - usual
        each = 1000 * (time.process_time() - start) / len(seeds)
        differ = f"better in {(lead > 0).sum()}, worse in {(lead < 0).sum()}"
        print(f"{name:18} {points(lead)}, {differ}; {each:.1f} ms a game", flush=True)


if __name__ == "__main__":
    main()
