"""`play` against the sliding-square puzzle in a stand-in window, by each way of steering.

python -m benchmarks.slide_play [--games N]

The window enforces the rules and drops one input in twenty. Wins are counted by the window.
"""

import argparse
import statistics
import sys

from puzzlepilot.games.slide.simulate import SimulatedLevels
from puzzlepilot.study.intervals import of_share
from tests.support.standin import StandIn
from tests.support.xserver import x_server

SCALES = {"arrows": 1.0, "wasd": 0.75, "swipe": 1.4}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    games = parser.parse_args().games
    wins = 0
    with x_server() as x:
        for turn, (steer, scale) in enumerate(SCALES.items()):
            count = len(range(turn, games, len(SCALES)))
            with StandIn(
                SimulatedLevels(1000 * (turn + 1)), scale=scale, drop=0.05, seed=turn
            ) as window:
                lines = x.play("--games", count, "--steer", steer, timeout=60 * count)
            if [line["result"] for line in lines] != window.results:
                sys.exit(f"the pilot reports {lines}, and the window {window.results}")
            wins += window.results.count("won")
            seconds = statistics.median(line["seconds"] for line in lines)
            print(
                f"{steer}: won {window.results.count('won')} of {count}, median {seconds:.1f} s;"
                f" {window.dropped} of {window.inputs} inputs were dropped"
            )
    low, high = of_share(wins, games)
    print(f"won {wins} of {games} (95%: {low:.1%} to {high:.1%})")
    sys.exit(wins != games)


if __name__ == "__main__":
    main()
