"""A board as JSON, as 91 names, or as 91 letters on one line."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from puzzlepilot._words import place, quoted
from puzzlepilot.errors import BoardError
from puzzlepilot.games.sigmar.rules import (
    CELLS,
    KINDS,
    ROW_LENGTHS,
    SHORT_NAMES,
    SigmarBoard,
    board_of,
    check_kind,
)

LETTERS = dict(zip(".safweqvmx123456", KINDS, strict=True))

_NAMES = {kind: kind for kind in KINDS} | {short: kind for kind, short in SHORT_NAMES.items()}
_WORD = re.compile(r"""[^\s,;|"'\[\]]+""")
_LETTER_LINE = re.compile(r"\s*([.a-z1-6]{80,100})(\s+[a-z]+)?\s*", re.IGNORECASE)
"""A remark of one word, such as a verdict, may follow."""


def recognise(content: str | Mapping[str, Any]) -> float:
    text = content if isinstance(content, str) else str(content.get("rows", ""))
    if _letters(text):
        return 0.9
    words = _WORD.findall(text[:4000].lower())
    named = sum(word in KINDS for word in words)
    return 1.0 if named >= 2 and 4 * named >= len(words) else 0.0


def is_whole_line(line: str) -> bool:
    if letters := _letters(line):
        return len(letters) == len(CELLS) and not letters.strip("".join(LETTERS))
    words = _WORD.findall(line[:4000].lower())
    return len(words) == len(CELLS) and 2 * sum(word in _NAMES for word in words) > len(words)


def from_dict(data: Mapping[str, Any]) -> SigmarBoard:
    rows = data.get("rows")
    if not isinstance(rows, list | tuple):
        raise BoardError('a Sigmar\'s Garden board needs "rows", a list of 11 strings', ("rows",))
    return SigmarBoard(tuple(_row_text(row, index) for index, row in enumerate(rows)))


def from_text(text: str) -> SigmarBoard:
    if letters := _letters(text):
        return _from_letters(letters)
    lines = _named_lines(text)
    names = [word for words in lines.values() for word in words]
    numbers = [number for number, words in lines.items() for _ in words]
    for index, (name, number) in enumerate(zip(names, numbers, strict=True)):
        where = [f"name {index + 1}"] + [f"line {number}"] * (len(lines) > 1)
        where += [f"cell {place(cell)}" for cell in CELLS[index : index + 1]]
        check_kind(_NAMES.get(name, name), f"({', '.join(where)})")
    if len(names) != len(CELLS):
        raise BoardError(f"a board has 91 names, and this has {len(names)}{_odd_row(lines)}")
    return board_of({cell: _NAMES[name] for cell, name in zip(CELLS, names, strict=True)})


def to_text(board: SigmarBoard, suffix: str = "") -> str:
    """One line, so that many boards can share a pipe."""
    return " ".join(board.rows)


def _row_text(row: object, index: int) -> str:
    if isinstance(row, list | tuple) and all(isinstance(name, str) for name in row):
        return " ".join(row)
    if not isinstance(row, str):
        raise BoardError(f"row {index} is {quoted(row)}, not a string of names", ("rows", index))
    return row


def _letters(text: str) -> str:
    """The letters of a board that is written as one line of them; else nothing."""
    match = _LETTER_LINE.fullmatch(text) if len(text) < 1000 else None
    letters = match[1].lower() if match else ""
    # Dots and digits alone would be a row of some other game's grid.
    return letters if set(letters) & set("saweqvm") or set(letters) <= set(".6") else ""


def _from_letters(letters: str) -> SigmarBoard:
    for index, letter in enumerate(letters):
        if letter not in LETTERS:
            known = " ".join(LETTERS)
            raise BoardError(f"{letter!r} (letter {index + 1}) is not a marble; use {known}")
    if len(letters) != len(CELLS):
        raise BoardError(f"a board has 91 letters, and this has {len(letters)}")
    return board_of({cell: LETTERS[letter] for cell, letter in zip(CELLS, letters, strict=True)})


def _named_lines(text: str) -> dict[int, list[str]]:
    """The words of each line by its number, without titles, comments and row numbers."""
    lines = {}
    for number, line in enumerate(text.lower().splitlines(), 1):
        words = _WORD.findall(line.partition("#")[0])
        if words and words[0].rstrip(":.").isdigit():
            del words[0]
        if words:
            lines[number] = words
    # A line of other words is a title or a closing remark, if the board is whole without it.
    named = [number for number, words in lines.items() if 2 * _known(words) > len(words)]
    inner = {n: words for n, words in lines.items() if named and named[0] <= n <= named[-1]}
    whole = sum(map(len, inner.values())) == len(CELLS)
    return inner if whole or len(inner) == len(ROW_LENGTHS) else lines


def _known(words: list[str]) -> int:
    return sum(word in _NAMES for word in words)


def _odd_row(lines: dict[int, list[str]]) -> str:
    """Where the count goes wrong, if the text has a line for each row."""
    if len(lines) == len(ROW_LENGTHS):
        for row, ((number, words), length) in enumerate(
            zip(lines.items(), ROW_LENGTHS, strict=True)
        ):
            if len(words) != length:
                return f": line {number} (row {row}) has {len(words)} and should have {length}"
    count = sum(map(len, lines.values()))
    if count < len(CELLS):
        return f": they end before cell {place(CELLS[count])}"
    return f": the last {count - len(CELLS)} would lie past cell {place(CELLS[-1])}"
