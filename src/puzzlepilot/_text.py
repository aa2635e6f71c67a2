"""Bytes to text, whichever encoding an editor or a shell saved it in."""

import codecs

_AS_WINDOWS_1252 = "puzzlepilot-cp1252"
"""The name of our error handler for UTF-8."""


def decode(data: bytes) -> str:
    """The text in these bytes, without a byte-order mark. It never raises.

    Only damaged bytes are lost, as U+FFFD. Binary data keeps its `\\0` characters.
    """
    if encoding := wide_encoding(data):
        return data.decode(encoding, "replace")
    return data.decode("utf_8_sig", _AS_WINDOWS_1252)


def wide_encoding(data: bytes) -> str | None:
    """The codec of a text in UTF-16 or UTF-32, which may be cut short. None for anything else."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf_32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    if b"\0" not in data:  # Nearly always; it spares an import of 30 ms.
        return None
    from charset_normalizer import from_bytes

    whole = data[: len(data) // 2 * 2]
    little_endian = whole[1::2].count(0) >= whole[::2].count(0)
    if whole and 0xD8 <= whole[-1 if little_endian else -2] <= 0xDB:  # Half of a surrogate pair.
        whole = whole[:-2]
    # Left to choose freely, it takes a short grid of symbols for Chinese, and `P - G` for the other
    # byte order. A board is not prose, so no encoding is ruled out for giving too many symbols.
    offered = "utf_16_le" if little_endian else "utf_16_be"
    return offered if from_bytes(whole, cp_isolation=[offered], threshold=float("inf")) else None


def _windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Decode the bytes that UTF-8 rejected, which an older Windows program most likely saved."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS_1252, _windows_1252)
