"""`puzzlepilot play` against a window in the real artwork, which knows only volume 1's words.

The results and the counts come from the window, not from the player. It needs Xvfb and openbox.
"""

import os
import tempfile

from puzzlepilot.games.bookworm.words.files import read_words
from puzzlepilot.games.bookworm.words.rejected import rejected_path
from tests.support.bookworm_standin import RealArtworkFight, volume_one
from tests.support.standin import StandIn
from tests.support.xserver import x_server
from training.corpus import need_corpus

RUNS = (
    # Fights in a row, Arena, the window's scale, the share of clicks that get lost, the strategy.
    (10, False, 1.0, 0.0, "most-damage"),
    (5, True, 1.0, 0.0, "best"),
    (5, False, 1.3, 0.05, "longest"),
)


def main() -> None:
    need_corpus()
    with tempfile.TemporaryDirectory() as home, x_server((1280, 900)) as x:
        os.environ["PUZZLEPILOT_HOME"] = home  # Its rejected words are not the user's.
        for seed, (fights, arena, scale, drop, strategy) in enumerate(RUNS, 100):
            fight = RealArtworkFight(seed, arena)
            with StandIn(fight, scale=scale, drop=drop) as window:
                flags = ("--games", str(fights), "--strategy", strategy, "--words", "packaged")
                lines = x.play(*flags, timeout=900)
            print(
                f"{strategy}, {'Arena' if arena else 'Adventure'}, scale {scale},"
                f" {window.dropped} of {window.inputs} clicks lost:"
                f" {window.results.count('won')} of {fights} won"
                f" in {sum(line['seconds'] for line in lines):.0f} s;"
                f" {fight.events['locked tile clicked']} locked tiles clicked"
            )
            print(f"  reported: {[line['result'] for line in lines]}; {dict(fight.events)}")
        path = rejected_path(1)
        rejected = read_words(path) if path.exists() else []
        legal = volume_one().intersection(rejected)
        print(f"{len(rejected)} words rejected, of which the window knows {len(legal)}")


if __name__ == "__main__":
    main()
