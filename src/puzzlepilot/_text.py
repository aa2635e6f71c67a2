"""Bytes to text, whichever encoding an editor or a shell saved it in."""

from contextlib import suppress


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

    # A board is not prose, so no encoding is ruled out for giving too many symbols.
    match = from_bytes(data, cp_isolation=_candidates(data), threshold=float("inf")).best()
    return match.encoding if match else None


def _candidates(data: bytes) -> list[str]:
    """The encodings to offer charset-normalizer. It takes the first two only after a BOM.

    Left to choose freely, it takes a short grid of symbols for Chinese or Cyrillic, and `P - G` in
    UTF-16 for the other byte order.
    """
    if b"\0" not in data:
        return ["utf_16", "utf_32", "cp1252"]
    little_endian = data[1::2].count(0) >= data[::2].count(0)
    return ["utf_16", "utf_32", "utf_16_le" if little_endian else "utf_16_be"]
