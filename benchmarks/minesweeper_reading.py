"""How well and how fast Minesweeper is read: `python -m benchmarks.minesweeper_reading [PART]`

(no part)              accuracy on the corpus, the refusals and the speed
accuracy [FOLDER...]   labelled pictures, found by the reader and with the grid marked
damaged  [FOLDER...]   their rescaled and compressed copies
teaching [FOLDER...]   other positions, zooms and JPEG copies of a skin, after one lesson in it
refusals [FOLDER...]   pictures without Minesweeper
speed                  the whole command on a 1080p desktop, and a re-read in play

The corpus's `wild-test/` is only for scoring: no single picture of it is ever named.
"""

import argparse
import os
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image

import puzzlepilot
from benchmarks.timing import race, whole_command
from puzzlepilot import Board, NoBoardError
from puzzlepilot._marking import grid_in
from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper.read import examples, read
from puzzlepilot.games.minesweeper.rules import MinesweeperBoard, symbols
from puzzlepilot.vision.memory import save_model
from puzzlepilot.vision.picture import Picture
from training.corpus import label, need_corpus, screens
from training.damage import jpeg, rescaled

HELD_OUT = "wild-test"
BIG_SITES = "google-", "msonline-", "msonlinecom-", "msstore-", "winxp-"
"""How the corpus names the pictures of widely played games."""
COLUMNS = (
    *("boards", "right", "right, with doubt", "refused", "wrong, with doubt", "wrong, no doubt"),
    *("misread cell not in doubt", "total shown", "total read", "total wrong"),
)


def pictures_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in (".png", ".jpg"))


def parsed(image: Image.Image, grid: list[float] | None = None) -> Board | None:
    """What a user gets who does not name the game."""
    try:
        return puzzlepilot.parse(image, grid=grid)
    except NoBoardError:
        return None


def roughly_marked(truth: dict[str, Any], random: Random) -> list[float]:
    """The labelled grid as a user would mark it: each edge is off by up to a tenth of a cell."""
    (left, top, right, bottom), rows = truth["box"], truth["rows"]
    pitches = [(right - left) / len(rows[0]), (bottom - top) / len(rows)] * 2
    edges = zip(truth["box"], pitches, strict=True)
    return [*(max(0, e + random.uniform(-0.1, 0.1) * p) for e, p in edges), len(rows[0]), len(rows)]


def outcomes(board: Board | None, truth: dict[str, Any]) -> tuple[list[str], str]:
    """The columns that a reading counts toward, and what went amiss."""
    shown = truth["mines"] is not None and truth.get("counter", 0) is not None
    counts = ["boards", *["total shown"] * shown]
    if not isinstance(board, MinesweeperBoard):
        return [*counts, "refused"], "refused"
    seen, wanted = dict(symbols(board.rows)), dict(symbols(truth["rows"]))
    wrong = [cell for cell in seen.keys() | wanted.keys() if seen.get(cell) != wanted.get(cell)]
    slips = Counter(f"{wanted.get(cell)} as {seen.get(cell)}" for cell in wrong)
    slips.update(f"{seen[cell]} unsure" for cell in board.unsure)
    if wrong:
        counts.append("wrong, with doubt" if board.unsure else "wrong, no doubt")
        counts += ["misread cell not in doubt"] * (not {*wrong} <= {*board.unsure})
    else:
        counts += ["right", *["right, with doubt"] * bool(board.unsure)]
    if truth["mines"] is not None and board.mines not in (None, truth["mines"]):
        counts.append("total wrong")
    counts += ["total read"] * (shown and board.mines == truth["mines"])
    if shown and board.mines != truth["mines"]:
        slips[f"total {board.mines}"] = truth["mines"]
    size = "" if seen.keys() == wanted.keys() else f"{board.width}x{board.height} cells"
    return counts, size or ", ".join(f"{slip} ({count})" for slip, count in slips.items())


def copies(image: Image.Image) -> Iterator[Image.Image]:
    yield jpeg(image, 60)
    yield image.quantize(64, Image.Quantize.FASTOCTREE).convert("RGB")
    yield rescaled(image, 0.8)
    yield jpeg(rescaled(image, 1.37), 80)


def accuracy(folders: list[Path], damaged: bool, verbose: bool) -> None:
    print("| pictures |", " | ".join(COLUMNS), "|")
    for folder in folders:
        table: dict[str, Counter[str]] = {}
        random = Random(0)
        for path in pictures_in(folder):
            truth, image = label(path), Picture.open(path).image
            boards = [("", parsed(one)) for one in (copies(image) if damaged else [image])]
            if "box" in truth and not damaged:
                boards.append((", marked", parsed(image, roughly_marked(truth, random))))
            for how, board in boards:
                counts, amiss = outcomes(board, truth)
                table.setdefault(how, Counter()).update(counts)
                if folder.name == HELD_OUT and path.name.startswith(BIG_SITES) and not how:
                    table.setdefault(", big sites", Counter()).update(counts)
                elif verbose and amiss and folder.name != HELD_OUT:
                    print(f"{path.name}{how}: {amiss}")
        for how, counted in table.items():
            cells = " | ".join(str(counted[column]) for column in COLUMNS)
            print(f"| {folder.name}{how} | {cells} |", flush=True)


def teaching(folders: list[Path]) -> None:
    """Teach each skin from its picture with the most kinds of cell, and read its other pictures."""
    skins: dict[str, list[Path]] = {}
    for path in (path for folder in folders for path in pictures_in(folder)):
        skins.setdefault(label(path)["skin"], []).append(path)
    print("| skin | other pictures | right before | right after | wrong after, no doubt |")
    for skin, paths in skins.items():
        lesson = max(paths, key=lambda path: len(set("".join(label(path)["rows"]))))
        others = [path for path in paths if path != lesson]
        picture, board = Picture.open(lesson), MinesweeperBoard(label(lesson)["rows"])
        box = label(lesson).get("box")
        grid = box and grid_in(box, board.height, board.width)
        tallies = []
        with tempfile.TemporaryDirectory() as os.environ["PUZZLEPILOT_HOME"]:
            for taught in False, True:
                if taught:
                    save_model("minesweeper", examples(picture, board, grid))
                results = (outcomes(parsed(Picture.open(p).image), label(p))[0] for p in others)
                tallies.append(Counter(column for counts in results for column in counts))
        figures = len(others), *(tally["right"] for tally in tallies), tallies[1]["wrong, no doubt"]
        print(f"| {skin} |", " | ".join(map(str, figures)), "|", flush=True)


def refusals(folders: list[Path]) -> None:
    paths = [path for folder in folders for path in pictures_in(folder)]
    taken = [(path, board) for path in paths if (board := parsed(Picture.open(path).image))]
    for path, board in taken:
        print(f"{path.name} is taken for {board.game}")
    print(f"{len(paths) - len(taken)} of {len(paths)} pictures without a game are refused")


def after_a_move(image: Image.Image, reading: Reading[MinesweeperBoard]) -> Image.Image:
    """The picture with a flag set or, where it shows none to copy, a covered cell repainted."""
    cells = list(symbols(reading.board.rows))
    covered = [cell for cell, symbol in cells if symbol == "#"]
    source = next((cell for cell, symbol in cells if symbol == "F"), covered[-1])
    target = covered[0]
    later, (one, other) = image.copy(), (reading.layout[cell] for cell in (source, target))
    later.paste(image.crop(tuple(map(round, one))), (round(other.left), round(other.top)))
    later.putpixel(tuple(map(round, other.centre)), (128, 128, 128))
    return later


def reading_times(image: Image.Image) -> list[float]:
    """Seconds for a first reading, for the same picture again, and for one with a cell changed."""
    first = read(Picture(image))
    for _ in range(3):  # A missing counter is sought in the first few frames.
        first = read(Picture(image), read(Picture(after_a_move(image, first)), first))
    moved = after_a_move(image, first)
    readers: list[Callable[[], object]] = [
        lambda: read(Picture(image)),
        lambda: read(Picture(image), first),
        lambda: read(Picture(moved), first),
    ]
    return race(*readers, rounds=5)


def speed() -> None:
    paths = screens("minesweeper")
    with tempfile.TemporaryDirectory() as folder:
        for path in (path for path in paths if "desktop" in path.stem):
            image, wide = Picture.open(path).image, Path(folder, "desktop.png")
            desktop = Image.new("RGB", (1920, 1080), image.getpixel((0, 0)))
            desktop.paste(image, (200, 100))
            desktop.save(wide)
            ours, baseline = whole_command(wide, rounds=7)
            print(f"{path.name}: {1000 * ours:.0f} ms, {ours / baseline:.2f} times the baseline")
    going = [path for path in paths if "#" in "".join(label(path)["rows"])]
    times = zip(*(reading_times(Picture.open(path).image) for path in going), strict=True)
    for what, column in zip(("first reading", "unchanged", "after a move"), times, strict=True):
        middle, worst = 1000 * statistics.median(column), 1000 * max(column)
        print(f"{what}: a median of {middle:.1f} ms, and at worst {worst:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parts = ["accuracy", "damaged", "teaching", "refusals", "speed"]
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--verbose", action="store_true", help="say what was amiss in each picture")
    arguments = parser.parse_args()
    part, folders = arguments.part, arguments.folders

    def corpus(*names: str) -> list[Path]:
        return folders or [need_corpus() / name for name in names]

    if part in (None, "accuracy"):
        labelled = corpus(*(f"minesweeper/{name}" for name in (HELD_OUT, "wild", "screens")))
        accuracy(labelled, False, arguments.verbose)
    if part == "damaged":
        accuracy(corpus("minesweeper/screens"), True, arguments.verbose)
    if part == "teaching":
        teaching(folders or parser.error("name a folder with several pictures of each skin"))
    if part in (None, "refusals"):
        refusals(corpus("not-games", "faults/windows"))
    if part in (None, "speed"):
        speed()


if __name__ == "__main__":
    main()
