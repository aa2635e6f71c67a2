"""`train`: keep the user's corrected screenshots, and build their model from all of them.

The data folder holds `taught/GAME/examples/`, each picture beside its board file, and the model.
The examples are the truth; the model can always be built again from them.
"""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from puzzlepilot._files import reason, write_image, write_text
from puzzlepilot._marking import box_of, grid_in, require_inside, typed_form
from puzzlepilot._photos import picture_to_teach
from puzzlepilot.errors import InputError, NoBoardError, OutputError
from puzzlepilot.game import Board, Game, Reading
from puzzlepilot.geometry import Cell
from puzzlepilot.inputs.jsontext import board_file
from puzzlepilot.inputs.sources import items_of, only_item, pictures_in
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.memory import Examples, save_model, taught_folder
from puzzlepilot.vision.picture import Picture, Pixels

_MOST_CELL_ASPECT = 4
"""A cell's longer side over its shorter. A terminal's cells and a toolkit's buttons stay below."""


class LabelledPicture(NamedTuple):
    """A screenshot and the board that it truly shows."""

    picture: Picture
    board: Board
    grid: Grid | None = None
    """Where the board is, if the user has marked it and the game can use that."""


def board_file_for(picture: Path, game: Game) -> Path | None:
    """The board file with the same stem, if there is one."""
    suffixes = (".json", ".txt", *game.text_suffixes)
    paths = (picture.with_suffix(form) for suffix in suffixes for form in (suffix, suffix.upper()))
    return next((path for path in paths if path.is_file()), None)


def load_labelled(picture: Path, game: Game, grid: Grid | None = None) -> LabelledPicture:
    """A screenshot with the board in the file beside it, marked by `grid` or the file's `box`."""
    label = board_file_for(picture, game)
    if label is None:
        raise InputError(f"there is no {picture.with_suffix('.json').name} beside it")
    try:
        item = only_item(items_of(str(label), [game]))
    except InputError as error:
        raise InputError(f"{label.name}: {error}") from None
    labelled = LabelledPicture(Picture.open(picture), item.board)
    if grid:
        rows, columns = _shape(item.board)
        if (grid.rows, grid.columns) != (rows, columns):
            raise InputError(
                f"--grid has {grid.columns}x{grid.rows} cells, and {label.name} {columns}x{rows}"
            )
        require_inside(grid, labelled.picture)
    elif item.box is not None and game.has("read", "read_marked"):
        try:
            grid = _grid_of_box(item.box, labelled)
        except InputError as error:
            raise InputError(f'{label.name}: correct or remove its "box": {error}') from None
    return labelled._replace(grid=grid)


def straightened(game: Game, labelled: LabelledPicture) -> LabelledPicture:
    """The lesson with a photo straightened as for reading. A marked picture stays as it is."""
    if labelled.grid:
        return labelled
    return labelled._replace(picture=picture_to_teach(labelled.picture, game))


def _shape(board: Board) -> tuple[int, int]:
    """A board's rows and columns."""
    rows, columns = zip(*board.labels(), strict=True)
    return max(rows) + 1, max(columns) + 1


def _grid_of_box(box: Any, labelled: LabelledPicture) -> Grid:
    """The grid of a board file's `box`. Raises if it cannot be this board's in this picture."""
    grid = grid_in(box, *_shape(labelled.board))
    require_inside(grid, labelled.picture)
    across, down = grid.pitch
    if max(across / down, down / across) > _MOST_CELL_ASPECT:
        raise InputError(f"the board's cells would be {across:.0f} by {down:.0f} pixels")
    return grid


def keep(game: Game, labelled: LabelledPicture) -> None:
    """Add a picture to the user's examples. The same picture again replaces its earlier board."""
    if not game.has("read", "examples"):
        raise InputError(f"{game.title} cannot be taught")
    _require_board_in_grid(game, labelled)
    _examples(game, labelled)  # Raises if the board cannot be matched with the picture.
    name = hashlib.sha256(labelled.picture.image.tobytes()).hexdigest()[:16]
    path = _examples_folder(game) / f"{name}.png"
    box = {"box": box_of(labelled.grid)} if labelled.grid else {}
    write_text(path.with_suffix(".json"), board_file(labelled.board.to_dict() | box) + "\n")
    write_image(path, labelled.picture.image)


def kept_pictures(game: Game) -> list[Path]:
    """The user's examples, oldest first."""
    folder = _examples_folder(game)
    pictures = pictures_in(folder) if folder.is_dir() else []
    return sorted(pictures, key=lambda path: path.stat().st_mtime_ns)


def learn(game: Game, warn: Callable[[str], None]) -> int:
    """Build the model from all the user's examples. Returns how many it could use."""
    tile_sets = []
    for path in kept_pictures(game):
        try:
            tile_sets.append(_examples(game, load_labelled(path, game)))
        except InputError as error:
            warn(f"left out {path}: {error}")
    if tile_sets:
        save_model(game.name, _merged(tile_sets))
    return len(tile_sets)


def misread_cells(game: Game, labelled: LabelledPicture) -> list[Cell]:
    """The cells on which the reader still disagrees with the true board."""
    truth = labelled.board.labels()
    try:
        seen = _reading(game, labelled).board.labels()
    except NoBoardError:
        return sorted(truth)
    return sorted(cell for cell in truth.keys() | seen.keys() if truth.get(cell) != seen.get(cell))


def looks_mislabelled(game: Game, labelled: LabelledPicture) -> bool:
    """Whether the reader is sure of this picture, yet differs on over a fifth of the cells."""
    try:
        reading = _reading(game, labelled)
    except NoBoardError:
        return False
    return not reading.unsure and _differ_widely(reading.board, labelled.board)


def reset(game: Game) -> Path | None:
    """Return to the shipped model. What was taught is set aside, and its new place returned."""
    folder = taught_folder(game.name)
    if not folder.exists():
        return None
    aside = folder.with_name(f"{game.name}-until-{time.strftime('%Y-%m-%d-%H%M%S')}")
    while aside.exists():
        aside = aside.with_name(aside.name + "+")
    try:
        return folder.rename(aside)
    except OSError as error:
        raise OutputError(f"cannot move {folder}: {reason(error)}") from None


def _examples(game: Game, labelled: LabelledPicture) -> Mapping[str, Examples]:
    picture, board, grid = labelled
    return game.read.examples(picture, board, grid) if grid else game.read.examples(picture, board)


def _reading(game: Game, labelled: LabelledPicture) -> Reading[Any]:
    picture, _, grid = labelled
    return game.read.read_marked(picture, grid) if grid else game.read.read(picture)


def _require_board_in_grid(game: Game, labelled: LabelledPicture) -> None:
    """Raise if the reader finds this very board elsewhere, as after the picture was cropped."""
    picture, board, grid = labelled
    if grid is None or not game.has("read", "read"):
        return
    try:
        found = game.read.read(picture)
    except NoBoardError:
        return
    if found.layout.keys() != grid.layout.keys() or _differ_widely(found.board, board):
        return
    moved = any(not grid.layout[cell].contains(box.centre) for cell, box in found.layout.items())
    if moved and _differ_widely(_reading(game, labelled).board, board):
        raise InputError(
            f"the board is not in the marked grid {typed_form(grid)};"
            ' correct or remove the board file\'s "box", or --grid'
        )


def _differ_widely(seen: Board, truth: Board) -> bool:
    """Whether over a fifth of the true cells, and more than four, were seen otherwise."""
    labels = truth.labels()
    return len(labels.items() - seen.labels().items()) > max(len(labels) / 5, 4)


def _examples_folder(game: Game) -> Path:
    return taught_folder(game.name) / "examples"


def _merged(tile_sets: Iterable[Mapping[str, Examples]]) -> dict[str, Examples]:
    """Each distinct tile once. Where two pictures' labels disagree on a tile, the later holds."""
    distinct: dict[str, dict[bytes, tuple[Pixels, str]]] = {}
    for memories in tile_sets:
        for name, examples in memories.items():
            for tile, label in zip(*examples, strict=True):
                distinct.setdefault(name, {})[tile.tobytes()] = tile, label
    return {
        name: Examples(
            np.stack([tile for tile, _ in tiles.values()]), [label for _, label in tiles.values()]
        )
        for name, tiles in distinct.items()
    }
