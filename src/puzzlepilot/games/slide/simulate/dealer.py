"""Seeded puzzles whose shortest route has a wanted length.

Start from scattered squares and no goal. Move one square at a time, often into line with the
farthest normal square, and keep each change that does not bring that one nearer, until one lies at
the wanted distance. That square becomes the goal, which changes no route up to it.
"""

from __future__ import annotations

import math
import random
from collections import deque
from dataclasses import replace
from itertools import product

from puzzlepilot.errors import InputError
from puzzlepilot.games.slide.rules import SIDES, Maze, SlideBoard, Square, tidied
from puzzlepilot.geometry import Cell

LONGEST_DEAL = 60
"""The most moves that a dealt puzzle may be asked to take."""
_PLACEHOLDER_GOAL = Square((-1, -1), "goal")
"""A maze needs a goal; this one is in line with nothing."""
_MOST_CHANGES = 3_000
"""Changes tried on one scattering before starting again with another."""
_IN_LINE_SHARE = 0.6
"""The share of changes that move a square into the row or column of the farthest one."""


def deal(seed: int, length: int = 12) -> SlideBoard:
    """A puzzle whose shortest route takes exactly `length` moves."""
    if not 1 <= length <= LONGEST_DEAL:
        raise InputError(f"a dealt puzzle takes from 1 to {LONGEST_DEAL} moves, not {length}")
    rng = random.Random(seed)
    while True:
        squares = _hill_climb(rng, length)
        if not squares:
            continue
        rows, columns = zip(*(square.pos for square in squares), strict=True)
        # A picture shows neither empty lines round the board nor that every other one is empty.
        rows, columns = (tuple(n - min(axis) for n in axis) for axis in (rows, columns))
        if math.gcd(*rows) == math.gcd(*columns) == 1:
            placed = zip(squares, rows, columns, strict=True)
            return SlideBoard(tidied(replace(square, pos=(r, c)) for square, r, c in placed))


def _hill_climb(rng: random.Random, length: int) -> list[Square] | None:
    """Squares with a goal `length` moves away, or None if this scattering leads to none."""
    side = 6 + length // 4 + max(0, length - 12) // 2
    cells = list(product(range(side), range(side + 2)))
    pieces = [("player", None, None), *[("normal", None, None)] * (4 + length)]
    squares = [Square((0, 0), *piece) for piece in pieces]
    squares += [Square((0, 0), "portal", rng.choice(SIDES)) for _ in range(rng.randint(1, 4))]
    for kinds in (("teleporter", "teleporter"), ("key", "lock")):
        links = range(rng.randint(1, 2))
        squares += [Square((0, 0), kind, link=link) for link in links for kind in kinds]
    positions = rng.sample(cells, len(squares))
    squares = [replace(square, pos=cell) for square, cell in zip(squares, positions, strict=True)]
    farthest, farthest_cell = 0, positions[0]
    for _ in range(_MOST_CHANGES):
        index, cell = rng.randrange(len(squares)), rng.choice(cells)
        if rng.random() < _IN_LINE_SHARE:
            cell = rng.choice([(farthest_cell[0], cell[1]), (cell[0], farthest_cell[1])])
        if any(square.pos == cell for square in squares):
            continue
        trial = [*squares[:index], replace(squares[index], pos=cell), *squares[index + 1 :]]
        distances = _distances(trial)
        ends = {distances.get(s.pos, 0): n for n, s in enumerate(trial) if s.type == "normal"}
        if length in ends:
            trial[ends[length]] = replace(trial[ends[length]], type="goal")
            return trial
        if max(ends) >= farthest:
            squares, farthest = trial, min(max(ends), length)
            farthest_cell = trial[ends[max(ends)]].pos
    return None


def _distances(squares: list[Square]) -> dict[Cell, int]:
    """The fewest moves to each place that the player can reach."""
    maze = Maze(SlideBoard((*squares, _PLACEHOLDER_GOAL)))
    moves = {maze.start: 0}
    queue = deque(moves)
    distances: dict[Cell, int] = {}
    while queue:
        state = queue.popleft()
        distances.setdefault(state[0], moves[state])
        for slide in maze.slides(state):
            if (after := (slide.end, slide.opened)) not in moves:
                moves[after] = moves[state] + 1
                queue.append(after)
    return distances
