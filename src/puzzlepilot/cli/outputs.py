"""Where the results of many inputs go, without one replacing another or an input."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from puzzlepilot._files import IMAGE_FORMATS, image_format, refuse_to_overwrite
from puzzlepilot.board import Origin
from puzzlepilot.errors import OutputError


def names_a_folder(name: str) -> bool:
    return name.endswith(("/", os.sep)) or Path(name).is_dir()


def stem_of(origin: Origin) -> str:
    """A safe start for the name of a file made from this input. It may be a window's title."""
    source = origin.source or "-"
    if source == "-" or "://" in source:
        stem = "board"
    else:
        stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", Path(source).stem)[:100] or "board"
    return stem if origin.line is None else f"{stem}-{origin.line}"


class Destination:
    """One file for the only result, or a folder with a file for each."""

    def __init__(self, name: str, is_folder: bool, inputs: Sequence[str]) -> None:
        self._path, self._is_folder, self._inputs = Path(name), is_folder, inputs
        self._taken: set[str] = set()
        if not is_folder:
            refuse_to_overwrite(self._path, inputs)
        elif self._path.is_file():
            raise OutputError(f"{name} is a file, and these results need a folder")

    def path_for(self, origin: Origin, ending: str) -> Path:
        """Where this input's result goes. In a folder, that is the input's name plus `ending`."""
        if not self._is_folder:
            if self._taken:
                raise OutputError(f"{self._path} holds the first board; name a folder for several")
            self._taken.add(self._path.name)
            return self._path
        stem = stem_of(origin)
        name, copy = stem + ending, 1
        while name.casefold() in self._taken:  # Windows and macOS ignore letter case.
            copy += 1
            name = f"{stem}-{copy}{ending}"
        self._taken.add(name.casefold())
        refuse_to_overwrite(self._path / name, self._inputs)
        return self._path / name


def picture_destination(name: str, many: bool, inputs: Sequence[str]) -> Destination:
    """Where `name` says to save pictures: a folder if it has no ending or inputs are many."""
    is_folder = names_a_folder(name) or not Path(name).suffix
    if many and not is_folder and Path(name).suffix.lower() in IMAGE_FORMATS:
        raise OutputError(f"several inputs need a folder for their pictures, not the file {name}")
    if not (many or is_folder):
        image_format(Path(name))
    return Destination(name, many or is_folder, inputs)
