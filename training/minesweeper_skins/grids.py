"""Grids laid over a scene as the reader lays them, a little wrongly, and what their cells hold."""

from __future__ import annotations

from random import Random

import numpy as np

from puzzlepilot.games.minesweeper.read.classify import OUTSIDE
from puzzlepilot.vision.grid import Grid
from training.minesweeper_skins.scenes import Scene


def grid_over(random: Random, scene: Scene, margins: list[int]) -> tuple[Grid, list[str]]:
    """The scene's grid with more cells on its left, top, right and bottom, and their labels."""
    error = random.choice([0, 0.015, 0.03, 0.03, 0.06])
    exact = random.random() < 0.35  # The pitch is right, so that like cells give like tiles.
    lines = []
    for axis, count in enumerate((scene.columns, scene.rows)):
        first = random.gauss(0, error)
        last = first if exact else random.gauss(0, error)
        steps = np.arange(-margins[axis], count + margins[axis + 2] + 1)
        places = first + steps * (1 + (last - first) / count)
        lines.append(tuple((scene.box[axis] + scene.pitch[axis] * places).tolist()))
    labels = [
        scene.symbols[row * scene.columns + column]
        if 0 <= row < scene.rows and 0 <= column < scene.columns
        else OUTSIDE
        for row in range(-margins[1], scene.rows + margins[3])
        for column in range(-margins[0], scene.columns + margins[2])
    ]
    return Grid(*lines), labels


def wrong_grid(random: Random, scene: Scene) -> Grid:
    """A grid over the board whose pitch or phase is wrong, on one axis or both."""
    faults = [(1, 0.5), (1, 0.5), (1, random.uniform(0.33, 0.67)), (2, 0), (0.5, 0), (0.5, 0.5)]
    faults += [(random.choice([random.uniform(0.6, 0.85), random.uniform(1.18, 1.6)]), 0)] * 2
    fault = random.choice(faults)
    lines = []
    for axis, (scale, phase) in enumerate(
        random.sample([fault, random.choice([fault, (1, 0)])], 2)
    ):
        step = scene.pitch[axis] * scale
        count = min(round((scene.columns, scene.rows)[axis] / scale) + 3, 13)
        lines.append(tuple((scene.box[axis] + step * (np.arange(count + 1) - 1 - phase)).tolist()))
    return Grid(*lines)
