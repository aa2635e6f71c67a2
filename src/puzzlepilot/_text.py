"""Bytes to text, whichever encoding an editor or a shell saved it in."""

from contextlib import suppress

# Left to choose among all encodings, charset-normalizer takes a short grid of symbols for Chinese
# or Cyrillic. So it is offered only those that boards and word lists are saved in. It tries
# `utf_16` and `utf_32` only after a byte-order mark.
_WITH_ZERO_BYTES = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_WITHOUT_ZERO_BYTES = ["utf_16", "cp1252"]


def decode(data: bytes) -> str:
    """The text in these bytes, without a byte-order mark. It never raises.

    Bytes that fit no encoding become U+FFFD, and binary data keeps its `\\0` characters.
    """
    return data.decode(encoding_of(data) or "utf_8_sig", "replace")


def encoding_of(data: bytes) -> str | None:
    """The codec that decodes these bytes: UTF-8, UTF-16, UTF-32 or Windows-1252. None if none."""
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):  # Nearly always; it spares an import of 30 ms.
            data.decode()
            return "utf_8_sig"
    from charset_normalizer import from_bytes

    offered = _WITH_ZERO_BYTES if b"\0" in data else _WITHOUT_ZERO_BYTES
    # A board is not prose, so no encoding is ruled out for giving too many symbols.
    match = from_bytes(data, cp_isolation=offered, threshold=float("inf")).best()
    return match.encoding if match else None
