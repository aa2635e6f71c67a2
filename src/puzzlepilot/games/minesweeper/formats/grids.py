"""Positions as grids of text: typed by hand, saved by a spreadsheet, or in a `.mine` file.

Around the rows there may be a header such as `30x16x99`, a line that gives the total, and remarks.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping
from typing import NamedTuple

from puzzlepilot._words import counted, quoted
from puzzlepilot.errors import BoardError
from puzzlepilot.games.minesweeper.rules import LABELS, MinesweeperBoard

_STANDARD_SYMBOLS = str.maketrans("HU._-\u00b7M@", "##0000**", " \t\u00a0,;|\"'[]")
"""Other spellings of the symbols, and what people put between cells."""
_DELIMITERS = ",;\t|"
"""Of separated values. A line's delimiter is taken to be the one that it uses most."""
_WHOLE_NUMBER = re.compile(r"^\s*(\d)\.0+\s*$")
"""A value such as `2.0`, as programs write a column of floats. Elsewhere a dot is a 0."""
# In a .mine file `?` is a mine shown after a loss. Hill's Java solver adds `m` for a mine that
# the player cannot see, and `M` for one under a flag.
_FROM_MINE_FILE = str.maketrans("?mM", "*#F")
_TO_MINE_FILE = str.maketrans("#?*X", "HH?H")

_PADDING = r"[\s,;\"]*"
_TIMES = r"\s*[x\u00d7]\s*"
_HEADER = re.compile(
    rf"{_PADDING}(\d{{1,9}}){_TIMES}(\d{{1,9}})({_TIMES}|\s*/\s*)(\d{{1,9}}){_PADDING}", re.I
)
"""`30x16x99`, which starts a .mine file, or `30x16/99`."""
_SIZE = re.compile(rf"(\d{{1,9}}){_TIMES}(\d{{1,9}})", re.I)
_TOTAL = re.compile(
    r"\b(?:mines|bombs|total)\b[\s:=,;\"]*(-?\d[\d,]*)|(?<![\w.])(-?\d[\d,]*) +(?:mine|bomb)s?\b",
    re.I,
)
_BORDER_LINE = re.compile(r"\s*(`{3,}|={3,}|\+[-+]+\+)\s*")
"""A code fence, an underline or the border of a table."""
_WORD = re.compile(r"[^\W\d_]{2}")
_NUMBERED_ROW = re.compile(r"\s*(\d+) \| (?!.*\|)")
"""The start of a row in the diagram that a board prints."""


class GridText(NamedTuple):
    """The parts of a text: the rows by line number from 1, the header, and the totals given."""

    rows: dict[int, str]
    header: re.Match[str] | None
    totals: list[int]


def from_grid(text: str) -> MinesweeperBoard:
    """The position in a text. Errors name the line at fault."""
    rows, header, totals = split_grid(text)
    if len(totals) > 1:
        raise BoardError(f"the text gives two mine totals, {totals[0]} and {totals[1]}")
    if not rows:
        raise BoardError("the text holds no rows of cells, such as ##10")
    if header and header.group(3).strip() != "/":
        rows = {line: row.translate(_FROM_MINE_FILE) for line, row in rows.items()}
    cells = _joined_rows(rows)
    try:
        board = MinesweeperBoard(cells, *totals)
    except BoardError as error:
        if error.where[0] != "rows":
            raise
        raise BoardError(f"line {list(rows)[int(error.where[1])]}: {error}") from None
    if header and (int(header.group(1)), int(header.group(2))) != (board.width, board.height):
        raise BoardError(
            f"the header says {quoted(header.group().strip())}, but the grid has "
            f"{counted(board.width, 'column')} and {counted(board.height, 'row')}"
        )
    return board


def to_mine_file(board: MinesweeperBoard) -> list[str]:
    """The lines of a `.mine` file, which has no question marks and no wrong flags."""
    if board.mines is None:
        raise BoardError(
            "a .mine file needs the mine total, which this board lacks; write .txt or .json"
        )
    header = f"{board.width}x{board.height}x{board.mines}"
    return [header, *(row.translate(_TO_MINE_FILE) for row in board.rows)]


def row_symbols(row: str) -> str:
    """A row with one standard symbol for each cell, and nothing between them."""
    return row.strip().upper().translate(_STANDARD_SYMBOLS)


def split_grid(text: str) -> GridText:
    """Sort a text's lines into rows, a header and totals, and drop the remarks."""
    rows: dict[int, str] = {}
    prose: list[tuple[int, str]] = []
    header, totals = None, set()
    for number, line in enumerate(text.split("\n"), 1):
        if not header and not rows and (header := _HEADER.fullmatch(line)):
            totals.add(int(header.group(4)))
        elif total := _TOTAL.search(line[:200]):
            totals.add(int((total.group(1) or total.group(2)).replace(",", "")))
        elif _is_prose(line):
            prose.append((number, line))
        elif row_symbols(line).strip() and not _BORDER_LINE.fullmatch(line):
            rows[number] = line
    if rows:
        first, last = min(rows), max(rows)
        width, size = len(row_symbols(rows[last])), _SIZE.fullmatch(rows[first].strip())
        # Words between two rows, or as long as a row, are a mistyped row and must get an error.
        rows |= {n: line for n, line in prose if first < n < last or _is_row_shaped(line, width)}
        if size and (int(size[1]), int(size[2])) == (width, len(rows) - 1):
            del rows[first]
    return GridText(_without_numbering(dict(sorted(rows.items()))), header, sorted(totals))


def _is_prose(line: str) -> bool:
    """Whether a line is a title or a remark. A row with one mistyped cell is neither."""
    cells = row_symbols(line)
    others = len(cells) - sum(map(cells.count, LABELS))
    return others > 1 and others > len(cells) / 4 and bool(_WORD.search(line))


def _is_row_shaped(line: str, width: int) -> bool:
    """Whether a line has as many cells as a row, with at most two kinds of wrong character.

    Or as many separated values, of which most are cells.
    """
    values = _values(line)
    if len(values) == width and sum(value in LABELS for value in values) > width / 2:
        return True
    cells = row_symbols(line)
    return len(cells) == width and len(set(cells).difference(LABELS)) <= 2


def _without_numbering(rows: dict[int, str]) -> dict[int, str]:
    """The cells alone, if these are the lines of a diagram that we printed."""
    found = {
        line: match for line, row in rows.items() if (match := _NUMBERED_ROW.match(row.strip()))
    }
    if not found or [match.group(1) for match in found.values()] != [*map(str, range(len(found)))]:
        return rows
    first = min(found)
    return {line: row.strip().split(" | ", 1)[-1] for line, row in rows.items() if line >= first}


def _values(line: str) -> list[str]:
    """The separated values of a line, as symbols. A line with no delimiter is one value."""
    try:
        values = next(csv.reader([line], delimiter=max(_DELIMITERS, key=line.count)))
    except csv.Error:  # Too long for a value, or broken by a stray line end.
        values = [line]
    return [row_symbols(_WHOLE_NUMBER.sub(r"\1", value)) for value in values]


def _joined_rows(rows: Mapping[int, str]) -> list[str]:
    """The symbols of each row. If the rows are a table with one cell in each value, it is checked.

    An empty value raises `BoardError`: it could mean open or covered, and skipping it would shift
    the rest of its row. A column that is empty throughout is only a margin.
    """
    table = [_values(row) for row in rows.values()]
    columns = [column for column in zip(*table, strict=False) if any(column)]
    rectangular = len(set(map(len, table))) == 1 and len(columns) > 1
    if not rectangular or any(len(value) > 1 for column in columns for value in column):
        return [row_symbols(row) for row in rows.values()]
    table_rows = list(zip(*columns, strict=True))
    for line, values in zip(rows, table_rows, strict=True):
        if "" in values:
            raise BoardError(
                f"line {line}: column {values.index('')} is empty; "
                "write 0 for an open cell, or # for a covered one"
            )
    return ["".join(values) for values in table_rows]
