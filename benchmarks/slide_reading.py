"""How well the sliding-square puzzle is read: the corpus, and styles kept out of training.

python -m benchmarks.slide_reading [--boards N] [--first SEED] [--families plain,...]

The family `browser` is drawn by Chromium from `slide_pages`, and read without naming the game.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator

import puzzlepilot
from benchmarks import slide_pages
from puzzlepilot import NoBoardError, SlideBoard
from puzzlepilot.study.intervals import of_share
from tests.support.review import chromium
from tests.support.slide import normalised
from training.corpus import label, screens
from training.slide_art.screens import invent_screen
from training.slide_art.styles import HELD_OUT

VERDICTS = "right", "wrong but unsure", "refused", "wrong and sure"


def verdict(image: object, truth: SlideBoard, game: str | None = "slide") -> str:
    """Which of `VERDICTS` the reading of this picture gets."""
    try:
        board = puzzlepilot.parse(image, game=game)
    except NoBoardError:
        return "refused"
    if board.game == "slide" and normalised(board) == normalised(truth):
        return "right"
    return "wrong but unsure" if board.unsure else "wrong and sure"


def verdicts(family: str, seeds: range) -> Iterator[str]:
    """The verdict on the screen of each seed in one family."""
    if family != "browser":
        for seed in seeds:
            screen = invent_screen(seed, family)
            yield verdict(screen.image, screen.board)
        return
    with chromium() as browser:
        page = browser.new_page()
        for seed in seeds:
            html, (width, height), quality, squares = slide_pages.screen(seed)
            page.set_viewport_size({"width": width, "height": height})
            page.set_content(html)
            shot = page.screenshot(type="jpeg" if quality else "png", quality=quality)
            yield verdict(shot, puzzlepilot.parse({"squares": squares}), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=100, help="for each family")
    parser.add_argument("--first", type=int, default=3000, help="lower seeds were tuned on")
    parser.add_argument("--families", default=",".join(HELD_OUT))
    arguments = parser.parse_args()
    real = Counter(verdict(path, puzzlepilot.solve(label(path)).board) for path in screens("slide"))
    print(f"{'corpus':10}", dict(real))
    total: Counter[str] = Counter()
    for family in arguments.families.split(","):
        counts: Counter[str] = Counter()
        seeds = range(arguments.first, arguments.first + arguments.boards)
        for seed, found in zip(seeds, verdicts(family, seeds), strict=True):
            counts[found] += 1
            if found != "right":
                print(f"  {family} {seed}: {found}", file=sys.stderr)
        print(f"{family:10}", dict(counts))
        total += counts
    print(f"{'all':10}", ", ".join(f"{total[name]} {name}" for name in VERDICTS))
    low, high = of_share(total["right"], total.total())
    print(f"{total['right'] / total.total():.1%} right (95%: {low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
