"""What the sliding-square tests and benchmarks share."""

import json
from collections import deque

from puzzlepilot.games.slide.rules import STEPS, ranks, tidied
from training.corpus import CORPUS

_PASSED_THROUGH = {"right": "left", "left": "right", "down": "up", "up": "down"}


def corpus_puzzles():
    """The corpus's puzzles, each with its `id`, `shortest` length and `moves`."""
    lines = (CORPUS / "slide" / "puzzles.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines, "the corpus has no sliding-square puzzles"
    return [json.loads(line) for line in lines]


def normalised(board):
    """A board without its empty rows and columns, and with its pairs numbered in order."""
    rank = ranks(board.labels())
    return {rank[square.pos]: square.label for square in tidied(board.squares)}


def plain_search(board):
    """The length of a shortest route, or None: breadth first, scanning the grid for each slide."""
    squares = {square.pos: square for square in board.squares}
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*squares, strict=True))
    partners = {
        one.pos: other.pos
        for one in board.squares
        for other in board.squares
        if one.type == other.type == "teleporter" and one.link == other.link and one != other
    }

    def slide(cell, opened, direction):
        down, across = STEPS[direction]
        while True:
            cell = cell[0] + down, cell[1] + across
            if cell[0] not in rows or cell[1] not in columns:
                return None
            square = squares.get(cell)
            if not square or square.side == _PASSED_THROUGH[direction]:
                continue
            if square.type == "key":
                return cell, opened | {square.link}
            if square.type != "lock" or square.link not in opened:
                return partners.get(cell, cell), opened

    start = next(cell for cell in squares if squares[cell].type == "player"), frozenset()
    moves, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        for direction in STEPS:
            after = slide(*state, direction)
            if after and squares[after[0]].type == "goal":
                return moves[state] + 1
            if after and after not in moves:
                moves[after] = moves[state] + 1
                queue.append(after)
    return None
