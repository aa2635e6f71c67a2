"""Short lines of text in a picture, printed or in seven segments. Only numbers are spelled out.

A word or an icon reads as `a`: "Marked: 5 / 99" is "a: 5 / 99".
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, starmap
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot.geometry import Box
from puzzlepilot.vision.network import Network, softmax
from puzzlepilot.vision.picture import Floats, Picture, Pixels
from puzzlepilot.vision.regions import Indices, Mask, blobs, connect

WEIGHTS = Path(__file__).with_name("text.npy")
LABELS = ("", *"0123456789/:-a ")
"""The first stands between characters."""
HEIGHT = 16
STRIDE = 4
"""Columns of a strip for each answer of the network."""

_MOST_PIECES = 300
_SURE = 0.8
_LINE, _WORD = (1.0, 1.7), (0.6, 1.3)
"""The widest gap between neighbours, in heights, and the greatest ratio of their heights."""


class Spelling(NamedTuple):
    likeliest: str
    sure: str
    """The same, with `~` for each digit in doubt."""


def find_lines(grey: Pixels, contrast: int, tallest: int, near: Box) -> list[Box]:
    """Boxes that may hold a line of text, those near `near` first. None is inside it.

    A line that may have swallowed an icon or a frame is also given word by word.
    """
    if min(grey.shape) < 6:
        return []
    left, right = grey[:, :-2], grey[:, 2:]
    strokes = np.maximum(left, right) - np.minimum(left, right) >= contrast
    x0, y0, x1, y1 = near.grown(2).whole_pixels(strokes.shape[::-1])
    strokes[y0:y1, x0:x1] = False
    strokes &= ~_in_long_run(strokes, tallest)
    strokes[1:] |= strokes[:-1].copy()  # Joins the segments of a digit.
    pieces = blobs(strokes, 2) + np.array([2, 0, 0, -1])
    heights = pieces[:, 3] - pieces[:, 1]
    pieces = pieces[(heights >= 4) & (heights <= 1.7 * tallest)]
    pieces = pieces[_distances(pieces, near).argsort()[:_MOST_PIECES]]
    lines, words = _joined(_joined(pieces)), _joined(pieces, _WORD)
    within = (words[:, None, :2] >= lines[:, :2]) & (words[:, None, 2:] <= lines[:, 2:])
    line_heights = within.all(axis=2) @ (lines[:, 3] - lines[:, 1])
    widths, heights = (words[:, 2:] - words[:, :2]).T
    dwarfed = (line_heights > 1.4 * heights) & (widths < 4 * heights)
    return _likeliest_first(np.concatenate([lines, words[dwarfed]]), near)


def find_lit(pixels: Pixels, near: Box) -> list[Box]:
    """Boxes that may hold red digits, whose edges are faint in grey. None is inside `near`."""
    red, others = pixels[..., 0], np.maximum(pixels[..., 1], pixels[..., 2])
    lit = (red // 2 > others) & (red > 90)
    x0, y0, x1, y1 = near.whole_pixels(lit.shape[::-1])
    lit[y0:y1, x0:x1] = False
    for _ in range(2):  # Joins the segments of a digit.
        lit[1:] |= lit[:-1].copy()
    pieces = blobs(lit, 2)[:_MOST_PIECES] - np.array([0, 0, 0, 2])
    return _likeliest_first(_joined(_joined(pieces[pieces[:, 3] - pieces[:, 1] >= 3])), near)


def strip(picture: Picture, line: Box, stretch: float = 1.4) -> Floats:
    """The network's input: the line at a fixed height, widened so that characters stand apart."""
    side, above = 0.25 * line.height, line.height / (HEIGHT - 2)
    box = Box(
        max(line.left - side, 0),
        max(line.top - above, 0),
        min(line.right + side, picture.width),
        min(line.bottom + above, picture.height),
    )
    width = STRIDE * max(1, round(stretch * HEIGHT * box.width / box.height / STRIDE))
    levels = picture.resample(box, width, HEIGHT).astype(np.float32)
    levels -= levels.reshape(-1, 3).mean(axis=0)
    result: Floats = levels / (2 * levels.std() + 1)
    return result


def spell(strips: Sequence[Floats]) -> list[Spelling]:
    """What each strip says. They go through the network as one."""
    if not strips:
        return []
    space = np.zeros((HEIGHT, 2 * STRIDE, 3), np.float32)
    whole = np.hstack([space, *(part for one in strips for part in (one, space))])
    # The last convolution spans the strip's height, and loses one answer at each end.
    chances = softmax(Network.load(WEIGHTS)(whole[None])[0, 0])
    answers = list(zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True))
    texts, start = [], 0
    for one in strips:
        end = start + one.shape[1] // STRIDE + 2
        runs = [max(run) for _, run in groupby(answers[start:end], itemgetter(0))]
        likeliest = "".join(LABELS[label] for label, _ in runs)
        texts.append(Spelling(likeliest.strip(), "".join(starmap(_character, runs)).strip()))
        start = end
    return texts


def _character(label: int, chance: float) -> str:
    return "~" if chance < _SURE and LABELS[label].isdigit() else LABELS[label]


def _in_long_run(mask: Mask, length: int) -> Mask:
    """The pixels of upright runs of this length or more: frames, not characters."""
    shifts: list[int] = []
    while (reached := sum(shifts) + 1) < length:
        shifts.append(min(reached, length - reached))
    if len(mask) < length:
        return np.zeros_like(mask)
    starts = mask
    for shift in shifts:
        starts = starts[shift:] & starts[:-shift]
    result = np.zeros_like(mask)
    result[: len(starts)] = starts
    for shift in shifts:
        result[shift:] |= result[:-shift].copy()
    return result


def _likeliest_first(lines: Indices, near: Box) -> list[Box]:
    widths, heights = (lines[:, 2:] - lines[:, :2]).T
    lines = lines[(heights >= 6) & (widths >= 0.3 * heights)]
    # A counter is short, and most often above the board.
    costs = _distances(lines, near) * np.where(lines[:, 3] <= near.top, 0.4, 1)
    costs += 5 * (lines[:, 2] - lines[:, 0]) / (lines[:, 3] - lines[:, 1])
    return [Box(*line) for line in lines[costs.argsort()].tolist()]


def _distances(boxes: Indices, near: Box) -> Floats:
    gaps = np.maximum(np.maximum(boxes[:, :2] - near[2:], near[:2] - boxes[:, 2:]), 0)
    result: Floats = np.hypot(*gaps.T)
    return result


def _joined(boxes: Indices, limits: tuple[float, float] = _LINE) -> Indices:
    """Boxes of like height that stand side by side, or that overlap, made one."""
    left, top, right, bottom = boxes.T.astype(np.int16)
    height = bottom - top
    lower, higher = np.minimum.outer(height, height), np.maximum.outer(height, height)
    gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
    shared = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
    alike = (gap <= limits[0] * lower) & (higher < limits[1] * lower)
    ones, others = np.nonzero((3 * shared > 2 * lower) & (alike | (gap <= 0) & (limits == _LINE)))
    _, parts = np.unique(connect(len(boxes), ones, others), return_inverse=True)
    whole = np.zeros((parts.max(initial=-1) + 1, 4), np.intp)
    whole[parts] = boxes
    np.minimum.at(whole[:, :2], parts, boxes[:, :2])
    np.maximum.at(whole[:, 2:], parts, boxes[:, 2:])
    return whole
