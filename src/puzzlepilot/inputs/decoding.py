"""Bytes to text, however an editor or a shell saved it, and telling pictures from text."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO

from puzzlepilot.errors import InputError

MOST_CHARACTERS = 32_000_000
"""For one board or JSON document. A 1,000x1,000 grid takes one to three million."""

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0|RIFF....WEBP|II\*\0|MM\0\*|P[56]\s+[\d#]",
    re.DOTALL,
)
_OTHER_FORMATS = {
    rb"....ftyp": "a HEIC or AVIF picture, or a video; save the picture as PNG or JPEG",
    rb"%PDF": "a PDF; save the picture as PNG or JPEG",
    rb"PK\x03\x04": "a zip archive or an office document; save the board as plain text",
    rb"\{\\rtf": "rich text; save it as plain text",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_ODD_SPACES = dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), " ")
_TIDY = _INVISIBLE | _ODD_SPACES
_FENCE = re.compile(r"^ *```\w* *$")


def is_picture(head: bytes) -> bool:
    return bool(_PICTURE.match(head))


def lines_of(stream: IO[bytes], head: bytes) -> Iterator[str]:
    """The stream's lines as they arrive, each with its `\\n`. `head` is a look at its start."""
    text = io.TextIOWrapper(stream, _encoding(head), errors="puzzlepilot-cp1252")
    try:
        while line := text.readline(MOST_CHARACTERS + 1):
            if len(line) > MOST_CHARACTERS:
                raise _too_long()
            yield _tidy(line)
    finally:
        if not stream.closed:
            text.detach()  # The stream is the caller's to close.


def _tidy(line: str) -> str:
    """Without the invisible characters, odd spaces and Markdown fences that come with pasting."""
    line = line.replace("\x1a", "") if line.isascii() else line.translate(_TIDY)
    return _FENCE.sub("", line) if len(line) < 40 else line


def joined(lines: Iterable[str]) -> str:
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > MOST_CHARACTERS:
            raise _too_long()
    return text.getvalue()


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, head, re.DOTALL):
            raise InputError(f"this is {what}")
    start = head[:64]
    if b"\0" not in start:
        return "utf-8"
    for encoding, letters, gaps in (
        ("utf-16-le", start[0::2], start[1::2]),
        ("utf-16-be", start[1::2], start[0::2]),
    ):
        if all(letters) and 2 * gaps.count(0) > len(gaps):
            return encoding
    raise InputError("this is neither text nor a PNG, JPEG, WebP, BMP, GIF or TIFF picture")


def _too_long() -> InputError:
    return InputError(f"the text is too long; the limit is {MOST_CHARACTERS:,} characters a board")


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 were most likely saved by an older Windows program."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("puzzlepilot-cp1252", _as_windows_text)
