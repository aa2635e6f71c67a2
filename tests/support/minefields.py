"""Minesweeper positions as a player leaves them."""

from puzzlepilot.games.minesweeper.field import Field
from puzzlepilot.games.minesweeper.rules import MinesweeperBoard


def position(size, random, share, lost=False, flags=0.6):
    """A game with about this share of its safe cells open, and of the mines beside them flagged."""
    field = Field(size, random.getrandbits(32), modern=True)
    cells = range(len(field.shown))

    def edge():
        opened = (index for index in cells if field.shown[index] is not None)
        return {near for index in opened for near in field.around[index] if field.shown[near] is None}

    while field.revealed < share * (len(cells) - size.mines):
        safe = [n for n in cells if field.shown[n] is None and n not in field.mines]
        near = sorted(edge() - field.mines) or safe
        for index in random.sample(near, len(near) // 8 + 1 if field.revealed else 1):
            field.open(index)
    text = list("".join(field.board().rows))
    for index in field.mines if lost else ():
        text[index] = "*"
    for index in sorted(edge() & field.mines):
        if random.random() < flags:
            text[index] = "?" if not lost and random.random() < 0.04 else "F"
    for index in sorted(edge() - field.mines)[:lost]:
        text[index] = "X"
    starts = range(0, len(text), size.width)
    return MinesweeperBoard(["".join(text[n : n + size.width]) for n in starts], size.mines)
