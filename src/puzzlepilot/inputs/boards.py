"""Boards out of JSON and text, with the game recognised from the content."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from puzzlepilot._registry import game_named
from puzzlepilot.errors import BoardError, InputError
from puzzlepilot.game import Game, Origin
from puzzlepilot.inputs.decoding import joined
from puzzlepilot.inputs.item import Failure, Item
from puzzlepilot.inputs.jsontext import Value, values_in

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*("|$)|\s*\[\s*$')
_COMMENT = re.compile(r"\s*(#\s|//|$)")
_TITLE_LINES = 4
"""How many lines with something on them may come before the boards."""

Lines = Iterator[tuple[int, str]]


def items_in_text(
    lines: Iterable[str], source: str | None, games: Sequence[Game]
) -> Iterator[Item | Failure]:
    """The boards in a text. Those of a file with one board a line come as the lines arrive."""
    rest: Lines = enumerate(lines, 1)
    seen: list[str] = []
    titles = 0
    for number, line in rest:
        here = chain([(number, line)], rest)
        if _JSON_START.match(line):
            return _json_items(here, source, games)
        for game in games:
            if line.strip() and game.formats.is_whole_line(line):
                # A mistyped first board is no title.
                faulty = [(n, s) for n, s in enumerate(seen, 1) if game.formats.recognise(s) >= 0.3]
                return _line_items(chain(faulty, here), source, game)
        seen.append(line)
        titles += bool(line.strip())
        if titles > _TITLE_LINES or len(seen) > 100_000:
            break
    text = joined(chain(seen, (line for _, line in rest)))
    if not text.strip():
        raise InputError("it is empty")
    return iter([_text_item(text, Origin(source), _recognise(text, games))])


def item_from_dict(
    data: object, origin: Origin, games: Sequence[Game], value: Value | None = None
) -> Item | Failure:
    """The board in a board's JSON, or in a record with a `board` key, as `--json` prints."""
    start = time.perf_counter()
    game, path = None, []
    try:
        fields = _fields(data)
        if fields.get("status") == "error":
            raise InputError(f"an earlier step failed: {fields.get('error')}")
        if isinstance(fields.get("board"), Mapping):
            origin, fields, path = _carried(fields, origin), _fields(fields["board"]), ["board"]
        game = _game_of(fields, games)
        board = game.formats.from_dict(fields)
    except InputError as error:
        return Failure(origin, _locator(value, path)(error), game)
    origin = origin._replace(seconds=time.perf_counter() - start)
    return Item(game, board._from(origin), locate=_locator(value, path))


def _json_items(
    lines: Lines, source: str | None, games: Sequence[Game]
) -> Iterator[Item | Failure]:
    opening = [next(lines)]
    one_a_line = _is_record(opening[0][1], games)
    if not one_a_line:  # The first line of JSON Lines may be the broken one.
        opening += islice(lines, 1)
        one_a_line = opening[0][1].count('"') > 1 and _is_record(opening[-1][1], games, True)
    lines = chain(opening, lines)
    if not one_a_line:
        lines = iter([(opening[0][0], joined(line for _, line in lines))])
    for number, text in lines:
        if _COMMENT.match(text):
            continue
        origin = Origin(source, number if one_a_line else None)
        try:
            for index, value in enumerate(values_in(text, number)):
                many = isinstance(value.data, list) and bool(value.data)
                for one in value.members() if many else [value]:
                    at = Origin(source, one.line) if many or index else origin
                    yield item_from_dict(one.data, at, games, one)
        except BoardError as error:
            yield Failure(origin, error)


def _is_record(line: str, games: Sequence[Game], board_only: bool = False) -> bool:
    """Whether the line is a whole JSON object; with `board_only`, one that holds a board."""
    try:
        fields = _fields(next(values_in(line), Value(None, "", 0, 0)).data)
    except BoardError:
        return False
    if not board_only or {"game", "board"} & fields.keys():
        return True
    return any(game.formats.recognise(fields) > 0 for game in games)


def _line_items(lines: Lines, source: str | None, game: Game) -> Iterator[Item | Failure]:
    for number, line in lines:
        if not _COMMENT.match(line):
            yield _text_item(line, Origin(source, number), game)


def _text_item(text: str, origin: Origin, game: Game) -> Item | Failure:
    start = time.perf_counter()
    try:
        board = game.formats.from_text(text)
    except InputError as error:
        return Failure(origin, error, game)
    return Item(game, board._from(origin._replace(seconds=time.perf_counter() - start)))


def _fields(data: object) -> dict[str, Any]:
    if not isinstance(data, Mapping):
        raise BoardError('a board in JSON is an object, such as {"game": ..., "rows": [...]}')
    return {str(key).lower(): value for key, value in data.items()}


def _carried(record: Mapping[str, Any], origin: Origin) -> Origin:
    """A doubt must survive `parse --json | solve -`, and so should the picture's name."""
    cells = record.get("unsure")
    if not isinstance(cells, list):
        return origin
    unsure = tuple(
        (cell[0], cell[1])
        for cell in cells
        if isinstance(cell, list | tuple) and [type(part) for part in cell] == [int, int]
    )
    if isinstance(record.get("source"), str):
        return Origin(record["source"], unsure=unsure)
    return origin._replace(unsure=unsure)


def _game_of(fields: Mapping[str, Any], games: Sequence[Game]) -> Game:
    if fields.get("game") is None:
        return _recognise(fields, games)
    game = game_named(fields["game"])
    if game not in games:
        raise InputError(f"this is a board of {game.name}, not of {games[0].name}")
    return game


def _recognise(content: str | Mapping[str, Any], games: Sequence[Game]) -> Game:
    if len(games) == 1:
        return games[0]
    scores = [game.formats.recognise(content) for game in games]
    if max(scores, default=0) <= 0:
        raise InputError("this is not a board of any game that we know; --game NAME would say why")
    return games[scores.index(max(scores))]


def _locator(value: Value | None, path: Sequence[str]) -> Callable[[Any], Any]:
    def locate(error: InputError) -> InputError:
        if value is None or not isinstance(error, BoardError) or not error.where:
            return error
        return BoardError(f"line {value.line_of([*path, *error.where])}: {error}")

    return locate
