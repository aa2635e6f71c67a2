"""`solve` on a 1080p screenshot beside Python's own start, and memory over many inputs.

python -m benchmarks.whole_command [--many N]
"""

import argparse
from itertools import cycle, islice

from benchmarks.timing import COMMAND, usage, whole_command
from training.corpus import need_corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--many", type=int, default=1000, help="inputs in the long call")
    many = parser.parse_args().many
    screens = need_corpus() / "sigmar/screens"
    for name in ("1080p-fresh-02.png", "1080p-jpeg-01.jpg"):
        ours, baseline = whole_command(screens / name)
        print(f"{name}: {1000 * ours:.0f} ms, baseline {1000 * baseline:.0f} ms,", end=" ")
        print(f"{ours / baseline:.2f} times")
    pictures = sorted(screens.glob("1080p-jpeg-0*.jpg"))
    for count in (10, many) if many else ():
        seconds, megabytes, _ = usage(COMMAND, "solve", "--json", *islice(cycle(pictures), count))
        print(f"{count:,} pictures in one call: {seconds:.1f} s, {megabytes:.1f} MB")


if __name__ == "__main__":
    main()
