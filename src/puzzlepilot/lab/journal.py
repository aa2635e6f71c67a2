"""The file to which games are written as they finish, and from which a run resumes.

It is JSON Lines: a heading with the format's version, then one batch a line. A run only appends,
so a kill can tear nothing but the last line, whose games are then played again. A line's key
`point` holds its configuration.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from puzzlepilot._files import reason, replacing, write_text
from puzzlepilot._words import counted, quoted
from puzzlepilot.errors import InputError, OutputError
from puzzlepilot.lab.batch import Batch, Configuration
from puzzlepilot.lab.scores import Scores

_log = logging.getLogger(__name__)

HEADING = {"format": "puzzlepilot games", "version": 1}
_DAMAGED_LINE_ERRORS = (
    ValueError,
    TypeError,
    KeyError,
    AttributeError,
    OverflowError,
    RecursionError,
)


class Journal:
    """A `games.jsonl` file."""

    def __init__(self, path: Path) -> None:
        """Starts the file if there is none. Refuses one that is not a journal that we can read."""
        self.path = path
        try:
            if not path.exists() or not path.stat().st_size:
                write_text(path, json.dumps(HEADING) + "\n")
            with path.open("rb") as stream:
                self._check(stream.readline(1000))
                stream.seek(-1, 2)
                self._ends_mid_line = stream.read() != b"\n"
        except OSError as error:
            raise OutputError(f"cannot use {path}: {reason(error)}") from None

    def restore(self, all_scores: Sequence[Scores]) -> None:
        """Fill in the games that were played before. Other configurations stay in the file."""
        by_key = {scores.configuration.key: scores for scores in all_scores}
        damaged = 0
        for line in self._lines():
            try:
                entry = json.loads(line)
                if scores := by_key.get(Configuration(**entry.pop("point")).key):
                    scores.add(Batch(**entry))
            except _DAMAGED_LINE_ERRORS:
                damaged += 1
        if damaged:
            _log.warning("%s: passed over %s", self.path, counted(damaged, "damaged line"))

    def forget(self, configurations: Iterable[Configuration]) -> None:
        """Drop the games of these configurations, and damaged lines."""
        keys = {configuration.key for configuration in configurations}
        with replacing(self.path) as stream:
            stream.write(json.dumps(HEADING).encode() + b"\n")
            for line in self._lines():
                with suppress(*_DAMAGED_LINE_ERRORS):
                    if Configuration(**json.loads(line)["point"]).key not in keys:
                        stream.write(line.rstrip() + b"\n")
        self._ends_mid_line = False

    def append(self, configuration: Configuration, batch: Batch) -> None:
        line = json.dumps(
            {"point": configuration._asdict(), **batch._asdict()}, separators=(",", ":")
        )
        try:
            with self.path.open("ab") as stream:
                stream.write(b"\n" * self._ends_mid_line + line.encode() + b"\n")
        except OSError as error:
            raise OutputError(f"cannot write {self.path}: {reason(error)}") from None
        self._ends_mid_line = False

    def _lines(self) -> Iterator[bytes]:
        with self.path.open("rb") as stream:
            stream.readline()
            yield from filter(bytes.strip, stream)

    def _check(self, line: bytes) -> None:
        try:
            heading = json.loads(line)
        except (ValueError, RecursionError):
            heading = None
        if not isinstance(heading, dict) or heading.get("format") != HEADING["format"]:
            raise InputError(f"{self.path} is not a record of games; choose another folder")
        if heading.get("version") != HEADING["version"]:
            raise InputError(
                f"{self.path} has format version {quoted(heading.get('version'))} and this"
                f" puzzlepilot reads {HEADING['version']}; upgrade, or choose another folder"
            )
