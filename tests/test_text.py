import pytest

from puzzlepilot._text import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*ENCODINGS, "cp1252"])
@pytest.mark.parametrize(
    "text", ["P - G", "??1\n?21\n", "1\xa02\xa0?\n", "·····\n·1·2·\n", "café\nnaïve\n"]
)
def test_short_texts_are_not_taken_for_another_script(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_grids_of_symbols(encoding):
    text = "■·11\n■■■·\n1■1■\n💣🚩1■\n"
    assert decode(text.encode(encoding)) == text


def test_what_fits_no_encoding_is_replaced():
    assert decode(b"ab\x81\ncd") == "ab\ufffd\ncd"
    assert "\0" in decode(bytes(range(256)))
