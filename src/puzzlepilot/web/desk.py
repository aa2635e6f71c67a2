"""What the page can ask for. Nothing here knows of HTTP, and every call may block."""

from __future__ import annotations

import io
import threading
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import Any, TypeVar

from puzzlepilot import teach
from puzzlepilot._registry import game_named, outside_faults
from puzzlepilot._words import counted, places
from puzzlepilot.board import Origin
from puzzlepilot.desktop import open_desktop
from puzzlepilot.desktop.titles import windows_titled
from puzzlepilot.errors import InputError
from puzzlepilot.game import Board, Game
from puzzlepilot.inputs.item import Item
from puzzlepilot.inputs.sources import items_in_stream, single
from puzzlepilot.vision.picture import Picture
from puzzlepilot.web import views
from puzzlepilot.web.follow import follow, windows_of
from puzzlepilot.web.sheets import Sheet, Shelf
from puzzlepilot.web.views import View

T = TypeVar("T")
Question = Mapping[str, Any]

_KEPT_FRAMES = 3
"""Of a followed window. The page may still be asking about one that is not the newest."""


class Desk:
    """`settings` are the games' flags from the command line, which the page may override."""

    def __init__(self, games: Sequence[Game], settings: Mapping[str, Any]) -> None:
        self._games, self._settings = games, settings
        self._shelf = Shelf()
        self._first: View = {}
        self._teaching = threading.Lock()

    def begin_with(self, item: Item) -> None:
        self._first = {"sheet": self._shelf.add(Sheet(item)).id}

    def begin_following(self, title: str) -> None:
        with open_desktop() as desktop:
            window = windows_titled(desktop, title)[0]
        self._first = {"window": {"id": str(window.id), "title": window.title}}

    def start(self, _: Question) -> View:
        games = [
            views.game_view(game, self._settings) | {"deals": _deals(game)} for game in self._games
        ]
        return {"games": games, **self._first}

    def open(self, content: bytes, name: str, game: str) -> View:
        """The name is only ever shown. With no `game`, each is tried."""
        games = [game_named(game)] if game else self._games
        return self._shelved(single(items_in_stream(io.BytesIO(content), name, games)))

    def example(self, question: Question) -> View:
        game, seed = game_named(_field(question, "game", str)), _field(question, "seed", int)
        board = game.simulate.deal(seed)._with(_origin=Origin(f"Example {seed}"))
        return self._shelved(Item(game, board))

    def sheet(self, question: Question) -> View:
        return views.sheet_view(self._shelf.get(_field(question, "sheet", str)))

    def board(self, question: Question) -> View:
        return views.board_view(*self._corrected(question))

    def answer(self, question: Question) -> View:
        sheet, board = self._corrected(question)
        allowed = views.page_options(sheet.game)
        typed = {k: v for k, v in _field(question, "settings", dict).items() if k in allowed}
        drawn = bool(question.get("drawn"))
        return views.answer_view(sheet, board, {**self._settings, **typed}, drawn)

    def teach(self, question: Question) -> View:
        sheet, board = self._corrected(question)
        if sheet.image is None:
            raise InputError("only a screenshot can be taught")
        lesson = teach.Lesson(Picture(sheet.image), board)
        warnings: list[str] = []
        with self._teaching:
            teach.keep(sheet.game, lesson)
            count = teach.learn(sheet.game, warnings.append)
        if wrong := teach.misread_cells(sheet.game, lesson):
            warnings.insert(0, f"it still reads {places(wrong)} otherwise")
        learned = f"learned {sheet.game.title} from {counted(count, 'picture')}"
        outcome = "; ".join(warnings) or "this one now reads as you have it"
        return {"message": f"{learned}; {outcome}", "clean": not warnings}

    def windows(self, _: Question) -> View:
        with open_desktop() as desktop:
            found = [{"id": str(w.id), "title": w.title} for w in windows_of(desktop)]
            return {"windows": found, "limits": desktop.limits}

    def follow(self, question: Question) -> Generator[View | None, None, None]:
        """One value for each look at a window, None if nothing is new."""
        frames: deque[str] = deque()
        with closing(follow(_field(question, "window", str), self._games)) as looks:
            for news in looks:
                if not isinstance(news, Item):
                    yield {"waiting": news} if news else None
                    continue
                view = self._shelved(news)
                frames.append(view["id"])
                if len(frames) > _KEPT_FRAMES:
                    self._shelf.remove(frames.popleft())
                yield {"sheet": view}

    def _shelved(self, item: Item) -> View:
        sheet = Sheet(item)
        view = views.sheet_view(sheet)
        self._shelf.add(sheet)
        return view

    def _corrected(self, question: Question) -> tuple[Sheet, Board]:
        sheet = self._shelf.get(_field(question, "sheet", str))
        corrections = []
        for correction in _field(question, "corrections", list):
            match correction:
                case {"at": [int(row), int(column)], "label": str(label)}:
                    corrections.append(((row, column), label))
                case _:
                    raise InputError("a correction needs a cell and a label")
        return sheet, sheet.corrected(corrections)


def _deals(game: Game) -> bool:
    """Whether the game can deal an example."""
    with outside_faults(game, "to load its dealer", alone=False):
        return game.has("simulate", "deal")
    return False


def _field(question: Question, name: str, kind: type[T]) -> T:
    value = question.get(name)
    if not isinstance(value, kind):
        raise InputError(f"the request needs {name!r}, of type {kind.__name__}")
    return value
