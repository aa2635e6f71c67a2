"""How well simulated photos of the corpus's screens are read, with and without straightening.

python -m benchmarks.photos [--games NAME,...] [--kinds KIND,...] [--sample N] [--save FOLDER]

A kind is a number of degrees by which a screen is turned, or `phone` for a whole simulated photo.
No game is named to the reader. The "game" `not-games` counts the pictures that are refused.
"""

import argparse
import sys
import zlib
from collections import Counter
from pathlib import Path

from PIL import Image

import puzzlepilot
from puzzlepilot import Board, NoBoardError
from puzzlepilot._reading import read_picture
from puzzlepilot._registry import games
from puzzlepilot.inputs.item import item_from_reading
from puzzlepilot.vision.picture import Picture
from tests.support.slide import normalised
from training.corpus import label, need_corpus, screens
from training.photos import photographed, turned

VERDICTS = "right", "wrong but unsure", "refused", "wrong and sure"
NOT_GAMES = "not-games"


def photo_of(path: Path, kind: str, seed: int) -> Image.Image:
    """One kind of photo of a screenshot. Half are turned clockwise."""
    image, seed = Picture.open(path).image, zlib.crc32(path.name.encode()) + seed
    if kind == "phone":
        return photographed(image, seed)
    return turned(image, float(kind) * (-1) ** seed)


def verdict(image: Image.Image, path: Path, straighten: bool) -> str:
    """Which of `VERDICTS` the reading of a photo of this screenshot gets."""
    try:
        if straighten:
            board = puzzlepilot.parse(image)
        else:
            game, reading = read_picture(picture := Picture(image), games())
            board = item_from_reading(game, picture, reading, None).board
    except NoBoardError:
        return "refused"
    if path.parent.name != NOT_GAMES and _cells(board) == _cells(puzzlepilot.parse(label(path))):
        return "right"
    return "wrong but unsure" if board.unsure else "wrong and sure"


def _cells(board: Board) -> object:
    return normalised(board) if board.game == "slide" else board.labels()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", default=f"minesweeper,sigmar,bookworm,slide,{NOT_GAMES}")
    parser.add_argument("--kinds", default="1,2.5,6,phone")
    parser.add_argument("--sample", type=int, help="so many screens of each game, evenly spread")
    parser.add_argument("--seed", type=int, default=2, help="lower seeds were tuned on")
    parser.add_argument("--unstraightened", action="store_true", help="read the photos as they are")
    parser.add_argument("--save", type=Path, help="a folder for the photos that are misread")
    arguments = parser.parse_args()
    need_corpus()
    for game in arguments.games.split(","):
        paths = screens(game, "." if game == NOT_GAMES else "screens")
        count = min(arguments.sample or len(paths), len(paths))
        paths = [paths[n * len(paths) // count] for n in range(count)]
        for kind in arguments.kinds.split(","):
            counts: Counter[str] = Counter()
            for path in paths:
                photo = photo_of(path, kind, arguments.seed)
                counts[found := verdict(photo, path, not arguments.unstraightened)] += 1
                if found != ("refused" if game == NOT_GAMES else "right"):
                    print(f"  {path.stem} {kind}: {found}", file=sys.stderr)
                    if arguments.save:
                        arguments.save.mkdir(parents=True, exist_ok=True)
                        photo.save(arguments.save / f"{path.stem}-{kind}.png", compress_level=1)
            summary = ", ".join(f"{counts[name]} {name}" for name in VERDICTS if counts[name])
            print(f"{game:12}{kind:6}of {count}: {summary}", flush=True)


if __name__ == "__main__":
    main()
