"""Play real Minesweepers under Xvfb and openbox, and ask each game itself how it ended.

python -m benchmarks.play_minesweeper [NAME ...] [--games N] [--pace MS] [--flags]

It fails if a game is not played to its end, if the pilot and the game disagree on the result, if
a game is lost on anything but a declared guess, or if sgt-mines, which needs no guess, is lost.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import NamedTuple

from puzzlepilot.desktop import open_desktop
from puzzlepilot.pilot.records import PlayOptions, PlayOutcome
from puzzlepilot.pilot.session import find_and_play
from puzzlepilot.study.intervals import of_share
from tests.support import minesweepers
from tests.support.xserver import XServer, until, x_server


class Trial(NamedTuple):
    launch: Callable[[XServer], AbstractContextManager[minesweepers.RealGame]]
    games: int = 20
    flags: bool = False
    one_run: bool = True
    """Whether the pilot starts each next game. Otherwise the program is launched anew."""


TRIALS = {
    "sgt-mines": Trial(minesweepers.sgt_mines, games=100),
    "gnome-mines": Trial(  # At its first size the window hides part of an Expert board.
        partial(minesweepers.gnome_mines, level="big", size=(1200, 750)), one_run=False
    ),
    "xdemineur": Trial(minesweepers.xdemineur, flags=True),
    "browser": Trial(
        partial(minesweepers.browser_game, columns=30, mines=99, zoom=0.75, size=(1400, 950))
    ),
    "winemine": Trial(partial(minesweepers.winemine, columns=30, mines=99)),
}
Played = tuple[PlayOutcome, str | None]
"""What the pilot reports, and what the game says."""


def run(x: XServer, trial: Trial, plan: PlayOptions) -> list[Played]:
    played: list[Played] = []
    with trial.launch(x) as game, open_desktop() as desktop:

        def report(outcome: PlayOutcome) -> None:  # Called before the next game is started.
            with suppress(TimeoutError):
                until(game.result, "the game's result", patience=10)
            played.append((outcome, game.result()))
            print(f"{outcome} [the game says: {played[-1][1]}]", file=sys.stderr)
            time.sleep(max(0, 1 - outcome.seconds))  # winemine deals alike within one second.

        find_and_play(desktop, plan, report)
    return played


def faults(name: str, played: list[Played], games: int) -> Iterator[str]:
    if len(played) != games:
        yield f"{len(played)} games were reported, not {games}"
    for outcome, result in played:
        if outcome.result != result:
            yield f"the game says {result}, but the pilot says {outcome}"
        elif result == "lost" and (name == "sgt-mines" or "a guess at" not in outcome.message):
            yield str(outcome)


def measure(name: str, arguments: argparse.Namespace) -> bool:
    trial = TRIALS[name]
    games = arguments.games or trial.games
    runs, each = (1, games) if trial.one_run else (games, 1)
    pace = arguments.pace and arguments.pace / 1000
    plan = PlayOptions(games=each, pace=pace, settings={"flags": trial.flags or arguments.flags})
    with x_server((1280, 900)) as x:
        played = [game for _ in range(runs) for game in run(x, trial, plan)]
    times = [outcome.seconds for outcome, result in played if result == "won"]
    low, high = of_share(len(times), games)
    line = f"{name}: won {len(times)} of {games} (95%: {low:.1%} to {high:.1%})"
    if times:
        line += f"; a win takes {statistics.median(times):.2f} s (median), {max(times):.1f} at most"
    found = list(faults(name, played, games))
    print(line, *found, f"{len(found)} faults", sep="\n  ", flush=True)
    return not found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(TRIALS))
    parser.add_argument("--games", type=int)
    parser.add_argument("--pace", type=float)
    parser.add_argument("--flags", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.names).difference(TRIALS):
        parser.error(f"{unknown.pop()} is none of {', '.join(TRIALS)}")
    os.environ.setdefault("PUZZLEPILOT_HOME", tempfile.mkdtemp())  # Nothing has been taught.
    passed = [measure(name, arguments) for name in arguments.names or TRIALS]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
