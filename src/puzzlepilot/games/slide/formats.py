"""Boards to and from the JSON of `puzzle_solver`, and a text grid that is quick to type.

P  -  <  -  T1      `-` is an empty cell; the other signs are those of the diagram.
T1 -  .  -  G       In a grid with no `-` and no numbers, each character is a cell
                    and a space is an empty one.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from puzzlepilot._words import listed, place, quoted
from puzzlepilot.errors import BoardError, OutputError
from puzzlepilot.games.slide.rules import (
    LETTERS,
    LINK_FIELDS,
    PORTAL_SIGNS,
    TYPES,
    SlideBoard,
    Square,
    shown_lines,
    tidied,
)
from puzzlepilot.geometry import Cell

_SIGN = re.compile(r"[tkl]\d{0,9}|[^\s,;|\"]")
_TYPE_OF = {letter.lower(): kind for kind, letter in LETTERS.items()}
_SIDE_OF = {sign: side for side, sign in PORTAL_SIGNS.items()}
_EMPTY = ("-", "_")
_MOST_TEXT_CELLS = 1_000_000


def recognise(content: str | Mapping[str, Any]) -> float:
    if not isinstance(content, str):
        return float("squares" in _puzzle_in(content))
    signs = [sign for _, line in _grid_lines(content) for sign in _SIGN.findall(line)]
    if not signs:
        return 0.0
    share = sum(map(_is_sign, signs)) / len(signs)
    ends = ("p" in signs) + ("g" in signs)
    return share * (0, 0.5, 0.95)[ends] if share > 0.85 else 0.0


def is_whole_line(line: str) -> bool:
    return False


def from_dict(data: Mapping[str, Any]) -> SlideBoard:
    puzzle = _puzzle_in(data)
    entries, notes = puzzle.get("squares"), puzzle.get("notes")
    if not isinstance(entries, list | tuple):
        raise BoardError('a sliding-square puzzle needs "squares", a list', ("squares",))
    squares = []
    for index, entry in enumerate(entries):
        try:
            squares.append(_square(entry))
        except BoardError as error:
            raise BoardError(str(error), ("squares", index)) from None
    kept = tuple(map(str, notes)) if isinstance(notes, list | tuple) else ()
    return SlideBoard(tuple(squares), kept)


def _puzzle_in(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """Collections keep each board under "puzzle", beside its id and its answer."""
    inner = data.get("puzzle")
    return _lowered(inner) if isinstance(inner, Mapping) and "squares" not in data else data


def _lowered(data: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in data.items()}


def _square(entry: object) -> Square:
    if not isinstance(entry, Mapping):
        raise BoardError(f'{quoted(entry)} is not a square like {{"pos": [0, 2], "type": "goal"}}')
    fields = _lowered(entry)
    pos = _whole_numbers(fields.get("pos"), 2)
    if pos is None:
        given = quoted(fields["pos"]) if "pos" in fields else "missing"
        raise BoardError(f'a square\'s "pos" is {given}; give [row, column] in whole numbers')
    cell = pos[0], pos[1]
    kind = _word(fields.get("type"))
    if kind is None:
        raise BoardError(f'the square at {place(cell)} has no "type"; use {listed(TYPES, "or")}')
    link = None
    if kind in LINK_FIELDS and (value := fields.get(LINK_FIELDS[kind])) is not None:
        link = _whole_number(value)
        if link is None:
            raise BoardError(
                f'the {kind} at {place(cell)} has the "{LINK_FIELDS[kind]}" {quoted(value)};'
                " give a whole number"
            )
    side = _word(fields.get("side")) if kind == "portal" else None
    box = _whole_numbers(fields.get("_pixel_bbox"), 4)
    return Square(cell, kind, side, link, (box[0], box[1], box[2], box[3]) if box else None)


def _word(value: object) -> str | None:
    return None if value is None else str(value).strip().lower() or None


def _whole_number(value: object) -> int | None:
    """3, 3.0 and "3" are all 3."""
    match = re.fullmatch(r"([-+]?\d{1,18})(\.0*)?", str(value).strip())
    return int(match[1]) if match else None


def _whole_numbers(values: object, count: int) -> list[int] | None:
    if not isinstance(values, list | tuple) or len(values) != count:
        return None
    numbers = [number for number in map(_whole_number, values) if number is not None]
    return numbers if len(numbers) == count else None


def from_text(text: str) -> SlideBoard:
    lines = _grid_lines(text)
    by_character = not any(re.search(r"[-_\d,;|\t]", line) for _, line in lines)
    signs: dict[Cell, str] = {}
    width = len(_SIGN.findall(lines[0][1])) if lines else 0
    for row, (number, line) in enumerate(lines):
        found = list(_SIGN.finditer(line))
        for column, match in enumerate(found):
            if not _is_sign(match[0]):
                raise BoardError(
                    f"line {number}: {quoted(match[0])} is not a square; use - for an empty cell,"
                    " or . P G < > ^ v T1 K1 L1"
                )
            if match[0] not in _EMPTY:
                signs[row, match.start() if by_character else column] = match[0]
        if len(found) != width and not by_character:
            raise BoardError(
                f"line {number} has {len(found)} cells and line {lines[0][0]} has {width};"
                " write - for each empty cell"
            )
    # Letters without a number belong together: a lone pair needs none.
    spare = max((int(sign[1:]) for sign in signs.values() if sign[1:]), default=0) + 1
    return SlideBoard(tuple(_signed(cell, sign, spare) for cell, sign in signs.items()))


def _grid_lines(text: str) -> list[tuple[int, str]]:
    """Lines with their numbers, but for blank ones, comments, and words above or below the grid."""
    lines = [
        (number, line)
        for number, line in enumerate(text.lower().split("\n"), 1)
        if _SIGN.search(line) and not line.lstrip().startswith("#")
    ]
    rows = [index for index, (_, line) in enumerate(lines) if not _is_words(line)]
    return lines[rows[0] : rows[-1] + 1] if rows else []


def _is_words(line: str) -> bool:
    # A row with one mistyped sign must be reported, not skipped as a title.
    strange = sum(not _is_sign(sign) for sign in _SIGN.findall(line))
    return strange > 1 and re.search(r"[^\W\d_]{3}", line) is not None


def _is_sign(sign: str) -> bool:
    return sign[0] in _TYPE_OF or sign in _SIDE_OF or sign in _EMPTY


def _signed(cell: Cell, sign: str, spare: int) -> Square:
    if sign in _SIDE_OF:
        return Square(cell, "portal", side=_SIDE_OF[sign])
    kind = _TYPE_OF[sign[0]]
    return Square(cell, kind, link=int(sign[1:] or spare) if kind in LINK_FIELDS else None)


def to_text(board: SlideBoard, suffix: str = "") -> str:
    # A bare K or T would pair up when read again, and without its number it is a normal square.
    signs = {
        square.pos: replace(square, type="normal").sign
        if square.link is None and square.type in ("key", "teleporter")
        else square.sign
        for square in tidied(board.squares)
    }
    rows, columns = (shown_lines(axis) for axis in zip(*signs, strict=True))
    if len(rows) * len(columns) > _MOST_TEXT_CELLS:
        raise OutputError("the squares are spread too widely for a text grid; write JSON")
    width = max(map(len, signs.values()))
    lines = [[signs.get((row, column), "-") for column in columns] for row in rows]
    gap = " " if any("-" in line for line in lines) or width > 1 else ""
    return "".join(gap.join(sign.ljust(width) for sign in line).rstrip() + "\n" for line in lines)
