"""Film `puzzlepilot play` on a real Expert game of sgt-mines, at the speed at which it happens.

python -m benchmarks.play_film [-o docs/images/sgt-mines.gif]
"""

import argparse
import time
from itertools import pairwise
from pathlib import Path

from puzzlepilot.pilot.simulation import Frame, save_film
from tests.support.minesweepers import sgt_mines
from tests.support.xserver import x_server

PERIOD = 0.08
"""Seconds between frames."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("docs/images/sgt-mines.gif"))
    output = parser.parse_args().output
    with x_server((1280, 900)) as x, sgt_mines(x, "30x16n99#1") as game:
        fresh, taken = x.desktop.capture(game.window), []
        with x.start("play") as pilot:
            while pilot.poll() is None:
                shot = x.desktop.capture(game.window)
                if taken or shot != fresh:
                    taken.append((time.monotonic(), shot, x.desktop.pointer()))
                time.sleep(PERIOD)
            print(pilot.stdout.read(), end="")
        assert game.result() == "won"
        time.sleep(1)  # The board flashes.
        last = x.desktop.capture(game.window)
    left, top, *_ = fresh.area
    frames = [Frame(shot.image(), (at[0] - left, at[1] - top)) for _, shot, at in taken[:-1]]
    lengths = [round(1000 * (end[0] - start[0])) for start, end in pairwise(taken)]
    save_film(output, [Frame(fresh.image()), *frames, Frame(last.image())], [700, *lengths, 2500])
    print(f"{output}: {len(frames) + 2} frames, {output.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
