"""A playable copy of the game, with a counter and a face. The face or F2 starts the next game."""

from __future__ import annotations

import math

from PIL import Image

from puzzlepilot.actions import Button, Result
from puzzlepilot.drawing.canvas import BLACK, YELLOW, Canvas
from puzzlepilot.games.minesweeper.draw import render
from puzzlepilot.games.minesweeper.rules import (
    COVERED,
    FLAG,
    LEVELS,
    MINE,
    QUESTION,
    WRONG_FLAG,
    MinesweeperBoard,
    Size,
)
from puzzlepilot.games.minesweeper.simulate.field import Field
from puzzlepilot.geometry import Box, Point

_HEADER = 48
"""Pixels above the board's own picture."""
_NEXT_MARK = {COVERED: FLAG, FLAG: QUESTION, QUESTION: COVERED}


class SimulatedMinesweeper:
    """The game's window. A left click opens a cell, and a right click cycles flag and question
    mark.

    As in most games, a click on a number that has all its flags opens the cells around it.
    """

    def __init__(self, seed: int, size: Size = LEVELS["intermediate"]) -> None:
        self._seed = seed
        self.field = Field(size, seed, modern=True)
        self.marks: dict[int, str] = {}
        """Flags and question marks, by index."""
        image, layout = render(self.field.board())
        self._boxes = [box.moved(0, _HEADER) for box in layout.values()]
        self._face = Box.around((image.width / 2, 33), 40, 40)
        self._frame: Image.Image | None = None

    @property
    def result(self) -> Result | None:
        return "lost" if self.field.lost else "won" if self.field.won else None

    def board(self) -> MinesweeperBoard:
        """What the window shows, with the player's marks and, after a loss, the mines."""
        size = self.field.size
        text = "".join(map(self._symbol, range(size.width * size.height)))
        rows = [text[start : start + size.width] for start in range(0, len(text), size.width)]
        return MinesweeperBoard(rows, size.mines)

    def frame(self) -> Image.Image:
        if self._frame is None:
            self._frame = self._with_header(self.painted())
        return self._frame

    def painted(self) -> Image.Image:
        """The picture of the board alone. A subclass may give it another skin."""
        return render(self.board()).image

    def click(self, point: Point, button: Button) -> None:
        index = next((n for n, box in enumerate(self._boxes) if box.contains(point)), None)
        if self._face.contains(point):
            self.press("f2")
        elif index is not None and self.result is None:
            self._frame = None
            if button == "left":
                self._open(index)
            elif self.field.shown[index] is None:
                self.marks[index] = _NEXT_MARK[self.marks.get(index, COVERED)]

    def press(self, key: str) -> None:
        if key == "f2":
            self._seed += 1
            self.field = Field(self.field.size, self._seed, modern=True)
            self.marks, self._frame = {}, None

    def swipe(self, start: Point, end: Point) -> None:
        self.click(end, "left")

    def _open(self, index: int) -> None:
        around = self.field.around[index]
        flags = sum(self._symbol(near) == FLAG for near in around)
        for target in around if self.field.shown[index] == flags else [index]:
            if self.marks.get(target) != FLAG:
                self.field.open(target)

    def _symbol(self, index: int) -> str:
        number, mark = self.field.shown[index], self.marks.get(index, COVERED)
        if number is not None:
            return str(number)
        if self.field.won:
            return FLAG
        if self.field.lost and (index in self.field.mines) != (mark == FLAG):
            return WRONG_FLAG if mark == FLAG else MINE
        return mark

    def _with_header(self, board: Image.Image) -> Image.Image:
        """The board's picture under a mine counter and a face, which frowns after a loss."""
        image = Image.new("RGB", (board.width, board.height + _HEADER), board.getpixel((0, 0)))
        image.paste(board, (0, _HEADER))
        canvas = Canvas(image, Box(0, 0, board.width, self._boxes[0].top - 4))
        x, y = self._face.centre
        left = self.field.size.mines - "".join(self.board().rows).count(FLAG)
        canvas.text((self._boxes[0].left, y), f"Mines: {left}", 22, BLACK, anchor="lm")
        canvas.disc((x, y), 18, YELLOW, BLACK, 2)
        for side in (-1, 1):
            canvas.disc((x + 6 * side, y - 5), 2.2, BLACK)
        middle, bend = (13, -8) if self.result == "lost" else (2, 8)
        angles = [step / 4 for step in range(-4, 5)]
        mouth = [(x + 10 * math.sin(a), y + middle + bend * math.cos(a)) for a in angles]
        canvas.line(mouth, BLACK, 2)
        return canvas.finish()
