"""What the user has taught: labelled tiles, recalled when a new tile looks just like one.

Teaching never changes the shipped weights. A taught tile speaks only for tiles within a short
distance of it, so teaching one skin cannot spoil another. Tiles are stored as raw pixels and not
as features, so they stay good when a later release changes its networks.

The model file is an `.npz` of plain arrays: `format`, and for each of the game's memories
`NAME.tiles` (count, height, width, RGB) and `NAME.labels`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlepilot._files import data_folder, replacing
from puzzlepilot.errors import InputError
from puzzlepilot.vision.picture import Floats, Pixels
from puzzlepilot.vision.regions import Mask

FORMAT = 1


class Examples(NamedTuple):
    """Tiles of one size, and a label for each."""

    tiles: Pixels
    labels: Sequence[str]


class Memory:
    """One of a game's memories. It follows the model file as that changes on disk.

    `describe` turns tiles into one vector each. A tile recalls the nearest taught one if their
    vectors are no more than `radius` apart.
    """

    def __init__(
        self, game: str, name: str, describe: Callable[[Pixels], Floats], radius: float
    ) -> None:
        self._game, self._name, self._describe, self._radius = game, name, describe, radius
        self._stamp: object = None
        self._taught: tuple[Floats, Sequence[str]] | None = None

    def __bool__(self) -> bool:
        """Whether anything has been taught."""
        return self._current() is not None

    def recall(self, tiles: Pixels) -> list[str | None]:
        """For each tile the taught label, or None where nothing like it was taught."""
        taught = self._current()
        if taught is None or not len(tiles):
            return [None] * len(tiles)
        known, labels = taught
        asked = self._describe(tiles)
        squared = (asked**2).sum(1)[:, None] + (known**2).sum(1) - 2 * asked @ known.T
        return [
            labels[nearest] if distance <= self._radius**2 else None
            for nearest, distance in zip(squared.argmin(1), squared.min(1), strict=True)
        ]

    def apply(self, tiles: Pixels, probabilities: Floats, columns: Sequence[str | None]) -> Mask:
        """Overrule a classifier in place, where a tile was taught. Returns which tiles those were.

        `probabilities` has a row for each tile, and `columns` names its columns. A row becomes
        certain of the column whose name is one of the words of the taught label. A lesson that
        names no column changes nothing, so None keeps a column from being taught.
        """
        taught = np.zeros(len(tiles), bool)
        for index, label in enumerate(self.recall(tiles)):
            if label and any(chosen := [name in label.split() for name in columns]):
                probabilities[index], taught[index] = chosen, True
        return taught

    def _current(self) -> tuple[Floats, Sequence[str]] | None:
        path = model_path(self._game)
        try:
            status = path.stat()
        except OSError:
            return None
        stamp = (path, status.st_ino, status.st_mtime_ns, status.st_size)
        if stamp != self._stamp:
            examples = load_model(self._game).get(self._name)
            self._taught = None
            if examples and len(examples.labels):
                self._taught = self._describe(examples.tiles), examples.labels
            self._stamp = stamp
        return self._taught


def taught_folder(game: str) -> Path:
    return data_folder() / "taught" / game


def model_path(game: str) -> Path:
    return taught_folder(game) / "model.npz"


def load_model(game: str) -> dict[str, Examples]:
    # These take 5 ms to import, and most users have taught nothing.
    import zlib
    from zipfile import BadZipFile

    path = model_path(game)
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            version = int(arrays["format"])
            if version <= FORMAT:
                names = [key.removesuffix(".tiles") for key in arrays if key.endswith(".tiles")]
                return {
                    name: _checked(arrays[f"{name}.tiles"], arrays[f"{name}.labels"].tolist())
                    for name in names
                }
    except (OSError, ValueError, TypeError, KeyError, EOFError, BadZipFile, zlib.error):
        raise InputError(
            f"the taught model {path} is damaged; run 'puzzlepilot train {game}' to build it again"
        ) from None
    raise InputError(f"the taught model {path} has format {version}; upgrade puzzlepilot to use it")


def save_model(game: str, memories: Mapping[str, Examples]) -> None:
    arrays = {"format": np.array(FORMAT)}
    for name, examples in memories.items():
        arrays[f"{name}.tiles"] = examples.tiles
        arrays[f"{name}.labels"] = np.array(examples.labels, dtype=str)
    with replacing(model_path(game)) as stream:
        np.savez(stream, **arrays)  # type: ignore[arg-type]


def _checked(tiles: Pixels, labels: list[str]) -> Examples:
    if tiles.dtype != np.uint8 or tiles.ndim != 4 or len(tiles) != len(labels):
        raise ValueError("tiles and labels do not match")
    return Examples(tiles, labels)
