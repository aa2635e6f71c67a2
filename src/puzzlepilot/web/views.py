"""Games, sheets and answers as the JSON that the page draws. All of it comes from the protocol."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from PIL.Image import Image

from puzzlepilot._answer import solve_item
from puzzlepilot.drawing.canvas import Canvas
from puzzlepilot.game import Board, Game, Rendering, Solution
from puzzlepilot.geometry import Cell, Layout, cell_size
from puzzlepilot.inputs.item import Item
from puzzlepilot.inputs.jsontext import board_file
from puzzlepilot.options import Option, options_of
from puzzlepilot.web.sheets import Sheet

View = dict[str, Any]

_MOST_HINTS = 2000
_MOST_LOSSLESS_PIXELS = 400_000
"""A larger picture goes as JPEG, which is several times quicker to write."""
_SHARP_CELL = 64
"""Pixels. A solution is drawn with cells about this large, as the page enlarges small pictures."""
_MOST_SHARP_SIDE = 1600


def page_options(game: Game) -> dict[str, Option]:
    """The settings that the page may change. Paths are for the command line alone."""
    return {
        name: option
        for name, option in options_of(game.settings).items()
        if "ui" in option.commands and option.metavar not in ("FILE", "FOLDER", "DIR", "PATH")
    }


def game_view(game: Game, given: Mapping[str, Any]) -> View:
    defaults = game.settings()
    settings = [
        {
            "name": name,
            "help": option.help,
            "switch": option.parse is None,
            "form": option.metavar or "",
            "usual": _typed(getattr(defaults, name)),
            "given": given.get(name),
        }
        for name, option in page_options(game).items()
    ]
    return {"name": game.name, "title": game.title, "settings": settings}


def sheet_view(sheet: Sheet) -> View:
    return {
        "id": sheet.id,
        "game": sheet.game.name,
        "name": sheet.name,
        "notes": sheet.notes,
        "teachable": sheet.image is not None and sheet.game.has("read", "examples"),
        "board": board_view(sheet, sheet.board),
    }


def board_view(sheet: Sheet, board: Board) -> View:
    """A corrected board has a picture only if that differs from its sheet's."""
    image, layout = sheet.scene(board)
    labels = board.labels()
    cells = [
        {
            "at": _plain(cell),
            "box": [round(float(edge), 1) for edge in layout[cell]],
            "label": labels.get(cell, ""),
            "confidence": round(float(sheet.confidence.get(cell, 1)), 3),
        }
        for cell in sorted(layout)
    ]
    fresh = board is sheet.board or sheet.image is None
    return {
        "picture": _data_address(image) if fresh else None,
        "size": image.size,
        "side": float(cell_size(layout)),
        "pitch": _pitch(layout),
        "cells": cells,
        "unsure": [_plain(cell) for cell in board.unsure if cell in layout],
        "choices": [[name, list(words)] for name, words in board.choices().items()],
        "file": _file(board),
    }


def answer_view(sheet: Sheet, board: Board, settings: Mapping[str, Any], drawn: bool) -> View:
    """With `drawn`, the view has a picture of the whole solution."""
    answer = solve_item(Item(sheet.game, board), settings)
    solution = answer._solution
    hints = solution.hints()
    return {
        "status": solution.status,
        "message": solution.message,
        "ranked": solution.ranked,
        "count": len(hints),
        "hints": [
            {"text": hint.text, "cells": list(map(_plain, hint.cells))}
            for hint in hints[:_MOST_HINTS]
        ],
        "remarks": [
            {"at": _plain(cell), **remark._asdict()} for cell, remark in solution.remarks().items()
        ],
        "text": str(answer),
        "file": _file(solution.board),  # A setting may have completed the board.
        "picture": _data_address(_drawn(sheet, board, solution)) if drawn else None,
    }


def _pitch(layout: Layout) -> float:
    """How far apart the nearest cells of a row are: the room that a label has."""
    pairs = pairwise(sorted(layout))
    gaps = [layout[b].centre[0] - layout[a].centre[0] for a, b in pairs if a[0] == b[0]]
    return float(max(min(gaps, default=0), cell_size(layout)))


def _drawn(sheet: Sheet, board: Board, solution: Solution[Any]) -> Image:
    image, layout = _enlarged(sheet.scene(board))
    canvas = Canvas(image)
    sheet.game.draw.overlay(canvas, {cell: layout[cell] for cell in board.labels()}, solution)
    return canvas.finish()


def _enlarged(scene: Rendering) -> Rendering:
    image, layout = scene
    zoom = int(min(_SHARP_CELL / cell_size(layout), _MOST_SHARP_SIDE / max(image.size)))
    if zoom <= 1:
        return scene
    larger = image.resize((image.width * zoom, image.height * zoom))
    return Rendering(larger, {cell: box.scaled(zoom) for cell, box in layout.items()})


def _data_address(image: Image) -> str:
    stream = io.BytesIO()
    if image.width * image.height <= _MOST_LOSSLESS_PIXELS:
        kind = "png"
        image.save(stream, kind, compress_level=1)
    else:
        kind = "jpeg"
        image.convert("RGB").save(stream, kind, quality=93, subsampling=0)
    return f"data:image/{kind};base64,{base64.b64encode(stream.getvalue()).decode()}"


def _file(board: Board) -> str:
    return board_file(board.to_dict()) + "\n"


def _plain(cell: Cell) -> Cell:
    """Readers and solvers may count with numpy's integers, which JSON refuses."""
    return int(cell[0]), int(cell[1])


def _typed(default: object) -> str:
    if isinstance(default, float):
        return f"{default:g}"
    return str(default) if isinstance(default, int | str) else ""
