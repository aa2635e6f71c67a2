"""Boards to and from the JSON of `puzzle_solver`, and a text grid that is quick to type.

A grid uses the signs of the diagram, in one of three forms:

    spaced       P  - <  T1    `-` is an empty cell
    packed       P <T          with no `-` and no numbers, each character is a cell
    separated    P,,<,T1       by commas, semicolons, bars or tabs; an empty value is an empty cell
"""

from __future__ import annotations

import csv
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
_LEAST_SIGN_SHARE = 0.85
"""A text is taken for a grid if more than this share of it is signs, so one may be mistyped."""
_SCORES = 0, 0.5, 0.95
"""What `recognise` gives a grid with neither, one or both of the player and the goal."""

Lines = list[tuple[int, str]]
"""Lines of text, each after its line number."""


def recognise(content: str | Mapping[str, Any]) -> float:
    """How much a text or a JSON object looks like this puzzle, from 0 to 1."""
    if not isinstance(content, str):
        return float("squares" in _puzzle_in(content))
    signs = [sign for _, line in _grid_lines(content) for sign in _SIGN.findall(line)]
    if not signs:
        return 0.0
    share = sum(map(_is_sign, signs)) / len(signs)
    ends = ("p" in signs) + ("g" in signs)
    return share * _SCORES[ends] if share > _LEAST_SIGN_SHARE else 0.0


def is_whole_line(line: str) -> bool:
    """Never: a grid of one row cannot be told from the first row of a larger one."""
    return False


def from_dict(data: Mapping[str, Any]) -> SlideBoard:
    """The board in a puzzle file's JSON."""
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
    """The board's own object. Collections keep it under "puzzle", beside its id and answer."""
    inner = data.get("puzzle")
    return _lower_keys(inner) if isinstance(inner, Mapping) and "squares" not in data else data


def _lower_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in data.items()}


def _square(entry: object) -> Square:
    if not isinstance(entry, Mapping):
        raise BoardError(f'{quoted(entry)} is not a square like {{"pos": [0, 2], "type": "goal"}}')
    fields = _lower_keys(entry)
    pos = _whole_numbers(fields.get("pos"), 2)
    if pos is None:
        given = quoted(fields["pos"]) if "pos" in fields else "missing"
        raise BoardError(f'a square\'s "pos" is {given}; give [row, column] in whole numbers')
    cell = pos[0], pos[1]
    kind = _lower_word(fields.get("type"))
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
    side = _lower_word(fields.get("side")) if kind == "portal" else None
    box = _whole_numbers(fields.get("_pixel_bbox"), 4)
    return Square(cell, kind, side, link, (box[0], box[1], box[2], box[3]) if box else None)


def _lower_word(value: object) -> str | None:
    return None if value is None else str(value).strip().lower() or None


def _whole_number(value: object) -> int | None:
    """The whole number that a value spells, if any: 3, 3.0 and "3" are all 3."""
    match = re.fullmatch(r"([-+]?\d{1,18})(\.0*)?", str(value).strip())
    return int(match[1]) if match else None


def _whole_numbers(values: object, count: int) -> list[int] | None:
    """A list of exactly `count` whole numbers, or None if the value is anything else."""
    if not isinstance(values, list | tuple) or len(values) != count:
        return None
    numbers = [number for number in map(_whole_number, values) if number is not None]
    return numbers if len(numbers) == count else None


def from_text(text: str) -> SlideBoard:
    """The board in a spaced, packed or separated grid."""
    lines = _grid_lines(text)
    for number, line in lines:
        if wrong := next((sign for sign in _SIGN.findall(line) if not _is_sign(sign)), None):
            raise BoardError(
                f"line {number}: {quoted(wrong)} is not a square; use - for an empty cell,"
                " or . P G < > ^ v T1 K1 L1"
            )
    rows = _separated_rows(lines) or _typed_rows([(n, s) for n, s in lines if _SIGN.search(s)])
    signs = {
        (row, column): sign
        for row, cells in enumerate(rows)
        for column, sign in enumerate(cells)
        if sign and sign not in _EMPTY
    }
    # Letters without a number belong together: a lone pair needs none.
    spare = max((int(sign[1:]) for sign in signs.values() if sign[1:]), default=0) + 1
    return SlideBoard(tuple(_square_from_sign(cell, sign, spare) for cell, sign in signs.items()))


def _separated_rows(lines: Lines) -> list[list[str]] | None:
    """The sign in each value of each row, or "" for none. None if the grid has another form."""
    text = "".join(line for _, line in lines)
    delimiter = max(",;|", key=text.count) if re.search("[,;|]", text) else "\t"
    if delimiter not in text:
        return None
    # No sign holds a delimiter or a quote, so quotes can be ignored wherever they stand.
    reader = csv.reader((line for _, line in lines), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    try:
        values = [[_SIGN.findall(value) for value in row] for row in reader]
    except csv.Error as error:
        raise BoardError(f"line {lines[reader.line_num - 1][0]}: {error}") from None
    if any(len(signs) > 1 for row in values for signs in row):
        return None
    rows = [["".join(signs) for signs in row] for row in values]
    used = sorted({column for row in rows for column, sign in enumerate(row) if sign})
    if not any(dash in text for dash in _EMPTY):
        return [row[used[0] :] for row in rows]
    # Where empty cells are written as dashes, a row or column with nothing in it is only padding,
    # and so are the tabs of lines that differ in their number.
    filled = [(number, row) for (number, _), row in zip(lines, rows, strict=True) if any(row)]
    if delimiter == "\t" and len({len(row) for _, row in filled}) > 1:
        return None
    table = [(n, [row[column] for column in used if column < len(row)]) for n, row in filled]
    return _of_equal_length(table)


def _typed_rows(lines: Lines) -> list[list[str]]:
    """The signs in each row of a spaced or packed grid, with "" for a space in a packed one."""
    indent = min((len(line) - len(line.lstrip("\t")) for _, line in lines), default=0)
    lines = [(number, line[indent:].rstrip()) for number, line in lines]
    text = "\n".join(line for _, line in lines)
    if not re.search(r"[-_\d,;|\t]", text):
        return [[sign if _SIGN.match(sign) else "" for sign in line] for _, line in lines]
    rows = _of_equal_length([(number, _SIGN.findall(line)) for number, line in lines])
    if not any(dash in text for dash in _EMPTY) and re.search(r"\S  |^  ", text, re.MULTILINE):
        _check_aligned(lines)
    return rows


def _of_equal_length(rows: list[tuple[int, list[str]]]) -> list[list[str]]:
    """The rows without their line numbers. Raises `BoardError` if their lengths differ."""
    for number, row in rows:
        if len(row) != len(rows[0][1]):
            raise BoardError(
                f"line {number} has {len(row)} cells and line {rows[0][0]} has {len(rows[0][1])};"
                " write - for each empty cell"
            )
    return [row for _, row in rows]


def _check_aligned(lines: Lines) -> None:
    """Refuse a spaced grid in which a gap stands for an empty cell, as the signs' places show."""
    first_at: dict[int, tuple[int, int]] = {}
    for number, line in lines:
        for column, match in enumerate(_SIGN.finditer(line)):
            above, its_column = first_at.setdefault(match.start(), (number, column))
            if its_column != column:
                raise BoardError(
                    f"line {number}: {quoted(match[0])} is cell {column + 1} but stands under cell"
                    f" {its_column + 1} of line {above}; write - for each empty cell"
                )


def _grid_lines(text: str) -> Lines:
    """The lines from the first row of the grid to the last, less blank ones and comments."""
    lines = [
        (number, line)
        for number, line in enumerate(text.lower().split("\n"), 1)
        if line.strip(" \r") and not line.lstrip().startswith("#")
    ]
    rows = [n for n, (_, line) in enumerate(lines) if _SIGN.search(line) and not _is_prose(line)]
    return lines[rows[0] : rows[-1] + 1] if rows else []


def _is_prose(line: str) -> bool:
    """Whether a line is words, such as a title, and not a row of the grid."""
    # A row with one mistyped sign must be reported, not skipped as a title.
    unknown = sum(not _is_sign(sign) for sign in _SIGN.findall(line))
    return unknown > 1 and re.search(r"[^\W\d_]{3}", line) is not None


def _is_sign(sign: str) -> bool:
    return sign[0] in _TYPE_OF or sign in _SIDE_OF or sign in _EMPTY


def _square_from_sign(cell: Cell, sign: str, spare: int) -> Square:
    """The square for a sign. A teleporter, key or lock with no number gets the link `spare`."""
    if sign in _SIDE_OF:
        return Square(cell, "portal", side=_SIDE_OF[sign])
    kind = _TYPE_OF[sign[0]]
    return Square(cell, kind, link=int(sign[1:] or spare) if kind in LINK_FIELDS else None)


def to_text(board: SlideBoard, suffix: str = "") -> str:
    """The board as a spaced grid, or a packed one where that says the same."""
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
