"""How soon the review page's hint follows a click in sgt-mines, beside the game's own repaint.

python -m benchmarks.review_follow [--clicks N]
"""

import argparse
import statistics
import time

from tests.support import review
from tests.support.minesweepers import sgt_mines
from tests.support.xserver import x_server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=30)
    clicks = parser.parse_args().clicks
    repaints, hints = [], []
    with (
        review.server() as guard,
        review.chromium() as browser,
        x_server() as x,
        sgt_mines(x, "30x16n99#1") as game,
    ):
        page = browser.new_page()
        page.goto(guard.address)
        review.follow(page, game.window.title)
        review.wait_for_change(page, "")
        while len(hints) < clicks and not game.result():
            before, shot = review.shown(page), x.desktop.capture(game.window)
            start = review.click_cell(x, game.window, review.hinted_cell(page))
            while x.desktop.capture(game.window) == shot:
                time.sleep(0.005)
            repaints.append(time.perf_counter() - start)
            review.wait_for_change(page, before)
            hints.append(time.perf_counter() - start)
    for name, times in (("the game's repaint", repaints), ("the page's hint", hints)):
        median, slowest = statistics.median(times), max(times)
        print(f"{name}: median {median:.2f} s, slowest {slowest:.2f} s, of {len(times)} clicks")


if __name__ == "__main__":
    main()
