"""Bookworm's hints: how good the packaged list is, and how fast the search, beside two peers."""

import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.timing import COMMAND, process, race
from puzzlepilot.games.bookworm import Settings, formats
from puzzlepilot.games.bookworm.rules.board import BookwormBoard, Tile
from puzzlepilot.games.bookworm.rules.damage import Scoring
from puzzlepilot.games.bookworm.solve import prepare, solve
from puzzlepilot.games.bookworm.solve.candidates import Candidates
from puzzlepilot.games.bookworm.words import loading
from puzzlepilot.games.bookworm.words.lexicon import Lexicon
from training.corpus import need_corpus


def numpy_filter(known: list[str]) -> Callable[[str], list[str]]:
    """A baseline search: a letter mask, then a count check. It lists words and scores none."""
    counts = np.zeros((len(known), 26), np.uint8)
    for row, word in enumerate(known):
        for letter in word.replace("qu", "q"):
            counts[row, ord(letter) - ord("a")] += 1
    bits = (1 << np.arange(26)).astype(np.uint32)
    masks = ((counts > 0) @ bits).astype(np.uint32)

    def listed(rack: str) -> list[str]:
        held = np.bincount(np.frombuffer(rack.encode(), np.uint8) - ord("a"), minlength=26)
        fitting = np.flatnonzero((masks & np.uint32((held == 0) @ bits)) == 0)
        fitting = fitting[(counts[fitting] <= held.astype(np.uint8)).all(axis=1)]
        return [known[row] for row in fitting.tolist()]

    return listed


def quality(boards: list[BookwormBoard], game_list: Path) -> None:
    """Print how the packaged list's hints compare with those from the game's own list."""
    game, ours = loading.indexed(game_list), loading.packaged()
    prepared = prepare(Settings(words="packaged"))
    hints = [solve(board, prepared).ranking[0] for board in boards]
    legal = [hint.word in game for hint in hints]
    totals = np.zeros(3)
    for board, hint, is_legal in zip(boards, hints, legal, strict=True):
        rack = Candidates(board.tiles, ours, Scoring())
        known = next(move for move in rack.best(rack.rank_keys(), 300) if move.word in game)
        best = Candidates(board.tiles, game, Scoring()).damage.max()
        totals += hint.damage * is_legal, known.damage, best
    print(f"{game_list.name}, {len(boards)} racks, {len(ours):,} packaged words")
    print(f"  top hint legal: {sum(legal)} ({statistics.mean(legal):.1%})")
    print(f"  top hint's damage, of the game's best: {totals[0] / totals[2]:.1%}")
    print(f"  best legal packaged word's damage, of the game's best: {totals[1] / totals[2]:.1%}")


def search_speed(racks: list[str], boards: list[BookwormBoard], game_list: Path) -> None:
    """Print the time that `solve` takes for a rack, beside that of the numpy filter."""
    known = game_list.read_text("ascii").split()
    listed = numpy_filter([word for word in known if not re.search("q(?!u)", word)])
    prepared = prepare(Settings(words=str(game_list)))
    kinds = {1: "ruby", 6: "emerald", 11: "plague"}
    mixed = [
        BookwormBoard(tuple(Tile(t.letter, kinds.get(n, t.kind)) for n, t in enumerate(b.tiles)))
        for b in boards
    ]
    if [len(listed(rack)) for rack in racks] != [solve(b, prepared).found for b in boards]:
        sys.exit("the filter and the index find different words")
    peer, plain, special = race(
        lambda: [listed(rack) for rack in racks],
        lambda: [solve(board, prepared) for board in boards],
        lambda: [solve(board, prepared) for board in mixed],
        rounds=5,
    )
    print(f"numpy filter, words only: {1000 * peer / len(racks):.2f} ms a rack")
    for name, seconds in (("plain tiles", plain), ("two gems and a plague", special)):
        each = 1000 * seconds / len(racks)
        print(f"best ten with tiles, {name}: {each:.2f} ms ({seconds / peer:.2f} times)")


def start_up(rack: str, game_list: Path) -> None:
    """Print the time of the whole command, and of loading the index, beside Debian's `an`."""
    with tempfile.TemporaryDirectory() as folder:
        rack_file, index = Path(folder, "rack.txt"), Path(folder, "index")
        rack_file.write_text(rack)
        with index.open("wb") as stream:
            loading.indexed(game_list).save(stream)
        tiles = formats.from_text(rack).tiles
        contestants = {
            "puzzlepilot solve": process(COMMAND, "solve", rack_file, "--words", game_list),
            "loading the index and one search": lambda: Candidates(
                tiles, Lexicon.load(index), Scoring()
            ),
        }
        if an := shutil.which("an", path="/usr/games:/usr/bin"):
            contestants["an"] = process(an, "-w", "-m", "3", "-d", game_list, rack)
        for name, seconds in zip(contestants, race(*contestants.values()), strict=True):
            print(f"{name}: {1000 * seconds:.1f} ms")


def main() -> None:
    folder = need_corpus() / "bookworm/words"
    racks = (folder / "racks300.txt").read_text("ascii").split()
    boards = [formats.from_text(" ".join(rack)) for rack in racks]
    for volume in ("vol1.txt", "vol2.txt"):
        quality(boards, folder / volume)
    search_speed(racks, boards, folder / "vol1.txt")
    start_up(racks[0], folder / "vol1.txt")


if __name__ == "__main__":
    main()
