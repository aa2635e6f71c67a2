"""Positions as JSON, typed grids, `.mine` files and JSMinesweeper links."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from puzzlepilot._words import counted, quoted
from puzzlepilot.errors import BoardError
from puzzlepilot.games.minesweeper.formats.links import LINK, from_link
from puzzlepilot.games.minesweeper.rules import LABELS, MinesweeperBoard

_TYPED = str.maketrans("HU._-\u00b7M@", "##0000**", " \t\u00a0,;|\"'[]")
"""Other spellings of the symbols, and what people put between cells."""
# In a .mine file `?` is a mine shown after a loss. Hill's Java solver adds `m` for a mine that
# the player cannot see, and `M` for one under a flag.
_FROM_MINE_FILE = str.maketrans("?mM", "*#F")
_TO_MINE_FILE = str.maketrans("#?*X", "HH?H")

_EDGE = r"[\s,;\"]*"
_BY = r"\s*[x\u00d7]\s*"
_HEADER = re.compile(rf"{_EDGE}(\d{{1,9}}){_BY}(\d{{1,9}})({_BY}|\s*/\s*)(\d{{1,9}}){_EDGE}", re.I)
_SIZE = re.compile(rf"(\d{{1,9}}){_BY}(\d{{1,9}})", re.I)
_TOTAL = re.compile(
    r"\b(?:mines|bombs|total)\b[\s:=,;\"]*(-?\d[\d,]*)|(?<![\w.])(-?\d[\d,]*) +(?:mine|bomb)s?\b",
    re.I,
)
_WORD = re.compile(r"[^\W\d_]{2}")
_NUMBERED_ROW = re.compile(r"\s*(\d+) \| (?!.*\|)")


class _Grid(NamedTuple):
    """The parts of a text. Lines count from 1."""

    rows: dict[int, str]
    header: re.Match[str] | None
    totals: list[int]


def recognise(content: str | Mapping[str, Any]) -> float:
    if isinstance(content, str):
        if LINK.search(content):
            return 1.0
        grid = _split(content[:20_000])
        if grid.header:
            return 1.0
        rows: Any = list(grid.rows.values())
        has_total = bool(grid.totals)
    else:
        rows, has_total = content.get("rows"), "mines" in content
        if has_total and rows is not None:
            return 1.0
    if not isinstance(rows, list):
        return 0.0
    text = "".join(_clean(row) for row in rows[:50] if isinstance(row, str))
    share = sum(map(text.count, LABELS)) / max(len(text), 1)
    if share < 0.8:
        return 0.0
    if has_total or re.search("[1-8]", text):
        return 0.9 * share
    return 0.3 * share  # Other games draw their walls and floors with `#` and `.` too.


def is_whole_line(line: str) -> bool:
    return bool(LINK.search(line))


def from_dict(data: Mapping[str, Any]) -> MinesweeperBoard:
    if "rows" not in data:
        raise BoardError('a Minesweeper board needs "rows", such as ["##1", "#21"]')
    rows, mines = data["rows"], data.get("mines")
    if isinstance(rows, list | tuple):
        rows = [_row_from_json(row) for row in rows]
    if (isinstance(mines, str) and re.fullmatch(r"\s*\d{1,9}\s*", mines)) or (
        isinstance(mines, float) and mines.is_integer()
    ):
        mines = int(mines)
    return MinesweeperBoard(rows, mines)


def from_text(text: str) -> MinesweeperBoard:
    if link := LINK.search(text):
        return from_link(link.group(1))
    rows, header, totals = _split(text)
    if len(totals) > 1:
        raise BoardError(f"the text gives two mine totals, {totals[0]} and {totals[1]}")
    if not rows:
        raise BoardError("the text holds no rows of cells, such as ##10")
    if header and header.group(3).strip() != "/":
        rows = {line: row.translate(_FROM_MINE_FILE) for line, row in rows.items()}
    try:
        board = MinesweeperBoard([_clean(row) for row in rows.values()], *totals)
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


def to_text(board: MinesweeperBoard, suffix: str = "") -> str:
    if suffix.lower() != ".mine":
        lines = [*board.rows] if board.mines is None else [f"mines: {board.mines}", *board.rows]
    elif board.mines is None:
        raise BoardError(
            "a .mine file needs the mine total, which this board lacks; write .txt or .json"
        )
    else:
        lines = [f"{board.width}x{board.height}x{board.mines}"]
        lines += [row.translate(_TO_MINE_FILE) for row in board.rows]
    return "\n".join(lines) + "\n"


def _clean(row: str) -> str:
    return row.upper().translate(_TYPED)


def _row_from_json(row: Any) -> Any:
    """A row as a string of symbols. Anything that is not a row is left for the board to refuse."""
    if isinstance(row, list) and all(len(str(cell)) == 1 for cell in row):
        row = "".join(map(str, row))
    return _clean(row) if isinstance(row, str) else row


def _split(text: str) -> _Grid:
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
        elif _clean(line).strip() and not re.fullmatch(r"\s*(`{3,}|={3,}|\+[-+]+\+)\s*", line):
            rows[number] = line.strip()
    if rows:
        first, last = min(rows), max(rows)
        width, size = len(_clean(rows[last])), _SIZE.fullmatch(rows[first])
        # Words between two rows, or in a row's shape, are no remark but a slip: they get an error.
        rows |= {n: line for n, line in prose if first < n < last or _is_row_shaped(line, width)}
        if size and (int(size[1]), int(size[2])) == (width, len(rows) - 1):
            del rows[first]
    return _Grid(_without_numbering(dict(sorted(rows.items()))), header, sorted(totals))


def _is_prose(line: str) -> bool:
    """Whether a line is a title or a remark. A row with one wrong key in it is neither."""
    cells = _clean(line)
    strange = len(cells) - sum(map(cells.count, LABELS))
    return strange > 1 and strange > len(cells) / 4 and bool(_WORD.search(line))


def _is_row_shaped(line: str, width: int) -> bool:
    cells = _clean(line)
    return len(cells) == width and len(set(cells).difference(LABELS)) <= 2


def _without_numbering(rows: dict[int, str]) -> dict[int, str]:
    """The cells alone, if these are the lines of a diagram that we printed."""
    found = {line: match for line, row in rows.items() if (match := _NUMBERED_ROW.match(row))}
    if not found or [match.group(1) for match in found.values()] != [*map(str, range(len(found)))]:
        return rows
    first = min(found)
    return {line: row.split(" | ", 1)[-1] for line, row in rows.items() if line >= first}
