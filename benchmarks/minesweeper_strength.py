"""What each part of the Minesweeper player is worth, on classic Expert and the same boards.

python -m benchmarks.minesweeper_strength [--games N] [--played-out] [VERSION...]

A game's worth comes from training/minesweeper_selfplay.cpp, which has the win rate as its mean and
far less noise than a win or a loss. --played-out plays ordinary games instead.
"""

import argparse
import time

import numpy as np
from numpy.typing import NDArray

from puzzlepilot._native import MinesPlayer
from puzzlepilot.games.minesweeper import DEFAULT_EFFORT
from puzzlepilot.games.minesweeper.rules import LEVELS
from puzzlepilot.games.minesweeper.solve.guess import EFFORTS, WEIGHTS, Effort
from training.minesweeper_selfplay import Floats, practise

EXPERT = LEVELS["expert"]
FIRST_SEED = 2**61
"""Far from the seeds of training and of tuning."""


def versions() -> dict[str, tuple[Floats, Effort]]:
    judge, usual = np.fromfile(WEIGHTS, "<f4"), EFFORTS[DEFAULT_EFFORT]
    assert usual
    return {
        "default": (judge, usual),
        "hand-made-scores": (np.zeros_like(judge), usual),
        "no-look-ahead": (judge, usual._replace(candidates=1)),
        "no-endgames": (judge, usual._replace(layouts=0, many_layouts=0)),
        "larger-endgames": (judge, usual._replace(layouts=10_000, many_layouts=100_000)),
    } | {
        f"effort-{level}": (judge, effort)
        for level, effort in enumerate(EFFORTS)
        if effort and effort != usual
    }


def wins(judge: Floats, effort: Effort, seeds: range) -> NDArray[np.float64]:
    player = MinesPlayer(judge.tobytes())
    return np.array([player.play(EXPERT, 0, False, seed, effort, 0)[0] for seed in seeds], float)


def worths(judge: Floats, effort: Effort, seeds: range) -> NDArray[np.float64]:
    return practise(judge, effort, EXPERT, False, seeds)[0]


def points(values: NDArray[np.float64]) -> str:
    return f"{100 * values.mean():6.2f} ±{196 * values.std() / len(values) ** 0.5:.2f}"


def main() -> None:
    known = versions()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="VERSION", help=", ".join(known))
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--played-out", action="store_true")
    arguments = parser.parse_args()
    measure = wins if arguments.played_out else worths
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
