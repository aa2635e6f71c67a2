"""`train`: keep the user's corrected screenshots, and build their model from all of them.

The data folder holds `taught/GAME/examples/`, each picture beside its board file, and the model.
The examples are the truth; the model can always be built again from them.
"""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot._files import reason, write_image, write_text
from puzzlepilot.errors import InputError, NoBoardError, OutputError
from puzzlepilot.game import Board, Game
from puzzlepilot.geometry import Cell
from puzzlepilot.inputs.jsontext import board_file
from puzzlepilot.inputs.sources import items_of, only_item, pictures_in
from puzzlepilot.vision.memory import Examples, save_model, taught_folder
from puzzlepilot.vision.picture import Picture, Pixels


class LabelledPicture(NamedTuple):
    """A screenshot and the board that it truly shows."""

    picture: Picture
    board: Board


def board_file_for(picture: Path, game: Game) -> Path | None:
    """The board file with the same stem, if there is one."""
    suffixes = (".json", ".txt", *game.text_suffixes)
    paths = (picture.with_suffix(form) for suffix in suffixes for form in (suffix, suffix.upper()))
    return next((path for path in paths if path.is_file()), None)


def load_labelled(picture: Path, game: Game) -> LabelledPicture:
    """A screenshot with the board in the file beside it."""
    label = board_file_for(picture, game)
    if label is None:
        raise InputError(f"there is no {picture.with_suffix('.json').name} beside it")
    try:
        board = only_item(items_of(str(label), [game])).board
    except InputError as error:
        raise InputError(f"{label.name}: {error}") from None
    return LabelledPicture(Picture.open(picture), board)


def keep(game: Game, labelled: LabelledPicture) -> None:
    """Add a picture to the user's examples. The same picture again replaces its earlier board."""
    if not game.has("read", "examples"):
        raise InputError(f"{game.title} cannot be taught")
    game.read.examples(*labelled)  # Raises if the board cannot be matched with the picture.
    name = hashlib.sha256(labelled.picture.image.tobytes()).hexdigest()[:16]
    path = _examples_folder(game) / f"{name}.png"
    write_text(path.with_suffix(".json"), board_file(labelled.board.to_dict()) + "\n")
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
            tile_sets.append(game.read.examples(*load_labelled(path, game)))
        except InputError as error:
            warn(f"left out {path}: {error}")
    if tile_sets:
        save_model(game.name, _merged(tile_sets))
    return len(tile_sets)


def misread_cells(game: Game, labelled: LabelledPicture) -> list[Cell]:
    """The cells on which the reader still disagrees with the true board."""
    truth = labelled.board.labels()
    try:
        seen = game.read.read(labelled.picture).board.labels()
    except NoBoardError:
        return sorted(truth)
    return sorted(cell for cell in truth.keys() | seen.keys() if truth.get(cell) != seen.get(cell))


def looks_mislabelled(game: Game, labelled: LabelledPicture) -> bool:
    """Whether the reader is sure of this picture, yet differs on over a fifth of the cells."""
    try:
        reading = game.read.read(labelled.picture)
    except NoBoardError:
        return False
    truth, seen = labelled.board.labels(), reading.board.labels()
    return not reading.unsure and len(truth.items() - seen.items()) > max(len(truth) / 5, 4)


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
