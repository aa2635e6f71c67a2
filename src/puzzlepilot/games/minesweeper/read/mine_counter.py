"""The number of mines, from the counter beside the board, and the face that starts a new game.

A wrong total leads to wrong clicks, and none at all only to slightly worse guesses. So where two
numbers near the board could each be the counter, neither is believed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.minesweeper.read import text
from puzzlepilot.geometry import Box
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.picture import Floats, Picture, Pixels
from puzzlepilot.vision.regions import blobs

_USUAL = {
    (8, 8): 10,
    (9, 9): 10,
    (16, 16): 40,
    (16, 30): 99,
    (8, 10): 10,
    (14, 18): 40,
    (20, 24): 99,
}
"""The total of each well-known size. It chooses between numbers on the screen, and no more."""
_FRACTION = re.compile(r"(?<![\d~/])(\d{1,4}) ?/ ?(\d{1,4})(?![\d~/:])")
_NUMBER = re.compile(r"(?:^|(?<=[^/] )|(?<=a:))(-?\d{1,4})(?=$| (?![/:]))")
_CLOCK = re.compile(r"\d:\d")
_CONTRASTS = 22, 5
"""Of a stroke against its ground. The second finds a status bar that a theme has made faint."""
_MOST_COLUMNS = 2600
"""Of all the strips that are read: the lines nearest the board come first."""
_MOST_NUMBERS = 6
"""More than these around a grid are some other puzzle's clues."""
_DENSITIES = 0.02, 0.45


class Tally(NamedTuple):
    """What the board itself shows of the total."""

    flags: int
    least: int
    most: int
    sure: bool
    """False if the flags may have been miscounted."""


class Total(NamedTuple):
    mines: int
    box: Box
    """Of the counter's line of text."""


class _Number(NamedTuple):
    value: int
    padded: bool
    named: bool
    """Whether a word or an icon stands with it."""
    box: Box


def usual_total(grid: Grid) -> int | None:
    return _USUAL.get((min(grid.rows, grid.columns), max(grid.rows, grid.columns)))


def find_total(picture: Picture, grid: Grid, tally: Tally) -> Total | None:
    return _from_display(picture, grid, tally) or _from_text(picture, grid, tally)


def find_face(picture: Picture, grid: Grid) -> Box | None:
    """A yellow disc above the middle of the board."""
    pitch, (middle, _) = max(grid.pitch[0], 16), grid.box.centre
    above = Box(middle - 2 * pitch, grid.box.top - 4 * pitch, middle + 2 * pitch, grid.box.top)
    left, top, right, bottom = above.whole_pixels(picture.image.size)
    if bottom - top < 8:
        return None
    red, green, blue = np.asarray(picture.image.crop((left, top, right, bottom)), np.int16).T
    yellow = ((np.minimum(red, green) - blue > 50) & (abs(red - green) < 0.35 * red)).T
    for x0, y0, x1, y1 in sorted(blobs(yellow, 3).tolist(), key=lambda box: -box[3]):
        box = Box(x0, y0, x1, y1).moved(left, top)
        round_ = 0.7 < box.width / box.height < 1.45 and yellow[y0:y1, x0:x1].mean() > 0.4
        if round_ and 0.35 < box.width / pitch < 3 and abs(box.centre[0] - middle) < 0.6 * pitch:
            return box
    return None


def _from_display(picture: Picture, grid: Grid, tally: Tally) -> Total | None:
    """The classic counter of mines left: red digits on black, above the board's left end."""
    pitch, board = max(grid.pitch[0], 16), grid.box
    reach = min(board.width / 2, 8 * pitch)
    corner = Box(board.left - pitch, board.top - 4.5 * pitch, board.left + reach, board.top)
    left, top, right, bottom = edges = corner.whole_pixels(picture.image.size)
    if min(right - left, bottom - top) < 6:
        return None
    for found in text.find_lit(np.asarray(picture.image.crop(edges)), board.moved(-left, -top))[:2]:
        box = found.moved(left, top)
        if box.width < box.height or np.median(picture.resample(box, 8, 4)[..., 1:]) > 60:
            continue
        cuts = text.spell(_cuts(picture, box))
        totals = [_left_plus_flags(cut.sure, tally) for cut in cuts]
        total = max(totals, key=lambda total: totals.count(total) * (total is not None))
        agreed = tally.sure and totals.count(total) > 1 and {*totals} <= {total, None}
        if not agreed:
            guesses = [_left_plus_flags(cut.likeliest, tally) for cut in cuts]
            total = usual_total(grid) if guesses.count(usual_total(grid)) > 1 else None
        if total and tally.least <= total <= tally.most:
            return Total(total, box)
    return None


def _left_plus_flags(says: str, tally: Tally) -> int | None:
    return int(says) + tally.flags if re.fullmatch(r"-?\d{2,4}", says) else None


def _from_text(picture: Picture, grid: Grid, tally: Tally) -> Total | None:
    left, top, right, bottom = _surroundings(picture, grid)
    grey, board = picture.grey[top:bottom, left:right], grid.box.moved(-left, -top)
    tallest, usual = round(max(1.3 * grid.pitch[1], 26)), usual_total(grid)
    seen: set[Box] = set()
    for contrast in _CONTRASTS:
        boxes = [box.moved(left, top) for box in text.find_lines(grey, contrast, tallest, board)]
        spelled = dict(_spelled(picture, [box for box in boxes if box not in seen]))
        seen.update(spelled)
        # Digits in doubt will do where they give just the total that this size should have.
        for lenient in (True, False) if usual else (False,):
            lines = {box: says.likeliest if lenient else says.sure for box, says in spelled.items()}
            total = _from_fraction(lines, tally, usual)
            if contrast == _CONTRASTS[0]:
                total = total or _from_number(grid, lines, tally)
            if total and total.mines == usual:
                return total
            if total and not lenient and _confirmed(picture, total.box, lines[total.box]):
                return total
    return None


def _surroundings(picture: Picture, grid: Grid) -> tuple[int, int, int, int]:
    """The board with room for a panel on each side, however much plain ground lies between."""
    left, top, right, bottom = grid.box.whole_pixels(picture.image.size)
    across, down = picture.grey[top:bottom:3], picture.grey[:, left:right:3].T
    wide, high = round(max(5 * grid.pitch[0], 180)), round(max(4 * grid.pitch[1], 90))
    return (
        left - _reach(across[:, :left][:, ::-1], wide),
        top - _reach(down[:, :top][:, ::-1], high),
        right + _reach(across[:, right:], wide),
        bottom + _reach(down[:, bottom:], high),
    )


def _reach(outward: Pixels, room: int) -> int:
    """How many of these columns, which lead away from the board, are worth searching."""
    busy = np.flatnonzero(np.ptp(outward, axis=0) > 12)
    # The board's own frame does not count. With nothing beyond it, a window's corner may be far.
    beyond = busy[busy > room // 6]
    return min(int(beyond[0]) + room, outward.shape[1]) if len(beyond) else outward.shape[1]


def _spelled(picture: Picture, boxes: list[Box]) -> Iterator[tuple[Box, text.Spelling]]:
    kept, columns = [], 0.0
    for box in boxes:
        length = 1.3 * text.HEIGHT * (box.width / box.height + 1)
        if length < _MOST_COLUMNS / 4 and (columns := columns + length) < _MOST_COLUMNS:
            kept.append(box)
    return zip(kept, text.spell([text.strip(picture, box) for box in kept]), strict=True)


def _cuts(picture: Picture, box: Box) -> list[Floats]:
    """One line, cut in three ways."""
    ways = (0, 1.5), (1 / 20, 1.3), (1 / 10, 1.65)
    return [text.strip(picture, box.grown(box.height * room), stretch) for room, stretch in ways]


def _confirmed(picture: Picture, box: Box, says: str) -> bool:
    """Whether the line ends in the same number when it is cut otherwise."""
    wanted, cuts = re.findall(r"-?\d+", says)[-1:], text.spell(_cuts(picture, box))
    return sum(re.findall(r"-?\d+", cut.likeliest)[-1:] == wanted for cut in cuts) > 1


def _from_fraction(lines: dict[Box, str], tally: Tally, usual: int | None) -> Total | None:
    """`12/40`: flags placed, or mines left, out of the total."""
    for box, says in lines.items():
        for found in _FRACTION.finditer(says):
            part, whole = map(int, found.groups())
            miscount = min(abs(part - tally.flags), abs(whole - part - tally.flags))
            agrees = miscount <= (0 if tally.sure else 3) or part <= whole == usual
            if agrees and tally.least <= whole <= tally.most:
                return Total(whole, box)
    return None


def _from_number(grid: Grid, lines: dict[Box, str], tally: Tally) -> Total | None:
    """A bare number that counts the mines left, and is not the clock."""
    pitch, cells, usual = grid.pitch[1], grid.rows * grid.columns, usual_total(grid)
    fractions = [box for box, says in lines.items() if re.search(r"/ ?[\d~]", says)]
    numbers = [
        _Number(int(digits), re.match(r"-?0\d", digits) is not None, "a" in says, box)
        for box, says in lines.items()
        for digits in _NUMBER.findall(says)
        if not any(line.contains(box.centre) for line in fractions if line != box)
    ]
    least = max(tally.least, _DENSITIES[0] * cells)
    most = min(tally.most, max(_DENSITIES[1] * cells, tally.least))
    likely = [number for number in numbers if least <= number.value + tally.flags <= most]
    chosen = [number for number in likely if number.value + tally.flags == usual][:1]
    beside = grid.box.grown(max(3.5 * pitch, 70))
    # One bare digit is more often a piece of something else.
    whole = [number for number in likely if number.value > 9 or number.padded or number.named]
    close = [number for number in whole if beside.contains(number.box.centre)]
    crowd = sum(beside.contains(number.box.centre) for number in numbers)
    # On a board of a usual size, an unreadable number is more likely the counter than this one.
    unread = usual and any("~" in says and beside.contains(b.centre) for b, says in lines.items())
    if not chosen and not unread and tally.sure and crowd <= _MOST_NUMBERS:
        alone = crowd == 1 and not any(_CLOCK.search(says) for says in lines.values())
        chosen = _without_clocks(close, alone, grid, tally)
        # It may count the flags placed, or show the total and never change.
        if tally.flags and any(number.value in (tally.flags, usual) for number in chosen):
            return None
    if len({number.value for number in chosen}) != 1:
        return None
    return Total(chosen[0].value + tally.flags, chosen[0].box)


def _without_clocks(likely: list[_Number], alone: bool, grid: Grid, tally: Tally) -> list[_Number]:
    """Clocks are padded with zeros where counters are not, and more often stand on the right."""
    if alone:
        right = grid.box.right - grid.box.width / 3
        return [n for n in likely if n.named or n.box.centre[0] < right]
    likely = [number for number in likely if not number.padded] or likely
    sparse = 0.05 * grid.rows * grid.columns - tally.flags
    return [number for number in likely if number.value >= sparse] or likely
