"""Which words to offer: the user's list or the packaged one, less those that the game rejected.

Indexing a list takes a third of a second, so the index is kept in the data folder. It is only a
cache: it is built again if it is missing, stale or damaged.
"""

from __future__ import annotations

import logging
import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from puzzlepilot._files import data_folder, reason, replacing
from puzzlepilot.errors import InputError, OutputError
from puzzlepilot.games.bookworm import Settings
from puzzlepilot.games.bookworm.rules.damage import Scoring
from puzzlepilot.games.bookworm.rules.treasures import QUA
from puzzlepilot.games.bookworm.words.files import expand, installed_pak, read_pak_lists, read_words
from puzzlepilot.games.bookworm.words.lexicon import Lexicon
from puzzlepilot.games.bookworm.words.rejected import read_rejected, rejected_path

log = logging.getLogger(__name__)

PACKAGED = Path(__file__).with_name("words.xz")
"""The words, prefix-coded; a blank line; and one base-20 digit a word: its chance."""
_MOST_CACHED = 6

Stamp = tuple[int, int] | None


def packaged() -> Lexicon:
    return indexed(PACKAGED)


def indexed(path: Path) -> Lexicon:
    """The index of a word list in any form."""
    return _indexed(path, _stamp(path))


def lexicon_for(settings: Settings, scoring: Scoring) -> Lexicon:
    """The list that the settings ask for, with the word classes that the scoring needs."""
    path = _source(settings.words, settings.volume)
    rejected = rejected_path(settings.volume)
    needed = frozenset({*scoring.class_factors, *scoring.weaknesses} - {QUA})
    asked = frozenset(name for name, _ in (*settings.class_bonus, *settings.weakness))
    stamps = _stamp(path), _stamp(rejected)
    return _prepared(path, settings.classes, needed, asked, rejected, stamps)


def _source(name: str | None, volume: int) -> Path:
    if name is None:
        return _installed(volume) or PACKAGED
    if name.lower() == "packaged":
        return PACKAGED
    path = Path(name)
    return path / "main.pak" if _stamp(path / "main.pak") else path


@lru_cache(maxsize=2)
def _installed(volume: int) -> Path | None:
    if pak := installed_pak(volume):
        try:
            indexed(pak)
        except InputError as error:
            log.warning("%s; using the packaged list", error)
            return None
    return pak


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=8)
def _prepared(
    path: Path,
    folder: str | None,
    classes: frozenset[str],
    asked: frozenset[str],
    rejected: Path,
    _stamps: object,
) -> Lexicon:
    lexicon = indexed(path)
    log.info("%s words from %s", f"{len(lexicon):,}", path)
    if classes or folder:
        lexicon = lexicon.with_classes(_classes(classes, asked, folder, path))
    return lexicon.without(words) if (words := read_rejected(rejected)) else lexicon


def _classes(
    names: Collection[str], asked: Collection[str], folder: str | None, source: Path
) -> dict[str, list[str]]:
    """A class that was `asked` for by name needs its list; a treasure can do without."""
    found = read_pak_lists(source, names)
    if folder:
        try:
            files = {path.name.lower(): path for path in Path(folder).iterdir()}
        except OSError as error:
            raise InputError(f"--classes: cannot read {folder}: {reason(error)}") from None
        for name in names:
            if path := files.get(f"{name}.txt"):
                found[name] = read_words(path)
    for name in sorted(names):
        if name not in found:
            remedy = f"give --classes a folder with {name}.txt"
            if name in asked:
                raise InputError(f"the word class {name!r} needs a list: {remedy}")
            log.warning("the bonus for %s is left out; to count it, %s", name, remedy)
            found[name] = []
    return found


@lru_cache(maxsize=4)
def _indexed(path: Path, stamp: Stamp) -> Lexicon:
    if stamp is None or not path.is_file():  # A pipe has no lasting content.
        return _build(path)
    name = zlib.crc32(bytes(path.resolve()))
    cache = data_folder() / "cache" / f"words-{name:08x}-{stamp[0]}-{stamp[1]}.index"
    with suppress(OSError, ValueError):
        return Lexicon.load(cache)
    lexicon = _build(path)
    try:
        with replacing(cache) as stream:
            lexicon.save(stream)
        kept = sorted(cache.parent.glob("words-*.index"), key=lambda old: old.stat().st_mtime)
        for old in kept[:-_MOST_CACHED]:
            old.unlink()
    except (OutputError, OSError) as error:
        log.info("the word index is not cached: %s", error)
    return lexicon


def _build(path: Path) -> Lexicon:
    if path == PACKAGED:
        import lzma

        coded, grades = lzma.decompress(path.read_bytes()).decode().split("\n\n")
        return Lexicon.of(expand(coded), [5 * int(digit, 20) for digit in grades])
    lexicon = Lexicon.of(read_words(path))
    if not len(lexicon):
        raise InputError(f"the word list {path} has no word of 3 to 16 letters")
    return lexicon
