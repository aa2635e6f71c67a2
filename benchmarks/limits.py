"""Time and memory of `solve` at the usual size, at ten times that, at the limits and past them.

python -m benchmarks.limits
"""

import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.timing import COMMAND, usage
from puzzlepilot._registry import games
from puzzlepilot.games.minesweeper.rules import Size
from puzzlepilot.games.minesweeper.simulate.field import Field

DESKTOPS = {"1080p": (1920, 1080), "ten times 1080p": (6072, 3415), "8K": (7680, 4320)}


def pictures(folder: Path) -> Iterator[tuple[str, Path]]:
    path = folder / "picture.png"
    for game in games():
        board = game.draw.render(game.simulate.deal(1)).image
        for name, size in DESKTOPS.items():
            desktop = Image.new("RGB", size, (58, 74, 96))
            scale = 1 if name == "1080p" else 2
            desktop.paste(board.resize((scale * board.width, scale * board.height)), (300, 100))
            desktop.save(path, compress_level=1)
            yield f"{game.name} on {name}", path
    for name, size in (("two 8K monitors", (15360, 4320)), ("too many pixels", (20_000, 20_000))):
        Image.new("L", size, 90).save(path, compress_level=1)
        yield f"no board, {name}", path


def minefield(size: Size) -> str:
    """Mid-game, with openings all over the board."""
    field, chance = Field(size, 1), random.Random(1)
    field.open(0)
    for square in chance.sample(range(len(field.shown)), len(field.shown) // 12):
        if square not in field.mines and field.shown[square] is None:
            field.open(square)
    return json.dumps(field.board().to_dict())


def texts(folder: Path) -> Iterator[tuple[str, Path]]:
    path = folder / "board.json"
    for size in (Size(30, 16, 99), Size(95, 51, 990), Size(1000, 1000, 200_000)):
        path.write_text(minefield(size))
        yield f"Minesweeper {size}", path
    for side in (1001, 10_000):
        path.write_text(("#" * side + "\n") * side + "10 mines")
        yield f"Minesweeper {side}x{side}", path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for cases in (pictures, texts):
            for name, path in cases(Path(folder)):
                seconds, megabytes, status = usage(COMMAND, "solve", "--json", path)
                print(f"{name:36} {seconds:6.2f} s {megabytes:6.0f} MB, exit {status}", flush=True)


if __name__ == "__main__":
    main()
