"""How well and how fast Minesweeper is read: `python -m benchmarks.minesweeper_reading PART`

accuracy [FOLDER...]   labelled pictures, skin by skin; the corpus if no folder is given
damaged  [FOLDER...]   their rescaled and compressed copies
refusals [FOLDER...]   pictures without Minesweeper; the rest of the corpus if no folder is given
speed                  the whole command, and later readings beside the first
"""

import argparse
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image

from benchmarks.timing import race, whole_command
from puzzlepilot.errors import NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper.read import read
from puzzlepilot.games.minesweeper.rules import symbols
from puzzlepilot.vision.picture import Picture
from training.corpus import label, need_corpus, screens
from training.damage import jpeg, rescaled

COLUMNS = (
    *("boards", "right", "right and sure", "refused"),
    *("wrong, all in doubt", "wrong, some in doubt", "wrong and sure"),
    *("total known", "total read", "total wrong"),
)


def outcomes(image: Image.Image, truth: dict) -> tuple[list[str], str]:
    """The columns that a picture counts toward, and what went amiss."""
    known = ["boards", *["total known"] * (truth["mines"] is not None)]
    try:
        reading = read(Picture(image))
    except NoBoardError as error:
        return [*known, "refused"], str(error)
    board, wanted = reading.board, dict(symbols(truth["rows"]))
    seen = dict(symbols(board.rows))
    if seen.keys() != wanted.keys():
        return [
            *known,
            "wrong, some in doubt" if reading.unsure else "wrong and sure",
        ], f"{board.width}x{board.height} cells"
    wrong = [cell for cell in seen if seen[cell] != wanted[cell]]
    slips = Counter(f"{wanted[c]}>{seen[c]}{'' if c in reading.unsure else '!'}" for c in wrong)
    slips.update(f"{seen[cell]} unsure" for cell in reading.unsure if cell not in wrong)
    if truth["mines"] is not None and board.mines != truth["mines"]:
        slips[f"total {board.mines}"] = truth["mines"]
    if truth["mines"] is not None and board.mines is not None:
        known.append("total read" if board.mines == truth["mines"] else "total wrong")
    if wrong and reading.unsure:
        known.append(f"wrong, {'all' if {*wrong} <= {*reading.unsure} else 'some'} in doubt")
    elif wrong:
        known.append("wrong and sure")
    else:
        known += ["right"] if reading.unsure else ["right", "right and sure"]
    return known, ", ".join(f"{slip} ({count})" for slip, count in slips.items())


def copies(image: Image.Image) -> Iterator[Image.Image]:
    yield jpeg(image, 60)
    yield image.quantize(64, Image.Quantize.FASTOCTREE).convert("RGB")
    yield rescaled(image, 0.8)
    yield jpeg(rescaled(image, 1.37), 80)


def accuracy(paths: list[Path], versions: Callable[..., Iterator[Image.Image]], say: bool) -> None:
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for path in paths:
        truth = label(path)
        for number, image in enumerate(versions(Picture.open(path).image)):
            columns, amiss = outcomes(image, truth)
            table[truth["skin"]].update(columns)
            if amiss and say:
                print(f"{path.name} {number}: {amiss}")
    table["all"] = sum(table.values(), Counter())
    print("| skin |", " | ".join(COLUMNS), "|")
    for skin, counts in table.items():
        print(f"| {skin} |", " | ".join(str(counts[column]) for column in COLUMNS), "|")


def refusals(paths: list[Path]) -> None:
    taken = []
    for path in paths:
        picture, start = Picture.open(path), time.process_time()
        try:
            board = read(picture).board
            print(f"{path}: taken for {board.width}x{board.height} cells")
        except NoBoardError:
            taken.append(1000 * (time.process_time() - start))
    print(f"{len(taken)} of {len(paths)} refused, in a median of {statistics.median(taken):.0f} ms")


def after_a_move(image: Image.Image, reading: Reading) -> Image.Image:
    """The picture with a flag set or, where it shows none to copy, a covered cell repainted."""
    cells = list(symbols(reading.board.rows))
    covered = [cell for cell, symbol in cells if symbol == "#"]
    source = next((cell for cell, symbol in cells if symbol == "F"), covered[-1])
    target = covered[0]
    later, (one, other) = image.copy(), (reading.layout[cell] for cell in (source, target))
    later.paste(image.crop(tuple(map(round, one))), (round(other.left), round(other.top)))
    later.putpixel(tuple(map(round, other.centre)), (128, 128, 128))
    return later


def share_of_later_reading(image: Image.Image) -> tuple[float, float]:
    """Of the first reading's time: for the same picture again, and for one with a cell changed."""
    first = read(Picture(image))
    for _ in range(3):  # A missing counter is sought in the first few frames.
        first = read(Picture(image), read(Picture(after_a_move(image, first)), first))
    moved = after_a_move(image, first)
    whole, same, later = race(
        lambda: read(Picture(image)),
        lambda: read(Picture(image), first),
        lambda: read(Picture(moved), first),
        rounds=5,
    )
    return same / whole, later / whole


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
    shares = [share_of_later_reading(Picture.open(path).image) for path in going]
    for what, column in zip(("unchanged", "after a move"), zip(*shares, strict=True), strict=True):
        middle, worst = statistics.median(column), max(column)
        print(f"{what}: a median of {middle:.2f} of the first reading, and at worst {worst:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=["accuracy", "damaged", "refusals", "speed"])
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--verbose", action="store_true", help="say what was amiss in each picture")
    arguments = parser.parse_args()
    folders = arguments.folders or [need_corpus()]
    found = sorted(p for f in folders for p in f.rglob("*") if p.suffix in (".png", ".jpg"))
    if arguments.part == "speed":
        speed()
    elif arguments.part == "refusals":
        others = found if arguments.folders else [p for p in found if p.parent.name == "screens"]
        refusals([path for path in others if path not in screens("minesweeper")])
    else:
        labelled = [path for path in found if path.with_suffix(".json").exists()]
        versions = copies if arguments.part == "damaged" else lambda image: iter([image])
        accuracy(
            labelled if arguments.folders else screens("minesweeper"), versions, arguments.verbose
        )


if __name__ == "__main__":
    main()
