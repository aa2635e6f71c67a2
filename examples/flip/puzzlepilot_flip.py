"""Simon Tatham's Flip: a click flips a square and its four neighbours. Make them all light."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from puzzlepilot import BoardError, NoBoardError
from puzzlepilot.actions import Click, Decision, Finish, Player, Press, Step, Stop
from puzzlepilot.drawing.canvas import ORANGE, Canvas
from puzzlepilot.game import Board, Game, Hint, Reading, Rendering, Solution
from puzzlepilot.geometry import Box, Cell, Layout, Point, grid_layout
from puzzlepilot.vision.grid import find_grids
from puzzlepilot.vision.picture import Picture

GAME = Game(name="flip", title="Flip", package=__name__, read_order=25)
SIGNS = {"light": "o", "dark": "@"}


@dataclass(frozen=True)
class FlipBoard(Board):
    game = "flip"
    rows: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(set(map(len, self.rows))) != 1 or "".join(self.rows).strip("o@"):
            raise BoardError("a Flip board is rows of equal length, of o (light) and @ (dark)")
        if not 0 < len("".join(self.rows)) <= 2500:
            raise BoardError("a Flip board has from 1 to 2,500 squares")

    def to_dict(self) -> dict[str, Any]:
        return {"game": self.game, "rows": list(self.rows)}

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def labels(self) -> dict[Cell, str]:
        signs = (((r, c), sign) for r, row in enumerate(self.rows) for c, sign in enumerate(row))
        return {cell: "dark" if sign == "@" else "light" for cell, sign in signs}

    def choices(self) -> dict[str, list[str]]:
        return {"square": list(SIGNS)}

    def edited(self, cell: Cell, label: str) -> Self:
        rows = [list(row) for row in self.rows]
        rows[cell[0]][cell[1]] = SIGNS.get(label, "?")
        return type(self)(tuple(map("".join, rows)))

    def clicked(self, cell: Cell) -> FlipBoard:
        board = self
        for (row, column), label in self.labels().items():
            if abs(row - cell[0]) + abs(column - cell[1]) <= 1:
                board = board.edited((row, column), "dark" if label == "light" else "light")
        return board


# formats
def recognise(content: str | Mapping[str, Any]) -> float:
    return float(isinstance(content, str) and set("".join(content.lower().split())) <= set("o@"))


def is_whole_line(line: str) -> bool:
    return False


def from_dict(data: Mapping[str, Any]) -> FlipBoard:
    if not isinstance(data.get("rows"), list):
        raise BoardError('a Flip board needs "rows", a list of strings')
    return FlipBoard(tuple(map(str, data["rows"])))


def from_text(text: str) -> FlipBoard:
    return FlipBoard(tuple(text.lower().split()))


def to_text(board: FlipBoard, suffix: str = "") -> str:
    return str(board)


# read
def read(picture: Picture, previous: Reading[Any] | None = None) -> Reading[FlipBoard]:
    """Each square is flat, dark or white, but for a small cross with a grey middle."""
    for grid in find_grids(picture):
        tiles = grid.tiles(picture, 32).mean(axis=3)
        corners = tiles[:, [*range(4, 12), *range(20, 28)]][:, :, [*range(4, 12), *range(20, 28)]]
        level, middle = corners.mean(axis=(1, 2)), tiles[:, 15:17, 15:17].mean(axis=(1, 2))
        flat = abs(corners - level[:, None, None]).max() < 25
        if flat and (abs(middle - level) > 40).all() and (abs(middle - 150) < 40).all():
            signs = (level < middle).reshape(grid.rows, grid.columns)
            rows = tuple("".join("@" if dark else "o" for dark in row) for row in signs)
            return Reading(FlipBoard(rows), grid.layout, axes=grid.axes)
    raise NoBoardError("no grid of crosses")


# solve
class Clicks(Solution[FlipBoard]):
    def hints(self) -> list[Hint]:
        return [Hint(f"click ({row},{column})", [(row, column)]) for row, column in self.moves]


def solve(board: FlipBoard, settings: object) -> Clicks:
    """Gaussian elimination modulo 2. A pair of masks is (squares flipped, squares clicked)."""
    bit = {cell: 1 << index for index, cell in enumerate(board.labels())}
    basis: dict[int, tuple[int, int]] = {}

    def reduced(flips: int, clicks: int) -> tuple[int, int]:
        while pair := basis.get(flips.bit_length()):
            flips, clicks = flips ^ pair[0], clicks ^ pair[1]
        return flips, clicks

    for r, c in bit:
        cross = (r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)
        flips, clicks = reduced(sum(bit.get(cell, 0) for cell in cross), bit[r, c])
        if flips:
            basis[flips.bit_length()] = flips, clicks
    left, clicks = reduced(sum(bit[c] for c, label in board.labels().items() if label == "dark"), 0)
    if left:
        return Clicks(board, "unsolvable", message="no set of clicks makes every square light")
    return Clicks(board, "ok", [cell for cell in bit if clicks & bit[cell]])


# draw
def render(board: FlipBoard) -> Rendering:
    height, width = len(board.rows), len(board.rows[0])
    canvas = Canvas.blank(48 * width + 48, 48 * height + 48, (230, 230, 230))
    layout = grid_layout(Box(24, 24, 24 + 48 * width, 24 + 48 * height), height, width)
    for cell, label in board.labels().items():
        fill = (76, 76, 76) if label == "dark" else (255, 255, 255)
        canvas.rectangle(layout[cell], fill, outline=(153, 153, 153))
        for size in ((18, 6), (6, 18)):
            canvas.rectangle(Box.around(layout[cell].centre, *size), (153, 153, 153))
    return Rendering(canvas.finish(), layout)


def overlay(canvas: Canvas, layout: Layout, solution: Clicks) -> None:
    for number, cell in enumerate(solution.moves, 1):
        canvas.badge(layout[cell].centre, str(number), layout[cell].width / 3, ORANGE)


# controls
class Flipper(Player):
    def decide(self, reading: Reading[FlipBoard]) -> Decision:
        solution = solve(reading.board, None)
        if not solution.moves:
            return Finish("won") if solution.status == "ok" else Stop(solution.message)
        expected = reading.board.clicked(solution.moves[0])
        return Step([Click(solution.moves[0])], done=lambda new: new.board == expected)

    def restart(self, reading: Reading[FlipBoard]) -> Step:
        return Step([Press("n")], done=lambda new: "@" in str(new.board), moves=0, patience=5)


def player(settings: object) -> Flipper:
    return Flipper()


# simulate
def deal(seed: int) -> FlipBoard:
    board = FlipBoard(("ooooo",) * 5)
    for cell in random.Random(seed).sample(list(board.labels()), 9):
        board = board.clicked(cell)
    return board


class Copy:
    def __init__(self, board: FlipBoard) -> None:
        self.show(board)

    def show(self, board: FlipBoard) -> None:
        self.board, self.drawn = board, render(board)
        self.result = None if "@" in str(board) else "won"

    def frame(self) -> Any:
        return self.drawn.image

    def click(self, point: Point, button: str) -> None:
        for cell, box in self.drawn.layout.items():
            if box.contains(point):
                self.show(self.board.clicked(cell))

    def press(self, key: str) -> None:
        """Only the real game has keys."""

    def swipe(self, start: Point, end: Point) -> None:
        """Squares cannot be dragged."""


def table(seed: int) -> Copy:
    return Copy(deal(seed))
