"""How well the sliding-square puzzle is read: the corpus, and styles kept out of training.

python -m benchmarks.slide_reading [--boards N] [--first SEED] [--families plain,...]
"""

import argparse
import sys
from collections import Counter

import puzzlepilot
from puzzlepilot import NoBoardError, SlideBoard
from puzzlepilot.lab.intervals import of_share
from tests.support.corpus import label, screens
from tests.support.slide import meaning
from training.slide_art.screens import invent_screen
from training.slide_art.styles import HELD_OUT

VERDICTS = "right", "wrong but unsure", "refused", "wrong and sure"


def verdict(image: object, truth: SlideBoard) -> str:
    try:
        board = puzzlepilot.parse(image, game="slide")
    except NoBoardError:
        return "refused"
    if meaning(board) == meaning(truth):
        return "right"
    return "wrong but unsure" if board.unsure else "wrong and sure"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=50, help="for each family")
    parser.add_argument("--first", type=int, default=1000, help="lower seeds were tuned on")
    parser.add_argument("--families", default=",".join(HELD_OUT))
    arguments = parser.parse_args()
    real = Counter(verdict(path, puzzlepilot.solve(label(path)).board) for path in screens("slide"))
    print(f"{'corpus':10}", dict(real))
    total: Counter[str] = Counter()
    for family in arguments.families.split(","):
        tally: Counter[str] = Counter()
        for seed in range(arguments.first, arguments.first + arguments.boards):
            screen = invent_screen(seed, family)
            tally[found := verdict(screen.image, screen.board)] += 1
            if found != "right":
                print(f"  {family} {seed}: {found}", file=sys.stderr)
        print(f"{family:10}", dict(tally))
        total += tally
    print(f"{'all':10}", ", ".join(f"{total[name]} {name}" for name in VERDICTS))
    low, high = of_share(total["right"], total.total())
    print(f"{total['right'] / total.total():.1%} right (95%: {low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
