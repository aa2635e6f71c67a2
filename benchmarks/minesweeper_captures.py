"""Labelled screenshots of real games: `python -m benchmarks.minesweeper_captures FOLDER [NAME...]`

The reader steers each game, but the labels do not come from its readings. They come from replaying
our clicks on the game's mines, which we either dealt ourselves or were shown when it ended.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from PIL import Image

import puzzlepilot
from puzzlepilot.desktop import Window
from puzzlepilot.games.minesweeper.read import read
from puzzlepilot.games.minesweeper.rules import LEVELS, MinesweeperBoard, Size, result
from puzzlepilot.games.minesweeper.simulate.field import Field, adjacency, deal
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture
from tests.support import minesweepers
from tests.support.xserver import XServer, running, until, x_server

_KMINES_THEMES = "default", "classic", "green", "graveyard-mayhem"
_ROUNDS = 12
"""Pictures of one game, at most."""


class Setup(NamedTuple):
    size: Size
    launch: Callable[..., AbstractContextManager[Any]]
    lost: dict[str, str] | None
    """What each mark turns into when the game is lost. Lower case is a mark on a safe cell.

    None if the game then hides the board or opens all of it, and there is nothing to label.
    """
    won: str = "#?"
    """The marks that turn into flags when the game is won."""
    questions: bool = True
    mines: frozenset[int] | None = None
    again: str | None = None
    """The key for a new game, where starting the program is slow."""
    long_press: bool = False
    """Whether that, and not the right button, sets a flag."""


class Frame(NamedTuple):
    image: Image.Image
    opened: list[int]
    marks: dict[int, str]


def sgt(random: Random) -> Setup:
    """A layout of our own, with an 8 and a 7 in it."""
    size = random.choice([Size(9, 9, 20), Size(16, 16, 50), Size(30, 16, 99), Size(13, 21, 60)])
    width, height, _ = size
    around = adjacency(width, height)
    eight, seven = len(around) - width - 2, len(around) - 2 * width + 1
    rings = {*around[eight], *around[seven][1:]}
    spared = {0, *around[0], eight, seven, *around[seven], *rings}
    rest = Size(width, height, size.mines - len(rings))
    mines = frozenset(rings | deal(rest, random.getrandbits(32), spared))
    bits = "".join("01"[index in mines] for index in range(len(around)))
    digits = -(-len(bits) // 4)
    game_id = f"{width}x{height}:0,0,u{int(bits.ljust(4 * digits, '0'), 2):0{digits}x}"
    side = random.choice([12, 14, 17, 20, 27, 33, 45])
    side = min(side, 950 // (height + 3))
    window = max(260, side * (width + 3)), side * (height + 3) + 50
    launch = partial(minesweepers.sgt_mines, game_id=game_id, size=window)
    return Setup(size, launch, {}, questions=False, mines=mines)


def gnome(theme: str, random: Random) -> Setup:
    levels = {"small": Size(8, 8, 10), "medium": Size(16, 16, 40), "big": Size(30, 16, 99)}
    level = random.choice(list(levels))
    height = random.randint(640, 1000)
    window = round(height * (1.85 if level == "big" else random.uniform(1.1, 1.6))), height
    dark = random.random() < 0.3
    launch = partial(minesweepers.gnome_mines, level=level, theme=theme, size=window, dark=dark)
    return Setup(levels[level], launch, {"#": "*", "f": "X"}, won="#")


def xdemineur(random: Random) -> Setup:
    size = _any_size(random)
    launch = _sized(minesweepers.xdemineur, size)
    return Setup(size, launch, {"#": "*", "?": "*", "f": "X"}, won="")


def winemine(random: Random) -> Setup:
    size = _any_size(random)
    return Setup(
        size, _sized(minesweepers.winemine, size), {"#": "*", "?": "*", "f": "X"}, again="f2"
    )


def browser(random: Random) -> Setup:
    zoom = random.choice([0.5, 0.67, 0.8, 1, 1.1, 1.25, 1.5])
    width, height = random.randint(9, 24), random.randint(8, min(16, int(22 / zoom) - 6))
    size = Size(width, height, width * height // 7)
    window = 40 * width + 200, 40 * height + 300
    launch = partial(_sized(minesweepers.browser_game, size), zoom=zoom, size=window)
    return Setup(size, launch, {"#": "*", "f": "X"}, questions=False, again="f2", long_press=True)


def kmines(theme: str, random: Random) -> Setup:
    level, size = random.choice(list(zip(("Easy", "Medium", "Hard"), LEVELS.values(), strict=True)))
    settings = f"[KgDifficulty]\nLevel={level}\n[KgTheme]\nTheme=themes/{theme}.desktop\n"
    height = random.randint(500, 950)
    launch = partial(_started, ["kmines"], "KMines", (height * 7 // 4, height), settings)
    return Setup(size, launch, None)


def xbomb(random: Random) -> Setup:
    level, size = random.choice([(1, Size(8, 8, 10)), (2, Size(16, 16, 40)), (3, Size(30, 16, 99))])
    launch = partial(_started, ["xbomb", f"-{level}"], "XBomb", None, "")
    return Setup(size, launch, None, won="", questions=False)


def ace(_: Random) -> Setup:
    launch = partial(_started, ["ace-minesweeper"], "Penguins", None, "")
    return Setup(Size(32, 32, 200), launch, {"#": "*", "f": "X"}, questions=False)


GAMES: dict[str, Callable[[Random], Setup]] = {
    "sgt": sgt,
    **{f"gnome_{theme}": partial(gnome, theme) for theme in ("bgcolors", "classic", "default")},
    "xdemineur": xdemineur,
    "winemine": winemine,
    "browser": browser,
    **{f"kmines_{theme}": partial(kmines, theme) for theme in _KMINES_THEMES},
    "xbomb": xbomb,
    "ace": ace,
}


@contextmanager
def _started(
    command: list[str], title: str, size: tuple[int, int] | None, settings: str, x: XServer
) -> Iterator[minesweepers.RealGame]:
    with tempfile.TemporaryDirectory() as home:
        Path(home, f"{command[0]}rc").write_text(settings)
        with running(*command, env={"HOME": home, "XDG_CONFIG_HOME": home}):
            window = x.window(title)
            if size:
                x.configure(window, x=0, y=0, width=size[0], height=size[1])
            time.sleep(3)
            yield minesweepers.RealGame(window, lambda: None)


def _any_size(random: Random) -> Size:
    width, height = random.randint(12, 30), random.randint(9, 20)
    return Size(width, height, width * height // random.randint(5, 8))


def _sized(launch: Callable[..., Any], size: Size) -> Callable[..., Any]:
    return partial(launch, columns=size.width, rows=size.height, mines=size.mines)


class Session:
    """One game, and a picture after each round of clicks."""

    def __init__(self, x: XServer, window: Window, setup: Setup, random: Random) -> None:
        self._desktop, self._window, self._setup, self._random = x.desktop, window, setup, random
        self._around = adjacency(*setup.size[:2])
        self._opened: list[int] = []
        self._marks: dict[int, str] = {}
        self._proved: set[int] = set()
        self._clicked: set[int] = set()
        self.frames: list[Frame] = []

    def play(self) -> set[int]:
        """Plays to the end, and returns the mines."""
        setup, random = self._setup, self._random
        board = self._look()
        self._opened += [n for n, symbol in enumerate("".join(board.rows)) if symbol == "0"]
        self.frames[0].opened.extend(self._opened)  # Some games make the first opening.
        while not result(board):
            safe, proved = self._moves(board)
            self._proved.update(proved)
            bare = sorted(self._proved - self._marks.keys())
            left = sum(map("".join(board.rows).count, "#F?")) - setup.size.mines
            banner = setup.lost is None and left <= len(safe) + 3  # A win would show no mines.
            if (len(self.frames) >= _ROUNDS or banner) and bare:
                if len(safe) > 1 and self._marks:
                    self._mark(safe[0], "F")
                self._open(bare[0])
                board = self._look()
                break
            for index in random.sample(bare, len(bare) // 2):
                self._mark(index, "?" if setup.questions and random.random() < 0.15 else "F")
            # A click on a cell that an earlier click has opened would be a chord.
            known = setup.mines or self._proved
            wide = [index for index in safe if known.isdisjoint(self._around[index])]
            for index in [index for index in safe if index not in wide][:25] + wide[:1]:
                self._open(index)
            if len(self.frames) > 3 * _ROUNDS:
                raise RuntimeError("the game does not end")
            board = self._look()
        shown = "#F?*" if result(board) == "won" else "*"
        seen = {n for n, symbol in enumerate("".join(board.rows)) if symbol in shown}
        return set(setup.mines or seen | self._proved)

    def _moves(self, board: MinesweeperBoard) -> tuple[list[int], list[int]]:
        """Cells to open, and mines."""
        text, width = "".join(board.rows), board.width
        if mines := self._setup.mines:
            safe = [n for n, symbol in enumerate(text) if symbol == "#" and n not in mines]
            near = [n for n in mines if any(text[m].isdigit() for m in self._around[n])]
            return self._random.sample(safe, min(len(safe), len(text) // 40 + 2)), near
        line = puzzlepilot.solve(MinesweeperBoard(board.rows, self._setup.size.mines)).to_dict()
        if line["status"] != "ok":
            raise RuntimeError("the board was misread")
        safe, proved = ([r * width + c for r, c in line[key]] for key in ("moves", "certain_mines"))
        return safe, proved

    def _look(self) -> MinesweeperBoard:
        # A busy GTK game drops a click if the pointer leaves before it has caught up.
        with suppress(TimeoutError):
            until(self._clicks_show, "the clicks to show", 10)
        self._still()
        self._desktop.move((1919, 1079))
        self._shot = shot = self._still()
        if not self._clicks_show():
            raise RuntimeError("the game missed a click")
        self._clicked.clear()
        self.frames.append(Frame(shot.image(), list(self._opened), dict(self._marks)))
        reading = read(Picture(self.frames[-1].image))
        if (reading.board.width, reading.board.height) != self._setup.size[:2]:
            raise RuntimeError(f"the grid is not {self._setup.size}")
        self._boxes: list[Box] = list(reading.layout.values())
        return reading.board

    def _still(self) -> Any:
        shots = [self._desktop.capture(self._window)]
        while shots.count(shots[-1]) < 5:  # sgt-mines flashes when a game ends.
            time.sleep(0.11)
            shots = [*shots[-4:], self._desktop.capture(self._window)]
        return shots[-1]

    def _clicks_show(self) -> bool:
        """Whether every clicked cell has changed. A busy game may lag for seconds."""
        if not self._clicked:
            return True
        before, now = self.frames[-1].image, self._desktop.capture(self._window).image()
        boxes = (self._boxes[index].grown(-2).whole_pixels(now.size) for index in self._clicked)
        return all(before.crop(box).tobytes() != now.crop(box).tobytes() for box in boxes)

    def _open(self, index: int) -> None:
        self._opened.append(index)
        self._click(index, "left")

    def _mark(self, index: int, mark: str) -> None:
        self._marks[index] = mark
        for _ in range(1 + (mark == "?")):
            self._click(index, *(("left", 0.9) if self._setup.long_press else ("right",)))

    def _click(self, index: int, button: Any, hold: float = 0.03) -> None:
        self._clicked.add(index)
        x, y = self._shot.to_desktop(self._boxes[index].centre)
        self._desktop.move((round(x), round(y)))
        for down in (True, False):
            self._desktop.button(button, down)
            time.sleep(hold if down else 0.03)


def labelled(frame: Frame, setup: Setup, mines: set[int]) -> MinesweeperBoard:
    """What the frame must show."""
    field = Field(setup.size, 0)
    field.mines, field.revealed = mines, 1  # As if the first click had dealt them.
    for index in frame.opened:
        field.open(index)
    field.revealed -= 1

    lost = setup.lost or {}

    def symbol(index: int) -> str:
        mark = frame.marks.get(index, "#")
        if field.shown[index] is not None:
            return str(field.shown[index])
        if index not in mines:
            return lost.get(mark.lower(), mark) if field.lost and mark == "F" else mark
        if field.lost:
            return "*" if index in frame.opened else lost.get(mark, mark)
        return "F" if field.won and mark in setup.won else mark

    text, width = "".join(map(symbol, range(len(field.shown)))), setup.size.width
    rows = [text[start : start + width] for start in range(0, len(text), width)]
    return MinesweeperBoard(rows, setup.size.mines)


def save(path: Path, image: Image.Image, board: MinesweeperBoard, skin: str, **more: Any) -> None:
    image.save(path.with_suffix(".png"), compress_level=1)
    path.with_suffix(".json").write_text(json.dumps(board.to_dict() | {"skin": skin} | more))


def capture(x: XServer, name: str, seed: int, folder: Path) -> None:
    random = Random(f"{name}{seed}")
    setup = GAMES[name](random)
    with setup.launch(x) as game:
        for number in range(4 if setup.again else 1):
            if number:
                x.desktop.keys([setup.again], 0.02)
                time.sleep(2)
            session, stem = Session(x, game.window, setup, random), f"{name}-{seed}{'abcd'[number]}"
            try:
                mines = session.play()
                if len(mines) != setup.size.mines:
                    raise RuntimeError(f"{len(mines)} mines were seen, not {setup.size.mines}")
            except (RuntimeError, puzzlepilot.InputError) as error:
                print(f"{stem} failed: {error}", file=sys.stderr)
                session.frames[-1].image.save(folder / f"failed-{stem}.png")
                continue
            for index, frame in enumerate(session.frames[: -1 if setup.lost is None else None]):
                save(
                    folder / f"{stem}-{index:02}", frame.image, labelled(frame, setup, mines), name
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(GAMES), help=", ".join(GAMES))
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 4), metavar=("FIRST", "END"))
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.names:
        for seed in range(*arguments.seeds):
            with x_server() as x:
                capture(x, name, seed, arguments.folder)


if __name__ == "__main__":
    main()
