"""The numbers that stand around a board, each with what its caption says that it counts.

A caption is a phrase or an icon beside the number, or above or below it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlepilot.geometry import Box
from puzzlepilot.vision.digits.lines import LEAST_RED, TALLEST, distances, find_lines, find_red
from puzzlepilot.vision.digits.recognise import BOMB, CLOCK, FLAG, Text, respell, spell
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.picture import Floats, Picture, Pixels
from puzzlepilot.vision.regions import Mask


class Caption(Enum):
    """What a number is said to count. In a phrase of several words, the earliest member decides."""

    TIME = auto()
    OTHER = auto()
    """Something else that is no count of mines: a score, a level, a size."""
    PLACED = auto()
    LEFT = auto()
    TOTAL = auto()
    FLAGS = auto()
    MINES = auto()
    ICON = auto()
    """A picture of a flag or of a mine."""
    NONE = auto()


_WORDS = {
    Caption.TIME: "time timer elapsed seconds sec s clock zeit temps tiempo tempo tijd czas tid",
    Caption.OTHER: """score best record high points punkte puntos level niveau nivel moves clicks
        turns steps cells tiles squares safe opened revealed cleared lives hints wins won losses
        games streak width height rows columns cols size seed fps version rank lines
        mistakes pairs""",
    Caption.PLACED: "marked flagged placed used found markiert",
    Caption.LEFT: "left remaining remain restantes restants ubrig verbleibend rimaste",
    Caption.TOTAL: "total",
    Caption.FLAGS: "flags flag flaggen fahnen drapeaux banderas bandeiras bandiere flagi vlaggen",
    Caption.MINES: "mines mine minen minas miny mijnen bombs bomb bomben bombas bombes bommen",
    Caption.NONE: "restart reset start game new win min",
}
"""The last are common words that would otherwise pass for a misspelling of another."""
_CAPTIONS = {word: caption for caption, words in _WORDS.items() for word in words.split()}
_ICONS = {FLAG: Caption.ICON, BOMB: Caption.ICON, CLOCK: Caption.TIME}
_LOOK_ALIKES = str.maketrans("013589", "oiesbg")
_LIKENESS = 0.75
"""Of a word as read to a known one: one wrong letter in four passes."""
_TOKEN = re.compile(
    rf"""(?P<clock>\d+(?:[:.]\d+)+|\d+\ ?s(?:ec[a-z]*)?(?![a-z]))
    |(?P<other>\d+\ ?x\ ?\d+|/\ ?\d+|\d+\ ?/(?!\ ?\d))  # A size, or half of a fraction.
    # One digit that touches a letter is a misread letter.
    |(?P<caption>\d?[a-z](?:[ .?]?[a-z]|(?<!x)\d(?![\d/]))*|[{FLAG}{BOMB}{CLOCK}])
     (?P<colon>\ ?:)?
    |(?P<digits>(?:(?<![a-z\d])-)?\d+)(?:\ ?(?:/|of)\ ?(?P<whole>\d+))?""",
    re.VERBOSE,
)

_CONTRAST, _FAINT = 22, 5
"""Steps in level that make a stroke: above JPEG's noise, and in a faint status bar."""
_DENSE_SCREEN = 2600
"""Pixels. On a longer picture with large cells, every second pixel is enough to find text."""
_COARSE, _LARGE = 3, 0.7 * TALLEST
"""The reduction at which large text is sought, and the height in pixels from which it is kept."""
_HIGHEST = 3
"""Cells. A higher box is a panel, not a line."""
_ABOVE = 0.4
"""What a distance above the board counts for, against one on another side."""
_LENGTH_COST, _SCRAP_COST = 0.08, 2
"""Cells of distance that one line height of length counts for, and looking like a scrap."""
_LEAST_HEIGHT = 8
"""Pixels. Few counters are lower, and most specks are."""
_SAME = 0.12
"""Line heights. Boxes whose edges differ by less are the same line."""
_PANEL = 6, 4.5
"""Cells of room that are searched at the sides of the board, and above and below it."""
_LEAST_CELL = 24
"""Pixels. Text and panels do not shrink with cells that are smaller than this."""
_MOST_LENGTH = 110
"""Of all the lines that are read, in line heights. It bounds the time."""
_LONGEST = 36
"""Line heights. A longer line is prose."""
_DARK = 60
"""The level of green below which a display's panel is black, even with a frame in its box."""
_CHARACTER_WIDTH = 0.6
"""In line heights. An icon is wider."""
_LEAST_CHANCE = 0.5
"""A number that is read less surely is most often a scrap of something else."""
_DOUBTFUL = 0.7
"""A character that is read less surely counts against its reading, and names no icon."""
_LEAST_VOTES = 1.7
"""Of three readings, each worth its squared probability: two sure ones, and none against."""
_LEAST_CAPTION = 0.55
"""Of its number's height. A lower mark is a speck, or a part of a digit."""
_BESIDE, _STACKED = 4, 1.5
"""The widest gap from a caption to its number, in line heights: in one row, and in two."""


class Number(NamedTuple):
    digits: str
    """As shown, with any sign and leading zeros."""
    whole: str | None
    """The 40 of `12/40`."""
    chance: float
    """The probability of its least sure digit."""
    box: Box
    line: Box
    caption: Caption = Caption.NONE


class _Token(NamedTuple):
    """A number, a phrase or an icon."""

    match: re.Match[str]
    chances: list[float]
    box: Box
    line: Box


def find_numbers(picture: Picture, grid: Grid, faint: bool = False) -> list[Number]:
    """The numbers near the board; with `faint`, those in a faint status bar below it.

    One that is written like a clock has the caption `TIME`.
    """
    texts = spell(picture, _lines(picture, grid, faint))
    tokens = _without_repeats([token for text in texts for token in _tokens(text)])
    numbers = [_number(token) for token in tokens if not token.match["caption"]]
    numbers = [number for number in numbers if number.chance > _LEAST_CHANCE]
    links = []
    for token in tokens:
        if (words := token.match["caption"]) and max(token.chances) > _DOUBTFUL:
            # A flag or a mine between a number and the clock belongs to the number.
            gaps = [
                (_gap(token, number.box), index, words)
                for index, number in enumerate(numbers)
                if number.caption == Caption.NONE or words not in (FLAG, BOMB)
            ]
            links += sorted(gaps)[:1]
    # Each caption has chosen its nearest number, and each number keeps its nearest caption.
    for gap, index, words in sorted(links):
        if gap < 1 and numbers[index].caption == Caption.NONE:
            numbers[index] = numbers[index]._replace(caption=_meaning(words))
    return numbers


def confirmed(picture: Picture, number: Number) -> bool:
    """Whether the number reads the same when its line is cut and stretched otherwise.

    A longer cut shows whether the line ended in the middle of a number, a time or a fraction.
    """
    line, shown = number.line, number.whole or number.digits
    longer = line._replace(left=line.left - line.height, right=line.right + line.height)

    def readings(texts: list[Text]) -> Iterator[tuple[str, float]]:
        for token in (token for text in texts for token in _tokens(text)):
            here = token.box.left < number.box.right and number.box.left < token.box.right
            if here and not token.match["caption"]:
                whole = number.whole and token.match["whole"]
                yield whole or token.match[0], min(token.chances)

    again = readings(respell(picture, line))
    votes = sum(chance**2 * (1 if digits == shown else -1) for digits, chance in again)
    return votes > _LEAST_VOTES and not any(
        shown in digits and shown != digits and chance > _DOUBTFUL
        for digits, chance in readings(spell(picture, [longer]))
    )


def is_display(picture: Picture, number: Number) -> bool:
    """Whether the number is several red digits on black."""
    red, green, _ = picture.resample(number.box, 12, 6).reshape(-1, 3).T
    reddish = red.max() > LEAST_RED and red.mean() > 1.5 * green.mean()
    return bool(len(number.digits) > 1 and reddish and np.median(green) < _DARK)


def _tokens(text: Text) -> Iterator[_Token]:
    line = text.box
    half = _CHARACTER_WIDTH / 2 * line.height
    for match in _TOKEN.finditer(text.characters):
        start, end = match.span()
        chances = [text.chances[at] for at in range(start, end) if text.characters[at] != " "]
        left = text.xs[start] - half if start else line.left
        right = text.xs[end - 1] + half if end < len(text.xs) else line.right
        if match[0] not in _ICONS or line.width > _CHARACTER_WIDTH * line.height:
            yield _Token(match, chances, Box(left, line.top, right, line.bottom), line)


def _number(token: _Token) -> Number:
    match, chance = token.match, min(token.chances)
    if not match["digits"]:
        caption = Caption.TIME if match["clock"] else Caption.OTHER
        return Number(match[0], None, chance, token.box, token.line, caption)
    return Number(match["digits"], match["whole"], chance, token.box, token.line)


def _without_repeats(tokens: list[_Token]) -> list[_Token]:
    """Of several readings of one place, the one with the most sure characters.

    So a piece of a large letter, which may look like a digit, gives way to its word. Of
    single characters the larger is preferred: an icon to a piece of it.
    """

    def merit(token: _Token) -> float:
        size = (token.box.height / TALLEST) ** 0.5 if len(token.chances) == 1 else 1
        return float(size * sum(chance - _DOUBTFUL for chance in token.chances))

    kept: list[_Token] = []
    for token in sorted(tokens, key=merit, reverse=True):
        box, centre = token.box, token.box.centre
        others = (other.box for other in kept if other.line != token.line)
        if not any(other.contains(centre) or box.contains(other.centre) for other in others):
            kept.append(token)
    return kept


def _gap(token: _Token, number: Box) -> float:
    """How far a number is from a caption, as a share of the farthest that can belong to it."""
    caption, colon = token.box, token.match["colon"]
    height = max(caption.height, number.height)
    across = max(number.left - caption.right, caption.left - number.right) / height
    down = max(number.top - caption.bottom, caption.top - number.bottom) / height
    (x, y), (caption_x, caption_y) = number.centre, caption.centre
    if caption.height < _LEAST_CAPTION * number.height:
        return np.inf
    if abs(y - caption_y) < height / 2:
        backward = x < caption_x
        return np.inf if backward and colon else (1 + backward) * max(across, 0.3) / _BESIDE
    if abs(x - caption_x) < max(caption.width, number.width) / 2:
        return 0.3 + (1 + (y < caption_y)) * max(down, 0) / _STACKED
    return np.inf


@lru_cache(maxsize=256)
def _meaning(words: str) -> Caption:
    if words in _ICONS:
        return _ICONS[words]
    found = []
    for word in re.split("[ .?]", words.translate(_LOOK_ALIKES)):
        close = [word] if word in _CAPTIONS else get_close_matches(word, _CAPTIONS, 1, _LIKENESS)
        # The space between two words may have been missed.
        inside = [known for known in _CAPTIONS if len(known) > 3 and known in word]
        title = "minesw" in word
        found += [_CAPTIONS[known] for known in close + inside if not title]
    return min(found, key=lambda caption: caption.value, default=Caption.NONE)


def _lines(picture: Picture, grid: Grid, faint: bool) -> list[Box]:
    """Boxes that may hold text, as many of the likeliest as there is time to read."""
    left, top, right, bottom = _surroundings(picture, grid)
    top = min(max(top, round(grid.box.bottom)), bottom) if faint else top
    grey, board = picture.grey[top:bottom, left:right], grid.box.moved(-left, -top)
    cell = max(*grid.pitch, _LEAST_CELL)
    fine = 2 if max(picture.image.size) > _DENSE_SCREEN and cell > 2 * _LEAST_CELL else 1

    def in_grey(step: int) -> list[Box]:
        contrast = _FAINT if faint else _CONTRAST
        found = find_lines(grey[::step, ::step], contrast, board.scaled(1 / step))
        return [box.scaled(step) for box in found]

    boxes, red = in_grey(fine), []
    if not faint:
        boxes += [box for box in in_grey(_COARSE * fine) if box.height > _LARGE * fine]
        step = round(cell / _LEAST_CELL)
        if (header := Box(left, top, right, grid.box.top)).height > step:
            pixels = np.asarray(picture.image.crop(header))[::step, ::step]
            red = [box.scaled(step) for box in find_red(pixels, board.scaled(1 / step))]
    chosen = _likeliest_lines(np.array(red + boxes, float).reshape(-1, 4), board, cell)
    return [Box(*line).moved(left, top) for line in chosen.tolist()]


def _likeliest_lines(edges: Floats, board: Box, cell: float) -> Floats:
    """A counter is short, near the board, and most often above it."""
    widths, heights = (edges[:, 2:] - edges[:, :2]).T
    edges = edges[(widths < _LONGEST * heights) & (heights < _HIGHEST * cell)]
    widths, heights = (edges[:, 2:] - edges[:, :2]).T
    lengths = widths / heights + 1
    costs = (1 + distances(edges, board) / cell) * np.where(edges[:, 3] <= board.top, _ABOVE, 1)
    costs += _LENGTH_COST * lengths + _SCRAP_COST * _are_scraps(edges)
    order = costs.argsort(kind="stable")[:_MOST_LENGTH]
    # Two searches may find one line, each a little otherwise.
    apart = np.abs(edges[order, None] - edges[order]).max(axis=2) / heights[order]
    order = order[~np.tril(apart < _SAME, -1).any(axis=1)]
    chosen: Floats = edges[order[lengths[order].cumsum() < _MOST_LENGTH]]
    return chosen


def _are_scraps(edges: Floats) -> Mask:
    """Which boxes are very low or thin, or are short and lie within a line."""
    starts, ends = edges[:, :2], edges[:, 2:]
    widths, heights = (ends - starts).T
    within = (starts[:, None] >= starts - _COARSE) & (ends[:, None] <= ends + _COARSE)
    holders = (within.all(axis=2) & (heights < 3 * heights[:, None])).sum(axis=1) - 1
    small = (heights < _LEAST_HEIGHT) | (widths < _CHARACTER_WIDTH / 2 * heights)
    result: Mask = small | (holders > 0) & (widths < 2.5 * _CHARACTER_WIDTH * heights)
    return result


def _surroundings(picture: Picture, grid: Grid) -> tuple[int, int, int, int]:
    """The board with room for a panel on each side, however much plain background lies between."""
    left, top, right, bottom = grid.box.whole_pixels(picture.image.size)
    across, down = picture.grey[top:bottom:3], picture.grey[:, left:right:3].T
    wide, high = (round(cells * max(*grid.pitch, _LEAST_CELL)) for cells in _PANEL)
    return (
        left - _reach(across[:, :left][:, ::-1], wide),
        top - _reach(down[:, :top][:, ::-1], high),
        right + _reach(across[:, right:], wide),
        bottom + _reach(down[:, bottom:], high),
    )


def _reach(outward: Pixels, room: int) -> int:
    """How many of these columns, which lead away from the board, are worth searching."""
    busy = np.flatnonzero(np.ptp(outward, axis=0) > _CONTRAST / 2)
    # The board's own frame does not count. With nothing beyond it, a window's corner may be far.
    beyond = busy[busy > room // 6]
    return min(int(beyond[0]) + room, outward.shape[1]) if len(beyond) else outward.shape[1]
