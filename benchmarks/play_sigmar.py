"""One run of `play` against a Sigmar's Garden window in the game's own artwork.

python -m benchmarks.play_sigmar [--games N]

The window enforces the rules, animates each deal, drops one click in twenty, and is moved and
resized during the run. The wins are counted by the window, not by the pilot.
"""

import argparse
import json
import statistics
import sys
import threading

from puzzlepilot.study.intervals import of_share
from tests.support.garden import RealGarden
from tests.support.standin import StandIn
from tests.support.xserver import x_server
from training.corpus import need_corpus

SIZES = [(1440, 900), (1280, 800), (1024, 640), (1680, 1050), (1366, 768)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    need_corpus()
    lines = []
    with (
        x_server((1920, 1200)) as x,
        StandIn(RealGarden(0), drop=0.05) as window,
        x.start("play", "--json", "--games", games) as pilot,
    ):
        for text in pilot.stdout:
            lines.append(json.loads(text))
            print(text, end="", file=sys.stderr)
            if len(lines) % 2 == 0 and len(lines) < games:
                turn = len(lines) // 2
                width, height = SIZES[turn % len(SIZES)]
                place = {"x": 37 * turn % 200, "y": 23 * turn % 100}
                # Some changes come during the deal, and some in the middle of play.
                changes = place | {"width": width, "height": height}
                threading.Timer(2 + turn % 6, window.configure, kwargs=changes).start()
        print(pilot.stderr.read(), end="", file=sys.stderr)
    wins = window.results.count("won")
    low, high = of_share(wins, games)
    print(f"won {wins} of {games} (95%: {low:.1%} to {high:.1%})")
    print(f"{window.dropped} of {window.inputs} clicks were dropped")
    print(f"median {statistics.median(line['seconds'] for line in lines):.1f} s, with the deal")
    sys.exit(wins != games or [line["result"] for line in lines] != window.results)


if __name__ == "__main__":
    main()
