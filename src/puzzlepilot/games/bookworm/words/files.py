"""Word lists as files: plain text, the game's prefix-coded list, and its archive, main.pak."""

from __future__ import annotations

import codecs
import os
import re
import struct
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import IO

from puzzlepilot._files import reason
from puzzlepilot._words import quoted
from puzzlepilot.errors import InputError

MOST_BYTES = 32 * 2**20
"""Of one list. The game's own are under 1 MB."""
GAME_LIST = "compressed"

_PAK_KEY = 0xF7
_PAK_MARK = bytes(byte ^ _PAK_KEY for byte in struct.pack("<I", 0xBAC04AC0))
_PAK_END = 0x80
_UNMASK = bytes(byte ^ _PAK_KEY for byte in range(256))
_CODED_LINE = re.compile(r"^[ \t]*\d{1,2}[a-z]+[ \t]*$", re.MULTILINE)
_DEFINED = re.compile(r"^([A-Z]+(?= .*[a-z])|[A-Za-z]+(?=\t.* )).*", re.MULTILINE)
"""A word and its meaning: the word is in capitals, or a tab follows it."""


def read_words(path: Path) -> list[str]:
    """The words, in lower case, of a list in any of the three forms."""
    with _opened(path) as stream:
        data = stream.read(len(_PAK_MARK))
        if data == _PAK_MARK:
            members = _pak_lists(stream, [GAME_LIST])
            if not members:
                raise ValueError("this archive holds no compressed.txt")
            data = members[GAME_LIST]
        else:
            data += stream.read(MOST_BYTES)
        return _parse(data)


def read_pak_lists(path: Path, names: Collection[str]) -> dict[str, list[str]]:
    """Those of the lists `NAME.txt` that the file holds, if it is an archive."""
    with _opened(path) as stream:
        if stream.read(len(_PAK_MARK)) != _PAK_MARK:
            return {}
        return {name: _parse(data) for name, data in _pak_lists(stream, names).items()}


def expand(text: str) -> list[str]:
    """Undo prefix coding: a line keeps so many letters of the word before, or as many as it did."""
    words, word, shared = [], "", 0
    for line in text.split():
        suffix = line.lstrip("0123456789")
        if len(suffix) < len(line):
            shared = int(line[: min(len(line) - len(suffix), 9)])
        if shared > len(word):
            raise ValueError(f"entry {quoted(line)} keeps {shared} letters of {quoted(word)}")
        word = word[:shared] + suffix
        words.append(word)
    return words


def installed_pak(volume: int) -> Path | None:
    """The main.pak of this volume, if it is in one of the usual folders."""
    home = Path.home()
    drives = [home / ".wine" / "drive_c"]
    programs = [Path(path) for name in _PROGRAM_VARIABLES if (path := os.environ.get(name))]
    programs += [drive / name for drive in drives for name in _PROGRAM_FOLDERS]
    shelves = [folder / shelf for folder in programs for shelf in _SHELVES]
    shelves += [home / steam / "steamapps" / "common" for steam in _STEAM_FOLDERS]
    for shelf in filter(os.path.isdir, shelves):
        for pak in sorted(shelf.glob("[Bb]ook[Ww]orm*[Aa]dventures*/main.pak")):
            if ("2" in pak.parent.name) == (volume == 2):
                return pak
    return None


_PROGRAM_VARIABLES = ("PROGRAMFILES(X86)", "PROGRAMFILES")
_PROGRAM_FOLDERS = ("Program Files (x86)", "Program Files")
_SHELVES = ("PopCap Games", "Steam/steamapps/common", "Origin Games", "EA Games", ".")
_STEAM_FOLDERS = (
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "Library/Application Support/Steam",
)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"cannot read the word list {path}: {reason(error)}") from None
    except ValueError as error:
        raise InputError(f"cannot use the word list {path}: {error}") from None


def _parse(data: bytes) -> list[str]:
    if len(data) > MOST_BYTES:
        raise ValueError(f"it is larger than {MOST_BYTES // 2**20} MB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", "replace")
    if "\0" in text:
        raise ValueError("it is neither text nor the game's main.pak")
    text = re.sub("#.*", "", text.replace("\r\n", "\n").replace("\r", "\n"))
    if 2 * len(_DEFINED.findall(text[:20_000])) > text[:20_000].strip().count("\n") + 1:
        text = _DEFINED.sub(r"\1", text)
    text = text.lower()
    start = text[:20_000]
    # A plain list may hold a "1st" or a "3d"; in the game's, most lines start with a number.
    if 4 * len(_CODED_LINE.findall(start)) > len(start.split()):
        return _in_order(expand(text))
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > 2 and len(lines[0].split()) > 1 == len(lines[1].split()):
        del lines[0]  # A title.
    entries = re.sub(r'[,;"]|/\S*', " ", "\n".join(lines)).split()  # Hunspell writes word/FLAGS.
    return [entry for entry in entries if entry.isalpha()]


def _in_order(words: list[str]) -> list[str]:
    """The game's list is sorted. A damaged one would decode to words that do not exist."""
    for before, word in pairwise(words):
        if word < before:
            raise ValueError(
                f"it is damaged, or not the game's compressed.txt: {quoted(word)}"
                f" follows {quoted(before)}"
            )
    return words


def _pak_lists(stream: IO[bytes], names: Collection[str]) -> dict[str, bytes]:
    """Reads on from the archive's mark: a version, a table of names and sizes, then the files."""

    def take(count: int) -> bytes:
        data = stream.read(count)
        if len(data) < count:
            raise ValueError("the archive is cut short")
        return data.translate(_UNMASK)

    take(4)
    wanted, offset = {}, 0
    while (flag := take(1)[0]) != _PAK_END:
        if flag:
            raise ValueError("the archive's table of files is damaged")
        name = re.split(r"[\\/]", take(take(1)[0]).decode("latin-1").lower())[-1]
        size, _ = struct.unpack("<IQ", take(12))
        if name.endswith(".txt") and name[:-4] in names:
            wanted[name[:-4]] = offset, min(size, MOST_BYTES + 1)
        offset += size
    start = stream.tell()
    members = {}
    for name, (offset, size) in wanted.items():
        stream.seek(start + offset)
        members[name] = take(size)
    return members
