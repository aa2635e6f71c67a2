"""The sliding-square solver beside a plain breadth-first search, over the corpus's puzzles.

python -m benchmarks.slide_search
"""

import time

from puzzlepilot.games.slide import Settings
from puzzlepilot.games.slide.formats import from_dict
from puzzlepilot.games.slide.solve import solve
from tests.support.slide import corpus_puzzles, plain_search
from training.corpus import need_corpus


def main() -> None:
    need_corpus()
    ours, plain = [], []
    for board in map(from_dict, corpus_puzzles()):
        start = time.process_time()
        solution = solve(board, Settings())
        middle = time.process_time()
        length = plain_search(board)
        ours.append(middle - start)
        plain.append(time.process_time() - middle)
        if length != (len(solution.moves) if solution.status == "ok" else None):
            raise SystemExit(f"the two searches disagree on\n{board}")
    for name, times in (("plain search", plain), ("ours", ours)):
        print(
            f"{name}: {sum(times):.3f} s for {len(times)} puzzles; the slowest {max(times):.3f} s"
        )
    print(f"{sum(plain) / sum(ours):.0f} times faster")


if __name__ == "__main__":
    main()
