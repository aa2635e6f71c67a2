"""A stream of bytes as tidy lines of text, with a message for what is not text."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from typing import IO

from puzzlepilot._text import decode, wide_encoding
from puzzlepilot.errors import InputError

MOST_CHARACTERS = 32_000_000
"""For one board or JSON document. A 1,000x1,000 grid takes one to three million."""

_START = 64
"""Bytes. Every picture format that we read, but for PPM, has a control byte this early."""
_NOT_PLAIN_TEXT = re.compile(rb"\x89|\xff\xd8|P[56]\s+[\d#]|.*[\0-\x08]", re.DOTALL)
_OTHER_FORMATS = {
    rb"....ftyp(?!avi)": "a HEIC picture or a video; save the picture as PNG or JPEG",
    rb"%PDF": "a PDF; save the picture as PNG or JPEG",
    rb"PK\x03\x04": "a zip archive or an office document; save the board as plain text",
    rb"\{\\rtf": "rich text; save it as plain text",
}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_ODD_SPACES = dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), " ")
_TIDY = _INVISIBLE | _ODD_SPACES
_FENCE = re.compile(r"^ *```\w* *$")


def may_be_picture(head: bytes) -> bool:
    """False if an input starts as plain text does. Otherwise Pillow decides.

    Text is not shown to Pillow at all: that would import it, hold up a pipe until its end, and
    take a title such as "BMX level" or "P1" for a damaged picture.
    """
    return bool(_NOT_PLAIN_TEXT.match(head[:_START]))


def lines_of(stream: IO[bytes], head: bytes) -> Iterator[str]:
    """The stream's lines as they arrive, each with its `\\n`. `head` is a copy of its start."""
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, head, re.DOTALL):
            raise InputError(f"this is {what}")
    wide = _checked_encoding(head)
    # Latin-1 splits lines and leaves their bytes as they are. Each line is then decoded by itself,
    # as the only one that is not ASCII may come long after the head.
    text = io.TextIOWrapper(stream, wide or "latin-1", errors="replace")
    try:
        while line := text.readline(MOST_CHARACTERS + 1):
            if len(line) > MOST_CHARACTERS:
                raise _too_long()
            yield _tidy(line if wide or line.isascii() else decode(line.encode("latin-1")))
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


def _checked_encoding(head: bytes) -> str | None:
    """The codec of a text in UTF-16 or UTF-32; None for 8-bit text. Raises for binary data."""
    if b"\0" not in head[:_START] and not head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return None
    encoding = wide_encoding(head)
    if encoding is None or "\0" in head[:_START].decode(encoding, "replace"):
        raise InputError(
            "this is neither text nor a PNG, JPEG, WebP, AVIF, BMP, GIF or TIFF picture,"
            " or it is damaged"
        )
    return encoding


def _too_long() -> InputError:
    return InputError(f"the text is too long; the limit is {MOST_CHARACTERS:,} characters a board")
